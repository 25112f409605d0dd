package describe

import (
	"slices"
	"strings"

	"plfm-radar/internal/signal/diff"
)

const (
	// lineBreak stands between the lines of a passage.
	lineBreak = " ¶ "
	// lookAhead is among how many new lines an old one's next wording is sought.
	lookAhead = 8
	// More changed lines in a row than maxPaired are a rewrite, which is not worth the search.
	maxPaired = 100
)

// changedPairs returns each changed passage of a text as it was and as it is.
func changedPairs(old, fresh string) (pairs [][2]string) {
	for _, hunk := range diff.Lines(old, fresh) {
		pairs = append(pairs, pairsOf(hunk)...)
	}
	if len(pairs) == 0 { // only empty lines differ
		return [][2]string{{old, fresh}}
	}
	return pairs
}

// pairsOf sets each edited line beside its new wording, also where lines were added or removed next to it.
func pairsOf(hunk diff.Hunk) (pairs [][2]string) {
	old, fresh := hunk.Old, hunk.New
	if len(old)+len(fresh) <= 2 || len(old) > maxPaired || isRewrapped(old, fresh) {
		return sideBySide(old, fresh)
	}
	unpaired := 0
	for i, line := range old {
		j := closest(line, fresh)
		if j < 0 || closest(fresh[j], old[i:]) != 0 {
			continue
		}
		pairs = append(pairs, sideBySide(old[unpaired:i], fresh[:j])...)
		pairs = append(pairs, [2]string{line, fresh[j]})
		unpaired, fresh = i+1, fresh[j+1:]
	}
	return append(pairs, sideBySide(old[unpaired:], fresh)...)
}

// sideBySide pairs lines in their order, or else takes them as one passage.
func sideBySide(old, fresh []string) (pairs [][2]string) {
	if len(old) != len(fresh) {
		return [][2]string{{strings.Join(old, lineBreak), strings.Join(fresh, lineBreak)}}
	}
	for i := range old {
		pairs = append(pairs, [2]string{old[i], fresh[i]})
	}
	return pairs
}

// isRewrapped reports whether only the breaks between the lines differ.
func isRewrapped(old, fresh []string) bool {
	return strings.ReplaceAll(strings.Join(old, ""), " ", "") == strings.ReplaceAll(strings.Join(fresh, ""), " ", "")
}

// closest returns which of the next lines has most words in common with one, if that is half of the longer; otherwise -1.
func closest(line string, others []string) int {
	own, best, bestShare := vocabulary(line), -1, 0.0
	for i, other := range others[:min(len(others), lookAhead)] {
		theirs, shared := vocabulary(other), 0
		for _, word := range theirs {
			if _, found := slices.BinarySearch(own, word); found {
				shared++
			}
		}
		if share := float64(shared) / float64(max(len(own), len(theirs), 1)); share >= 0.5 && share > bestShare {
			best, bestShare = i, share
		}
	}
	return best
}

// vocabulary returns the distinct words at the start of a line, sorted.
func vocabulary(line string) []string {
	words := diff.Tokens(line[:min(len(line), maxPassage)])
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return word == " " })
}
