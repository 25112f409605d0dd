package suggest

import (
	"testing"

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
		doc := served(portal(`<ul>` + rows(15, row) + `</ul>`))
		items := read(t, doc, best(t, doc).Rules).Items
		if len(items) != 15 || items[0].Fields.Get(radar.FieldURL).String() != want {
			t.Errorf("%s: got %v", row, items)
		}
	}
}

func TestRowsKeptInAScriptAreRead(t *testing.T) {
	for _, row := range []string{`<li><a href="{u}">{t}</a><span>{d}</span></li>`, `<tr><td><a href='{u}'>{t}</a></td><td>{d}</td></tr>`} {
		records := func(first int) radar.Document {
			return served(portal(`<div id="box"><script type="text/xml"><datastore><nextgroup><![CDATA[<a href="/more"></a>]]></nextgroup>` +
				`<recordset>` + rowsFrom(first, 15, "<record><![CDATA[\n"+row+"]]></record>") + `</recordset></datastore></script></div>`))
		}
		rules := best(t, records(2)).Rules
		items := read(t, records(1), rules).Items
		if len(items) != 15 || fieldNames(items[0].Fields) != "title url published_at" || items[0].Fields.Get("title").String() != headline(1) {
			t.Errorf("%s gives %v", spell(rules), items)
		}
	}
}
