package suggest

import (
	"regexp"
	"slices"
	"testing"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

func TestNoisyLinesHideOnlyTheirToken(t *testing.T) {
	tests := []struct{ name, first, second, later, changed string }{
		{"counter", "Visitor 998", "Visitor 999", "Visitor 1,204", "Member 999"},
		{"number beside it", "Room 12, seen 40 times", "Room 12, seen 41 times", "Room 12, seen 900 times", "Room 14, seen 41 times"},
		{"clock", "Now 2026-03-05 10:00:01", "Now 2026-03-05 10:00:03", "Now 2027-01-01 23:59:59", "Closed 2026-03-05 10:00:03"},
		{"spelled clock", "Thu, 5 Mar 2026 10:00:01 GMT", "Thu, 5 Mar 2026 10:00:03 GMT", "Fri, 11 Dec 2027 09:10:00 GMT", "Thu, 5 Mar 2026 10:00:03 CET"},
		{"Chinese clock", "现在是2026年3月5日 星期四 10:00:01", "现在是2026年3月5日 星期四 10:00:02", "现在是2026年12月11日 星期五 8:00:00", "截止于2026年3月5日 星期四 10:00:02"},
		{"duration", "Made in 12ms", "Made in 9ms", "Made in 130.5ms", "Made in China"},
		{"nonce", "Trace req-9f3a77c1", "Trace req-b20c4e1d", "Trace req-00aa11bb", "Trace disabled"},
		{"price", "Now ¥120", "Now ¥118", "", ""},
		{"stock", "Only 3 left in stock", "Only 2 left in stock", "", ""},
		{"words", "A quote", "Another quote", "", ""},
		{"like a steady line", "17", "18", "", ""},
	}
	for _, test := range tests {
		text := func(line string) radar.Snapshot {
			return radar.Snapshot{Record: radar.Record{Fields: radar.Fields{{Name: "text", Value: radar.Text("2048\nOpen daily\n" + line)}}}}
		}
		lines := Noise(text(test.first), text(test.second), radar.Shape{WholePage: true}).Lines
		if want := min(1, len(test.later)); len(lines) != want {
			t.Errorf("%s: got %q, want %d patterns", test.name, lines, want)
		} else if want == 1 {
			re := regexp.MustCompile(lines[0])
			if !re.MatchString(test.first) || !re.MatchString(test.second) || !re.MatchString(test.later) || re.MatchString(test.changed) {
				t.Errorf("%s: pattern %s", test.name, re)
			}
		}
	}
}

func TestNoisyFields(t *testing.T) {
	list := &extract.Items{Select: "$[*]", Fields: []extract.Field{{Name: "id", Select: "$.id"}, {Name: "title", Select: "$.t"}, {Name: "sig", Select: "$.s"}, {Name: "hot", Select: "$.h"}}}
	tests := []struct {
		name       string
		rules      extract.Rules
		body       string
		want, left []string
	}{
		{"document", extract.Rules{Kind: "json"}, `{"ts":{n},"meta":{"a.b":"x{n}","ts":0},"salePrice":{n},"in_stock":{n},"title":"t{n}","skus":[{"id":7,"nonce":{h},"price":{n}}]}`,
			[]string{`meta["a.b"]`, "skus[*].nonce", "$.ts"}, []string{"in_stock", "salePrice", "skus[id=7].price", "title"}},
		{"rows", extract.Rules{Kind: "rank", Items: list}, `[{"id":5,"t":"a{n}","s":"{h}","h":{n}}]`, []string{"sig"}, []string{"title"}},
		{"named field", extract.Rules{Kind: "json", Fields: []extract.Field{{Name: "level", Select: "$.v"}}}, `{"v":{n}}`, nil, []string{"level"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			x, _ := extract.Compile(test.rules)
			first, second := read(t, served(rowsFrom(1, 1, test.body)), test.rules), read(t, served(rowsFrom(2, 2, test.body)), test.rules)
			fields := Noise(first, second, x.Shape()).Fields
			events := diff.Compare(first, second, diff.Rules{Shape: x.Shape(), Ignore: diff.NewIgnore(fields)}).Events
			left := seq.Map(events, func(e radar.Event) string { return e.Field })
			if !slices.Equal(fields, test.want) || !slices.Equal(left, test.left) {
				t.Errorf("ignoring %q leaves %q; want %q and %q", fields, left, test.want, test.left)
			}
		})
	}
}
