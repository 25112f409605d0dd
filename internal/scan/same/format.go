package same

import (
	"bytes"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/radar"
)

// otherFormat finds a page where a file was, or a file where a page was. settled is also true if a file follows a file:
// however much of it changed, and wherever its address leads, it is no error page.
func (r Reply) otherFormat() (defect extract.Defect, settled bool) {
	if !r.Rules.Shape.WholePage || r.text() == r.oldText() {
		return extract.Defect{}, false
	}
	now := document.FormatOf(r.Document)
	// Most pages change further down, and are spared loading their last reply.
	opening, _, _ := strings.Cut(r.text(), "\n")
	if !now.IsBinary() && opening != "" && strings.HasPrefix(r.oldText(), opening) {
		return extract.Defect{}, false
	}
	last := r.Last()
	was := document.FormatOf(last)
	isMarkup := bytes.HasPrefix(bytes.TrimLeft(r.Body, "\ufeff \t\r\n"), []byte("<"))
	var why radar.Phrase
	switch {
	case len(last.Body) == 0 || was.IsBinary() && now.IsBinary():
		return extract.Defect{}, now.IsBinary()
	case now.IsBinary():
		why = radar.Say("the address gave a page before, and gives %s", "该地址原来是网页，现在却是%s", now.Name)
	case was.IsBinary() || was.IsText && isMarkup:
		why = radar.Say("the address gave %s before, and gives a page", "该地址原来是%s，现在却是网页", was.Name)
	default:
		return extract.Defect{}, false
	}
	return r.cause(extract.Defect{Code: codeFormat, Phrase: why}), true
}
