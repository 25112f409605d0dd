package extract

import (
	"runtime"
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
		{"field", Rules{Fields: named("a", "p")}, "<p>" + long, `limit of 8 MiB; select less of the reply for "a"`},
		{"whole JSON", Rules{Kind: radar.KindJSON}, `"` + long + `"`, "limit of 8 MiB"},
		{"nesting before the match", Rules{Fields: named("a", "p")}, strings.Repeat("<div>", 600) + strings.Repeat("</div>", 600) + "<p>a</p>", "512 levels"},
		{"nesting in a feed", Rules{Kind: radar.KindFeed}, deepFeed, "512 levels"},
		{"nesting in a feed, behind junk", Rules{Kind: radar.KindFeed}, "Notice: x\n" + strings.ReplaceAll(deepFeed, "<a:b>", "<\x01a:b>"), "512 levels"},
		{"whole page", Rules{}, "<p>" + long, `limit of 8 MiB; select less of the reply for "text"`},
		{"JSONPath", ranking("$..*..*..*", named("title", "$.t")...), strings.Repeat("[", 400) + strings.Repeat("]", 400), "5,000,000 values"},
	} {
		if got := run(t, c.rules, c.body).Defect.EN; !strings.Contains(got, c.want) {
			t.Errorf("%s: defect %q, want %q", c.name, got, c.want)
		}
	}
}

// Work is measured in the bytes that it allocates, which no other load on the machine changes.
func TestHugeNumbersOfTagsAndAttributesAreReadCheaplyOrRefused(t *testing.T) {
	feed := func(channel, item, inside string) string {
		return "<rss><channel" + channel + "><item" + item + "><title>A</title>" + inside + "</item></channel></rss>"
	}
	attributes, tags := numbered(` a%d="x"`, 20_000), strings.Repeat("<x/>", 5000)
	faulty := "<rss><channel" + attributes + ">" + numbered("<item><title>%d < b</title></item>", 500) + "</channel></rss>"
	unclosed := numbered("<p><b a=%d>x", 400) + strings.Repeat("<p>x", 20_000)
	asFeed := Rules{Kind: radar.KindFeed}
	for _, c := range []struct {
		name          string
		rules         Rules
		body, refusal string
	}{
		{"tags", asFeed, feed("", "", strings.Repeat(tags, 4)), ""},
		{"attributes of an entry", asFeed, feed("", attributes, tags), ""},
		{"attributes around entries that need mending", asFeed, faulty, ""},
		{"attributes in a text", asFeed, feed("", "", "<description><![CDATA[<p"+attributes+">x</p>]]></description>"), ""},
		{"a namespace on each tag", asFeed, feed("", "", numbered(`<x xmlns:n%d="u"/>`, 5000)), ""},
		{"namespaces", asFeed, feed(numbered(` xmlns:n%[1]d="u%[1]d"`, 5000), "", tags), "100 XML namespaces"},
		{"unclosed tags in a text", asFeed, feed("", "", "<description><![CDATA["+unclosed+"]]></description>"), ""},
		{"unclosed tags in a page", Rules{}, unclosed, "500,000 elements"},
		{"unclosed tags in cells", Rules{}, "<math></math><table>" + numbered("<tr><td><font id=%d><p>x", 5000), ""},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		defect := run(t, c.rules, c.body).Defect.EN
		runtime.ReadMemStats(&after)
		if !strings.Contains(defect, c.refusal) || c.refusal == "" && defect != "" {
			t.Errorf("%s: defect %q, want %q", c.name, defect, c.refusal)
		}
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 200 {
			t.Errorf("%s: %d KB took %d MiB", c.name, len(c.body)/1000, used)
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
