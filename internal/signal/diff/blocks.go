package diff

import (
	"slices"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// The search for the fewest changes takes time in the square of the tokens. One comparison
// may spend on it what maxSearched tokens take; a deadline instead would make verdicts depend on load.
const maxSearched = 8000

// block is a run of old tokens, and the new ones that replace it.
type block struct{ oldFrom, oldTo, newFrom, newTo int }

func (b block) size() int { return b.oldTo - b.oldFrom + b.newTo - b.newFrom }

type blockFinder struct {
	old, fresh []string
	bridged    int
	effort     int
	found      []block
}

// changedBlocks finds where two lists of tokens differ, in near-linear time. Blocks
// with no more than bridged tokens between them are one.
func changedBlocks(old, fresh []string, bridged int) []block {
	f := blockFinder{old: old, fresh: fresh, bridged: bridged, effort: maxSearched * maxSearched}
	rest := f.narrow(block{0, len(old), 0, len(fresh)})
	if rest.size() > maxSearched {
		for _, a := range f.anchors(rest) {
			f.search(block{rest.oldFrom, a.old, rest.newFrom, a.fresh})
			rest.oldFrom, rest.newFrom = a.old+1, a.fresh+1
		}
	}
	f.search(rest)
	return f.found
}

// narrow drops what both sides start and end with.
func (f *blockFinder) narrow(b block) block {
	for b.oldFrom < b.oldTo && b.newFrom < b.newTo && f.old[b.oldFrom] == f.fresh[b.newFrom] {
		b.oldFrom, b.newFrom = b.oldFrom+1, b.newFrom+1
	}
	for b.oldFrom < b.oldTo && b.newFrom < b.newTo && f.old[b.oldTo-1] == f.fresh[b.newTo-1] {
		b.oldTo, b.newTo = b.oldTo-1, b.newTo-1
	}
	return b
}

// anchor is the two places of a token that is taken for unchanged.
type anchor struct{ old, fresh int }

// anchors cut a large block into small ones, as a patience diff does: they are
// the most tokens that occur once on each side and keep their order.
func (f *blockFinder) anchors(b block) []anchor {
	solePlaces := func(tokens []string, from, to int) map[string]int {
		places := map[string]int{}
		for i := from; i < to; i++ {
			if _, repeated := places[tokens[i]]; repeated {
				places[tokens[i]] = absent
			} else {
				places[tokens[i]] = i
			}
		}
		return places
	}
	inOld, inFresh := solePlaces(f.old, b.oldFrom, b.oldTo), solePlaces(f.fresh, b.newFrom, b.newTo)
	// ends[n] is the earliest old place at which a chain of n+1 anchors ends, and before links each to the one before it.
	var ends []int
	before := map[int]int{}
	for _, token := range f.fresh[b.newFrom:b.newTo] {
		place, shared := inOld[token]
		if !shared || place == absent || inFresh[token] == absent {
			continue
		}
		n, _ := slices.BinarySearch(ends, place)
		if n > 0 {
			before[place] = ends[n-1]
		}
		ends = slices.Replace(ends, n, min(n+1, len(ends)), place)
	}
	chain := make([]anchor, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		if n < len(ends)-1 {
			ends[n] = before[ends[n+1]]
		}
		chain[n] = anchor{ends[n], inFresh[f.old[ends[n]]]}
	}
	return chain
}

// search finds the fewest changes within a block, or takes it whole if that is past the effort left.
func (f *blockFinder) search(b block) {
	b = f.narrow(b)
	size := b.size()
	if size <= 2 || size > maxSearched || size*size > f.effort {
		f.add(b)
		return
	}
	f.effort -= size * size
	// The library compares characters, so each distinct token gets one.
	codes := map[string]rune{}
	encode := func(tokens []string) (encoded []rune) {
		for _, token := range tokens {
			if codes[token] == 0 {
				codes[token] = rune(len(codes) + 1)
			}
			encoded = append(encoded, codes[token])
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	at := block{b.oldFrom, b.oldFrom, b.newFrom, b.newFrom}
	for _, run := range differ.DiffMainRunes(encode(f.old[b.oldFrom:b.oldTo]), encode(f.fresh[b.newFrom:b.newTo]), false) {
		n := utf8.RuneCountInString(run.Text)
		if run.Type != diffmatchpatch.DiffInsert {
			at.oldTo += n
		}
		if run.Type != diffmatchpatch.DiffDelete {
			at.newTo += n
		}
		if run.Type != diffmatchpatch.DiffEqual {
			f.add(at)
		}
		at.oldFrom, at.newFrom = at.oldTo, at.newTo
	}
}

func (f *blockFinder) add(b block) {
	switch last := len(f.found) - 1; {
	case b.size() == 0:
	case last >= 0 && b.oldFrom-f.found[last].oldTo <= f.bridged:
		f.found[last].oldTo, f.found[last].newTo = b.oldTo, b.newTo
	default:
		f.found = append(f.found, b)
	}
}
