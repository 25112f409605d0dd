package radar

// GroupBy gathers the values that share a key, in the order of first appearance.
func GroupBy[T any, K comparable](values []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, value := range values {
		k := key(value)
		i, found := index[k]
		if !found {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], value)
	}
	return groups
}
