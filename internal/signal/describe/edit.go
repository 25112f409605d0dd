package describe

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/signal/diff"
)

const (
	// nearby is how many bytes of unchanged text stand on each side of a change: about 7 words, or a Chinese clause.
	nearby = 42
	// A line with more changes than this is told as rewritten.
	maxSwaps = 3
)

// swap is one change in a line, with the unchanged text before it.
type swap struct{ before, old, fresh string }

// edit tells how a line changed by its changed words alone: "…within [30 → 14] days of delivery".
func (r Reader) edit(old, fresh string) string {
	lineBreaks := strings.NewReplacer(lineBreak, " / ")
	old, fresh = withVisibleSpacing(lineBreaks.Replace(old), lineBreaks.Replace(fresh))
	switch {
	case old == "":
		return r.Say("added “%s”", "新增“%s”", Clip(fresh, maxValue))
	case fresh == "":
		return r.Say("removed “%s”", "删去“%s”", Clip(old, maxValue))
	}
	swaps, after := swapsOf(diff.Words(old, fresh))
	kept := len(after)
	for _, s := range swaps {
		kept += len(s.before)
	}
	isRewritten := 3*kept < min(len(old), len(fresh)) || len(swaps) > maxSwaps && len(old) <= maxValue
	if isRewritten || len(swaps) == 0 {
		return Clip(old, maxValue) + " → " + Clip(fresh, maxValue)
	}
	var out strings.Builder
	for i, s := range swaps {
		if i == 2*maxSwaps {
			after = s.before + "…"
			break
		}
		switch {
		case i == 0:
			out.WriteString(tail(s.before))
		case len(s.before) > 2*nearby:
			out.WriteString(head(s.before) + strings.TrimPrefix(tail(s.before), "…"))
		default:
			out.WriteString(s.before)
		}
		out.WriteString(r.swapped(s))
	}
	return out.String() + head(after)
}

func (r Reader) swapped(s swap) string {
	old, fresh := Clip(strings.TrimSpace(s.old), maxValue), Clip(strings.TrimSpace(s.fresh), maxValue)
	change := old + " → " + fresh
	switch {
	case old == "":
		change = r.Say("added: %s", "新增：%s", fresh)
	case fresh == "":
		change = r.Say("removed: %s", "删去：%s", old)
	}
	// The spaces around an added or removed word stay outside the brackets.
	spaced := s.old + s.fresh
	left := spaced[:len(spaced)-len(strings.TrimLeft(spaced, " "))]
	right := spaced[len(strings.TrimRight(spaced, " ")):]
	return left + r.Say("[%s]", "【%s】", change) + right
}

// swapsOf widens each change to whole words, so that a price, a date or an address is never shown in pieces.
func swapsOf(pieces []diff.Piece) (swaps []swap, after string) {
	var next swap
	for i, piece := range append(pieces, diff.Piece{}) {
		switch {
		case piece.Op == diff.Deleted:
			next.old += piece.Text
		case piece.Op == diff.Inserted:
			next.fresh += piece.Text
		case next.old+next.fresh == "":
			next.before += piece.Text
		case i < len(pieces)-1 && !strings.ContainsFunc(piece.Text, endsWord): // between two changes of one word
			next.old, next.fresh = next.old+piece.Text, next.fresh+piece.Text
		default:
			rest := next.widen(piece.Text)
			swaps, next = append(swaps, next), swap{before: rest}
		}
	}
	return swaps, next.before
}

// widen takes in the rest of the words in which the change begins and ends, and returns what is left of the text after it.
func (s *swap) widen(after string) string {
	inWord := func(r rune) bool { return !endsWord(r) }
	var start, end string
	if first, _ := utf8.DecodeRuneInString(s.old + s.fresh); inWord(first) {
		start = s.before[len(strings.TrimRightFunc(s.before, inWord)):]
	}
	if last, _ := utf8.DecodeLastRuneInString(s.old + s.fresh); inWord(last) {
		end = strings.TrimRight(strings.TrimSuffix(after, strings.TrimLeftFunc(after, inWord)), ".,;:!?")
	}
	s.before = strings.TrimSuffix(s.before, start)
	s.old, s.fresh = start+s.old+end, start+s.fresh+end
	return after[len(end):]
}

// endsWord is true of a space, and of the scripts and punctuation that are written without spaces.
func endsWord(r rune) bool {
	const firstIdeographic = 0x2E80
	return unicode.IsSpace(r) || r >= firstIdeographic && !unicode.Is(unicode.Hangul, r)
}

// isCut reports whether the text around a change may stop at a character that lies so many bytes from it.
func isCut(r rune, distance int) bool {
	switch {
	case strings.ContainsRune("，。；！？", r):
		return distance >= nearby/3
	case unicode.IsSpace(r):
		return distance >= nearby
	default:
		return endsWord(r) && distance >= 2*nearby || distance >= maxValue
	}
}

// head returns the start of a text, up to the end of a word.
func head(text string) string {
	for i, r := range text {
		if isCut(r, i) && i+utf8.RuneLen(r) < len(text) {
			return text[:i] + "…"
		}
	}
	return text
}

// tail returns the end of a text, from the start of a word.
func tail(text string) string {
	for i := len(text); i > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if isCut(r, len(text)-i) {
			return "…" + text[i:]
		}
		i -= size
	}
	return text
}
