package suggest

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"pgregory.net/rapid"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

func TestMain(m *testing.M) {
	// A seed on the command line, which is parsed later, overrides this one.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const feedLink = `<link rel="alternate" type="application/rss+xml" href="/feed.xml">`

func TestKindsAreToldApart(t *testing.T) {
	links := `<ul>` + rows(10, `<li><a href="{u}">{t}</a><span>{d}</span></li>`) + `</ul>`
	const jsonType = "application/json"
	tests := []struct {
		name             string
		doc              radar.Document
		choices, warning string
	}{
		{"feed", typed("text/xml", `<rss version="2.0"><channel><title>T</title><item><title>A</title></item></channel></rss>`), "feed page", ""},
		{"product", served(`<h1>Kettle</h1><script type="application/ld+json">{"@type":"Product","name":"Kettle","offers":{"price":"25","priceCurrency":"EUR"}}</script>`), "product page", ""},
		{"list with a feed", served(feedLink + links), "list feed page", ""},
		{"front page with a feed", served(feedLink + `<p>Welcome.</p>`), "feed page", ""},
		{"article with a feed", served(feedLink + `<h1>Privacy</h1>` + strings.Repeat(paragraph, 4)), "page feed", "whole page"},
		{"article with a sidebar", served(`<main><h1>Privacy</h1>` + strings.Repeat(paragraph, 3) + `</main><aside>` + links + `</aside>`), "page page list", ""},
		{"article over more reading", served(`<h1>Privacy</h1>` + strings.Repeat(paragraph, 8) + links), "page list", "whole page"},
		{"article after an unmarked sidebar", served(`<div>` + links + `</div><div><h2>Privacy</h2>` + strings.Repeat(paragraph, 6) + `</div>`), "page list", "whole page"},
		{"policy with contents", served(`<ol>` + rows(9, `<li><a href="#s{n}">{t}</a></li>`) + `</ol>` + rows(9, `<section><h2>{n}. Records</h2>`+paragraph+paragraph+`</section>`)), "page", "whole page"},
		{"list under an introduction", served(`<h1>News</h1>` + paragraph + paragraph + links), "list page", ""},
		{"menu alone", served(`<nav><ul>` + rows(8, `<li><a href="/{n}">Part {n}</a></li>`) + `</ul></nav><p>Closed on Mondays.</p>`), "page", "whole page"},
		{"two short links", served(`<ul><li><a href="/b">Second</a></li><li><a href="/a">First</a></li></ul>`), "list page", ""},
		{"plain text", typed("text/plain", "version 1.4\nreleased today\n"), "page", ""},
		{"JSON object", typed(jsonType, `{"version":"1.4","healthy":true}`), "json page", ""},
		{"JSON product with variants", typed(jsonType, `{"price":5,"skus":[{"name":"S"},{"name":"M"},{"name":"L"}]}`), "json list page", ""},
		{"JSON array", typed("text/html", `[{"id":71,"title":"a"},{"id":32,"title":"b"}]`), "list json page", ""},
		{"shell", served(`<div id="app"></div><noscript>Enable JavaScript</noscript><script src="a.js"></script>`), "", "browser: true"},
		{"shell with a word", served(`<div id="x">Loading…</div><script src="a.js"></script>`), "page", "browser: true"},
		{"login wall", served(`<title>Sign in</title><form>Password <input type="password"></form>`), "page", "login wall"},
		{"JSON with a trailing comma", typed("", "{\n\"a\": 1,\n}"), "page", "not valid JSON: line 3"},
		{"JSON cut short", served(`[{"a": 1}, {"a`), "page", "cut short"},
		{"JSON under a comment", typed("", "// saved today\n{\"a\": 1}"), "page", `expected JSON but the reply is text starting "// saved`},
		{"JSON under a warning", typed(jsonType, `<b>Warning</b>: x {"a": 1}`), "page", "expected JSON"},
		{"text in brackets", typed("text/plain", "[notice] closed today"), "page", ""},
		{"a number", typed("text/plain", "42"), "page", ""},
		{"a number as JSON", typed(jsonType, "42"), "json page", ""},
		{"JSON like a feed", typed(jsonType, `{"version": "2", "items": 3}`), "json page", ""},
		{"empty", served(""), "", "empty"},
		{"binary", typed("application/pdf", "%PDF-1.4\n\x00\x01"), "", "damaged"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			advice := Page(test.doc, "", extract.Rules{}, now)
			kinds := strings.Join(seq.Map(advice.Choices, func(c Choice) string { return string(c.Rules.Kind) }), " ")
			if kinds != test.choices || !strings.Contains(advice.Warning.EN, test.warning) || test.warning == "" && !advice.Warning.IsZero() {
				t.Errorf("got %q, warning %q; want %q, warning %q", kinds, advice.Warning.EN, test.choices, test.warning)
			}
			for _, c := range advice.Choices {
				if c.URL == "" {
					read(t, test.doc, c.Rules)
				} else if c.URL != "https://site.example/feed.xml" {
					t.Errorf("the feed is at %q", c.URL)
				}
			}
		})
	}
}

