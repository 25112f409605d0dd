package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

func page(t *testing.T, object string) radar.Snapshot {
	t.Helper()
	var s radar.Snapshot
	if err := json.Unmarshal([]byte(object), &s.Fields); err != nil {
		t.Fatal(err)
	}
	return s
}

func told(r diff.Result) string {
	var lines []string
	for _, e := range r.Events {
		if e.IsWholeItem() {
			lines = append(lines, fmt.Sprintf("%s %s", e.Type, e.Item))
		} else {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s>%s", e.Type, e.Item, e.Field, e.Old, e.New)), " "))
		}
	}
	return strings.Join(lines, "; ")
}

func TestJSONDocuments(t *testing.T) {
	for _, c := range []struct{ name, old, fresh, ignore, want string }{
		{"nested", `{"d":{"a":1,"b":2}}`, `{"d":{"b":3,"c":4}}`, "", "modified d.b 2>3; added d.c >4; removed d.a 1>"},
		{"null and missing are alike", `{"a":null,"b":1}`, `{"b":1}`, "", ""},
		{"turning null", `{"a":1}`, `{"a":null}`, "", "removed a 1>"},
		{"aligned by id", `{"s":[{"id":1,"p":5},{"id":7,"p":6}]}`, `{"s":[{"id":7,"p":4},{"id":1,"p":5}]}`, "", "modified s[id=7].p 6>4"},
		{"aligned by name when ids repeat", `{"s":[{"id":1,"name":"a"},{"id":1,"name":"b"}]}`, `{"s":[{"id":1,"name":"b"}]}`, "", `removed s[name=a] {"id":1,"name":"a"}>`},
		{"other arrays as values", `{"s":[1,2]}`, `{"s":[2,1]}`, "", "modified s [1,2]>[2,1]"},
		{"awkward name", `{"d":{"a.b":1}}`, `{"d":{"a.b":2}}`, "", `modified d["a.b"] 1>2`},
		{"bare name at any depth", `{"d":{"t":1,"u":1}}`, `{"d":{"t":2,"u":2}}`, "t", "modified d.u 1>2"},
		{"path is anchored", `{"a":{"d":{"t":1}}}`, `{"a":{"d":{"t":2}}}`, "d.t", "modified a.d.t 1>2"},
		{"wildcard in an array", `{"s":[{"id":1,"t":1}]}`, `{"s":[{"id":1,"t":2}]}`, "s[*].t", ""},
		{"inside an unaligned array", `{"s":[{"v":1,"t":1}]}`, `{"s":[{"v":1,"t":2}]}`, "t", ""},
		{"the last member of an element is ignored", `{"s":[{"t":1}]}`, `{"s":[{}]}`, "t", ""},
		{"an element of ignored fields appears", `{"s":[]}`, `{"s":[{"t":1}]}`, "t", `modified s []>[{"t":1}]`},
		{"every element is ignored", `{"s":[1]}`, `{"s":[2,3]}`, "s[*]", ""},
		{"a bare name does not match a label", `{"s":[{"name":"runtime","v":1}]}`, `{"s":[{"name":"runtime","v":2}]}`, "*time*", "modified s[name=runtime].v 1>2"},
		{"object of ignored fields appears", `{"a":1}`, `{"a":1,"debug":{"ms":4}}`, "debug.*", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			rules := diff.Rules{Shape: radar.Shape{WholeJSON: true}, Ignore: diff.NewIgnore(strings.Fields(c.ignore))}
			result := diff.Compare(page(t, c.old), page(t, c.fresh), rules)
			if got := told(result); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if result.Dirty != (c.want != "") {
				t.Errorf("dirty is %v", result.Dirty)
			}
		})
	}
}

