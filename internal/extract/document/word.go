package document

import (
	"strconv"
	"strings"
)

// writeWord writes the body and its notes. Running headers and footers are parts of their own, and are left out.
func writeWord(p *page, f *file) error {
	o, err := openOffice(f.Body)
	if err != nil {
		return err
	}
	related, err := o.related(o.main)
	if err != nil {
		return err
	}
	// These hold tab stops, text that was moved away or struck, and second copies of text boxes for older programs.
	unseen := map[string]bool{"pPr": true, "moveFrom": true, "del": true, "Fallback": true, "rt": true}
	for _, part := range []string{o.main, related["footnotes"], related["endnotes"]} {
		w := wordWriter{page: p}
		if err := o.walk(part, visitor{start: w.start, text: w.write, end: w.end, skip: unseen}); err != nil {
			return err
		}
	}
	return nil
}

type wordWriter struct {
	*page
	// cells counts the table cells that are open. A row stays one line, however many paragraphs its cells have.
	cells int
	// inPageNumber is true within a reference to a page, as a table of contents has.
	inPageNumber bool
}

func (w *wordWriter) start(e element) {
	switch e.Name.Local {
	case "p":
		w.breakWith("<p>")
	case "br", "cr":
		if e.attribute("type") == "" || e.attribute("type") == "textWrapping" {
			w.breakWith("<br>")
		} else {
			w.markup(" ")
		}
	case "tab", "ptab":
		w.markup(" ")
	case "noBreakHyphen":
		w.text("-")
	case "sym":
		w.text(symbol(e.attribute("font"), e.attribute("char")))
	case "tbl":
		w.markup("<table>")
	case "tr":
		w.markup("<tr>")
	case "tc":
		w.cells++
		w.markup("<td>")
	case "fldChar":
		w.inPageNumber = w.inPageNumber && e.attribute("fldCharType") != "end"
	}
}

// symbol is a character of a symbol font. Forms and tenders tick their boxes with these.
func symbol(font, code string) string {
	number, _ := strconv.ParseUint(code, 16, 16) // without one, it is the font's first
	switch place := byte(number); {
	case font == "Wingdings" && place == 0xfe, font == "Wingdings 2" && place == 0x52:
		return "☑"
	case font == "Wingdings" && place == 0xa8, font == "Wingdings 2" && place == 0xa3:
		return "☐"
	default: // Unicode's private use area has such fonts at F000
		return string(0xf000 + rune(place))
	}
}

func (w *wordWriter) write(parent, text string) {
	switch {
	case parent == "instrText" && strings.Contains(text, "PAGEREF"):
		w.inPageNumber = true
	case parent == "t" && !w.inPageNumber:
		w.text(text)
	}
}

func (w *wordWriter) end(name string) error {
	switch name {
	case "p":
		w.breakWith("</p>\n")
	case "tc":
		w.cells--
	case "tbl":
		w.markup("</table>\n")
	}
	return nil
}

func (w *wordWriter) breakWith(tag string) {
	if w.cells > 0 {
		tag = " "
	}
	w.markup(tag)
}