func TestSamplePagesAreRecognised(t *testing.T) {
	for _, sample := range samples.Pages() {
		doc := served(sample.HTML)
		rules := best(t, doc).Rules
		if items := read(t, doc, rules).Items; rules.Kind != sample.Kind || len(items) != sample.Items {
			t.Errorf("%s: %s gives %d items, want a %s of %d", sample.Name, spell(rules), len(items), sample.Kind, sample.Items)
		}
	}
}

func TestOnlyTheKindAskedForIsOffered(t *testing.T) {
	doc := served(portal(`<ul>` + rows(10, `<li><a href="{u}">{t}</a><span>{d}</span></li>`) + `</ul>`))
	for kind, offered := range map[radar.Kind]bool{"rank": true, "list": true, "page": true, "feed": false, "json": false, "product": false} {
		advice := Page(doc, kind, extract.Rules{}, now)
		other := slices.ContainsFunc(advice.Choices, func(c Choice) bool { return c.Rules.Kind != kind })
		if other || len(advice.Choices) > 0 != offered || advice.Warning.IsZero() != offered {
			t.Errorf("kind %s: %+v", kind, advice)
		}
	}
}

func TestNameComesFromTheTitleInTheStatedEncoding(t *testing.T) {
	body, err := simplifiedchinese.GBK.NewEncoder().String(portal(""))
	if err != nil {
		t.Fatal(err)
	}
	if name := Page(typed("text/html", body), "", extract.Rules{Encoding: "gbk"}, now).Name; name != "通知公告 - 青石市人民政府" {
		t.Errorf("name is %q", name)
	}
	if name := Page(served("<p>Untitled"), "", extract.Rules{}, now).Name; name != "site.example" {
		t.Errorf("name without a title is %q", name)
	}
}

func TestMainArrayIsNamed(t *testing.T) {
	array := func(row string) string { return "[" + strings.TrimSuffix(rows(8, row+","), ",") + "]" }
	tests := []struct {
		name, body, selector, fields, key string
		kind                              radar.Kind
	}{
		{"hot words", `{"ok":1,"data":{"tabs":[{"name":"a"},{"name":"b"}],"realtime":` + array(`{"id":{n},"word":"{t}","num":{h}}`) + `}}`, "$.data.realtime[*]", "title hot rank", headline(1), "rank"},
		{"posts", array(`{"id":{r},"author":{"name":"u{n}"},"title":"{t}","link":"{u}","pubDate":"{d}"}`), "$[*]", "id title url published_at", "184", "list"},
		{"wrapped rows", `{"hot-list":` + array(`{"target":{"title":"{t}","url":"{u}"},"score":{h}}`) + `}`, `$["hot-list"][*]`, "title url hot rank", "https://site.example/art/89993.html", "rank"},
		{"named records", array(`{"id":"x{r}","name":"{t}","state":{"beds":{r},"closed":null}}`), "$[*]", "id title beds closed", "x184", "list"},
		{"records", `{"rates":` + array(`{"symbol":"C{n}","bid":{r},"key":"x"}`) + `}`, "$.rates[*]", "bid key_name symbol", "C1", "list"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			doc := typed("application/json", test.body)
			rules := best(t, doc).Rules
			items := read(t, doc, rules).Items
			if rules.Kind != test.kind || rules.Items.Select != test.selector || fieldNames(items[0].Fields) != test.fields || items[0].Key != test.key {
				t.Errorf("%s gives %v", spell(rules), items)
			}
		})
	}
}

