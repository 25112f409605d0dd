package pdf

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar/lazy"
)

// listMark opens a paragraph, however full the line before it is.
var listMark = lazy.Regexp(`^(?:[•●■▪◦·\x{f000}-\x{f0ff}]|\d{1,2}[.)] |\d{1,2}[、．]|[（(][\d一二三四五六七八九十]{1,3}[)）]|` +
	`[一二三四五六七八九十]{1,3}、|第[一二三四五六七八九十百]+[条章节] )`)

// textOf joins the lines that were only wrapped, across pages too.
func textOf(pages []page) (text Text) {
	text.Header, text.Footer = takeRunning(pages)
	pitch := usualPitch(pages)
	compounds := sync.OnceValue(func() map[string]bool { return compoundsIn(pages) })
	rows := map[string]bool{}
	var paragraph strings.Builder
	endParagraph := func() {
		if paragraph.Len() > 0 {
			text.Body = append(text.Body, []string{paragraph.String()})
			paragraph.Reset()
		}
	}
	var last line
	var room float32
	for _, lines := range pages {
		for i, l := range lines {
			isRow := len(l.Cells) > 1
			if isRow && i == 0 && rows[l.text()] { // a table's header, repeated on the next page
				continue
			}
			if paragraph.Len() > 0 && !isRow && l.continues(last, room) && (i == 0 || l.follows(last, pitch)) {
				paragraph.WriteString(joint(last, l, compounds))
			} else {
				endParagraph()
			}
			if isRow {
				rows[l.text()] = true
				text.Body = append(text.Body, l.Cells)
			} else {
				paragraph.WriteString(l.Cells[0])
			}
			last, room = l, lines.margin(i)-l.Right
		}
	}
	endParagraph()
	return text
}

// usualPitch is the distance between the lines of a paragraph, in heights of the font. Paragraphs stand no closer.
func usualPitch(pages []page) float32 {
	var pitches []float32
	for _, lines := range pages {
		for i := 1; i < len(lines); i++ {
			if pitch := (lines[i-1].Top - lines[i].Top) / lines[i].height(); pitch > 0.8 {
				pitches = append(pitches, pitch)
			}
		}
	}
	if len(pitches) == 0 {
		return 1
	}
	slices.Sort(pitches)
	return pitches[len(pitches)/4]
}

// margin is where the column of a line ends: at the longest of the lines near it that start about where it does.
func (p page) margin(i int) float32 {
	const near, narrowest = 12, 12
	own := p[i]
	// No column is that narrow, so the lines of a list of short ones are not all full.
	margin := own.Left + narrowest*own.height()
	for _, other := range p[max(0, i-near):min(len(p), i+near)] {
		if other.Left < own.Right && other.Right > own.Left {
			margin = max(margin, other.Right)
		}
	}
	return margin
}

// continues reports whether a line is there only because the one before had no more room.
func (l line) continues(before line, room float32) bool {
	size := before.height()
	sameFont := l.height() > 0.75*size && l.height() < 1.33*size
	return before.Hyphenated || sameFont && room < l.Lead+size && !listMark().MatchString(l.Cells[0])
}

// follows reports whether a line stands right under another, without the indent of a new paragraph, or tops the next column.
func (l line) follows(before line, pitch float32) bool {
	size, drop := before.height(), before.Top-l.Top
	if drop < -size {
		return l.Left > before.Right
	}
	isHanging := listMark().MatchString(before.Cells[0])
	return drop < 1.3*pitch*max(size, l.height()) && (l.Left < before.Left+0.8*size || isHanging)
}

// joint is what stands between the parts of a paragraph where its line was wrapped.
func joint(before, after line, compounds func() map[string]bool) string {
	last, _ := utf8.DecodeLastRuneInString(before.Cells[0])
	first, _ := utf8.DecodeRuneInString(after.Cells[0])
	// No syllable starts so, as in COVID-19 or non-EU.
	startsWord := unicode.IsDigit(first) || unicode.IsUpper(first) && !unicode.IsUpper(last)
	switch {
	case before.Hyphenated && (startsWord || compounds()[compound(before.Cells[0], after.Cells[0])]):
		return "-"
	case before.Hyphenated || last == '-' || isUnspaced(last) || isUnspaced(first):
		return ""
	default:
		return " "
	}
}

// compoundsIn finds the words that have a hyphen within a line. They keep it at the end of one too.
func compoundsIn(pages []page) map[string]bool {
	found := map[string]bool{}
	for _, l := range slices.Concat(pages...) {
		parts := strings.Split(l.text(), "-")
		for i := 1; i < len(parts); i++ {
			found[compound(parts[i-1], parts[i])] = true
		}
	}
	return found
}

// compound joins the last word of one text to the first of another.
func compound(before, after string) string {
	head := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	tail := after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLetter))]
	return strings.ToLower(head + "-" + tail)
}
