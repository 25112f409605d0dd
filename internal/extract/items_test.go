package extract

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func list(rows string, fields ...Field) Rules {
	return Rules{Kind: radar.KindList, Items: &Items{Select: rows, Fields: fields}}
}

func ranking(rows string, fields ...Field) Rules {
	return Rules{Kind: radar.KindRank, Items: &Items{Select: rows, Fields: fields}}
}

// itemsJSON has a line for each item: its key, then its fields.
func itemsJSON(result Result) string {
	var lines []string
	for _, item := range result.Snapshot.Items {
		lines = append(lines, item.Key+" "+asJSON(item.Fields))
	}
	return strings.Join(lines, "\n")
}

func TestItems(t *testing.T) {
	keyed := list("$", named("sku", "$.sku", "id", "$.id", "title", "$.t")...)
	keyed.Items.Key = "sku"
	mayBeEmpty := list("li", named("title", ".")...)
	mayBeEmpty.AllowEmpty, mayBeEmpty.Fields = true, named("heading", "h1")
	for name, c := range map[string]struct {
		rules Rules
		body  string
		want  []string
	}{
		"selectors start from the row": {
			list("li", named("id", "@id", "a", "//b", "c", "/b", "d", "> b", "e", ".", "f", "$")...),
			`<b>outside</b><li id="1"><i><b>x</b></i><b>y</b><li id="2">z`,
			[]string{`1 {"id":"1","a":"x","c":"y","d":"y","e":"xy","f":"xy"}`, `2 {"id":"2","a":null,"c":null,"d":null,"e":"z","f":"z"}`},
		},
		"neighbours": {
			list("dt", named("title", ".", "next", "./following-sibling::dd[1]/b", "last", "./preceding-sibling::*[2]")...),
			"<dl><dt>a<dd><b>1</b><dt>b<dd>none<dd><b>2</b></dl>",
			[]string{`a {"title":"a","next":"1","last":null}`, `b {"title":"b","next":null,"last":"a"}`},
		},
		"XPath rows in document order": {
			ranking("//i | //b | //p//b", named("title", ".")...), "<p><b>x</b><i>y</i>",
			[]string{`x {"title":"x","rank":1}`, `y {"title":"y","rank":2}`},
		},
		"keys fall through": {
			keyed, `[{"sku": "s", "id": 1}, {"id": 2, "t": "x"}, {"t": "y"}, {}]`,
			[]string{`s {"sku":"s","id":1,"title":null}`, `2 {"sku":null,"id":2,"title":"x"}`, `y {"sku":null,"id":null,"title":"y"}`},
		},
		"rank counts usable rows": {
			ranking("$[*]", named("title", "$.t", "hot", "$.n")...), `[{"n": 9}, {"t": "a", "n": 8}, {"t": "a", "n": 7}, {"t": "b", "n": "6"}]`,
			[]string{`a {"title":"a","hot":8,"rank":1}`, `b {"title":"b","hot":6,"rank":2}`},
		},
		"a field supplies the rank": {
			ranking("$[*]", named("rank", "$[0]", "title", "$[1]")...), `[[11, "a"]]`, []string{`a {"rank":11,"title":"a"}`},
		},
		"a minority lacks a required field": {
			list("li", Field{Name: "title", Select: "."}, Field{Name: "n", Select: "@n", Required: true}), "<li n=1>a<li>b<li n=3>c",
			[]string{`a {"title":"a","n":"1"}`, `c {"title":"c","n":"3"}`},
		},
		"allowed to be empty": {mayBeEmpty, "<h1>Jobs</h1>", nil},
	} {
		result := run(t, c.rules, c.body)
		if got, want := itemsJSON(result), strings.Join(c.want, "\n"); got != want || !result.Defect.IsZero() {
			t.Errorf("%s: got (%s)\n%s\nwant\n%s", name, result.Defect.EN, got, want)
		}
	}
}

