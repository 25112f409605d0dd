package judge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
)

var now = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)

// past is one series with a point a minute, and one baseline.
type past struct {
	values   []int64
	baseline float64
}

func (p past) Recent(_, _ string, before time.Time, _ int) (points []radar.Point) {
	for i, v := range p.values {
		points = append(points, radar.Point{At: before.Add(time.Duration(i-len(p.values)) * time.Minute), Value: radar.Int(v)})
	}
	return points
}
func (p past) Extremes(item, field string, _, until time.Time) []radar.Point {
	return p.Recent(item, field, until, 0)
}
func (p past) Baseline(*judge.Group) float64 { return p.baseline }

func scan(rules judge.Rules, history past, groups ...*judge.Group) *judge.Scan {
	if len(groups) == 0 {
		groups = []*judge.Group{{}}
	}
	return &judge.Scan{Rules: rules, Groups: groups, Past: history, Elapsed: time.Minute}
}

func titled(title string) radar.Fields {
	return radar.Fields{{Name: "title", Value: radar.Text(title)}}
}

func added(title string) radar.Event {
	return radar.Event{At: now, Type: radar.Added, Item: "k", Title: title, New: radar.Object(titled(title))}
}

func price(old, fresh int64) radar.Event {
	return radar.Event{At: now, Type: radar.Modified, Field: "price", FieldType: radar.TypePrice, Old: radar.Int(old), Last: radar.Int(old), New: radar.Int(fresh)}
}

func edited(field, old, fresh string) radar.Event {
	return radar.Event{At: now, Type: radar.Modified, Field: field, Old: radar.Text(old), New: radar.Text(fresh)}
}

