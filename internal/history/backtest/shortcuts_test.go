package backtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/timing/batch"
)

var midnight = time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)

func TestSleepingQueuesChangeNoPlan(t *testing.T) {
	w := historytest.New(t, midnight, `
timezone: UTC
alerts: {window: 10m, merge: 5m}
channels:
  - {id: plain, type: webhook, url: SITE/plain}
  - {id: sleepy, type: webhook, url: SITE/sleepy, quiet_hours: "01:00-02:30"}
  - {id: hourly, type: webhook, url: SITE/hourly, digest: 1h}
`)
	for _, ch := range w.Plan().Channels {
		random, at := rand.New(rand.NewPCG(1, 2)), midnight
		r := &replay{plan: w.Plan(), outlets: map[string]*outlet{}}
		o := r.outlet(ch.ID)
		for i := range int64(600) {
			at = at.Add(time.Duration(random.IntN(60)) * time.Second)
			d := radar.Delivery{Event: i, Type: radar.Added, At: at, Target: fmt.Sprint(random.IntN(6)), Level: radar.Normal}
			if random.IntN(2) == 0 {
				d.Story = 1 + i/5 + random.Int64N(4)
			}
			if chance := random.IntN(10); chance == 0 {
				d.Level = radar.High
			} else if chance < 5 {
				d.Hold = at.Add(3 * time.Minute)
			}
			o.add(d, radar.Event{At: at})
			state := batch.Channel{Rate: ch.Limit, Quiet: ch.Quiet, Digest: ch.Digest, Timers: o.timers}
			got, _ := o.plan(state)
			if diff := cmp.Diff(batch.Plan(at, state, merged(o.busy), o.target).Drafts, got.Drafts); diff != "" {
				t.Fatalf("%s at %s: %s", ch.ID, at, diff)
			}
		}
	}
}

func TestSittingOutAStormsPauseChangesNoAlert(t *testing.T) {
	w := historytest.New(t, midnight, `
timezone: UTC
alerts: {window: 2m, merge: 1m}
channels:
  - {id: plain, type: webhook, url: SITE/plain, rate: 6/m}
  - {id: sleepy, type: webhook, url: SITE/sleepy, rate: 6/m, quiet_hours: "00:02-00:05"}
  - {id: digest, type: webhook, url: SITE/digest, rate: 2/m, digest: 1m}
`)
	for _, ch := range w.Plan().Channels {
		for seed := range uint64(20) {
			random, at := rand.New(rand.NewPCG(seed, 2)), midnight
			newOutlet := func() *outlet { return (&replay{plan: w.Plan(), outlets: map[string]*outlet{}}).outlet(ch.ID) }
			quick, eager := newOutlet(), newOutlet()
			satOut := 0
			for i := range int64(150) {
				at = at.Add(time.Duration(random.IntN(8)) * time.Second)
				d := radar.Delivery{Event: i, Type: radar.Added, At: at, Target: fmt.Sprint(random.IntN(30)), Level: radar.Normal}
				if random.IntN(2) == 0 {
					d.Story = 1 + i/5 + random.Int64N(4)
				}
				switch chance := random.IntN(20); {
				case chance == 0:
					d.Type = radar.Broken
				case chance < 5:
					d.Level = radar.High
				case chance < 10:
					d.Hold = at.Add(30 * time.Second)
				}
				quick.add(d, radar.Event{ID: i, At: at})
				eager.add(d, radar.Event{ID: i, At: at})
				eager.wake = at
				if quick.wake.After(at) {
					satOut++
				}
			}
			quick.finish(at.Add(time.Hour))
			eager.finish(at.Add(time.Hour))
			if satOut == 0 || quick.Would != eager.Would || !reflect.DeepEqual(quick.alerts, eager.alerts) {
				t.Fatalf("%s, seed %d: %+v after sitting out %d, want %+v", ch.ID, seed, quick.Would, satOut, eager.Would)
			}
		}
	}
}

func TestPointsReadAheadAreThoseStored(t *testing.T) {
	const points, restart = 80, 30
	w := historytest.New(t, midnight, "targets: [{id: shop, url: SITE/shop, kind: json}]")
	w.Show("shop", `{"open": true}`)
	minute := func(n int) time.Time { return w.Now.Add(time.Duration(n) * time.Minute) }
	w.Must(w.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
		shop, _, err := tx.Status(ctx, "shop")
		for n := range points {
			add := tx.AddPoint
			if n == restart {
				add = tx.RestartSeries
			}
			w.Must(add(ctx, shop.Row, radar.Point{Field: "sold", At: minute(n), Value: radar.Int(int64(n * 37 % 120))}))
		}
		return err
	}))
	r := &replay{reader: w.Store.Reader, end: minute(points), stretches: map[store.SeriesID]stretch{}, curves: map[store.SeriesID]stretch{}}
	p := r.pastOf(t.Context(), "shop")
	for n := range points {
		for _, limit := range []int{1, 12} {
			want, got := p.Past.Recent("", "sold", minute(n), limit), p.Recent("", "sold", minute(n), limit)
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("the last %d before minute %d: %s", limit, n, diff)
			}
			since := minute(n - limit)
			exact := span(p.Curve("", "sold", since, minute(n)))
			stored, ahead := span(p.Past.Extremes("", "sold", since, minute(n))), span(p.Extremes("", "sold", since, minute(n)))
			if !slices.Equal(stored, exact) || !slices.Equal(ahead, exact) {
				t.Fatalf("the extremes of %d minutes up to %d are %v stored and %v read ahead, want %v", limit, n, stored, ahead, exact)
			}
		}
	}
	if p.Err != nil || r.pointsAhead == 0 || len(r.curves[store.SeriesID{Target: "shop", Field: "sold"}].points) == 0 {
		t.Errorf("%d points were read ahead: %v", r.pointsAhead, p.Err)
	}
}

// span returns the lowest and the highest value, or nothing.
func span(points []radar.Point) []float64 {
	var values []float64
	for _, p := range points {
		value, _ := p.Value.Float()
		values = append(values, value)
	}
	if len(values) == 0 {
		return nil
	}
	return []float64{slices.Min(values), slices.Max(values)}
}
