package document

import (
	"bytes"
	"html"
	"strings"

	"plfm-radar/internal/radar"
)

// maxHTML bounds a conversion, since a small workbook can repeat one long text in a million cells.
const maxHTML = 64 << 20

// opening has the style for the picker, which shows the page.
const opening = `<!doctype html><meta charset="utf-8"><style>body{font:15px/1.5 system-ui,sans-serif;margin:1em}` +
	`table{border-collapse:collapse}td,th{border:1px solid #ccc;padding:.2em .6em;text-align:left}</style>` + "\n"

// page is the HTML that a file becomes. Past maxHTML it takes no more.
type page struct {
	html    bytes.Buffer
	hasText bool
	// scans counts the pages that are pictures.
	scans int
}

func render(f *file, format Format) (*page, error) {
	p := &page{}
	p.markup(opening)
	switch err := format.write(p, f); {
	case err != nil:
		return nil, err
	case p.full():
		return nil, radar.Say("the file's text is longer than the limit of %d MiB", "文件中的文字超过 %d MiB 的上限", maxHTML>>20).Err()
	case !p.hasText:
		return nil, errNoText
	}
	return p, nil
}

func (p *page) full() bool { return p.html.Len() > maxHTML }

func (p *page) markup(tags string) {
	if !p.full() {
		p.html.WriteString(tags)
	}
}

func (p *page) text(text string) {
	if !p.full() {
		p.hasText = p.hasText || strings.TrimSpace(text) != ""
		p.html.WriteString(html.EscapeString(text))
	}
}

func (p *page) element(tag, text string) {
	p.markup("<" + tag + ">")
	p.text(text)
	p.markup("</" + tag + ">\n")
}
