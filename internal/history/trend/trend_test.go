package trend_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/historytest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var start = time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }

// series takes values by minute; an empty one is null.
func series(values map[int]string) (points []radar.Point) {
	for at, text := range values {
		p := radar.Point{At: minute(at)}
		if text != "" {
			p.Value = radar.NumberLiteral(text)
		}
		points = append(points, p)
	}
	slices.SortFunc(points, func(a, b radar.Point) int { return a.At.Compare(b.At) })
	return points
}

func spell(s trend.Summary) string {
	if s.IsEmpty() {
		return "empty"
	}
	return fmt.Sprintf("%s→%s (%s) low %s at %s, high %s at %s", s.First, s.Last, s.Change(), s.Low, s.LowAt.Format("15:04"), s.High, s.HighAt.Format("15:04"))
}

func TestSummarise(t *testing.T) {
	points := series(map[int]string{0: "0.3", 10: "0.1", 20: "", 30: "9007199254740993", 40: "9007199254740992"})
	for _, c := range []struct {
		name         string
		since, until int
		want         string
	}{
		{"a value is carried in", 5, 15, "0.3→0.1 (-0.2) low 0.1 at 00:10, high 0.3 at 00:05"},
		{"a value replaced at the start did not hold", 10, 20, "0.1→0.1 (0) low 0.1 at 00:10, high 0.1 at 00:10"},
		{"the end is left out", 0, 10, "0.3→0.3 (0) low 0.3 at 00:00, high 0.3 at 00:00"},
		{"while it was away", 20, 30, "empty"},
		{"before it began", -10, 0, "empty"},
		{"beyond a float", 25, 50, "9007199254740993→9007199254740992 (-1) low 9007199254740992 at 00:40, high 9007199254740993 at 00:30"},
	} {
		if got := spell(trend.Summarise(points, minute(c.since), minute(c.until))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	if percent, ok := (trend.Summary{First: radar.Int(0), Last: radar.Int(5)}).Percent(); ok {
		t.Errorf("a rise from 0 is %v%%", percent)
	}
}

func TestEachBucketSumsUpItsSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		points := series(rapid.MapOfN(rapid.IntRange(0, 200), rapid.SampledFrom([]string{"", "1", "2.5", "-3", "40"}), 1, 20).Draw(t, "values"))
		since := max(rapid.IntRange(0, 200).Draw(t, "since"), int(points[0].At.Sub(start).Minutes()))
		until := rapid.IntRange(since+1, 260).Draw(t, "until")
		buckets, err := trend.Buckets(points, minute(since), minute(until), 30*time.Minute, time.UTC)
		if want := (until+29)/30 - since/30; err != nil || len(buckets) != want {
			t.Fatalf("%d buckets, %v; want %d", len(buckets), err, want)
		}
		for i, b := range buckets {
			from := (since/30 + i) * 30
			if want := spell(trend.Summarise(points, minute(max(from, since)), minute(min(from+30, until)))); !b.Start.Equal(minute(from)) || spell(b.Summary) != want {
				t.Fatalf("the bucket from %v is %s, want %s from minute %d", b.Start, spell(b.Summary), want, from)
			}
		}
	})
}

func TestDayBucketsFollowTheCalendar(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago") // skips the midnight that starts 6 September 2026
	if err != nil {
		t.Fatal(err)
	}
	since := time.Date(2026, 9, 5, 15, 0, 0, 0, zone)
	points := series(map[int]string{0: "1"})
	buckets, err := trend.Buckets(points, since, since.AddDate(0, 0, 2), 24*time.Hour, zone)
	var starts []string
	for _, b := range buckets {
		starts = append(starts, b.Start.In(zone).Format("02 15:04"))
	}
	if want := []string{"05 00:00", "06 01:00", "07 00:00"}; err != nil || !slices.Equal(starts, want) {
		t.Errorf("got %v, %v; want %v", starts, err, want)
	}
}

func TestTheLimitsOfBuckets(t *testing.T) {
	for _, c := range []struct {
		minutes int
		width   time.Duration
		want    string
	}{
		{trend.MaxBuckets, time.Minute, "10000 <nil>"},
		{trend.MaxBuckets + 1, time.Minute, "0 that makes over 10000 buckets; choose wider ones or a shorter span"},
		{1, time.Millisecond, "0 a bucket must be a second wide at least"},
		{0, time.Minute, "0 <nil>"},
	} {
		buckets, err := trend.Buckets(series(map[int]string{0: "1"}), start, minute(c.minutes), c.width, time.UTC)
		if got := fmt.Sprint(len(buckets), " ", err); got != c.want {
			t.Errorf("%d minutes by %s: got %s, want %s", c.minutes, c.width, got, c.want)
		}
	}
}

