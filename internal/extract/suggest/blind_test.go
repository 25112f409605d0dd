package suggest

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestASuggestionSeesWhatAReaderWould(t *testing.T) {
	const rule = "<p>Entries are taken at the boathouse on weekdays, and each crew names a steward who answers for its boat.</p>"
	for name, test := range map[string]struct{ page, old, fresh string }{
		"a line over a table": {
			"<main><h1>Races</h1><p>@</p><table><tr><th>Race</th><th>Start</th></tr>" +
				rows(14, "<tr><td>Heat {n}</td><td>Lock</td></tr>") + "</table></main>",
			"As planned.", "All are off.",
		},
		"an article over news": {
			"<main><article><h1>Entries</h1><p>@</p>" + rule + rule + "</article><h2>Related</h2><ul>" +
				rows(10, `<li><a href="{u}">{t}</a> <span>{d}</span></li>`) + "</ul></main>",
			"They close in May.", "They close in April.",
		},
		"a row's state": {
			`<h1>Courses</h1><ul><li><a href="/a/0">Steering a coxless four</a> <span>@</span></li>` +
				rows(8, `<li><a href="{u}">{e}</a> <span>Open</span></li>`) + "</ul>",
			"Open", "Called off",
		},
		"a row struck out": {
			`<h1>Courses</h1><ul><li><a href="/a/0">@</a></li>` + rows(8, `<li><a href="{u}">{e}</a></li>`) + "</ul>",
			"Steering a coxless four", "<del>Steering a coxless four</del>",
		},
		"a button without words": {rule + `<button aria-label="@"></button>`, "Full", "Enter"},
		"a file's edition":       {rule + `<a href="/rules.pdf?version=@&t=1">Rules</a>`, "2", "3"},
	} {
		page := func(text string) radar.Document { return served(strings.Replace(test.page, "@", text, 1)) }
		rules := best(t, page(test.old)).Rules
		seen := func(text string) string {
			snapshot := read(t, page(text), rules)
			all := radar.Object(snapshot.Fields).String()
			for _, item := range snapshot.Items {
				all += fmt.Sprintln(radar.Object(item.Fields))
			}
			return all
		}
		if seen(test.old) == seen(test.fresh) {
			t.Errorf("%s: %s misses the change", name, spell(rules))
		}
	}
}

func TestXMLOfNothingButAttributesIsWatchedWhole(t *testing.T) {
	doc := typed("text/xml", `<gauges><gauge at="weir" cm="41"/></gauges>`)
	if text := read(t, doc, best(t, doc).Rules).Fields.Get(radar.FieldText).String(); !strings.Contains(text, "cm=41") {
		t.Errorf("it reads %q", text)
	}
}
