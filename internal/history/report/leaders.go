package report

import (
	"cmp"
	"maps"
	"slices"
)

// merit orders entries: by its first number, then by its second.
type merit [2]float64

func (m merit) compare(other merit) int { return slices.Compare(m[:], other[:]) }

// leaders keeps the best entries of a stream of any length, one for each key. Of equals the earlier stays.
type leaders[K comparable, T any] struct {
	limit int
	// count is how many entries were offered, but for repeats of a key that was still held.
	count   int
	entries map[K]*leader[K, T]
	// bar is what a new entry has to beat, once some have been dropped.
	bar *merit
}

type leader[K comparable, T any] struct {
	key   K
	value T
	merit merit
	order int
}

func newLeaders[K comparable, T any](limit int) *leaders[K, T] {
	return &leaders[K, T]{limit: limit, entries: map[K]*leader[K, T]{}}
}

func (l *leaders[K, T]) held(key K) (value T, found bool) {
	if entry := l.entries[key]; entry != nil {
		return entry.value, true
	}
	return value, false
}

// take removes an entry, as if it had never been offered.
func (l *leaders[K, T]) take(key K) (value T, found bool) {
	if value, found = l.held(key); found {
		delete(l.entries, key)
		l.count--
	}
	return value, found
}

func (l *leaders[K, T]) offer(key K, m merit, value T) {
	if held := l.entries[key]; held != nil {
		if m.compare(held.merit) > 0 {
			held.value, held.merit = value, m
		}
		return
	}
	if l.count++; l.bar != nil && m.compare(*l.bar) <= 0 {
		return
	}
	if l.entries[key] = (&leader[K, T]{key, value, m, l.count}); len(l.entries) >= 2*l.limit {
		ranked := l.ranked()
		for _, dropped := range ranked[l.limit:] {
			delete(l.entries, dropped.key)
		}
		l.bar = new(ranked[l.limit-1].merit)
	}
}

func (l *leaders[K, T]) ranked() []*leader[K, T] {
	return slices.SortedFunc(maps.Values(l.entries), func(a, b *leader[K, T]) int { return cmp.Or(b.merit.compare(a.merit), a.order-b.order) })
}

// best returns the leading values, the best first.
func (l *leaders[K, T]) best() (values []T) {
	for _, entry := range l.ranked()[:min(len(l.entries), l.limit)] {
		values = append(values, entry.value)
	}
	return values
}
