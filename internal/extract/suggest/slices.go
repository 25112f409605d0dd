package suggest

import "slices"

// count returns how many elements pass a test.
func count[T any](all []T, test func(T) bool) (n int) {
	for _, one := range all {
		if test(one) {
			n++
		}
	}
	return n
}

// most is true for seven in ten or more: real lists have pinned rows, adverts and gaps.
func most(part, whole int) bool { return part > 0 && 10*part >= 7*whole }

// sample picks at most size elements, evenly and in order.
func sample[T any](all []T, size int) []T {
	if len(all) <= size {
		return all
	}
	picked := make([]T, size)
	for i := range picked {
		// Neighbours are taken in pairs, so that alternating rows show both sides.
		picked[i] = all[i/2*2*len(all)/size+i%2]
	}
	return picked
}

func head[T any](all []T, size int) []T { return all[:min(size, len(all))] }

// commonest returns the most frequent value; of equals, the first to get there.
func commonest[T any, V comparable](all []T, of func(T) V) (best V) {
	counts := map[V]int{}
	for _, one := range all {
		v := of(one)
		if counts[v]++; counts[v] > counts[best] {
			best = v
		}
	}
	return best
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

func mapped[T, V any](all []T, of func(T) V) []V {
	values := make([]V, len(all))
	for i, one := range all {
		values[i] = of(one)
	}
	return values
}

// distinct drops repeats and zero values, and keeps the order.
func distinct[T comparable](all []T) []T {
	var zero T
	seen := map[T]bool{zero: true}
	return filter(all, func(one T) bool {
		fresh := !seen[one]
		seen[one] = true
		return fresh
	})
}

func indexes[T any](all []T) []int {
	numbers := make([]int, len(all))
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