func TestAViewOfPrices(t *testing.T) {
	const yaml = `timezone: Asia/Shanghai
targets: [{id: shop, url: SITE/shop, kind: list, fields: {total: $.total}, items: {select: "$.rows[*]", fields: {title: $.t, sold: $.s, price: $.p}}}]`
	w := historytest.New(t, start, yaml)
	w.Show("shop", `{"total": 8, "rows": [{"t": "pen", "s": 0, "p": 10}, {"t": "ink", "s": 2, "p": 4}]}`)
	w.Now = minute(70)
	w.Show("shop", `{"total": 6, "rows": [{"t": "pen", "s": 5, "p": 7.5}, {"t": "ink", "s": 3, "p": 4}]}`)
	const total = `"field":"total","first":8,"last":6,"low":6,"high":8,"low_at":"2026-03-05T01:10:00Z","high_at":"2026-03-05T00:30:00Z","change":-2,"percent":-25`
	for want, q := range map[string]trend.Query{
		// Items move by their price, unless another number is asked for.
		`"series":[{` + total + `}],"fallers":[{"target":"shop","item":"pen","field":"price","title":"pen","from":10,"to":7.5,"entered":false,"gain":-25}]}`: {},
		`"series":[],"risers":[{"target":"shop","item":"ink","field":"sold","title":"ink","from":2,"to":3,"entered":false,"gain":50}]}`:                      {Field: "sold"},
		`"change":5,"percent":null}]}`: {Item: "pen", Field: "sold"},
		`"buckets":[{"start":"2026-03-04T16:00:00Z","first":8,"last":6,"low":6,"high":8,"low_at":"2026-03-05T01:10:00Z","high_at":"2026-03-05T00:30:00Z"}]}]}`: {Field: "total", Bucket: 24 * time.Hour},
	} {
		q.Target, q.Since, q.Until, q.Zone = "shop", minute(30), minute(90), w.Plan().Zone
		view, err := trend.Look(t.Context(), w.Store.Reader, q)
		w.Must(err)
		got, err := json.Marshal(view)
		if err != nil || !strings.HasSuffix(string(got), want) {
			t.Errorf("got %s, %v; want it to end in %s", got, err, want)
		}
	}
}

func TestARankingsEntries(t *testing.T) {
	const yaml = historytest.Rows + "targets: [{id: hot, url: SITE/hot, use: rank}]"
	historytest.Each(t, start, yaml, func(t *testing.T, w *historytest.World) {
		for i, titles := range [][]string{{"a", "b", "c", "d"}, {"c", "a", "b", "d"}, {"a", "b", "d", "e"}, {"e", "d", "a", "c"}} {
			w.Now = minute(10 * i)
			w.List("hot", titles...)
		}
		query := trend.Query{Target: "hot", Since: minute(5), Until: minute(45)}
		view, err := trend.Look(t.Context(), w.Store.Reader, query)
		w.Must(err)
		var moves []string
		for _, m := range slices.Concat(view.Risers, view.Fallers) {
			moves = append(moves, fmt.Sprint(m.Title, " ", m.From, "→", m.To, " ", m.Gain, " ", m.Entered))
		}
		if want := []string{"e 4→1 3 true", "d 4→2 2 false", "a 1→3 -2 false", "c 3→4 -1 false"}; !slices.Equal(moves, want) {
			t.Errorf("moves are %q, want %q", moves, want)
		}

		query.Item = "c"
		view, err = trend.Look(t.Context(), w.Store.Reader, query)
		w.Must(err)
		if want := (trend.Stay{FirstSeen: start, Peak: radar.Int(1), PeakAt: minute(10), OnList: 35 * time.Minute, Rank: radar.Int(4)}); *view.Stay != want {
			t.Errorf("the stay is %+v, want %+v", *view.Stay, want)
		}

		for _, bad := range []trend.Query{{Target: "hot", Item: "z"}, {Target: "hot", Field: "votes"}} {
			if _, err := trend.Look(t.Context(), w.Store.Reader, bad); !trend.IsBadQuery(err) {
				t.Errorf("%+v gave %v", bad, err)
			}
		}
	})
}