func TestAListPastTheLimitIsNamed(t *testing.T) {
	advice := Page(typed("application/json", "["+strings.Repeat(`{},`, 200_000)+"{}]"), radar.KindList, extract.Rules{}, now)
	if len(advice.Choices) > 0 || !strings.Contains(advice.Warning.EN, "200001 rows, over the limit") {
		t.Errorf("got %+v", advice)
	}
}

// soup draws markup that repeats, nests and is broken in arbitrary ways.
func soup(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"", "{t}", "{d}", "{n}", "{h}", "¥{r}", "下一页", "key", "Price", `<a href="{u}">{t}</a>`, `<a href="?p={n}">{n}</a>`, paragraph}).Draw(t, "text")
	}
	tag := rapid.SampledFrom(strings.Fields("div ul li table tr td th a span dl dt dd h2 nav svg o:p x@y")).Draw(t, "tag")
	attributes := rapid.SampledFrom([]string{"", "", ` class="a b"`, ` id="x"`, ` href="{u}"`, " hidden", ` class="1:2 price"`}).Draw(t, "attributes")
	element := "<" + tag + attributes + ">"
	for range rapid.IntRange(1, 3).Draw(t, "children") {
		element += soup(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	}
	if element += "</" + tag + ">"; rapid.Bool().Draw(t, "repeats") {
		return rows(rapid.IntRange(2, 5).Draw(t, "times"), element)
	}
	return element
}

func TestEveryChoiceWorksOnAnyMarkup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := served(soup(t, 4))
		for _, c := range Page(doc, rapid.SampledFrom([]radar.Kind{"", "list"}).Draw(t, "kind"), extract.Rules{}, now).Choices {
			x, problems := extract.Compile(c.Rules)
			if len(problems) > 0 {
				t.Fatalf("%s: %v", spell(c.Rules), problems)
			}
			result := x.Extract(doc, now)
			if !result.Defect.IsZero() {
				t.Fatalf("%s: %s", spell(c.Rules), result.Defect.EN)
			}
			changed := served(soup(t, 3))
			if remedy := Repair(changed, c.Rules, Last{result.Snapshot, doc}, now); len(remedy.Fixes) > 0 && len(remedy.Missing) == 0 {
				fixes := remedy.Fixes
				if x, _ = extract.Compile(Apply(c.Rules, fixes)); x == nil || !x.Extract(changed, now).Defect.IsZero() {
					t.Fatalf("%s is not mended by %v", spell(c.Rules), fixes)
				}
			}
		}
	})
}

func BenchmarkPage(b *testing.B) {
	for name, body := range map[string]string{
		"list":     portal(`<ul class="news">` + rows(7800, `<li><a href="{u}">{t}</a><span class="date">{d}</span></li>`) + `</ul>`),
		"table":    `<table><tr><th>Name</th><th>Bid</th><th>Ask</th></tr>` + rows(18000, `<tr><td>share {n}</td><td>{r}.5</td><td>{h}</td></tr>`) + `</table>`,
		"boxes":    rows(900, `<div class="box b{r}"><h3>{t}</h3><ul>`+rows(10, `<li><a href="{u}">{t}</a><i>{md}</i></li>`)+`</ul></div>`),
		"article":  portal(strings.Repeat(paragraph, 7800)),
		"nested":   rows(42, strings.Repeat(`<div><a href="{u}">{t}</a>`, 250)+strings.Repeat(`</div>`, 250)),
		"siblings": rows(12000, `<a href="{u}">{t}</a><br>`),
		"json":     `[` + rows(8000, `{"id":{h},"title":"{t}","url":"{u}","date":"{d}"},`) + `{}]`,
	} {
		b.Run(name, func(b *testing.B) {
			doc := served(body)
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				Page(doc, "", extract.Rules{}, now)
			}
		})
	}
}
