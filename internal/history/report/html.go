package report

import (
	_ "embed"
	"html/template"
	"strings"
	"sync"
)

//go:embed report.html
var markup string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"activity": (*Report).activity,
		"heading":  (*Report).heading,
		"rest":     (*Report).rest,
		"linkTo":   (*Report).linkTo,
		"nothing":  (*Report).nothing,
		"anchor":   Section.anchor,
		"under":    Line.under,
		"curve":    func(line Line) string { return line.curve },
		"plain":    oneLine,
	}).Parse(markup))
})

// Fragment returns the report as an <article class="report"> for a page of the
// caller's. It has no style or script, and its charts take the colour of their text.
func (r *Report) Fragment() (template.HTML, error) {
	var b strings.Builder
	err := templates().ExecuteTemplate(&b, "report", r)
	return template.HTML(b.String()), err
}

// Page returns one HTML file that holds the reports, one at least, and loads nothing.
func Page(reports ...*Report) (string, error) {
	var b strings.Builder
	err := templates().ExecuteTemplate(&b, "page", reports)
	return b.String(), err
}
