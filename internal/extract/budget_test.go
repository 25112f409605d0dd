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
		{"nesting that a skim would drop", Rules{Fields: named("a", "p")}, "<p>a</p>" + strings.Repeat("<div>", 600) + strings.Repeat("</div>", 600), "512 levels"},
		{"nesting in a feed", Rules{Kind: radar.KindFeed}, deepFeed, "512 levels"},
		{"JSONPath", ranking("$..*..*..*", named("title", "$.t")...), strings.Repeat("[", 400) + strings.Repeat("]", 400), "5,000,000 values"},
	} {
		if got := run(t, c.rules, c.body).Defect.EN; !strings.Contains(got, c.want) {
			t.Errorf("%s: defect %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFieldsCountTogether(t *testing.T) {
	b, text := newBudget(time.Hour), radar.Text(strings.Repeat("x", 1<<20))
	for range maxTextBytes >> 20 {
		if b.admit("a", text).IsNull() {
			t.Fatal("refused within the limit")
		}
	}
	b.admit("a", text)
	if err := b.close(); err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("got %v", err)
	}
}

// Each of these would run for hours.
func TestSlowSelectorsAreStopped(t *testing.T) {
	for selector, rows := range map[string]int{"//i[count(//i[count(//i[count(//i) > 0]) > 0]) = 0]": 500, "u ~ i ~ i": 30_000} {
		x := mustCompile(t, Rules{Fields: named("a", selector)})
		x.timeLimit = 100 * time.Millisecond
		result := x.Extract(document("text/html", strings.Repeat("<i></i>", rows)), now)
		if !strings.Contains(result.Defect.EN, "longer than the limit of 100ms") {
			t.Errorf("%s: defect %q", selector, result.Defect.EN)
		}
	}
}
