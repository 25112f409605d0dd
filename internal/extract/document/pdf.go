package document

import (
	"bytes"
	"errors"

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
