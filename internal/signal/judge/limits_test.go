package judge_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
)

// slowPast takes a second over each query.
type slowPast struct{ past }

func (p slowPast) Extremes(item, field string, since, until time.Time) []radar.Point {
	time.Sleep(time.Second)
	return p.past.Extremes(item, field, since, until)
}

func TestACostlyConditionFailsByName(t *testing.T) {
	for condition, want := range map[string]string{
		`all(1..4, lowest(#) > 0)`:               "high",
		`all(1..900000, lowest(#) > 0)`:          "limit of 5 seconds",
		`len(1..int(new) * 1000) > 0`:            "limit of 1,000,000 values",
		`len(repeat(target + "a", 2000000)) > 0`: "limit of 1,000,000 values",
		`len(uniq(1..10001)) > 0`:                "limit of 10000 values",
		`len(uniq(map(1..10001, "a"))) == 1`:     "high",
		// Were each comparison to double this, it would never compile.
		strings.Repeat("fields[", 60) + "1" + strings.Repeat(" < 2 ? 'price' : 'price']", 60) + " > 0": "high",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := scan(when(t, condition), past{})
			s.Past = slowPast{past{values: []int64{1}}}
			if got := verdict(s, price(1500, 1499)); !strings.Contains(got, want) || (len(s.Faults) == 0) != (want == "high") {
				t.Errorf("%s: got %q, want %q", condition, got, want)
			}
		})
	}
}

func TestTheEventsOfAScanShareItsTimeForConditions(t *testing.T) {
	for condition, faults := range map[string]int{`lowest(1) > 0`: 0, `all([1], lowest(#) > 0)`: 14} {
		synctest.Test(t, func(t *testing.T) {
			s := scan(when(t, condition), past{})
			s.Past = slowPast{past{values: []int64{1}}}
			for range 20 {
				verdict(s, price(1500, 1499))
			}
			if len(s.Faults) != faults {
				t.Errorf("%s failed %d times, want %d", condition, len(s.Faults), faults)
			}
		})
	}
}

// Every one of a document's 100,000 members changed.
func BenchmarkConditionOnALargeDocument(b *testing.B) {
	rule, err := judge.NewRule(`fields.m7 > 5 && new < 3`, radar.High, nil)
	if err != nil {
		b.Fatal(err)
	}
	var record radar.Fields
	for i := range int64(100_000) {
		record = append(record, radar.Field{Name: fmt.Sprint("m", i), Value: radar.Int(i)})
	}
	for b.Loop() {
		s := scan(judge.Rules{Conditions: judge.Conditions{When: []judge.Rule{rule}}}, past{})
		for _, member := range record {
			s.Judge(&radar.Event{Type: radar.Modified, Field: member.Name, Old: radar.Int(-1), New: member.Value}, record)
		}
		if len(s.Faults) > 0 {
			b.Fatal(s.Faults[0])
		}
	}
}

func BenchmarkAThousandKeywords(b *testing.B) {
	const sentence = "某公司今日宣布完成新一轮融资，资金将用于研发。"
	for kind, format := range map[string]string{"words": "公司%c", "patterns": `/公司%c\d+/`} {
		var rules judge.KeywordRules
		for i := range 1000 {
			rules.Keywords = append(rules.Keywords, judge.Keyword{Word: fmt.Sprintf(format, 0x5000+i), Weight: 1})
		}
		keywords, _ := judge.NewKeywords(rules)
		for size, text := range map[string]string{"title": sentence, "article": strings.Repeat(sentence, 100), "megabyte": strings.Repeat(sentence, 15_000)} {
			b.Run(kind+"/"+size, func(b *testing.B) {
				for b.Loop() {
					keywords.Match(text)
				}
			})
		}
	}
}

// Two texts of about 4 MB share nothing.
func BenchmarkALargePage(b *testing.B) {
	var old, fresh strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&old, "line %d of a long page, with some words\n", i)
		fmt.Fprintf(&fresh, "第%d行是很长的页面中的文字\n", i)
	}
	shape := radar.Shape{WholePage: true}
	for b.Loop() {
		events := []radar.Event{edited("text", old.String(), fresh.String())}
		scan(judge.Rules{Shape: shape}, past{}).Judge(&events[0], nil)
	}
}
