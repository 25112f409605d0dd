package diff_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// nested wraps a value in objects of one member each.
func nested(name string, levels int, v radar.Value) (s radar.Snapshot) {
	for range levels {
		v = radar.Object(radar.Fields{{Name: name, Value: v}})
	}
	s.Fields = v.Object()
	return s
}

func count(from, n int) (values []int) {
	for i := range n {
		values = append(values, from+i)
	}
	return values
}

func TestAValuePastTheLimitsIsComparedWhole(t *testing.T) {
	value := func(n, token int64) radar.Value {
		return radar.Object(radar.Fields{{Name: "n", Value: radar.Int(n)}, {Name: "token", Value: radar.Int(token)}})
	}
	rules := diff.Rules{Shape: radar.Shape{WholeJSON: true}, Ignore: diff.NewIgnore([]string{"token", "debug.*"})}
	for name, c := range map[string]struct {
		member string
		levels int
		field  string
	}{
		"100 levels":            {"a", 99, strings.Repeat("a.", 99) + "n"},
		"101 levels":            {"a", 100, strings.Repeat("a.", 99) + "a"},
		"10,000 levels":         {"a", 9_999, strings.Repeat("a.", 99) + "a"},
		"a path of 999 bytes":   {strings.Repeat("a", 999), 1, strings.Repeat("a", 999) + ".n"},
		"a path of 1,000 bytes": {strings.Repeat("a", 1000), 2, strings.Repeat("a", 1000)},
	} {
		t.Run(name, func(t *testing.T) {
			old := nested(c.member, c.levels, value(1, 1))
			fresh := nested(c.member, c.levels, value(2, 1))
			if events := diff.Compare(old, fresh, rules).Events; len(events) != 1 || events[0].Field != c.field || !strings.Contains(events[0].New.String(), "2") {
				t.Errorf("got %.300v", events)
			}
			if lost := diff.Lost(old, fresh, rules); !lost.IsZero() {
				t.Error(lost.EN)
			}
			if diff.Compare(old, nested(c.member, c.levels, value(1, 2)), rules).Changed {
				t.Error("an ignored name made a change")
			}
		})
	}
}

func TestLongTextsShowTheirChangesAlone(t *testing.T) {
	// Only every tenth line tells where it is.
	body := lines("row %d"+strings.Repeat("\nsame", 9), count(0, 2_000))
	edited := strings.NewReplacer("row 7\nsame\nsame\n", "row 7\nsame\nother\n", "row 1500\n", "").Replace(body)
	want := []diff.Hunk{
		{Old: []string{"9:00"}, New: []string{"9:05"}}, {Old: []string{"same"}, New: []string{"other"}}, {Old: []string{"row 1500"}}, {New: []string{"end"}},
	}
	if d := cmp.Diff(want, diff.Lines("9:00\n"+body, "9:05\n"+edited+"end")); d != "" {
		t.Errorf("%.1000s", d)
	}
	// With nothing to find its way by, the search gives up and the passage is replaced whole.
	for repeats, hunks := range map[int]int{3_998: 2, 3_999: 1} {
		same := strings.Repeat("same\n", repeats)
		if got := diff.Lines("a\n"+same+"b", "c\n"+same+"d"); len(got) != hunks {
			t.Errorf("%d hunks around %d like lines, want %d", len(got), repeats, hunks)
		}
	}
}

func BenchmarkLargeSnapshots(b *testing.B) {
	const n = 100_000
	rows := func(numbers []int, price int64) (s radar.Snapshot) {
		for _, i := range numbers {
			id := strconv.Itoa(i)
			s.Items = append(s.Items, radar.Item{Key: id, Record: radar.Record{Fields: radar.Fields{
				{Name: "id", Value: radar.Text(id)}, {Name: "url", Value: radar.Text("/p/" + id)}, {Name: "price", Value: radar.Int(price)},
			}}})
		}
		return s
	}
	array := func(price int64) radar.Value {
		var elements []radar.Value
		for _, item := range rows(count(0, n), price).Items {
			elements = append(elements, radar.Object(item.Fields))
		}
		return radar.List(elements)
	}
	// Here the difference comes last, after all that is equal.
	tail := func(last int64) radar.Value { return radar.List(append(array(1).List(), radar.Int(last))) }
	reversed := count(0, n)
	slices.Reverse(reversed)
	rules := diff.Rules{Shape: radar.Shape{Kind: radar.KindList, KeyFields: []string{"id"}}, Ignore: diff.NewIgnore([]string{"token", "debug.*"})}
	for name, pair := range map[string]func() (old, fresh radar.Snapshot){
		"rows changed":  func() (_, _ radar.Snapshot) { return rows(count(0, n), 1), rows(count(0, n), 2) },
		"rows reversed": func() (_, _ radar.Snapshot) { return rows(count(0, n), 1), rows(reversed, 1) },
		"rows new":      func() (_, _ radar.Snapshot) { return rows(count(0, n), 1), rows(count(n, n), 1) },
		"array changed": func() (_, _ radar.Snapshot) { return nested("a", 1, array(1)), nested("a", 1, array(2)) },
		"deep":          func() (_, _ radar.Snapshot) { return nested("a", 9_000, tail(1)), nested("a", 9_000, tail(2)) },
		"long name": func() (_, _ radar.Snapshot) {
			return nested(strings.Repeat("a", 1<<20), 1, array(1)), nested(strings.Repeat("a", 1<<20), 1, array(2))
		},
	} {
		b.Run(name, func(b *testing.B) {
			old, fresh := pair()
			b.ReportAllocs()
			for b.Loop() {
				diff.Compare(old, fresh, rules)
			}
		})
	}
}

func lines(format string, numbers []int) string {
	var text strings.Builder
	for _, i := range numbers {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// Each text is about 4 MB.
func BenchmarkLargeTexts(b *testing.B) {
	const n, english, chinese = 100_000, "line %d of a long page, with some words", "第%d行是很长的页面中的文字"
	reversed := count(0, n)
	slices.Reverse(reversed)
	for name, pair := range map[string][2]string{
		"unrelated":  {lines(english, count(0, n)), lines(chinese, count(n, n))},
		"reversed":   {lines(english, count(0, n)), lines(english, reversed)},
		"both ends":  {lines(english, count(0, n)), lines(english, count(1, n))},
		"repetitive": {"x\n" + strings.Repeat("same old line\n", 3*n) + "x", strings.Repeat("same old line\n", 2*n) + "y"},
	} {
		b.Run("lines/"+name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				diff.Lines(pair[0], pair[1])
			}
		})
		b.Run("words/"+name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				diff.Words(pair[0], pair[1])
			}
		})
	}
}
