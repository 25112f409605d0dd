package extract

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
)

func TestOnlyFirstMatchesSpareTheRestOfAPage(t *testing.T) {
	field := func(selector string) Rules { return Rules{Fields: named("a", selector)} }
	filler := strings.Repeat("<p>Some words</p>", 500)
	doc := document("text/html", `<meta property="og:price" content=5><main><dt>a</dt><dd><b class=x><i>1</i></b></dd>`+filler+`</main><hr>`)
	for i, c := range []struct {
		rules  Rules
		spares bool
	}{
		{field("main > dd b.x, meta[property='og:price']@content"), true},
		{field("dt:first-child + dd:nth-of-type(1)"), true},
		{field("h1"), false},
		{field("dd:last-of-type"), false},
		{field("main:has(hr) i"), false},
		{field("//dd"), false},
		{Rules{Fields: []Field{{Name: "a", Select: "b", Exclude: "main:last-child i"}}}, false},
		{ranking("dd", named("title", "b")...), false},
		{Rules{Select: "dd"}, false},
		{Rules{Kind: radar.KindProduct, Fields: named("price", "b")}, false},
	} {
		x := mustCompile(t, c.rules)
		page, err := x.newReply(doc, nil).markup()
		if err != nil {
			t.Fatal(err)
		}
		spared := true
		for range page.elements(atom.Hr) {
			spared = false
		}
		if spared != c.spares {
			t.Errorf("case %d: the rest was spared: %v", i, spared)
		}
		whole := *x
		whole.firsts = nil
		if diff := cmp.Diff(asJSON(whole.Extract(doc, now).Snapshot.Fields), asJSON(x.Extract(doc, now).Snapshot.Fields)); diff != "" {
			t.Errorf("case %d: %s", i, diff)
		}
	}
}

func TestRecordsComeBeforeALaterMatch(t *testing.T) {
	records := `<script type="text/xml"><recordset><record><![CDATA[<b>1</b>]]></record></recordset></script>`
	filler := strings.Repeat("<p>Some words</p>", 500)
	doc := document("text/html", "<body>"+records+"<b>2</b>"+filler+"<u>0</u><b>3</b>")
	x := mustCompile(t, Rules{Fields: named("a", "b", "b", "script + b, u + b")})
	fields := x.Extract(doc, now).Snapshot.Fields
	if got := fields.Get("a").String() + fields.Get("b").String(); got != "13" {
		t.Errorf("got %q", got)
	}
}