func TestSummaryIsTheStartOfContent(t *testing.T) {
	item := run(t, list("p", named("id", "@id", "content", ".")...), "<p id=1>"+strings.Repeat("雨", 300)).Snapshot.Items[0]
	if got := item.Fields.Get("summary").String(); got != strings.Repeat("雨", 200) {
		t.Errorf("got %q", got)
	}
	item = run(t, list("p", named("id", "@id", "content", ".", "summary", "b")...), "<p id=1>long <b>own</b>").Snapshot.Items[0]
	if got := item.Fields.Get("summary").String(); got != "own" {
		t.Errorf("got %q, want the named field", got)
	}
}

func TestRawRows(t *testing.T) {
	feed := Rules{Kind: radar.KindFeed}
	const rss = `<rss version="2.0"><channel><item></item><item><title>a</title><pubDate/></item></channel></rss>`
	for _, c := range []struct {
		rules      Rules
		body, want string
	}{
		{list("li", named("title", "b")...), "<li>skipped<li class=x><b>a</b>", `<li class="x"><b>a</b></li>`},
		{list("$[*]", named("title", "$.t")...), `[{}, {"t": "<a>", "n": 1}]`, `{"n":1,"t":"<a>"}`},
		{list("item", named("title", "title")...), rss, "<item><title>a</title><pubDate/></item>"},
		{feed, rss, "<item><title>a</title><pubDate/></item>"},
		{feed, `{"version": "https://jsonfeed.org/version/1", "items": [{"id": "1"}]}`, `{"id":"1"}`},
	} {
		if got := run(t, c.rules, c.body).Raw(0); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
	long := run(t, list("p", named("title", ".")...), "<p>"+strings.Repeat("雨", maxRawBytes))
	if raw, key := long.Raw(0), long.Snapshot.Items[0].Key; len(raw) > maxRawBytes || !strings.HasSuffix(raw, cutMark) || len(key) > 1100 || !utf8.ValidString(raw+key) {
		t.Errorf("a long row has %d raw bytes and a key of %d", len(raw), len(key))
	}
}

func TestKeysAreDistinctAndIgnoreOrder(t *testing.T) {
	x := mustCompile(t, list("$[*]", named("id", "$[0]", "url", "$[1]", "title", "$[2]", "content", "$[3]")...))
	keys := func(t *rapid.T, rows [][4]string) map[string]string {
		body, _ := json.Marshal(rows)
		byKey := map[string]string{}
		for _, item := range x.Extract(document("application/json", string(body)), now).Snapshot.Items {
			if _, taken := byKey[item.Key]; taken {
				t.Fatalf("the key %q is used twice", item.Key)
			}
			byKey[item.Key] = asJSON(item.Fields)
		}
		return byKey
	}
	rapid.Check(t, func(t *rapid.T) {
		rows := make([][4]string, rapid.IntRange(1, 20).Draw(t, "count"))
		distinct := map[[4]string]bool{}
		for i := range rows {
			for j := range rows[i] {
				rows[i][j] = rapid.SampledFrom([]string{"", fmt.Sprint("a", j), fmt.Sprint("b", j)}).Draw(t, "part")
			}
			if rows[i][0]+rows[i][1]+rows[i][2] != "" {
				distinct[rows[i]] = true
			}
		}
		got, shuffled := keys(t, rows), keys(t, rapid.Permutation(rows).Draw(t, "shuffled"))
		if !maps.Equal(got, shuffled) {
			t.Fatalf("%v, but in another order %v", got, shuffled)
		}
		if len(got) != len(distinct) {
			t.Fatalf("%d items from %d distinct rows", len(got), len(distinct))
		}
	})
}

func TestFeeds(t *testing.T) {
	const entry = `e1 {"id":"e1","title":"Tea & Vec<T>","url":"https://site.example/1","published_at":"2026-05-01T02:00:00Z",` +
		`"content":"One two","summary":"One two","author":"Lin"}`
	const rss = `<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/">
		<channel><item><guid>e1</guid><title>Tea &amp;amp; Vec&lt;T&gt;</title><link>/1?utm_medium=rss</link><dc:creator>Lin</dc:creator>
		<pubDate>Fri, 01 May 2026 10:00:00 +0800</pubDate><description>short</description>
		<content:encoded><![CDATA[<p>One</p><p>two</p>]]></content:encoded></item></channel></rss>`
	chinese := func(declared string) string {
		return encoded(t, "gbk", `<?xml version="1.0" encoding="`+declared+`"?><rss version="2.0"><channel><item><title>春茶上市了</title></item></channel></rss>`)
	}
	const tea = `春茶上市了 {"id":null,"title":"春茶上市了","url":null,"published_at":null,"content":null,"summary":null,"author":null}`
	for name, c := range map[string]struct {
		rules      Rules
		body, want string
	}{
		"RSS": {body: rss, want: entry},
		"Atom": {want: entry, body: `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>e1</id><title>Tea &amp; Vec&lt;T&gt;</title><link href="/1"/>
			<updated>2026-05-01T02:00:00Z</updated><author><name>Lin</name></author><summary type="html">One&lt;br&gt;two</summary></entry></feed>`},
		"JSON Feed": {want: entry, body: "\ufeff" + `{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "e1", "title": "Tea & Vec<T>",
			"url": "/1", "date_published": "2026-05-01T02:00:00Z", "content_text": "One\ntwo", "authors": [{"name": "Lin"}]}]}`},
		"declared encoding": {body: chinese("gb2312"), want: tea},
		"stated encoding":   {rules: Rules{Encoding: "gbk"}, body: chinese("big5"), want: tea},
		"own key":           {rules: Rules{Items: &Items{Key: "author"}}, body: rss, want: "Lin" + entry[2:]},
		"own rows": {rules: list("item", named("id", "guid", "content", "./content:encoded")...), body: rss,
			want: `e1 {"id":"e1","content":"One two","summary":"One two"}`},
	} {
		c.rules.Kind = radar.KindFeed
		result := mustCompile(t, c.rules).Extract(document("application/xml", c.body), now)
		if got := itemsJSON(result); got != c.want {
			t.Errorf("%s: got (%s)\n%s\nwant\n%s", name, result.Defect.EN, got, c.want)
		}
	}
}

func TestAnyReplyGivesStorableText(t *testing.T) {
	var extractors []*Extractor
	for _, rules := range []Rules{{}, {Kind: radar.KindJSON}, {Kind: radar.KindFeed}, {Kind: radar.KindProduct},
		list("//*", named("title", ".", "price", ".", "url", "//@href")...), ranking("$..*", named("id", "$")...)} {
		extractors = append(extractors, mustCompile(t, rules))
	}
	pieces := rapid.SampledFrom([]string{"<?xml version='1.0'?>", "<rss>", "<channel><item><title>", "</title></item></channel>", "</rss>",
		"<a href=x>", "</a>", "<td>", "<sup>", "12", "[", "]", `"\u0000"`, `"`, ",", "&#0;", "\x00", "\xff", "雨", " "})
	rapid.Check(t, func(t *rapid.T) {
		body := strings.Join(rapid.SliceOfN(pieces, 0, 10).Draw(t, "pieces"), "")
		for _, x := range extractors {
			result := x.Extract(document("text/html; charset=utf-8", body), now)
			text := asJSON(result.Snapshot.Fields) + itemsJSON(result) + result.Defect.EN
			for i := range result.Snapshot.Items {
				text += result.Raw(i)
			}
			if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
				t.Fatalf("got %q", text)
			}
		}
	})
}

func TestABadgeBeforeARowsDateIsPassedOver(t *testing.T) {
	const rows = `<li><span>[置顶]</span><a>a</a><span>2026-01-02</span><li><a>b</a><span>soon</span><span>later</span>`
	for _, selector := range []string{"span", "> span"} {
		items := run(t, list("li", named("title", "a", "published_at", selector)...), rows).Snapshot.Items
		pinned, undated := items[0].Fields.Get("published_at").String(), items[1].Fields.Get("published_at").String()
		if !strings.HasPrefix(pinned, "2026-01-02") || undated != "soon" {
			t.Errorf("%s reads %q and %q", selector, pinned, undated)
		}
	}
}
