package alert_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"plfm-radar/internal/alert/model"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/modeltest"
)

const withModel = hook + `
ai: {url: 'http://127.0.0.1/v1', model: small, timeout: 1m}
targets:
  - {id: flood, url: 'http://127.0.0.1/a', interest: tax}
  - {id: few, url: 'http://127.0.0.1/b', interest: tax}
  - {id: plain, url: 'http://127.0.0.1/c'}
`

// askSlowly records 200 items on one target and one on each other, and has a model that takes so long keep them all.
func (r *rig) askSlowly(delay time.Duration) {
	events := []radar.Event{normal("plain", "Rain")}
	for i := range 200 {
		events = append(events, normal("flood", fmt.Sprint("Item ", i)))
	}
	events = append(events, normal("few", "Snow"))
	r.write(func(ctx context.Context, tx store.Tx) error {
		for i, e := range events {
			err := record(ctx, tx, r.live.Plan(), e)
			if err == nil && e.Target != "plain" {
				err = tx.AddQuestion(ctx, store.Question{Event: int64(i + 1), Level: e.Level, MayLower: true, Since: time.Now()})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	reader := model.Reader{Store: r.store, Log: slog.New(slog.DiscardHandler), Now: time.Now, Route: scan.Route, SkipIfTold: scan.SkipIfTold}
	reader.Send = func(ctx context.Context, _ fetch.Request) (fetch.Response, error) {
		select {
		case <-ctx.Done():
			return fetch.Response{}, ctx.Err()
		case <-time.After(delay):
			reply := httptest.NewRecorder()
			modeltest.Say(`{"relevant": true}`)(reply, modeltest.Request{})
			return fetch.Response{Status: reply.Code, Body: reply.Body.Bytes()}, nil
		}
	}
	r.must(reader.Work(r.Context(), r.live.Plan))
	r.at("1h")
}

func TestASlowModelDelaysAFloodByFourTimeLimits(t *testing.T) {
	timeline(t, withModel, func(r *rig) {
		r.askSlowly(55 * time.Second)
		r.expect("hook", "00:00 plain: Rain", "00:01 few: Snow", "00:04 flood: 200 new items")
	})
}

func TestASilentModelDelaysAFloodByTwo(t *testing.T) {
	timeline(t, withModel, func(r *rig) {
		r.askSlowly(time.Hour)
		r.expect("hook", "00:00 plain: Rain", "00:01 few: Snow", "00:02 The language model is failing", "00:02 flood: 200 new items")
	})
}
