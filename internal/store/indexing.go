package store

import "context"

// indexing holds a transaction's changes to the search indexes until just before its commit. SQLite writes out
// a segment of an index at every savepoint, and later merges them all, so writes that share a commit share a segment.
type indexing struct{ waiting []indexChange }

type indexChange struct {
	query string
	args  []any
	bytes int
}

// maxIndexing is how many bytes of words keep further writes out of a commit. They take about a tenth of a second.
const maxIndexing = 256 << 10

// isFull reports whether the commit has as much before it as it should.
func (i *indexing) isFull() bool {
	if i == nil {
		return false
	}
	total := 0
	for _, change := range i.waiting {
		total += change.bytes
	}
	return total >= maxIndexing
}

// changeIndex runs a statement on a search index, after those before it. The transaction's own searches may not see it.
func (tx Tx) changeIndex(ctx context.Context, query string, id int64, words ...string) error {
	change := indexChange{query: query, args: list(id)}
	for _, text := range words {
		change.args = append(change.args, text)
		change.bytes += len(text)
	}
	if tx.indexing == nil {
		return tx.run(ctx, query, change.args...)
	}
	tx.indexing.waiting = append(tx.indexing.waiting, change)
	return nil
}

// savepoint returns a function that forgets the changes from now on.
func (i *indexing) savepoint() (rollBack func()) {
	if i == nil {
		return func() {}
	}
	before := len(i.waiting)
	return func() { i.waiting = i.waiting[:before] }
}

// finishIndexing runs the changes that wait.
func (tx Tx) finishIndexing(ctx context.Context) error {
	if tx.indexing == nil {
		return nil
	}
	waiting := tx.indexing.waiting
	tx.indexing.waiting = nil
	for _, change := range waiting {
		if err := tx.run(ctx, change.query, change.args...); err != nil {
			return err
		}
	}
	return nil
}