func verdict(s *judge.Scan, e radar.Event) string {
	record := e.New.Object()
	if e.Field != "" {
		record = radar.Fields{{Name: e.Field, Value: e.New}}
	}
	s.Judge(&e, record)
	return e.Level.String() + ": " + e.Reason.EN
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func group(t *testing.T, rules judge.KeywordRules) *judge.Group {
	t.Helper()
	keywords, problems := judge.NewKeywords(rules)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return &judge.Group{ID: "g", Keywords: keywords}
}

func when(t *testing.T, condition string) judge.Rules {
	t.Helper()
	rule, err := judge.NewRule(condition, radar.High, nil)
	if err != nil {
		t.Fatal(err)
	}
	return judge.Rules{Conditions: judge.Conditions{When: []judge.Rule{rule}}}
}

func TestDefaultLevels(t *testing.T) {
	s := scan(judge.Rules{}, past{})
	afterGap, back := price(100, 80), added("x")
	afterGap.Type, afterGap.Old = radar.Added, radar.Value{}
	back.Returned, back.Away = true, time.Hour
	for want, e := range map[string]radar.Event{
		"high: fell 15.8% in one step":           price(1899, 1599),
		"high: rose 10% in one step":             price(100, 110),
		"normal: fell 0.5%":                      price(1899, 1890),
		"high: fell 20% from the last known 100": afterGap,
		"normal: the value changed":              edited("text", "v1.2.3", "v1.2.4"),
		"low: returned within 24 hours":          back,
	} {
		expect(t, verdict(s, e), want)
	}
	s.Rules.QuietVersions = true
	expect(t, verdict(s, edited("text", "App v1.2.3 is out", "App v1.2.4 is out")), "low: only a version number moved")
	for _, pair := range [][2]string{{"2024.1.2", "2024.1.3"}, {"10.0.0.1", "10.0.0.2"}, {"1.299.000 ₫", "1.199.000 ₫"}, {"1.5", "1.6"}, {"v1.2.3 beta", "v1.2.4 final"}, {"v1.2.3\nopen", "v1.2.4\nshut"}} {
		expect(t, verdict(s, edited("text", pair[0], pair[1])), "normal")
	}
}

func TestWeightedKeywordsStandOutFromTheBaseline(t *testing.T) {
	g := group(t, judge.KeywordRules{Weighted: true, Exclude: []string{"广告"}, Keywords: []judge.Keyword{
		{Word: "合作", Weight: 2}, {Word: "收购", Weight: 8}, {Word: "mac", Weight: 5}, {Word: `/\d+亿/`, Weight: 5}, {Word: "华为 + 芯片", Weight: 6},
	}})
	for title, want := range map[string]string{
		"甲收购乙并与丙合作，收购价未披露": "high: score 10 (收购 8, 合作 2), threshold 5",
		"新款ＭＡＣ上市":          "normal: score 5 (mac 5)",
		"Machine learning": "low: no keyword",
		"融资30亿":            "normal",
		"华为发布芯片":           "normal: score 6",
		"华为发布手机":           "low",
		"收购二手机（广告）":        "low: holds the excluded word 广告",
	} {
		expect(t, verdict(scan(judge.Rules{}, past{}, g), added(title)), want)
	}
	expect(t, verdict(scan(judge.Rules{}, past{baseline: 5}, g), added("收购与合作")), "low: score 10 (收购 8, 合作 2), threshold 15")
}

func TestPlainKeywordsAndExcludeAlone(t *testing.T) {
	plain := group(t, judge.KeywordRules{Keywords: []judge.Keyword{{Word: "C++", Weight: 1}, {Word: "税", Weight: 1}}})
	ranking := scan(judge.Rules{Shape: radar.Shape{Kind: radar.KindRank}}, past{}, plain)
	expect(t, verdict(ranking, added("c++ 与增值税")), "normal: matches C++, 税")
	expect(t, verdict(ranking, added("天气")), "low")

	page := scan(judge.Rules{Shape: radar.Shape{WholePage: true}}, past{}, plain)
	expect(t, verdict(page, edited("text", "税务局\n甲", "税务局\n乙")), "low")
	expect(t, verdict(page, edited("text", "税务局", "税务局\n个税新政")), "normal")

	only := scan(judge.Rules{}, past{}, group(t, judge.KeywordRules{Exclude: []string{"招聘"}}))
	expect(t, verdict(only, added("招聘公告")), "low")
	expect(t, verdict(only, added("停水通知")), "normal")
}

func TestEachGroupHasItsOwnVerdict(t *testing.T) {
	tax, hr := group(t, judge.KeywordRules{Keywords: []judge.Keyword{{Word: "税", Weight: 1}}}), group(t, judge.KeywordRules{Keywords: []judge.Keyword{{Word: "社保", Weight: 1}}})
	e := added("社保调整")
	verdicts := scan(judge.Rules{}, past{}, tax, hr).Judge(&e, e.New.Object())
	if verdicts[0].Level != radar.Low || verdicts[1].Level != radar.Normal || e.Level != radar.Normal || !e.Score.Equal(radar.Int(1)) {
		t.Errorf("got %+v for %+v", verdicts, e)
	}
}

func TestAlertOn(t *testing.T) {
	s := scan(judge.Rules{Conditions: judge.Conditions{AlertOn: []judge.Trigger{judge.PriceDrop, judge.Restock}}}, past{})
	restock := radar.Event{Type: radar.Added, Field: "in_stock", FieldType: radar.TypeStock, Last: radar.Bool(false), New: radar.Bool(true)}
	expect(t, verdict(s, price(100, 150)), "low")
	expect(t, verdict(s, price(100, 99)), "normal")
	expect(t, verdict(s, restock), "normal: back in stock")
	expect(t, verdict(s, radar.Event{Type: radar.Failing}), "normal")
}

func TestWhen(t *testing.T) {
	history := past{values: []int64{1600, 1450, 1500}}
	for _, c := range []struct {
		condition string
		event     radar.Event
		want      string
	}{
		{`field == "price" && new < 1500`, price(1500, 1499), "high: fell 0.067%; high by the rule"},
		{`price < 1500`, edited("promo", "a", "b"), "normal: the value changed"},
		{`price < 1500 || new == "b"`, edited("promo", "a", "b"), "high"},
		{`abs(change) * 2 > 5 or fields.stock < 3 or in_stock or new == "b"`, edited("promo", "a", "b"), "high"},
		{`(price ?? 0) < 5 && !repost`, edited("promo", "a", "b"), "high"},
		{`1000 < price < 1500`, price(1500, 1499), "high"},
		{`any([1, 2], # > 1) && len(tags) < 1`, price(1500, 1499), "high"},
		{`sum(filter([{n: 1}, {n: 2}], .n > 1), .n) == 2 && count(1..3, # > 1) == 2 && uniq([1, 1])[0] == 1`, price(1500, 1499), "high"},
		{`any([{n: 1}, {m: 1}], .m < 2) && map([1], let a = #; a + 1)[0] == 2`, price(1500, 1499), "high"},
		{`in_stock`, price(1500, 1499), "normal"},
		{`not in_stock`, price(1500, 1499), "normal"},
		{`new < lowest(30)`, price(1500, 1460), "normal"},
		{`new < lowest(30)`, price(1500, 1449), "high"},
		{`price_drop && change <= -3`, price(1500, 1449), "high"},
		{`type == "added" && title contains "急"`, added("紧急通知"), "high"},
		{`new > 5`, edited("promo", "a", "b"), "normal: the value changed; the rule `new > 5` failed"},
	} {
		s := scan(when(t, c.condition), history)
		expect(t, verdict(s, c.event), c.want)
		if faulty := strings.Contains(c.want, "failed"); faulty != (len(s.Faults) > 0) {
			t.Errorf("%s: faults are %v", c.condition, s.Faults)
		}
	}
}

func quiet(s *judge.Scan, field string, old, fresh int64) string {
	step := diff.Step{Item: "k", Field: field, Old: radar.Int(old), New: radar.Int(fresh), Quiet: true}
	e, verdicts := s.Quiet(step, radar.Fields{{Name: "title", Value: radar.Text("话题")}, {Name: field, Value: step.New}}, radar.Event{At: now})
	if len(verdicts) == 0 {
		return "nothing"
	}
	return fmt.Sprintf("%s %s", e.Level, e.Type)
}

func TestAQuietNumberAlertsOnlyAsARuleComesTrue(t *testing.T) {
	for _, condition := range []string{"entered_top(10)", "rank <= 10", `field == "rank" && old > 10 && new <= 10`} {
		s := scan(when(t, condition), past{})
		expect(t, quiet(s, "rank", 12, 9), "high modified")
		expect(t, quiet(s, "rank", 9, 8), "nothing")
	}
	expect(t, quiet(scan(when(t, `title contains "话"`), past{}), "hot", 1, 2), "nothing")
}

func TestARuleThatFailsOnAQuietNumberIsReported(t *testing.T) {
	s := scan(when(t, `title > 3`), past{})
	if got := quiet(s, "rank", 12, 9); got != "nothing" || len(s.Faults) != 1 {
		t.Errorf("got %s, with the faults %v", got, s.Faults)
	}
}

func TestKeywordsAreFoundInTypesetText(t *testing.T) {
	for word, title := range map[string]string{"Macy's": "Macy’s closes", "L’Oréal": "L'Ore\u0301al grows", "Wi-Fi": "新款Wi\u2011Fi路由器"} {
		g := group(t, judge.KeywordRules{Keywords: []judge.Keyword{{Word: word, Weight: 1}}})
		expect(t, verdict(scan(judge.Rules{}, past{}, g), added(title)), "normal: matches "+word)
	}
}

func TestSpreadingFollowsExcludeAndWhen(t *testing.T) {
	g := group(t, judge.KeywordRules{Keywords: []judge.Keyword{{Word: "税", Weight: 1}}, Exclude: []string{"招聘"}})
	s := scan(when(t, `type == "spreading" && title contains "地震"`), past{}, g, &judge.Group{ID: "other"})
	for title, want := range map[string]radar.Level{"停水通知": radar.Normal, "招聘公告": radar.Low, "地震速报": radar.High} {
		e, verdicts := s.Spread(added(title), titled(title), map[string]radar.Phrase{g.ID: radar.Say("spread", "扩散")})
		if e.Level != want || len(verdicts) != 1 {
			t.Errorf("%s is %s, want %s: %+v", title, e.Level, want, verdicts)
		}
	}
}

func TestJumps(t *testing.T) {
	steady, lively := past{values: []int64{0, 10, 20, 30, 40, 50, 60, 70, 80}}, past{values: []int64{100, 104, 99, 900, 103, 98, 101, 105, 100}}
	step := func(history past, elapsed time.Duration, fresh int64) string {
		s := scan(judge.Rules{}, history)
		s.Elapsed = elapsed
		return verdict(s, radar.Event{At: now, Type: radar.Modified, Field: "n", Old: radar.Int(history.values[len(history.values)-1]), New: radar.Int(fresh)})
	}
	expect(t, step(steady, time.Minute, 90), "normal")
	expect(t, step(steady, time.Minute, 105), "normal")
	expect(t, step(steady, time.Minute, 680), "high: moved by 600, where its usual step is about 10")
	expect(t, step(steady, time.Hour, 680), "normal") // an hour's counting during downtime
	expect(t, step(steady, time.Minute, 0), "high")
	expect(t, step(lively, time.Minute, 108), "normal")
	expect(t, step(lively, time.Minute, 400), "high") // an earlier outlier does not hide the next
	expect(t, step(past{values: []int64{1, 2, 3}}, time.Minute, 900), "normal")
	expect(t, quiet(scan(judge.Rules{}, steady), "hot", 80, 680), "low spike")
	expect(t, quiet(scan(judge.Rules{}, steady), "hot", 80, 90), "nothing")
}

func TestAKeywordRaisesASpikeOfHeatButNotOfRankOrViews(t *testing.T) {
	sinking := past{values: []int64{9, 10, 11, 12, 13, 14, 15, 16, 17}}
	follower := group(t, judge.KeywordRules{Keywords: []judge.Keyword{{Word: "话题", Weight: 1}}})
	s := scan(judge.Rules{Shape: radar.Shape{Kind: radar.KindRank}}, sinking, follower)
	expect(t, quiet(s, "rank", 17, 14), "low spike")
	expect(t, quiet(s, "hot", 17, 900), "normal spike")
	s.Rules.Shape.Kind = radar.KindList
	expect(t, quiet(s, "views", 17, 900), "low spike")
}

func TestConfirm(t *testing.T) {
	for prices, want := range map[string]string{"1 2 1 2 1": "", "1 2 2 2": "1>2", "1 2 3 3": "1>3", "1 2 2 1 1": "1>2 2>1"} {
		var waiting []radar.Pending
		var told []string
		seen := strings.Fields(prices)
		for i := 1; i < len(seen); i++ {
			var fresh, confirmed []radar.Event
			if seen[i] != seen[i-1] {
				fresh = append(fresh, edited("price", seen[i-1], seen[i]))
			}
			confirmed, waiting = judge.Confirm(waiting, fresh, 2)
			for _, e := range confirmed {
				told = append(told, e.Old.String()+">"+e.New.String())
			}
		}
		if got := strings.Join(told, " "); got != want {
			t.Errorf("%s: got %q, want %q", prices, got, want)
		}
	}
}

func TestConfirmFollowsARowThatComesAndGoes(t *testing.T) {
	rules := diff.Rules{Shape: radar.Shape{Kind: radar.KindList, ItemFields: map[string]radar.Trait{"hot": {Quiet: true}}}}
	for name, c := range map[string]struct{ scans, want string }{
		"a flicker":              {`{"p":1,"hot":1} - {"p":1,"hot":2} {"p":1,"hot":2}`, ""},
		"edited while away":      {`{"p":1} - {"p":2} {"p":2}`, "modified p 1>2"},
		"edited, away and back":  {`{"p":1} {"p":2} - {"p":2}`, "modified p 1>2"},
		"an edit undone":         {`{"p":1} {"p":2} - {"p":1} {"p":1}`, ""},
		"edited once, then gone": {`{"p":1} {"p":2} - - -`, `removed  {"p":2}>`},
		"edited as it arrives":   {`- {"a.b":1} {"a.b":2}`, `added  >{"a.b":2}`},
		"edited inside a field":  {`- {"d":{"n":1}} {"d":{"n":2}} {"d":{"n":2}}`, `added  >{"d":{"n":1}}; modified d.n 1>2`},
	} {
		var last radar.Snapshot
		var waiting []radar.Pending
		var told []string
		for i, row := range strings.Fields(c.scans) {
			var shown radar.Snapshot
			if row != "-" {
				shown.Items = []radar.Item{{Key: "k"}}
				if err := shown.Items[0].Fields.UnmarshalJSON([]byte(row)); err != nil {
					t.Fatal(err)
				}
			}
			events := diff.Compare(last, shown, rules).Events
			if last = shown; i == 0 {
				continue
			}
			events, waiting = judge.Confirm(waiting, append(events, judge.EditsWhileAway(waiting, events, rules)...), 2)
			for _, e := range events {
				told = append(told, fmt.Sprintf("%s %s %s>%s", e.Type, e.Field, e.Old, e.New))
			}
		}
		if got := strings.Join(told, "; "); got != c.want || len(waiting) > 0 {
			t.Errorf("%s: got %q with %d waiting, want %q", name, got, len(waiting), c.want)
		}
	}
}

func TestARepeatedKeywordCountsOnce(t *testing.T) {
	var rules judge.KeywordRules
	for _, word := range []string{"AI", "ai", `/\d/`, `/\d/`, `ai + /\s/`, `ai + /\S/`} {
		rules.Keywords = append(rules.Keywords, judge.Keyword{Word: word, Weight: 1})
	}
	if m := group(t, rules).Keywords.Match("AI 5"); m.Score != 4 {
		t.Errorf("found %v", m.Found)
	}
}
