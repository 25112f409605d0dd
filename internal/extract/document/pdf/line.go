package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// box is a place on a page, in points. Top is greater than Bottom.
type box struct{ Left, Right, Top, Bottom float32 }

func (b box) height() float32 { return b.Top - b.Bottom }

// page has its lines in the order that the file draws them, which keeps columns and cells together.
type page []line

type line struct {
	box
	// Cells are the pieces that wide gaps part.
	Cells []string
	// Lead is the width of the first word, which would have gone on the line before if there had been room.
	Lead float32
	// Hyphenated is true if the last word goes on in the next line.
	Hyphenated bool
}

func (l line) text() string { return strings.Join(l.Cells, " ") }

// lineMaker gathers a page's letters.
type lineMaker struct {
	page page
	line line
	cell []uint16
	// letter is the latest, and last its place.
	letter rune
	last   box
	// spaced is true after a space, broken after the end of a line, and inLead until the first word ends.
	spaced, broken, inLead bool
	// gaps are the widths between the line's cells.
	gaps []float32
}

// hyphenMark is what PDFium gives for a hyphen at the end of a line, in place of it and the break.
const hyphenMark = 2

// symbolBullet is the usual bullet of word processors. It is private to the font Symbol, so others show a box.
const symbolBullet = '\uf0b7'

func (m *lineMaker) add(letter rune, at box) {
	switch {
	case letter == '\n':
		m.broken = true
	case letter == hyphenMark:
		m.line.Right, m.line.Hyphenated = max(m.line.Right, at.Right), true
		m.endLine()
	case letter == symbolBullet:
		m.write('•', at)
	case unicode.IsSpace(letter):
		m.spaced = true
	case !unicode.IsControl(letter) && letter != '\u00ad':
		m.write(letter, at)
	}
}

func (m *lineMaker) write(letter rune, at box) {
	size, gap := max(at.height(), m.last.height()), at.Left-m.last.Right
	// PDFium may end a line where only the font changes.
	isBeside := gap > -size && at.Bottom < m.last.Top-size/2 && at.Top > m.last.Bottom+size/2
	if m.broken && !isBeside {
		m.endLine()
	}
	// Word processors set figures and Latin words a little apart from Chinese, where no space was typed.
	isPadding := gap < size/3 && (isUnspaced(letter) || isUnspaced(m.letter))
	switch {
	case len(m.cell) == 0:
		m.line.box, m.inLead = at, true
	case gap > 1.2*size:
		m.gaps = append(m.gaps, gap)
		m.endCell()
	case m.spaced && !isPadding:
		m.cell, m.inLead = append(m.cell, ' '), false
	}
	if m.inLead {
		m.line.Lead, m.inLead = at.Right-m.line.Left, !isUnspaced(letter)
	}
	// Some files give the halves of a rare character one by one.
	if utf16.IsSurrogate(letter) {
		m.cell = append(m.cell, uint16(letter))
	} else {
		m.cell = utf16.AppendRune(m.cell, letter)
	}
	m.line.Right = max(m.line.Right, at.Right)
	m.letter, m.last = letter, at
	m.spaced, m.broken = false, false
}

func (m *lineMaker) endCell() {
	var text strings.Builder
	for _, letter := range utf16.Decode(m.cell) {
		// Fonts draw 一 and the radical ⼀ alike, and a PDF may name either. Keywords would miss the radical, or the ligature ﬁ.
		if unicode.Is(unicode.Radical, letter) || 'ﬀ' <= letter && letter <= 'ﬆ' {
			text.WriteString(norm.NFKC.String(string(letter)))
		} else {
			text.WriteRune(letter)
		}
	}
	m.line.Cells = append(m.line.Cells, text.String())
	m.cell, m.inLead = m.cell[:0], false
}

func (m *lineMaker) endLine() {
	if len(m.cell) > 0 {
		m.endCell()
		if m.isStretched() {
			m.line.Cells = []string{m.line.text()}
		}
		m.page = append(m.page, m.line)
	}
	m.line, m.gaps = line{}, m.gaps[:0]
}

// isStretched is true for a justified line, whose few words stand equally far apart.
func (m *lineMaker) isStretched() bool {
	isData := func(letter rune) bool { return letter == ' ' || unicode.IsDigit(letter) || isUnspaced(letter) }
	isEven := len(m.gaps) > 1 && slices.Max(m.gaps)-slices.Min(m.gaps) < 1
	return isEven && !strings.ContainsFunc(strings.Join(m.line.Cells, ""), isData)
}

// isUnspaced is true for the scripts that put no space between words, and their punctuation.
func isUnspaced(letter rune) bool {
	return unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) ||
		'\u3000' <= letter && letter <= '\u303f' || '\uff00' <= letter && letter <= '\uff65'
}
