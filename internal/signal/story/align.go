package story

import (
	"math/bits"
	"slices"
)

const (
	// shingle is the shortest passage that counts as shared: 4 characters or 3 words.
	shingle = 4 * glyphWeight
	// maxTries bounds the work on a text that repeats one phrase.
	maxTries = 16
	// minContainment is the share of the shorter body's shingles that the longer must hold.
	minContainment = 0.7
	// ample text is longer than the usual footer, site description or short notice.
	ample = 200 * glyphWeight
	// opening is how many tokens a dateline and byline can take.
	opening = 24
	// lead is how many tokens an outlet can put in front of a story.
	lead = 200
)

// run is a passage of n tokens that both bodies hold, facts aside.
type run struct{ short, long, n int }

// pair is two items with their bodies lined up.
type pair struct {
	short, long *Print
	runs        []run // in the order of the shorter body
	shared      int   // the weight of the runs
	containment float64
}

// align covers the shorter body, left to right, with the longest passages of the other.
func align(short, long *Print) pair {
	p := pair{short: short, long: long}
	a, b := short.body.tokens, long.body.tokens
	wanted := shingles(a, shingle, token.shape)
	if len(wanted) == 0 {
		return p
	}
	index := indexShingles(shingles(b, shingle, token.shape))
	found := 0
	for i := 0; i < len(wanted); {
		best, bestScore := run{}, 0
		j := index.first[wanted[i]>>index.shift]
		for tries := 0; j > 0 && tries < maxTries; j, tries = index.next[j-1], tries+1 {
			if n, score := extend(a[i:], b[j-1:]); score > bestScore {
				best, bestScore = run{i, int(j - 1), n}, score
			}
		}
		weight := weigh(a[i : i+best.n])
		if weight < shingle {
			i++
			continue
		}
		p.runs = append(p.runs, best)
		p.shared += weight
		found += best.n - tailOf(a[i:i+best.n])
		i += best.n
	}
	p.containment = float64(found) / float64(len(wanted))
	return p
}

// extend counts the leading tokens of one shape. The score favours equal facts,
// so that a row of a table meets its copy and not its neighbour.
func extend(a, b []token) (n, score int) {
	for ; n < len(a) && n < len(b) && a[n].shape() == b[n].shape(); n++ {
		score++
		if a[n].hash == b[n].hash {
			score++
		}
	}
	return n, score
}

// tailOf counts the last tokens of a run, which start no shingle inside it.
func tailOf(tokens []token) (n int) {
	for weigh(tokens[len(tokens)-n-1:]) < shingle {
		n++
	}
	return n
}

// shingleIndex chains positions, counted from 1, by the top bits of their hash.
// It is several times quicker to build than a map of slices.
type shingleIndex struct {
	first, next []uint16
	shift       int
}

func indexShingles(hashes []uint64) shingleIndex {
	size := bits.Len(uint(len(hashes))) + 1
	index := shingleIndex{make([]uint16, 1<<size), make([]uint16, len(hashes)), 64 - size}
	for i, hash := range slices.Backward(hashes) {
		slot := &index.first[hash>>index.shift]
		index.next[i], *slot = *slot, uint16(i+1)
	}
	return index
}

func (p pair) hasBodies() bool { return p.short.body.usable() }

// sameText reports whether one body is a copy of the other, or of its start.
func (p pair) sameText() bool {
	return p.hasBodies() && p.containment >= minContainment && p.sharesTheStory() && !p.factsDiffer()
}

// sharesTheStory tells a shared story from a shared footer, and from a
// quotation: a story comes first, or the titles speak of it.
func (p pair) sharesTheStory() bool {
	inShort := p.runs[0].short
	inLong := slices.MaxFunc(p.runs, func(a, b run) int { return a.n - b.n }).long
	for _, r := range p.runs {
		if r.n >= opening/2 {
			inLong = min(inLong, r.long)
		}
	}
	a, b := p.short.title, p.long.title
	excerpt, start := p.shared*3 < p.long.body.weight, min(inShort, inLong)
	switch {
	case excerpt && p.shared < ample && inLong > lead:
		return false
	case len(a.terms) == 0 || len(b.terms) == 0:
		return start == 0 || p.shared >= ample
	case a.plain == b.plain && start <= opening:
		return true
	case !excerpt && (p.shared >= ample && inShort+inLong == 0 || p.shared >= 2*ample && start <= opening):
		return true
	}
	var shared []uint64
	for _, r := range p.runs {
		shared = append(shared, terms(p.short.body.tokens[r.short:r.short+r.n])...)
	}
	// A digest that opens with one story has a title about something else.
	return b.speaksOf(shared) || a.speaksOf(shared) && (!excerpt || b.speaksOf(a.terms))
}
