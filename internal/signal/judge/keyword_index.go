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
	byPrefix map[string][]int
	// always are the terms that have only patterns and short words.
	always []int
}

// indexTerms returns nil for a few.
func indexTerms(terms []term) *termIndex {
	if len(terms) < indexFrom {
		return nil
	}
	x := &termIndex{byPrefix: map[string][]int{}}
	for i, t := range terms {
		// The y of a word may have become ies.
		isLong := func(p part) bool { return len(strings.TrimSuffix(p.word, "y")) >= prefixLength }
		long := slices.IndexFunc(t, isLong)
		if long < 0 {
			x.always = append(x.always, i)
			continue
		}
		prefix := t[long].word[:prefixLength]
		x.byPrefix[prefix] = append(x.byPrefix[prefix], i)
	}
	return x
}

// candidates gives, in order, the wanted terms that are worth trying on a folded text.
func (k *Keywords) candidates(folded string) iter.Seq2[int, term] {
	if k.index == nil {
		return slices.All(k.wanted)
	}
	return func(yield func(int, term) bool) {
		for _, i := range k.index.lookUp(folded) {
			if !yield(i, k.wanted[i]) {
				return
			}
		}
	}
}

func (x *termIndex) lookUp(folded string) []int {
	found := slices.Clone(x.always)
	seen := map[int]bool{}
	for i := 0; i+prefixLength <= len(folded); i++ {
		if terms := x.byPrefix[folded[i:i+prefixLength]]; len(terms) > 0 && !seen[terms[0]] {
			seen[terms[0]] = true
			found = append(found, terms...)
		}
	}
	slices.Sort(found)
	return found
}
