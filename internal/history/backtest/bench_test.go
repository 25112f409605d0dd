package backtest_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
)

// BenchmarkBusyDay replays 20,000 events of 90 targets: new items, prices and other numbers, to two channels of which one sleeps.
func BenchmarkBusyDay(b *testing.B) {
	const targets, events, day = 90, 20_000, 24 * time.Hour
	plan := historytest.Rows + `
timezone: UTC
channels: [{id: team, type: webhook, url: SITE/team}, {id: boss, type: webhook, url: SITE/boss, quiet_hours: "22:00-07:00"}]
groups: [{id: all, keywords: [merger, 收购]}]
defaults: {group: all}
targets:
`
	for i := range targets {
		plan += fmt.Sprintf("  - {id: t%d, url: SITE/t%[1]d, %s}\n", i, []string{"use: list", "fields: {price: b}", "kind: json"}[i%3])
	}
	w := historytest.New(b, start, plan)
	for i := range targets {
		w.Show(fmt.Sprint("t", i), []string{`[{"title": "first"}]`, "<b>¥1000</b>", `{"sold": 1000}`}[i%3])
	}
	statuses, err := w.Store.Statuses(b.Context())
	w.Must(err)
	random := rand.New(rand.NewPCG(1, 2))
	w.Must(w.Store.Write(b.Context(), func(ctx context.Context, tx store.Tx) error {
		for n := range events {
			i := random.IntN(targets)
			e, row := busyEvent(random, i%3, n), statuses[fmt.Sprint("t", i)].Row
			e.At = w.Now.Add(day / events * time.Duration(n))
			w.Must(tx.AddEvent(ctx, row, &e, []radar.Verdict{{Group: "all", Level: e.Level}}))
			if e.Field != "" {
				w.Must(tx.AddPoint(ctx, row, radar.Point{Field: e.Field, At: e.At, Value: e.New}))
			}
		}
		return nil
	}))
	for name, target := range map[string]string{"all": "", "one target": "t0"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r, err := backtest.Run(b.Context(), w.Store.Reader, w.Plan(), backtest.Options{Now: w.Now.Add(day), Target: target})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(r.Would.Alerts), "alerts")
			}
		})
	}
}

func busyEvent(random *rand.Rand, sort, n int) radar.Event {
	e := radar.Event{
		Type: radar.Modified, Level: radar.Normal, Reason: radar.Say("the value changed", "内容有变化"),
		Field: "sold", Old: radar.Int(1000), New: radar.Int(950 + random.Int64N(100)),
	}
	switch sort {
	case 0:
		title := fmt.Sprintf("第 %d 家公司完成%s", n, []string{"收购", "融资", "搬迁", "更名"}[n%4])
		fields := radar.Fields{{Name: radar.FieldTitle, Value: radar.Text(title)}}
		e = radar.Event{Type: radar.Added, Level: radar.Low, Item: title, Title: title, New: radar.Object(fields), Story: int64(n + 1000)}
	case 1:
		e.Field, e.FieldType, e.Currency, e.Last = radar.FieldPrice, radar.TypePrice, "CNY", e.Old
	}
	return e
}
