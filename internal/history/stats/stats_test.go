package stats_test

import (
	"context"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
)

const yaml = historytest.Rows + `
timezone: Asia/Shanghai
alerts: {window: 0s, hold: 0s}
channels:
  - {id: one, type: webhook, url: SITE/one}
  - {id: two, type: webhook, url: SITE/two}
groups:
  - {id: rivals, keywords: [merger, lawsuit]}
targets:
  - {id: wire, url: SITE/wire, use: rank, group: rivals}
  - {id: paper, url: SITE/paper, use: rank, group: rivals}
  - {id: page, url: SITE/page}
`

// It is 23:00 on 5 March in Shanghai.
var start = time.Date(2026, 3, 5, 15, 0, 0, 0, time.UTC)

func TestCountsByLocalDayAndGroup(t *testing.T) {
	historytest.Each(t, start, yaml, func(t *testing.T, w *historytest.World) {
		const merger, lawsuit = "Acme and Globex announce a merger of their chip units", "Initech faces a lawsuit over its printers"
		react := func(e radar.Event, kinds ...store.Feedback) {
			for _, kind := range kinds {
				w.Must(w.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
					return tx.AddFeedback(ctx, radar.Owner(radar.ViaPages), e.ID, kind, w.Now)
				}))
			}
		}
		read := func(o stats.Options) stats.Stats {
			o.Now = w.Now
			w.Must(stats.Tally(t.Context(), w.Store, w.Plan()))
			figures, err := stats.Read(t.Context(), w.Store.Reader, w.Plan(), o)
			w.Must(err)
			return figures
		}
		w.List("wire", "old")
		w.List("paper", "older")
		w.Show("page", "<p>Opening hours are nine to five</p>")
		first := w.List("wire", merger, "rain", "old").Events
		react(first[0], store.Opened)
		react(first[1], store.Dismissed) // low, so never alerted
		read(stats.Options{})            // the totals must carry on from here
		w.Wait(2 * time.Hour)
		w.List("paper", merger, "older")
		react(w.List("wire", lawsuit, merger, "rain", "old").Events[0], store.Opened, store.Dismissed)
		w.List("wire", "Hooli settles a second lawsuit with former staff", lawsuit, merger, "rain", "old")
		react(w.Show("page", "<p>Opening hours are ten to six</p>").Events[0], store.Noise)

		want := stats.Stats{
			Rows: []stats.Row{
				{Day: "2026-03-05", Counts: stats.Counts{Scans: 1}},
				{Day: "2026-03-05", Group: "rivals", Counts: stats.Counts{Scans: 3, NewItems: 2, Alerts: 2, Reactions: stats.Reactions{Alerted: 1, Opened: 1}}},
				{Day: "2026-03-06", Counts: stats.Counts{Scans: 1, Alerts: 2, Reactions: stats.Reactions{Alerted: 1, Noise: 1}}},
				{Day: "2026-03-06", Group: "rivals", Counts: stats.Counts{
					Scans: 3, NewItems: 3, Reposts: 1, Alerts: 4, Reactions: stats.Reactions{Alerted: 2, Opened: 1, Dismissed: 1, Ignored: 1},
				}},
			},
			DismissedUnsent: 1,
			Total:           stats.Counts{Scans: 8, NewItems: 5, Reposts: 1, Alerts: 8, Reactions: stats.Reactions{Alerted: 4, Opened: 2, Dismissed: 1, Noise: 1, Ignored: 1}},
			Keywords:        []stats.Keyword{{Group: "rivals", Word: "lawsuit", Reactions: stats.Reactions{Alerted: 2, Opened: 1, Dismissed: 1, Ignored: 1}}},
		}
		check := func(when string, got stats.Stats) {
			if got.Since = want.Since; !cmp.Equal(want, got) {
				t.Errorf("%s:\n%s", when, cmp.Diff(want, got))
			}
		}
		check("at once", read(stats.Options{}))
		w.Wait(47 * time.Hour)
		w.Must(w.Store.Tidy(t.Context(), w.Now, w.Plan().Zone, w.Plan().Retention))
		check("once some scans are daily totals", read(stats.Options{}))

		want.DismissedUnsent = 0
		want.Rows, want.Total = want.Rows[3:], want.Rows[3].Counts
		check("one group, from within its second day", read(stats.Options{Group: w.Plan().Group("rivals"), Since: start.Add(10 * time.Hour)}))
	})
}

