package metrics

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

const channels = "channels: [{id: hook, type: webhook, url: 'https://hook.example/'}]\n"

var wellFormed = regexp.MustCompile(`^(# (HELP|TYPE) radar_\w+ .+|radar_\w+(\{\w+="[^"]*"(,\w+="[^"]*")*\})? [\d.]+)\n$`)

func scrape(h http.Handler) string {
	w := httptest.NewRecorder()
	request := httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil)
	request.RemoteAddr = "127.0.0.1:50000"
	h.ServeHTTP(w, request)
	return w.Body.String()
}

func expect(t *testing.T, h http.Handler, samples ...string) {
	t.Helper()
	text := scrape(h)
	for line := range strings.Lines(text) {
		if !wellFormed.MatchString(line) {
			t.Errorf("malformed: %q", line)
		}
	}
	for _, sample := range samples {
		if !strings.Contains(text, "\n"+sample+"\n") {
			t.Errorf("no %s in\n%s", sample, text)
		}
	}
}

func served(t testing.TB, e *engine.Engine) http.Handler {
	mux := http.NewServeMux()
	Register(mux, e)
	return behindGate(t, e, mux)
}

func behindGate(t testing.TB, e *engine.Engine, h http.Handler) http.Handler {
	gate, err := access.New(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	return gate.Wrap(h)
}

func TestFiguresFollowTheDatabase(t *testing.T) {
	e := enginetest.Open(t, channels+`
defaults: {url: "https://shop.example/"}
targets: [{id: 水壶}, {id: resting}, {id: retired, enabled: false}]`)
	h, now := served(t, e), time.Unix(1_800_000_000, 0)
	e.Scanner.Now = func() time.Time { return now }
	expect(t, h, `radar_targets{health="new"} 2`, `radar_events_total{level="high"} 0`, `radar_oldest_pending_alert_age_seconds{channel="hook"} 0`)
	record := func(outcome radar.AlertStatus, level radar.Level) {
		if err := e.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
			status, _, errStatus := tx.Status(ctx, "水壶")
			status.Health, status.ReadAt = radar.HealthBroken, now
			event := radar.Event{At: now, Type: radar.Modified, Level: level}
			errEvent := tx.AddEvent(ctx, status.Row, &event, nil)
			row, errAlert := tx.AddAlert(ctx, "hook", radar.AlertChanges, radar.Message{ID: store.NewAlertID(), At: now.Add(-90 * time.Second)})
			return errors.Join(errStatus, errEvent, errAlert, tx.SaveStatus(ctx, status), tx.Pause(ctx, "resting", true),
				tx.ReleaseAlert(ctx, radar.Alert{Row: row, Channel: "hook", Status: outcome}, time.Time{}),
				tx.AddDelivery(ctx, radar.Delivery{Event: event.ID, Channel: "hook", Status: radar.DeliveryWaiting}, 0))
		}); err != nil {
			t.Fatal(err)
		}
	}
	record(radar.AlertSent, radar.High)
	record(radar.AlertFailed, radar.Low)
	expect(t, h, `radar_events_total{level="high"} 1`, `radar_alerts{channel="hook",status="sent"} 1`)
	record(radar.AlertSent, radar.High)
	record(radar.AlertPending, radar.Normal)
	expect(t, h,
		`radar_targets{health="new"} 0`, `radar_targets{health="broken"} 1`, `radar_targets{health="paused"} 1`, `radar_targets{health="disabled"} 1`,
		`radar_target_health{target="水壶",health="broken"} 1`, `radar_target_last_good_scan_timestamp_seconds{target="水壶"} 1800000000`,
		`radar_events_total{level="low"} 1`, `radar_events_total{level="normal"} 1`, `radar_events_total{level="high"} 2`,
		`radar_alerts{channel="hook",status="sent"} 2`, `radar_alerts{channel="hook",status="failed"} 1`, `radar_alerts{channel="hook",status="pending"} 1`,
		`radar_waiting_events{channel="hook"} 4`, `radar_oldest_pending_alert_age_seconds{channel="hook"} 90`, `radar_healthy 1`)
}

func TestScansAreCountedAndTimed(t *testing.T) {
	c := &collector{engine: enginetest.Open(t, ""), outcomes: map[radar.Outcome]float64{}}
	c.observe(scan.Result{Scan: radar.Scan{Outcome: radar.ScanOK, Duration: 250 * time.Millisecond}})
	c.observe(scan.Result{Scan: radar.Scan{Outcome: radar.ScanFailed, Duration: 15 * time.Second}, Lag: time.Hour})
	h := behindGate(t, c.engine, c)
	expect(t, h, `radar_scans_total{outcome="ok"} 1`, `radar_scans_total{outcome="failed"} 1`, `radar_scans_total{outcome="broken"} 0`,
		`radar_scan_duration_seconds_bucket{le="0.1"} 0`, `radar_scan_duration_seconds_bucket{le="0.25"} 1`, `radar_scan_duration_seconds_bucket{le="60"} 2`,
		`radar_scan_duration_seconds_sum 15.25`, `radar_schedule_lag_seconds_bucket{le="300"} 1`, `radar_schedule_lag_seconds_bucket{le="+Inf"} 2`)
}

func TestLabelValuesAreEscaped(t *testing.T) {
	var p page
	if p.sample("radar_x", 1, "a", "\"\\\n"); p.String() != `radar_x{a="\"\\\n"} 1`+"\n" {
		t.Error(p.String())
	}
}

// BenchmarkScrape has 10,000 targets, a million events and 100,000 alerts.
func BenchmarkScrape(b *testing.B) {
	var targets strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&targets, "- {id: t%d, url: 'https://shop.example/%d'}\n", i, i)
	}
	e := enginetest.Open(b, channels+"targets:\n"+targets.String())
	db, err := sql.Open("sqlite", e.Database.Reveal())
	if err != nil {
		b.Fatal(err)
	}
	const million = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999999) `
	_, err = db.Exec(`UPDATE targets SET health = 'ok', read_at = 1800000000000;` +
		million + `INSERT INTO events (target_id, at, type, item, field, level, body) SELECT i / 100 + 1, i, 'modified', '', 'price', i % 3 + 1, zeroblob(150) FROM n;` +
		million + `INSERT INTO alerts (uid, channel, kind, level, title, events, status, created_at, next_at) SELECT i, 'hook', 'changes', 2, 'price', 1, 'sent', i, i FROM n LIMIT 100000`)
	if err = errors.Join(err, db.Close()); err != nil {
		b.Fatal(err)
	}
	h := served(b, e)
	if !strings.Contains(scrape(h), `radar_events_total{level="high"} 333333`) {
		b.Fatal("the events were not counted")
	}
	for name, handler := range map[string]func() http.Handler{"first": func() http.Handler { return served(b, e) }, "later": func() http.Handler { return h }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scrape(handler())
			}
		})
	}
}
