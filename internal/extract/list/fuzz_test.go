package list

import (
	"math"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// FuzzFinder repeats any markup as a row. Whatever is found has a score, and rows that stand in order and apart.
func FuzzFinder(f *testing.F) {
	f.Add("<ul>", `<li><i>#</i><a href="/n/#">The headline with the number #</a><span>2026-03-0#</span><b class=price>$#9</b>`, "</ul><a href=?p=2>Next</a>")
	f.Add("<table><tr><th>Name<th>Price", `<tr><td rowspan=2><a onclick="go('/#')">Kettle #</a><td>#.50<tr><td>Sold out`, "")
	f.Add("<h2><a href=/top>The story of the day</a></h2><dl>", `<dt><a href="/#.html">关于第#号文件的通知</a><dd>03-0#`, "</dl><a href=index_2.html>下一页</a>")
	f.Fuzz(func(t *testing.T, before, row, after string) {
		for _, number := range []string{"1", "2", "3", "4", "5"} {
			before += strings.ReplaceAll(row, "#", number)
		}
		parsed, err := extract.ParseMarkup(radar.Document{URL: "https://site.example/", ContentType: "text/html", Body: []byte(before + after)}, "")
		if err != nil {
			return
		}
		finder := NewFinder(parsed, extract.Rules{}, time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC))
		for _, group := range finder.Groups() {
			if len(group.Rows) == 0 || math.IsNaN(group.Score) || math.IsNaN(group.Confidence) {
				t.Fatalf("%d rows score %v, with a confidence of %v", len(group.Rows), group.Score, group.Confidence)
			}
			for i := 1; i < len(group.Rows); i++ {
				if group.Rows[i].Order < group.Rows[i-1].End {
					t.Fatalf("row %d starts before the last has ended", i)
				}
			}
			if described := finder.Describe(group.Rows); described != nil {
				_, _ = finder.Next(described), finder.Notes(described)
			}
		}
	})
}
