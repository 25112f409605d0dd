package suggest

import (
	"strings"
	"testing"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

func TestRowsThatAScriptOpens(t *testing.T) {
	const first = "https://site.example/art/89993.html"
	for row, want := range map[string]string{
		`<li onclick="window.open('{u}')"><b>{t}</b><span>{d}</span></li>`:                      first,
		`<li><a href="javascript:;" onclick="location.href='{u}'">{t}</a><span>{d}</span></li>`: first,
		`<li data-url="{u}"><b>{t}</b><span>{d}</span></li>`:                                    first,
		`<li onclick="window.open('/art/' + {n})"><b>{t}</b><span>{d}</span></li>`:              "",
	} {
		doc := page(portal(`<ul>` + rows(15, row) + `</ul>`))
		items := read(t, doc, best(t, doc).Rules).Items
		if len(items) != 15 || items[0].Fields.Get(radar.FieldURL).String() != want {
			t.Errorf("%s: got %v", row, items)
		}
	}
}

func TestListInsideAScriptIsNamed(t *testing.T) {
	records := rows(15, `<record><![CDATA[<li><a href="{u}">{t}</a><span>{d}</span></li>]]></record>`)
	advice := Page(page(portal(`<script type="text/xml"><recordset>`+records+`</recordset></script>`)), "", extract.Rules{}, now)
	if !strings.Contains(advice.Warning.EN, "browser: true") || advice.Choices[0].Rules.Kind != radar.KindPage {
		t.Errorf("got %s with warning %q", spell(advice.Choices[0].Rules), advice.Warning.EN)
	}
}
