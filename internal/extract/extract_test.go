package extract

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

var now = time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)

func mustCompile(t testing.TB, rules Rules) *Extractor {
	t.Helper()
	x, problems := Compile(rules)
	if len(problems) > 0 {
		t.Fatalf("Compile: %v", problems)
	}
	return x
}

func document(contentType, body string) radar.Document {
	return radar.Document{URL: "https://site.example/dir/page", ContentType: contentType, Body: []byte(body)}
}

// run extracts a body that is served as HTML, whatever it is.
func run(t testing.TB, rules Rules, body string) Result {
	t.Helper()
	return mustCompile(t, rules).Extract(document("text/html", body), now)
}

// named makes fields of alternating names and selectors.
func named(pairs ...string) []Field {
	var fields []Field
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, Field{Name: pairs[i], Select: pairs[i+1]})
	}
	return fields
}

func asJSON(v json.Marshaler) string {
	text, _ := v.MarshalJSON()
	return string(text)
}

func TestFieldValues(t *testing.T) {
	const catalogue = `<?xml version="1.0"?><Shop xmlns="urn:x" xmlns:g="urn:g"><Item inStock="yes"><link>/a</link>
		<pubDate>soon</pubDate><g:Size>XL</g:Size><Note><![CDATA[1 < 2]]>&nbsp;ok</Note></Item></Shop>`
	price := func(selector string) Field { return Field{Name: "price", Select: selector} }
	for _, c := range []struct {
		name  string
		field Field
		body  string
		want  string
	}{
		{"first match", Field{Select: "b"}, "<b>one</b><b>two</b>", `"one"`},
		{"no match", Field{Select: "i"}, "<b>one</b>", `null`},
		{"blank match", Field{Select: "b"}, "<b> &nbsp;\u200b</b>", `null`},
		{"folding", Field{Select: "div"}, "<div> a\u200bb&nbsp;\n c<br>d<p>e</p><script>x</script><i>f</i>g</div>", `"ab c d e fg"`},
		{"joined emoji", Field{Select: "b"}, "<b>a\u200db 👩\u200d🚀</b>", "\"ab 👩\u200d🚀\""},
		{"NUL", Field{Select: "b"}, "<b>a\x00b</b>", "\"a\ufffdb\""},
		{"script itself", Field{Select: "script", Regex: `n=(\d+)`}, "<script>var n=42</script>", `"42"`},
		{"attribute", Field{Select: "b@data-ID"}, `<b data-id=" 7 ">x</b>`, `"7"`},
		{"@ in a value", Field{Select: `a[href*="@"]`}, `<a href="/">no</a><a href="mailto:a@b.example">yes</a>`, `"yes"`},
		{"meta", Field{Select: "meta[name=v]"}, `<meta name="v" content="3">`, `"3"`},
		{"exclude", Field{Select: "b", Exclude: "i, u"}, "<b>a<i>x</i> b<u>y</u></b>", `"a b"`},
		{"whole regex match", Field{Select: "b", Regex: `v\d`}, "<b>app v2!</b>", `"v2"`},
		{"regex in a long text", Field{Select: "b", Regex: `雨(\d+)$`}, "<b>" + strings.Repeat("雨", 30_000) + "42</b>", `"42"`},
		{"regex group left out", Field{Select: "b", Regex: `a(\d)?`}, "<b>ab</b>", `null`},
		{"regex before type", Field{Select: "b", Regex: `of (\d+)`, Type: radar.TypeNumber}, "<b>3 of 12</b>", `12`},
		{"not of its type", Field{Select: "b", Type: radar.TypeNumber}, "<b>many</b>", `null`},
		{"type overrides name", Field{Name: "price", Select: "b", Type: radar.TypeText}, "<b>$5</b>", `"$5"`},
		{"XPath attribute", Field{Select: "//b/@id"}, `<b id="x">y</b>`, `"x"`},
		{"XPath count", Field{Select: "count(//b)"}, "<b>1</b><b>2</b>", `2`},
		{"XPath test", Field{Select: "(count(//b) > 2)"}, "<b>1</b>", `false`},
		{"XPath text", Field{Select: "//p/text()"}, "<p> <b>x</b> own</p>", `"own"`},
		{"XPath union", Field{Select: "//i | //b[@id='a|b']"}, `<b id="a|b">x</b>`, `"x"`},
		{"link", Field{Name: "url", Select: "a"}, `<a href="x?utm_source=m&n=1">t</a>`, `"https://site.example/dir/x?n=1"`},
		{"link under base", Field{Name: "url", Select: "img"}, `<base href="/cdn/"><img src="p.png">`, `"https://site.example/cdn/p.png"`},
		{"link inside", Field{Name: "url", Select: "h2"}, `<h2><a href="/x">t</a></h2>`, `"https://site.example/x"`},
		{"words are no link", Field{Name: "url", Select: "a"}, `<a>more</a>`, `null`},
		{"time element", Field{Name: "published_at", Select: "time"}, `<time datetime="2026-02-01T10:00:00+02:00">Sunday</time>`, `"2026-02-01T08:00:00Z"`},
		{"unreadable date", Field{Name: "published_at", Select: "b"}, "<b>some day</b>", `"some day"`},
		{"raised cents", price("p"), "<p><sup>$</sup>24<sup>95</sup></p>", `24.95`},
		{"raised cents after thousands", price("p"), "<p>2.450 <sup>75</sup> €</p>", `2450.75`},
		{"cents by class", price("p"), `<p>£1,024<span class="price-cents">05</span></p>`, `1024.05`},
		{"footnote", price("p"), "<p>$24<sup>1</sup></p>", `24`},
		{"footnote after decimals", price("p"), "<p>$24.10<sup>12</sup></p>", `24.1`},
		{"comments in a price", price("p"), "<p>€<!---->12<!---->.<!---->30</p>", `12.3`},
		{"struck-out price", price("p"), "<p><del>$30</del><ins>$25</ins></p>", `25`},
		{"only a struck-out price", price("p"), "<p>Price: <s>$30</s></p>", `30`},
		{"XML link", Field{Name: "url", Select: "item > link"}, catalogue, `"https://site.example/a"`},
		{"XML case", Field{Select: "pubDate"}, catalogue, `"soon"`},
		{"XML attribute", Field{Select: "Item@inStock"}, catalogue, `"yes"`},
		{"XML prefix in CSS", Field{Select: `g\:Size`}, catalogue, `"XL"`},
		{"XML names in XPath", Field{Select: "/Shop/Item[@inStock='yes']/g:Size"}, catalogue, `"XL"`},
		{"XML text", Field{Select: "note"}, catalogue, `"1 < 2 ok"`},
		{"JSON id", Field{Name: "id", Select: "$.id"}, `{"id": 9007199254740993123}`, `9007199254740993123`},
		{"JSON price", price("$.p"), `{"p": 4.125}`, `4.125`},
		{"JSON object", Field{Select: "$.o"}, `{"o": {"b": [true], "a": null}}`, `{"a":null,"b":[true]}`},
		{"JSON as text", Field{Select: "$.n[-1]", Type: radar.TypeText}, `{"n": [1, 2]}`, `"2"`},
		{"JSON count as stock", Field{Name: "in_stock", Select: "$.n"}, `{"n": 14}`, `true`},
		{"JSON filter", Field{Select: "$.a[?@.n > 1].v"}, `{"a": [{"n": 1, "v": "x"}, {"n": 2, "v": "y"}]}`, `"y"`},
		{"JSON members in order", Field{Select: "$.*"}, `{"d": 4, "c": 3, "a": 1, "b": 2}`, `1`},
		{"JSON nearest descendant", Field{Select: "$..v"}, `{"a": {"v": 2}, "v": 1}`, `1`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.field.Name == "" {
				c.field.Name = "f"
			}
			result := run(t, Rules{Fields: []Field{c.field}}, c.body)
			if result.Unreadable {
				t.Fatal(result.Defect.EN)
			}
			if got := asJSON(result.Snapshot.Fields[0].Value); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestTemplates(t *testing.T) {
	const body = `{"q": "a b&c/d", "path": "/p?x=1", "site": "https://other.example/a%20b"}`
	for template, want := range map[string]string{
		"https://s.example/{q}?q={q}": `"https://s.example/a%20b&c/d?q=a+b%26c%2Fd"`,
		"https://s.example{path}":     `"https://s.example/p?x=1"`,
		"{site}/more":                 `"https://other.example/a%20b/more"`,
		"/find/{label}":               `"https://site.example/find/No.%20a%20b&c/d"`,
		"https://s.example/{absent}":  `null`,
	} {
		fields := append([]Field{{Name: "url", Template: template}, {Name: "label", Template: "No. {q}"}},
			named("q", "$.q", "path", "$.path", "site", "$.site", "absent", "$.absent")...)
		if got := asJSON(run(t, Rules{Fields: fields}, body).Snapshot.Fields[0].Value); got != want {
			t.Errorf("%s: got %s, want %s", template, got, want)
		}
	}
}

func TestCurrencyOfAPrice(t *testing.T) {
	for _, c := range []struct{ text, field, stated, want string }{
		{"€5", "USD", "GBP", "EUR"},
		{"5", "usd", "GBP", "USD"},
		{"5", "", "gbp", "GBP"},
		{"$5", "", "CAD", "CAD"},
		{"¥500", "JPY", "", "JPY"},
		{"US$5", "", "CAD", "USD"},
		{"5", "", "", ""},
	} {
		rules := Rules{Fields: named("price", "b", "currency", "i"), Currency: c.stated}
		notes := run(t, rules, "<b>"+c.text+"</b><i>"+c.field+"</i>").Snapshot.Notes
		if got := notes["price"].Currency; got != c.want || c.want == "" && notes != nil {
			t.Errorf("%+v: got %v", c, notes)
		}
	}
}

func TestTargetConventions(t *testing.T) {
	result := run(t, Rules{
		Fields:       named("price", "b", "in_stock", "i", "url", "a", "published_at", "u"),
		Locale:       "de",
		Zone:         time.FixedZone("", 2*3600),
		IgnoreParams: []string{"sid"},
		StockPhrases: value.StockPhrases{OutOfStock: []string{"gone fishing"}},
	}, `<b>7<sup>25</sup></b><i>Gone fishing</i><a href="/x?sid=1">x</a><u>2026-04-02</u>`)
	want := `{"price":7.25,"in_stock":false,"url":"https://site.example/x","published_at":"2026-04-01T22:00:00Z"}`
	if got := asJSON(result.Snapshot.Fields); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if notes := result.Snapshot.Notes; len(notes) != 1 || notes["published_at"].Date.From.IsZero() {
		t.Errorf("notes = %v, want the loose date alone", notes)
	}
}

func TestWholePage(t *testing.T) {
	for name, c := range map[string]struct {
		rules                   Rules
		contentType, body, want string
	}{
		"blocks": {body: "<title>t</title><h1>A <i>b</i></h1>c<br>d<ul><li>e<li>f</ul>", want: "A b\nc\nd\ne\nf"},
		"unseen": {body: `<body style="display:none"><p>a<script>x</script><noscript>x</noscript><template>x</template><p hidden>x<p style="color:red; DISPLAY: none">x`, want: "a"},
		"table":  {body: "<table><tr><th>a<td><p>b</p><td><div>c</div><tr><td><td>d<td>e</table>f", want: "a b c\n– d e\nf"},
		"layout": {body: "<table><tr><td><p>a<p>b</table>", want: "a\nb"},
		"pre":    {body: "<pre>a  b\nc</pre>d\ne", want: "a  b\nc\nd e"},
		"plain":  {contentType: "text/plain", body: "a <b>\r\n\r\n  c\n", want: "a <b>\n  c"},
		"XML":    {contentType: "text/xml", body: "<r><title>a</title><link>b</link></r>", want: "r\ntitle: a\nlink: b"},
		"narrowed": {
			rules: Rules{Select: "//div", Exclude: []string{".ad", "//aside"}, IgnoreLines: []string{`^\d+ views$`}},
			body:  `x<div>a<div>b</div><p class="ad">x</p><p>12 views</p></div><aside><div>x</div></aside><div>c</div>`, want: "a\nb\nc",
		},
	} {
		result := mustCompile(t, c.rules).Extract(document(c.contentType, c.body), now)
		if got := result.Snapshot.Fields.Get("text").String(); got != c.want || !result.Defect.IsZero() {
			t.Errorf("%s: got %q (%s), want %q", name, got, result.Defect.EN, c.want)
		}
	}
}

func TestWholeJSON(t *testing.T) {
	const object = `{"a":1.5,"b":{"c":" x ","d":null}}`
	const source = `{"b": {"d": null, "c": " x "}, "a": 1.50}`
	for body, want := range map[string]string{
		source:                         object,
		"\ufeff" + source:              object,
		")]}',\n" + source:             object,
		"for (;;);" + source:           object,
		"jQuery_1.cb(" + source + ");": object,
		"/**/ typeof f === 'function' && f(" + source + ")": object,
		"var data = " + source + ";":                        object,
		`[1, "a\u0000"]`:                                    "{\"$\":[1,\"a\ufffd\"]}",
		`{}`:                                                `{}`,
	} {
		result := run(t, Rules{Kind: radar.KindJSON}, body)
		if got := asJSON(result.Snapshot.Fields); got != want || !result.Defect.IsZero() {
			t.Errorf("%s: got %s (%s)", body, got, result.Defect.EN)
		}
	}
}

func TestDefects(t *testing.T) {
	const wall = "<html><title>Sign in</title><p>Members only"
	asJSON, feed := Rules{Kind: radar.KindJSON}, Rules{Kind: radar.KindFeed}
	required := list("li", Field{Name: "title", Select: "."}, Field{Name: "n", Select: "b", Required: true})
	for _, c := range []struct {
		rules      Rules
		body, want string
		unreadable bool
	}{
		{Rules{}, " \n", "is empty", true},
		{Rules{}, "%PDF-1.4\n1 0 obj", "damaged or cut short", true},
		{Rules{}, strings.Repeat("<div>", 600), "512 levels", true},
		{Rules{}, "<?xml version='1.0'?>" + strings.Repeat("<a>", 600), "512 levels", true},
		{Rules{}, "<?xml version='1.0'?><a><b>1</b>", "not well-formed", true},
		{Rules{}, "<script>draw()</script>", "no visible text", false},
		{Rules{Select: "main"}, wall, `"main" matches no visible text`, false},
		{asJSON, wall, `expected JSON but the reply is an HTML page titled "Sign in"`, true},
		{asJSON, `{"a": [1`, "cut short", true},
		{asJSON, "\n{\n\"a\": 1,\n}", "not valid JSON: line 4", true},
		{asJSON, `{"a": 1} {"a": 2}`, "follows the first value", true},
		{asJSON, strings.Repeat("[", 9999) + strings.Repeat("]", 9999), "9,000 levels", true},
		{feed, wall, "expected an RSS", true},
		{feed, `{"error": "quota"}`, "quota", true},
		{Rules{Fields: named("a", "b", "c", "i")}, wall, "none of the fields (a, c)", false},
		{Rules{Fields: append(named("a", "b"), Field{Name: "unit", Template: "kg"})}, wall, "none of the fields", false},
		{Rules{Fields: named("price", "p")}, wall, `"Members only" is not a price`, false},
		{Rules{Fields: append(named("a", "p"), Field{Name: "c", Select: "i", Required: true})}, wall, "required field is missing: c", false},
		{Rules{Kind: radar.KindProduct}, wall, "fields.price", false},
		{list("li", named("title", "a")...), wall, `"li" matches no rows`, false},
		{list("li", named("title", "a")...), "<li>x<li>y", "none of the 2 rows", false},
		{required, "<li>x<li>y<b>1</b>", `"n" is missing from 1 of 2 rows`, false},
		{list("$[*]", named("id", "$")...), "[" + strings.Repeat("1,", maxRows) + "1]", "200,000", true},
	} {
		result := run(t, c.rules, c.body)
		if !strings.Contains(result.Defect.EN, c.want) || result.Unreadable != c.unreadable {
			t.Errorf("%.40q: got %q (unreadable: %v), want %q", c.body, result.Defect.EN, result.Unreadable, c.want)
		}
		if zh := result.Defect.ZH; zh == result.Defect.EN || strings.Contains(zh, "%!") {
			t.Errorf("%.40q: in Chinese, %q", c.body, zh)
		}
	}
}

func TestOneWarningForEachField(t *testing.T) {
	rules := list("li", append(named("title", "b", "price", "b", "published_at", "i", "note", "u"), Field{Name: "fuel", Select: "em", Type: radar.TypePrice})...)
	warnings := run(t, rules, "<li><b>ask</b><i>03/04/2026</i><em>$3.459</em><li><b>call</b><i>05/04/2026</i>").Warnings
	want := []string{`"ask" is not a price`, "set `locale`", `"$3.459" was read as 3459`, `"u" finds nothing`}
	if len(warnings) != len(want) {
		t.Fatalf("got %v", warnings)
	}
	for i, warning := range warnings {
		if !strings.Contains(warning.EN, want[i]) {
			t.Errorf("got %q, want %q", warning.EN, want[i])
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	x := mustCompile(t, list("//li[contains(., 'a')]", named("title", "> b", "n", "count(.//b[1])")...))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 20 {
				got := itemsJSON(x.Extract(document("text/html", "<li><b>a</b><li><b>x</b>"), now))
				if want := `a {"title":"a","n":1}`; got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	group.Wait()
}