func TestBaselineMakesSeriesButNoEvents(t *testing.T) {
	result := diff.Compare(radar.Snapshot{}, page(t, `{"n":1,"t":9,"d":{"s":[{"id":7,"p":2.5}],"plain":[3]}}`),
		diff.Rules{Edit: diff.Baseline(), Ignore: diff.NewIgnore([]string{"t"})})
	want := []diff.Step{{Field: "n", New: radar.Int(1)}, {Field: "d.s[id=7].p", New: radar.NumberLiteral("2.5")}}
	if d := cmp.Diff(want, result.Steps); d != "" || len(result.Events) > 0 {
		t.Errorf("events %q, steps:\n%s", told(result), d)
	}
}

func list(keys string) radar.Snapshot {
	var s radar.Snapshot
	for _, key := range strings.Split(keys, "") {
		s.Items = append(s.Items, radar.Item{Key: key, Record: radar.Record{Fields: radar.Fields{{Name: "title", Value: radar.Text(key)}}}})
	}
	return s
}

func TestWithdrawnOrExpired(t *testing.T) {
	for name, c := range map[string]struct{ scans, want string }{
		"reordered":                   {"54321 45312", ""},
		"withdrawn":                   {"54321 5421", "removed 3"},
		"last withdrawn":              {"54321 5432", "removed 1"},
		"pushed off":                  {"54321 76543", "added 7; added 6; expired 2; expired 1"},
		"both at once":                {"54321 7653", "added 7; added 6; removed 4; expired 2; expired 1"},
		"withdrawn as one arrives":    {"54321 65421", "added 6; removed 3"},
		"withdrawn and backfilled":    {"54321 54210", "added 0; removed 3"},
		"oldest first":                {"12345 23456", "added 6; expired 1"},
		"oldest first, withdrawn":     {"12345 12456", "added 6; removed 3"},
		"all new":                     {"21 43", "added 4; added 3; expired 2; expired 1"},
		"pinned on top":               {"P5432 P6543", "added 6; expired 2"},
		"more pinned than not":        {"PQR54 PQR65", "added 6; expired 4"},
		"only the pinned row remains": {"P21 P43", "added 4; added 3; expired 2; expired 1"},
		"an old row gets pinned":      {"54321 16543", "added 6; expired 2"},
		"pinned at the bottom":        {"543P 654P 765P", "added 7; expired 4"},
		"pinned on top, oldest first": {"P123 P234 P345", "added 5; expired 2"},
	} {
		t.Run(name, func(t *testing.T) {
			var result diff.Result
			for _, keys := range strings.Fields(c.scans) {
				result = diff.Compare(result.Next, list(keys), diff.Rules{Shape: radar.Shape{Kind: radar.KindList}})
			}
			if got := told(result); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

var rankRules = diff.Rules{Shape: radar.Shape{Kind: radar.KindRank, KeyFields: []string{"title"}, ItemFields: map[string]radar.Trait{
	"title": {}, "rank": {Type: radar.TypeNumber, Quiet: true}, "hot": {Type: radar.TypeNumber, Quiet: true},
}}}

func ranking(topics []int, heat int) radar.Snapshot {
	var s radar.Snapshot
	for i, topic := range topics {
		title := fmt.Sprintf("第%d个热门话题的标题", topic)
		s.Items = append(s.Items, radar.Item{Key: title, Record: radar.Record{Fields: radar.Fields{
			{Name: "title", Value: radar.Text(title)}, {Name: "hot", Value: radar.Int(int64(heat - i))}, {Name: "rank", Value: radar.Int(int64(i + 1))},
		}}})
	}
	return s
}

func TestRankMovesAreStepsAndNoSnapshot(t *testing.T) {
	result := diff.Compare(ranking([]int{1, 2}, 100), ranking([]int{2, 1}, 200), rankRules)
	if len(result.Events) != 0 || len(result.Steps) != 4 || result.Changed || !result.Dirty {
		t.Errorf("got %+v", result)
	}
	result = diff.Compare(ranking([]int{1, 2}, 100), ranking([]int{3, 1}, 100), rankRules)
	if got, last := told(result), result.Steps[len(result.Steps)-1]; got != "added 第3个热门话题的标题; removed 第2个热门话题的标题" || !last.New.IsNull() {
		t.Errorf("got %q ending in %+v", got, last)
	}
}

func TestNewGUIDUnderTheSameLinkIsARetitle(t *testing.T) {
	feed := func(rows ...string) (s radar.Snapshot) {
		for _, row := range rows {
			part := strings.Fields(row)
			s.Items = append(s.Items, radar.Item{Key: part[0], Record: page(t, fmt.Sprintf(`{"id":%q,"url":%q,"title":%q}`, part[0], part[1], part[2])).Record})
		}
		return s
	}
	rules := diff.Rules{Shape: radar.Shape{Kind: radar.KindFeed, KeyFields: []string{"id", "url", "title"}}}
	first := diff.Compare(feed("g1 /a old"), feed("g2 /a new"), rules)
	second := diff.Compare(first.Next, feed("g2 /a new"), rules)
	if told(first) != "modified g1 id g1>g2; modified g1 title old>new" || told(second) != "" {
		t.Errorf("got %q, then %q", told(first), told(second))
	}
	if got := told(diff.Compare(feed("g2 /s b", "g1 /s a"), feed("g3 /s c", "g2 /s b"), rules)); got != "added g3; expired g1" {
		t.Errorf("rows that all share one link: got %q", got)
	}
}

func TestARekeyedRowStillShowsANewID(t *testing.T) {
	row := func(key, id string) radar.Snapshot {
		return radar.Snapshot{Items: []radar.Item{{Key: key, Record: page(t, `{"sku":"a","id":`+id+`}`).Record}}}
	}
	rules := diff.Rules{Shape: radar.Shape{Kind: radar.KindList, KeyFields: []string{"sku"}}}
	if got := told(diff.Compare(row("a#2", "1"), row("a", "2"), rules)); got != "modified a#2 id 1>2" {
		t.Errorf("got %q", got)
	}
}

func TestPriceIsJudgedAgainstTheLastKnown(t *testing.T) {
	rules := diff.Rules{Shape: radar.Shape{Fields: map[string]radar.Trait{"price": {Type: radar.TypePrice}}}}
	var result diff.Result
	scan := func(price, currency string) radar.Value {
		fresh := page(t, `{"price":`+price+`}`)
		fresh.Notes = map[string]radar.Note{"price": {Currency: currency}}
		result = diff.Compare(result.Next, fresh, rules)
		return result.Events[0].Last
	}
	scan("1899", "CNY")
	scan("null", "")
	if last := scan("1599", "CNY"); !last.Equal(radar.Int(1899)) {
		t.Errorf("after a gap: judged against %v", last)
	}
	if last := scan("220", "USD"); !last.IsNull() {
		t.Errorf("in another currency: judged against %v", last)
	}
}

func TestLooseDates(t *testing.T) {
	noon := time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)
	dated := func(at time.Time, d radar.LooseDate) radar.Snapshot {
		return radar.Snapshot{Record: radar.Record{Fields: radar.Fields{{Name: "d", Value: radar.Date(at)}}, Notes: map[string]radar.Note{"d": {Date: d}}}}
	}
	ago := func(wording string, hours time.Duration) radar.Snapshot {
		at := noon.Add(hours * time.Hour)
		return dated(at, radar.LooseDate{Wording: wording, Relative: true, From: at.Add(-time.Hour), To: at.Add(time.Hour)})
	}
	day := func(wording string, days int) radar.Snapshot {
		at := noon.Truncate(24*time.Hour).AddDate(0, 0, days)
		return dated(at, radar.LooseDate{Wording: wording, From: at, To: at.AddDate(0, 0, 1)})
	}
	for name, c := range map[string]struct {
		scans  []radar.Snapshot
		events int
	}{
		"ageing":              {[]radar.Snapshot{ago("3小时前", 0), ago("9小时前", -5), day("03-05", 0), day("", 0), day("", 0)}, 0},
		"a page that is left": {[]radar.Snapshot{ago("3小时前", 0), ago("3小时前", 48)}, 0},
		"bumped":              {[]radar.Snapshot{ago("9小时前", 0), ago("1小时前", 8)}, 1},
		"moved by a day":      {[]radar.Snapshot{day("3月5日", 0), day("3月6日", 1), day("3月5日", 0)}, 2},
	} {
		rules := diff.Rules{Shape: radar.Shape{Fields: map[string]radar.Trait{"d": {Type: radar.TypeDate}}}}
		state, events := c.scans[0], 0
		for _, fresh := range c.scans[1:] {
			result := diff.Compare(state, fresh, rules)
			state, events = result.Next, events+len(result.Events)
		}
		if events != c.events {
			t.Errorf("%s: got %d events, want %d", name, events, c.events)
		}
	}
}

func TestAnEditSilencesOnlyWhatItTouched(t *testing.T) {
	was := diff.Rules{Shape: radar.Shape{Fields: map[string]radar.Trait{"a": {Rule: "1"}, "b": {}, "gone": {}, "hid": {}}}, Ignore: diff.NewIgnore([]string{"hid"})}
	now := diff.Rules{Shape: radar.Shape{Fields: map[string]radar.Trait{"a": {Rule: "2"}, "b": {}, "new": {}, "hid": {}}}}
	for repair, want := range map[bool]string{false: "modified b 1>2", true: "modified a 1>2; modified b 1>2"} {
		now.Edit = diff.EditBetween(was, now, repair)
		if got := told(diff.Compare(page(t, `{"a":1,"b":1,"gone":1,"hid":1}`), page(t, `{"a":2,"b":2,"new":2,"hid":2}`), now)); got != want {
			t.Errorf("repair %v: got %q, want %q", repair, got, want)
		}
	}
}

func TestLost(t *testing.T) {
	for _, c := range []struct {
		old, fresh string
		wholeJSON  bool
		want       string
	}{
		{`{"price":5}`, `{"price":null}`, false, "price is gone"},
		{`{"price":5}`, `{"price":null,"in_stock":false}`, false, ""},
		{`{"code":0,"data":{"a":1,"b":2}}`, `{"code":401,"data":null}`, true, "lost 2 of its 3"},
		{`{"rows":[{"a":1,"b":2}]}`, `{"rows":[]}`, true, ""},
	} {
		got := diff.Lost(page(t, c.old), page(t, c.fresh), diff.Rules{Shape: radar.Shape{WholeJSON: c.wholeJSON}}).EN
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s to %s: got %q, want %q", c.old, c.fresh, got, c.want)
		}
	}
	untitled := list("abc")
	untitled.Items[0].Fields, untitled.Items[1].Fields = nil, nil
	if got := diff.Lost(list("abc"), untitled, diff.Rules{}).EN; !strings.Contains(got, "lost their title") {
		t.Errorf("got %q", got)
	}
}

// Every row moves and changes its heat, and ten are replaced.
func BenchmarkCompareRankings500(b *testing.B) {
	chance := rand.New(rand.NewPCG(1, 1))
	topics := chance.Perm(500)
	old := ranking(topics, 1_000_000)
	topics = chance.Perm(500)
	for i := range topics {
		topics[i] += 10
	}
	fresh := ranking(topics, 2_000_000)
	b.ReportAllocs()
	for b.Loop() {
		if got := len(diff.Compare(old, fresh, rankRules).Events); got != 20 {
			b.Fatalf("%d events", got)
		}
	}
}

func TestCoversPath(t *testing.T) {
	ignore := diff.NewIgnore([]string{"token", "data.skus[*].seen", "meta"})
	for path, want := range map[string]bool{
		"a.token": true, `a["x.y"].token.b`: true, "data.skus[id=7].seen": true, "meta[id=1].n": true, "data.skus[id=7].price": false, "tokens": false, "": false,
		`s[name="x].token"].p`: false, `s[name=a.token].p`: false, `["token"]`: true,
	} {
		if got := ignore.CoversPath(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
