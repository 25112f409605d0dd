package document

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// maxRewrapped is into how many lines a passage of a changed document may be cut and still be recognised.
const maxRewrapped = 8

// maxRewritten bounds the time. A document that lost more lines than this is a new one.
const maxRewritten = 2000

// WrappedAs returns a document's text with the passages that were only wrapped anew as they stood in an older reading,
// so that they do not bury a real change. A PDF does not say where its paragraphs end, so two layouts can be cut differently.
func WrappedAs(old, now string) string {
	if unbroken(old) == unbroken(now) {
		return old
	}
	oldLines, lines := strings.Split(old, "\n"), strings.Split(now, "\n")
	inOld, inNow := setOf(oldLines), setOf(lines)
	// Only a passage that opens with a line which is gone can have been wrapped anew.
	gone := map[uint64][]string{}
	for i, line := range oldLines {
		if len(gone) > maxRewritten*maxRewrapped {
			return now
		}
		if !inNow[line] {
			for words, passage := range passages(oldLines[i:]) {
				gone[words] = passage
			}
		}
	}
	var kept []string
	for len(lines) > 0 {
		taken, stood := lines[:1], lines[:1]
		if !inOld[lines[0]] {
			for words, passage := range passages(lines) {
				if gone[words] != nil {
					taken, stood = passage, gone[words]
					break
				}
			}
		}
		kept = append(kept, stood...)
		lines = lines[len(taken):]
	}
	return strings.Join(kept, "\n")
}

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

// passages yields the first line, the first two and so on, each under a digest of its words.
func passages(lines []string) iter.Seq2[uint64, []string] {
	return func(yield func(uint64, []string) bool) {
		for n := 1; n <= min(len(lines), maxRewrapped); n++ {
			if !yield(xxhash.Sum64String(unbroken(strings.Join(lines[:n], "\n"))), lines[:n]) {
				return
			}
		}
	}
}

// unbroken is a text without what tells where its lines, cells and hyphenated words break.
func unbroken(text string) string {
	var kept strings.Builder
	var last rune
	var between []rune
	for _, r := range text {
		if unicode.IsSpace(r) || r == '-' {
			between = append(between, r)
			continue
		}
		// Only within a word can a hyphen come from wrapping. Elsewhere it is a sign, a range or a grade.
		hasHyphen := slices.Contains(between, '-')
		endsSyllable := hasHyphen && between[0] == '-' && unicode.IsLetter(last)
		isInWord := endsSyllable && (unicode.IsLower(r) || len(between) == 1 && unicode.IsLetter(r))
		switch {
		case hasHyphen && !isInWord:
			kept.WriteByte('-')
		case len(between) > 0 && unicode.IsDigit(last) && unicode.IsDigit(r):
			kept.WriteByte(' ')
		}
		kept.WriteRune(r)
		last, between = r, between[:0]
	}
	if slices.Contains(between, '-') {
		kept.WriteByte('-')
	}
	return kept.String()
}
