// Package seq has what the readers of pages share: questions about slices, and sets of words.
package seq

import (
	"slices"
	"strings"
)

// Count returns how many elements pass a test.
func Count[T any](all []T, test func(T) bool) (n int) {
	for _, one := range all {
		if test(one) {
			n++
		}
	}
	return n
}

// Most is true for seven in ten or more: real lists have pinned rows, adverts and gaps.
func Most(part, whole int) bool { return part > 0 && 10*part >= 7*whole }

// Sample picks at most size elements, evenly and in order.
func Sample[T any](all []T, size int) []T {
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

// Head returns at most the first size elements.
func Head[T any](all []T, size int) []T { return all[:min(size, len(all))] }

// Commonest returns the most frequent value; of equals, the first to get there.
func Commonest[T any, V comparable](all []T, of func(T) V) (best V) {
	counts := map[V]int{}
	for _, one := range all {
		v := of(one)
		if counts[v]++; counts[v] > counts[best] {
			best = v
		}
	}
	return best
}

// Filter returns the elements that pass a test, in a new slice.
func Filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

// Map returns a value for each element.
func Map[T, V any](all []T, of func(T) V) []V {
	values := make([]V, len(all))
	for i, one := range all {
		values[i] = of(one)
	}
	return values
}

// Distinct drops repeats and zero values, and keeps the order.
func Distinct[T comparable](all []T) []T {
	var zero T
	seen := map[T]bool{zero: true}
	return Filter(all, func(one T) bool {
		fresh := !seen[one]
		seen[one] = true
		return fresh
	})
}

// Indexes returns 0, 1, 2 and so on, one for each element.
func Indexes[T any](all []T) []int {
	numbers := make([]int, len(all))
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Share is the part of the elements that pass a test; 0 if there are none.
func Share[T any](all []T, test func(T) bool) float64 {
	return float64(Count(all, test)) / float64(max(1, len(all)))
}

// Agreement is 1 if all elements have one value, and 0 if no two have.
func Agreement[T any, V comparable](all []T, of func(T) V) float64 {
	usual := Commonest(all, of)
	alike := Count(all, func(one T) bool { return of(one) == usual })
	return float64(max(0, alike-1)) / float64(max(1, len(all)-1))
}

// Sum adds up a measure of the elements.
func Sum[T any](all []T, of func(T) int) (sum int) {
	for _, one := range all {
		sum += of(one)
	}
	return sum
}

// Set returns the words of a text.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
