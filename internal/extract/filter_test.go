package extract

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func throughFilters(t *testing.T, rules Rules, contentType, body string) Result {
	t.Helper()
	x, problems := Compile(rules)
	if x == nil {
		t.Fatalf("%q: %v", rules.Filters, problems)
	}
	return x.Extract(radar.Document{ContentType: contentType, Body: []byte(body)}, time.Time{})
}

func TestFilters(t *testing.T) {
	const (
		shop = `<h1>Tea's "best"</h1>
<a class=get href="/v1?a&amp;b">Get<br>it</a><a href=/help>Help</a>
<table id=t><tr><td>Fee<td>20</tr></table><table><tbody><tr><td>Tax</tr></tbody></table>
<script type="application/ld+json">{"@type":"Site"}</script><script type="application/ld+json">{"offers":{"price":9.50}}</script>`
		api  = `{"rows":[{"n":"<茶>","ok":true},{"n":"b","ok":false}]}`
		feed = `<?xml version="1.0"?><rss><item isNew="1"><link>a</link><pubDate>1</pubDate></item></rss>`
	)
	for _, c := range []struct{ body, filters, want string }{
		{shop, "source; keep ^<h1", `<h1>Tea's "best"</h1>`},
		{shop, "select h1; also select a.get", `<h1>Tea's "best"</h1>` + "\n" + `<a class="get" href="/v1?a&amp;b">Get<br>it</a>`},
		{shop, "select //a/@href", "/v1?a&b\n/help"},
		{shop, "select a@href; skip 1", "/help"},
		{shop, "select a; first 1; text", "Get\nit"},
		{shop, "select //table/tr; text", "Fee 20"},
		{shop, "select table > tbody", "<tbody><tr><td>Tax</td></tr></tbody>"},
		{shop, "select tr; select td; exclude td:first-child; text", "20\nTax"},
		{shop, `text; find Fee\s*(\d+)\s*(T)ax`, "20T"},
		{shop, `text; find (\w+) (\d+) => "$2 for $1"; also find Help`, "20 for Fee\nHelp"},
		{shop, "text; keep Nothing", ""},
		{shop, "select $..price", "9.50"},
		{shop, "jq .offers.price", "9.50"},
		{"<p>a<p hidden>b", "text; also text all", "a\na\nb"},
		{api, `text; keep "ok": true; trim`, `"ok": true`},
		{api, "select $.rows[*].n", "\"<茶>\"\n\"b\""},
		{api, "exclude nav; jq -r .rows[].n; sort", "<茶>\nb"},
		{feed, "select //item", `<item isNew="1"><link>a</link><pubDate>1</pubDate></item>`},
		{feed, "select item; select //pubDate/text()", "1"},
		{"b 1\r\na 2\r\nb 3\r\nc", `replace \s\d; drop c; unique`, "b\na"},
	} {
		result := throughFilters(t, Rules{Filters: strings.Split(c.filters, "; ")}, "text/html", c.body)
		got := result.Snapshot.Fields.Get(radar.FieldText)
		if !got.Equal(radar.Text(c.want)) || !result.Defect.IsZero() {
			t.Errorf("%s gave %q, want %q; %s", c.filters, got, c.want, result.Defect.EN)
		}
	}
}

func TestFiltersWorkBetweenThePagesOtherSettings(t *testing.T) {
	rules := Rules{Select: "main", Exclude: []string{"i"}, Filters: []string{"text"}, IgnoreLines: []string{"^b"}}
	result := throughFilters(t, rules, "text/html", "<p>out</p><main><p>a<i>x</i><p>b</main>")
	if got := result.Snapshot.Fields.Get(radar.FieldText).String(); got != "a" {
		t.Errorf("got %q", got)
	}
}

func TestAFilterThatSelectsNothingIsBrokenUnlessAllowed(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		result := throughFilters(t, Rules{Filters: []string{"select .gone"}, AllowEmpty: allowed}, "text/html", "<p>a")
		if result.Defect.IsZero() != allowed || (len(result.Warnings) > 0) != allowed {
			t.Errorf("allowed %v: %+v", allowed, result)
		}
	}
}

func TestAChecksumWatchesAnyFile(t *testing.T) {
	sum := func(body string) string {
		return throughFilters(t, Rules{Filters: []string{"checksum"}}, "image/png", body).Snapshot.Fields.Get(radar.FieldText).String()
	}
	if a, b := sum("\x89PNG\r\n\x1a\n\x00"), sum("\x89PNG\r\n\x1a\n\x01"); a == b || !strings.HasPrefix(a, "SHA-256 ") {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestFiltersCannotSwellAReply(t *testing.T) {
	for filter, body := range map[string]string{
		"text": strings.Repeat("[", 9000) + strings.Repeat("]", 9000),
		"replace .+ => " + strings.Repeat("$0", 10_000): strings.Repeat("a", 10_000),
	} {
		if result := throughFilters(t, Rules{Filters: []string{filter}}, "text/plain", body); !strings.Contains(result.Defect.EN, "64 MiB") {
			t.Errorf("%.20s: %q", filter, result.Defect.EN)
		}
	}
}

func TestMistakesInFilters(t *testing.T) {
	for _, filter := range []string{"", "grep a", "keep", "sort up", "keep (", "find (", "select a[[", "exclude a@href", "jq .[", "first x"} {
		if x, _ := Compile(Rules{Filters: []string{filter}}); x != nil {
			t.Errorf("%q is accepted", filter)
		}
	}
	if x, _ := Compile(Rules{Kind: radar.KindJSON, Filters: []string{"text"}}); x != nil {
		t.Error("filters are accepted beside kind json")
	}
}
