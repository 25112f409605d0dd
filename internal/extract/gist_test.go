package extract

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

// choices are the parts of a page, each with its other forms. The filler makes the tree large enough to be recycled.
var choices = [][]string{
	{"", `<base href="/a/">`, `<base href="/b/">`},
	{`<script>token=1</script>`, `<script>token=2</script>`},
	{`<script type="application/ld+json">{"@type":"Product","name":"Kettle","offers":[`},
	{`{"sku":"s","name":"S","price":"5","priceCurrency":"USD"},`, `{"sku":"s","name":"S","price":"5","priceCurrency":"EUR"},`},
	{`{"sku":"l","name":"L","price":"7","priceCurrency":"USD"}]`, `{"sku":"l","name":"L","price":"8","priceCurrency":"USD"}]`},
	{`}</script>`, `,"gtin13":"4006381333931"}</script>`},
	{"<h1>Kettle</h1>", "<h1>Kettles</h1>", ""},
	{"<ul>", "<ul class=strike>", "<ul data-visit=1>"},
	{`<li><a href=1>ab</a><i>c</i>`, `<li><a href=1>a</a><i>bc</i>`, `<li><a href=1>ab</a><i></i>`, `<li class=sold-out><a href=1>ab</a>`},
	{`<li><a href=2>d</a><time>3 hours ago</time>`, `<li><a href=2>d</a><time>2026-03-05</time>`, `<li><a href=3>d</a>`, ""},
	{"</ul><p>Served in 1 ms", "</ul><p>Served in 2 ms"},
	{strings.Repeat("<p class=more>Some words</p>", 300)},
}

func TestOnlyTheSameReadingIsUnchanged(t *testing.T) {
	row := named("title", "a", "url", "a@href", "note", "i", "published", "time", "in_stock", AnyLabel)
	withHeading := ranking("li", row...)
	withHeading.Fields = named("heading", "h1")
	for i, rules := range []Rules{
		ranking("li", row...), withHeading, ranking("//li", named("title", "./a", "before", "./preceding::h1")...),
		{Fields: named("heading", "h1", "url", "a@href")}, {Kind: radar.KindProduct}, {IgnoreLines: []string{"Served"}},
	} {
		x, random := mustCompile(t, rules), rand.New(rand.NewPCG(uint64(i), 1))
		parts := make([]string, len(choices))
		for j := range parts {
			parts[j] = choices[j][0]
		}
		var gist, last string
		spared := 0
		for range 300 {
			j := random.IntN(len(parts))
			before := parts[j]
			parts[j] = choices[j][random.IntN(len(choices[j]))]
			doc := document("text/html", strings.Join(parts, ""))
			got, want := x.After(Earlier{Gist: gist}).Extract(doc, now), allOf(x.Extract(doc, now))
			if !got.Unchanged {
				last = allOf(got)
			} else if parts[j] != before {
				spared++
			}
			if last != want {
				t.Fatalf("rules %d, unchanged %v: got\n%.900s\nwant\n%.900s", i, got.Unchanged, last, want)
			}
			gist = got.Gist
		}
		if spared < 10 {
			t.Errorf("rules %d: only %d pages that differed were unchanged", i, spared)
		}
	}
}

func allOf(r Result) string {
	snapshot, _ := json.Marshal(r.Snapshot)
	return string(snapshot) + r.Defect.Code + r.GTIN
}

func TestJSONIsUnchangedIfItsRowsAreAndItCannotBeAnError(t *testing.T) {
	rows := list("$.data[*]", named("id", "$.id", "price", "$.price")...)
	reply := func(visit, price, padding int) radar.Document {
		const layout = `{"visit": %d, "data": [{"id": 1, "price": %d, "about": "%s"}]}`
		return document("application/json", fmt.Sprintf(layout, visit, price, strings.Repeat("x", padding)))
	}
	for _, c := range []struct {
		name           string
		rules          Rules
		price, padding int
		unchanged      bool
	}{
		{"the same rows", rows, 5, MaxErrorBytes, true},
		{"the same field", Rules{Fields: named("rows", "$.data")}, 5, MaxErrorBytes, true},
		{"another price", rows, 6, MaxErrorBytes, false},
		{"another price inside a field", Rules{Fields: named("rows", "$.data")}, 6, MaxErrorBytes, false},
		{"as small as an error", rows, 5, 0, false},
		{"the whole document", Rules{Kind: radar.KindJSON}, 5, MaxErrorBytes, false},
	} {
		x := mustCompile(t, c.rules)
		first := x.After(Earlier{}).Extract(reply(1, 5, c.padding), now)
		second := x.After(Earlier{Gist: first.Gist}).Extract(reply(2, c.price, c.padding), now)
		if !first.Defect.IsZero() || second.Unchanged != c.unchanged {
			t.Errorf("%s: unchanged is %v after the defect %q", c.name, second.Unchanged, first.Defect.Code)
		}
	}
}

func TestTodayIsReadAnewWhereAKeyOrATemplateTakesIt(t *testing.T) {
	day := Field{Name: "day", Select: "i", Type: radar.TypeDate}
	label := Field{Name: "label", Template: "Menu of {day}"}
	keyed := list("li", day, Field{Name: "title", Select: "b"})
	keyed.Items.Key = "day"
	for i, rules := range []Rules{keyed, list("li", day, Field{Name: "title", Select: "b"}, label), {Fields: []Field{day, label}}} {
		x, page := mustCompile(t, rules), document("text/html", "<li><b>Soup</b><i>today</i>")
		first := x.After(Earlier{}).Extract(page, now)
		second := x.After(Earlier{Gist: first.Gist}).Extract(page, now.AddDate(0, 0, 1))
		if !strings.Contains(allOf(first), "2026-06-10") || !strings.Contains(allOf(second), "2026-06-11") {
			t.Errorf("rules %d read %s and then %s", i, allOf(first), allOf(second))
		}
	}
}

func TestAnErrorInJSONIsNoEmptyList(t *testing.T) {
	rules := ranking("li", named("title", "a")...)
	rules.AllowEmpty = true
	x := mustCompile(t, rules)
	empty := x.After(Earlier{}).Extract(document("text/html", "<ul></ul>"), now)
	if empty.Gist == "" || x.After(Earlier{Gist: empty.Gist}).Extract(document("text/html", `{"error":"down"}`), now).Unchanged {
		t.Errorf("the empty list's gist is %q, and stands for the error too", empty.Gist)
	}
}