func TestSpansAndOverlappingGroups(t *testing.T) {
	w := historytest.New(t, start, historytest.Rows+`
timezone: Asia/Shanghai
public_url: https://radar.example
groups: [{id: a}, {id: b}]
targets: [{id: both, url: SITE/both, use: list, group: [a, b]}, {id: none, url: SITE/none, use: list}]`)
	read := func(o stats.Options) string {
		o.Now = w.Now
		w.Must(stats.Tally(t.Context(), w.Store, w.Plan()))
		figures, err := stats.Read(t.Context(), w.Store.Reader, w.Plan(), o)
		w.Must(err)
		text := fmt.Sprintf("from %s, tracked %v: %d", figures.Since.Format("02 15:04"), figures.Tracked, figures.Total.Scans)
		for _, row := range figures.Rows {
			text += fmt.Sprintf(" %s/%s=%d", row.Day[8:], row.Group, row.Scans)
		}
		return text
	}
	if got, want := read(stats.Options{}), "from 26 16:00, tracked true: 0"; got != want {
		t.Errorf("before any scan: got %q, want %q", got, want)
	}
	w.List("both", "x")
	w.Wait(7 * 24 * time.Hour)
	w.List("both", "x")
	w.List("none", "y")
	for want, o := range map[string]stats.Options{
		"from 05 16:00, tracked true: 2 12/=1 12/a=1 12/b=1":               {},
		"from 04 16:00, tracked true: 3 05/a=1 05/b=1 12/=1 12/a=1 12/b=1": {Since: start},
		"from 04 16:00, tracked true: 2 05/b=1 12/b=1":                     {Since: start, Group: w.Plan().Group("b")},
		"from 05 16:00, tracked true: 1 12/=1":                             {Group: w.Plan().Group("")},
	} {
		if got := read(o); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShare(t *testing.T) {
	if some, none := (stats.Reactions{Alerted: 8}).Share(1), (stats.Reactions{}).Share(0); some != 12.5 || none != 0 {
		t.Errorf("got %v and %v", some, none)
	}
}

// BenchmarkWeek reads a week that holds a million events, each a new item, and two days of 100 targets' scans.
func BenchmarkWeek(b *testing.B) {
	targets := "targets:\n"
	for i := range 100 {
		targets += "  - {id: t" + strconv.Itoa(i) + ", url: SITE/" + strconv.Itoa(i) + "}\n"
	}
	w := historytest.New(b, start, targets)
	for step := range 576 {
		w.Must(w.Store.Write(b.Context(), func(ctx context.Context, tx store.Tx) error {
			for target := range int64(100) {
				w.Must(tx.AddScan(ctx, target+1, radar.Scan{At: start.Add(-time.Duration(step) * 5 * time.Minute), Outcome: radar.ScanOK}))
			}
			at := start.Add(-time.Duration(575-step) * 15 * time.Minute)
			for i := range int64(1737) {
				key := strconv.Itoa(step*10_000 + int(i))
				_, err := tx.SaveItem(ctx, i%100+1, at, radar.Item{Key: key}, "")
				w.Must(err)
				w.Must(tx.AddEvent(ctx, i%100+1, &radar.Event{At: at, Type: radar.Added, Item: key, Level: radar.Low}, []radar.Verdict{{Level: radar.Low}}))
			}
			return nil
		}))
	}
	w.Must(stats.Tally(b.Context(), w.Store, w.Plan()))
	for b.Loop() {
		_, err := stats.Read(b.Context(), w.Store.Reader, w.Plan(), stats.Options{Now: start})
		w.Must(err)
	}
}
