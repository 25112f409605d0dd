package extract

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func TestLimitsAreNamed(t *testing.T) {
	long := strings.Repeat("x", maxFieldBytes+1)
	deepFeed := "<rss xmlns:a='urn:a'><channel><item><title>A</title>" + strings.Repeat("<a:b>", 6000) + strings.Repeat("</a:b>", 6000) + "</item></channel></rss>"
	for _, c := range []struct {
		name       string
		rules      Rules
		body, want string
	}{
		{"field", Rules{Fields: named("a", "p")}, "<p>" + long, `"a" is longer than the limit of 8 MiB`},
		{"whole JSON", Rules{Kind: radar.KindJSON}, `"` + long + `"`, "limit of 8 MiB"},
		{"nesting before the match", Rules{Fields: named("a", "p")}, strings.Repeat("<div>", 600) + strings.Repeat("</div>", 600) + "<p>a</p>", "512 levels"},
		{"nesting in a feed", Rules{Kind: radar.KindFeed}, deepFeed, "512 levels"},
		{"nesting in a feed, behind junk", Rules{Kind: radar.KindFeed}, "Notice: x\n" + strings.ReplaceAll(deepFeed, "<a:b>", "<\x01a:b>"), "512 levels"},
		{"whole page", Rules{}, "<p>" + long, `"text" is longer than the limit of 8 MiB`},
		{"JSONPath", ranking("$..*..*..*", named("title", "$.t")...), strings.Repeat("[", 400) + strings.Repeat("]", 400), "5,000,000 values"},
	} {
		if got := run(t, c.rules, c.body).Defect.EN; !strings.Contains(got, c.want) {
			t.Errorf("%s: defect %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAHundredThousandRows(t *testing.T) {
	const count = 100_000
	for name, c := range map[string]struct {
		rules Rules
		body  string
	}{
		"HTML": {list("li", named("title", ".")...), numbered("<li>%d", count)},
		"JSON": {ranking("$[*]", named("title", "$")...), "[" + numbered("%d,", count) + "null]"},
		"feed": {Rules{Kind: radar.KindFeed}, "<rss><channel>" + numbered("<item><guid>%d</guid></item>", count) + "</channel></rss>"},
	} {
		x := mustCompile(t, c.rules)
		x.deadline.limit = time.Hour // the race detector is slow
		result := x.Extract(document("", c.body), now)
		if items := result.Snapshot.Items; len(items) != count || items[count-1].Key != "99999" {
			t.Errorf("%s: %d items (%s)", name, len(items), result.Defect.EN)
		}
	}
}

func TestFieldsCountTogether(t *testing.T) {
	b, text := &budget{}, radar.Text(strings.Repeat("x", 1<<20))
	for range maxTextBytes >> 20 {
		if b.admit("a", text).IsNull() {
			t.Fatal("refused within the limit")
		}
	}
	b.admit("a", text)
	if err := b.err(); err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("got %v", err)
	}
}
