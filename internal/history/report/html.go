package report

import (
	_ "embed"
	"html/template"
	"strings"

	"plfm-radar/internal/signal/describe"
)

//go:embed report.html
var markup string

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"activity": (*Report).activity,
	"more":     (*Report).more,
	"nothing":  (*Report).nothing,
	"curve":    func(line Line) string { return line.curve },
	"note":     noteHTML,
	"plain":    oneLine,
}).Parse(markup))

func noteHTML(line Line) template.HTML {
	if line.advises {
		return describe.HTML(oneLine(line.Note))
	}
	return template.HTML(template.HTMLEscapeString(oneLine(line.Note)))
}

// Fragment returns the report as an <article class="report"> for a page of the
// caller's. It has no style or script, and its charts take the colour of their text.
func (r *Report) Fragment() (template.HTML, error) {
	var b strings.Builder
	err := templates.ExecuteTemplate(&b, "report", r)
	return template.HTML(b.String()), err
}

// Page returns one HTML file that holds the reports, one at least, and loads nothing.
func Page(reports ...*Report) (string, error) {
	var b strings.Builder
	err := templates.ExecuteTemplate(&b, "page", reports)
	return b.String(), err
}
