package store

import (
	"strings"
	"testing"
)

func TestManyWordsKeepFurtherWritesOutOfACommit(t *testing.T) {
	tx := Tx{Reader{&statements{indexing: &indexing{}}}}
	add := func(bytes int) {
		if err := tx.addEventWords(t.Context(), 1, EventWords(strings.Repeat("a", bytes))); err != nil {
			t.Fatal(err)
		}
	}
	add(maxIndexing - 1)
	undo := tx.indexing.savepoint()
	add(1)
	if !tx.indexing.isFull() {
		t.Error("there is still room")
	}
	if undo(); tx.indexing.isFull() {
		t.Error("an undone write takes room")
	}
}
