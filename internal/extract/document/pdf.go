package document

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"

	"plfm-radar/internal/extract/document/pdf"
)

// isPDF allows for what a careless script prints before the file, as PDF viewers do.
func isPDF(f *file) bool {
	const near = 1 << 10
	before, _, found := bytes.Cut(f.Body[:min(near, len(f.Body))], []byte("%PDF-"))
	if !found {
		return false
	}
	return len(bytes.Trim(before, "\ufeff \r\n")) == 0 || bytes.HasSuffix(bytes.TrimSpace(f.Body), []byte("%%EOF"))
}

func writePDF(p *page, f *file) error {
	text, err := pdf.Read(f.Body)
	switch {
	case errors.Is(err, pdf.ErrEncrypted):
		return errEncrypted
	case errors.Is(err, pdf.ErrDamaged):
		return errDamaged
	case err != nil:
		return err
	case len(text.Body) == 0: // a scanner's stamp on each page is not the text
		return errNoText
	}
	for _, line := range text.Header {
		p.element("header", line)
	}
	inTable := false
	for _, cells := range text.Body {
		isRow := len(cells) > 1
		if isRow && !inTable {
			p.markup("<table>")
		} else if inTable && !isRow {
			p.markup("</table>")
		}
		if inTable = isRow; !isRow {
			p.element("p", cells[0])
			continue
		}
		p.markup("<tr>")
		for _, cell := range cells {
			p.element("td", cell)
		}
	}
	if inTable {
		p.markup("</table>")
	}
	for _, digest := range text.Scans {
		p.element("p", "[image, SHA-256 "+digest[:16]+"]")
	}
	p.scans = len(text.Scans)
	for _, line := range text.Footer {
		p.element("footer", line)
	}
	return nil
}

// SameWords reports whether two readings of a document differ only in where lines, cells and hyphenated words break.
// A PDF does not say where its paragraphs end, so two layouts of one text can be cut differently.
func SameWords(a, b string) bool { return unbroken(a) == unbroken(b) }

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
