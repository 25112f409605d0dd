package story

import (
	"slices"
	"strings"
)

// claim is a headline's answer to one question: how many, where, up or down.
type claim struct {
	question question
	answer   uint64
}

type question uint64

const (
	howMany    question = iota
	whichModel          // the 17 of iPhone17, the 5 of 5G
	whichDay
	where
	whichTown
	whichOffice
	whatStage
	// The next two mark words, and are not asked.
	negation
	role
	// Each pair of opposites is a question from here on. So is each unit of a number, under its hash.
	whichWay
)

// readClaims finds what the headline states, and what it denies.
func (h *headline) readClaims() {
	for i := 0; i < len(h.tokens); {
		found, length := h.claimAt(i)
		i += max(length, 1)
		switch {
		case length == 0:
		case found.question == negation:
			h.negated = append(h.negated, h.negatedAt(i))
		case found.question == howMany && h.at(i).kind == glyph:
			h.claims = append(h.claims, found, claim{question(h.at(i).hash), found.answer})
		default:
			h.claims = append(h.claims, found)
		}
	}
	for i := range h.tokens {
		if found, ok := h.bodyAt(i); ok {
			h.claims = append(h.claims, found)
		}
	}
}

// bodyAt reads the town or office whose name ends at a token, by the two characters before it: the 财政 of 财政厅.
// Many boards publish one template, and differ in nothing else.
func (h *headline) bodyAt(i int) (found claim, ok bool) {
	first, second, ending := h.at(i-2), h.at(i-1), h.at(i)
	allGlyphs := first.isGlyph() && second.isGlyph() && ending.kind == glyph
	adjacent := first.to == second.from && second.to == ending.from
	if !allGlyphs || !adjacent {
		return claim{}, false
	}
	switch {
	case strings.Contains(townEndings, h.spelling(ending)):
		found.question = whichTown
	case strings.Contains(officeEndings, h.spelling(ending)):
		found.question = whichOffice
	default:
		return claim{}, false
	}
	found.answer = chain(first.hash, second.hash)
	around := h.source[second.from:max(h.at(i+1).to, ending.to)]
	return found, !slices.ContainsFunc(notBodies(), func(word string) bool { return strings.Contains(around, word) })
}

// claimAt returns the claim of the longest cue at a token, and how many tokens that takes.
func (h *headline) claimAt(i int) (found claim, length int) {
	t, before, after := h.at(i), h.at(i-1), h.at(i+1)
	switch {
	case t.kind == dayName:
		return claim{whichDay, t.hash}, 1
	case t.kind == figure && (before.kind == word && before.to == t.from || h.isCapital(after) && after.from == t.to):
		return claim{whichModel, t.hash}, 1
	case t.kind == figure:
		return claim{howMany, t.hash}, 1
	}
	hash := uint64(0)
	for n, next := range h.tokens[i:min(i+longestCue, len(h.tokens))] {
		hash = chain(hash, next.hash)
		if cue, ok := cues()[hash]; ok {
			found, length = cue, n+1
		}
	}
	counts := t.kind == numeral && after.to != 0 && strings.Contains(measures, h.spelling(after))
	if length == 0 && counts && !strings.Contains(looseNumerals, h.spelling(t)) {
		return claim{howMany, hashString(arabic(h.spelling(t)))}, 1
	}
	return found, length
}

// negatedAt returns what a negation before a token is about: the next word or pair of characters that is no auxiliary.
func (h *headline) negatedAt(i int) uint64 {
	for ; i < len(h.tokens); i++ {
		hash, ok := termAt(h.tokens, i)
		isAuxiliary := strings.Contains(auxiliaries, h.spelling(h.tokens[i]))
		if ok && !isAuxiliary {
			return hash
		}
	}
	return 0
}

// contradicts reports whether two headlines, however alike, tell of different things.
func (h headline) contradicts(other headline) bool {
	for _, c := range h.claims {
		if slices.Contains(other.claims, c) || c.question == role {
			continue
		}
		answersOtherwise := func(theirs claim) bool { return theirs.question == c.question && !slices.Contains(h.claims, theirs) }
		if slices.ContainsFunc(other.claims, answersOtherwise) {
			return true
		}
	}
	return h.goesBeyond(other) || other.goesBeyond(h) || h.swapsName(other)
}

// goesBeyond reports whether the headline tells of a stage that the other does not, or denies what that states.
func (h headline) goesBeyond(other headline) bool {
	ownStage := func(c claim) bool { return c.question == whatStage && !slices.Contains(other.claims, c) }
	if slices.ContainsFunc(h.claims, ownStage) {
		return true
	}
	if len(h.negated) == 0 || len(other.negated) > 0 {
		return false
	}
	return slices.ContainsFunc(terms(other.tokens), func(stated uint64) bool { return slices.Contains(h.negated, stated) })
}

// slot is where a name stands: between two tokens, of which either is 0 at an end of the headline.
type slot struct{ before, after uint64 }

// swapsName reports whether each headline has a name of its own in the same slot.
func (h headline) swapsName(other headline) bool {
	theirs := other.ownNames(h)
	return slices.ContainsFunc(h.ownNames(other), func(s slot) bool { return slices.Contains(theirs, s) })
}

// ownNames returns the slots of the runs of tokens that the other headline lacks, and that look like names.
func (h headline) ownNames(other headline) (slots []slot) {
	for from := 0; from < len(h.tokens); from++ {
		to := from
		for to < len(h.tokens) && !other.has(h.tokens[to].hash) {
			to++
		}
		if to > from && h.isName(from, to) {
			slots = append(slots, slot{h.at(from - 1).hash, h.at(to).hash})
		}
		from = to
	}
	return slots
}

// isName accepts capitalised words, and the few characters that open a headline or stand before 市, 公司 and the like.
func (h headline) isName(from, to int) bool {
	const longestName = 5
	first, last := h.tokens[from], h.tokens[to-1]
	if c, length := h.claimAt(from); to-from > longestName || length > 0 && c.question == role {
		return false
	}
	if first.kind == word {
		return h.isCapital(first) && h.isCapital(last) && (from == 0 || !h.inTitleCase())
	}
	return from == 0 && to > 1 || nameSuffix().MatchString(h.after(last))
}

func (h headline) inTitleCase() bool {
	return !slices.ContainsFunc(h.tokens, func(t token) bool {
		spelling := h.spelling(t)
		return t.kind == word && !h.isFiller(t) && spelling == lowerASCII(spelling)
	})
}
