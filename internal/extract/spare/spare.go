// Package spare lets one page's many small parts be made of the last page's memory, which is
// in the processor's cache, and needs neither the collector nor fresh memory from the system.
package spare

import "sync"

// batchSize is how many parts are allocated at once.
const batchSize = 256

// Pool holds the batches that nobody uses. It is safe for concurrent use.
type Pool[T any] struct{ batches sync.Pool }

// Loan is what one page has taken from a pool.
type Loan[T any] struct {
	From  *Pool[T]
	taken []*[batchSize]T
}

// More returns zeroed parts: a batch, or as many as are expected if that is fewer.
func (l *Loan[T]) More(expected int) []T {
	if expected < batchSize {
		return make([]T, expected)
	}
	batch, found := l.From.batches.Get().(*[batchSize]T)
	if !found {
		batch = new([batchSize]T)
	}
	l.taken = append(l.taken, batch)
	return batch[:]
}

// Return is optional. No part may be used after it.
func (l *Loan[T]) Return() {
	for _, batch := range l.taken {
		clear(batch[:]) // or it would keep its page in memory
		l.From.batches.Put(batch)
	}
	l.taken = nil
}
