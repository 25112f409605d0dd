package judge

import (
	"iter"
	"slices"
	"strings"
)

const (
	// indexFrom is how many keywords it takes for an index to be quicker than trying each.
	indexFrom = 64
	// A word is filed under so many of its first bytes.
	prefixLength = 4
)

// termIndex tells which of many terms a text can hold, in a time that does not grow with their number.
type termIndex struct {
	byWord, byClue filing
	// always are the terms with only short words and clues.
	always []int
}

// filing has the numbers of terms under a prefix that a text needs for them to match.
type filing map[string][]int

// indexTerms returns nil for a few.
func indexTerms(terms []term) *termIndex {
	if len(terms) < indexFrom {
		return nil
	}
	x := &termIndex{byWord: filing{}, byClue: filing{}}
	for i, t := range terms {
		if !x.file(i, t) {
			x.always = append(x.always, i)
		}
	}
	return x
}

func (x *termIndex) file(number int, t term) (filed bool) {
	for _, p := range t {
		switch {
		case len(strings.TrimSuffix(p.word, "y")) >= prefixLength: // the y may have become ies
			x.byWord.add(number, p.word)
			return true
		case p.pattern != nil && p.pattern.clues.Shortest() >= prefixLength:
			x.byClue.add(number, p.pattern.clues...)
			return true
		}
	}
	return false
}

func (f filing) add(number int, words ...string) {
	for _, word := range words {
		prefix := word[:prefixLength]
		f[prefix] = append(f[prefix], number)
	}
}

// candidates gives, in order, those of the indexed terms that are worth trying on a text.
func (x *termIndex) candidates(terms []term, in *searched) iter.Seq2[int, term] {
	if x == nil {
		return slices.All(terms)
	}
	found := append(x.byWord.lookUp(in.words.folded), x.always...)
	if len(x.byClue) > 0 {
		found = append(found, x.byClue.lookUp(in.caseless())...)
	}
	slices.Sort(found)
	found = slices.Compact(found)
	return func(yield func(int, term) bool) {
		for _, i := range found {
			if !yield(i, terms[i]) {
				return
			}
		}
	}
}

func (f filing) lookUp(text string) (found []int) {
	seen := map[string]bool{}
	for i := 0; i+prefixLength <= len(text); i++ {
		prefix := text[i : i+prefixLength]
		if terms := f[prefix]; len(terms) > 0 && !seen[prefix] {
			seen[prefix] = true
			found = append(found, terms...)
		}
	}
	return found
}
