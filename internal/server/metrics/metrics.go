// Package metrics serves the radar's figures in the Prometheus text format.
package metrics

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"runtime"
	runtimemetrics "runtime/metrics"
	"sync"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/history"
	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// A target that is not being scanned is counted apart, so that its last health raises no alarm.
const (
	paused   radar.Health = "paused"
	disabled radar.Health = "disabled"
)

var healths = []radar.Health{
	radar.HealthNew, radar.HealthOK, radar.HealthRetrying, radar.HealthFailing, radar.HealthBroken, radar.HealthStale, paused, disabled,
}

type collector struct {
	engine *engine.Engine

	// Scans have a lock of their own, so that none waits for a scrape's queries.
	scanning      sync.Mutex
	outcomes      map[radar.Outcome]float64
	duration, lag histogram

	counting sync.Mutex
	census   store.Census
}

// Register adds /metrics. Call it before the engine runs.
func Register(mux *http.ServeMux, e *engine.Engine) {
	c := &collector{engine: e, outcomes: map[radar.Outcome]float64{}}
	e.Observe(c.observe)
	mux.Handle("GET /metrics", c)
}

func (c *collector) observe(result scan.Result) {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	c.outcomes[result.Outcome]++
	c.duration.add(result.Duration)
	c.lag.add(result.Lag)
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var p page
	view := c.engine.View(r.Context(), access.User(r.Context()))
	parts := []func(context.Context, history.View, *page) error{c.targets, c.values, c.model}
	if view.User.AllGroups { // totals tell of every group
		parts = append(parts, c.history)
	}
	for _, write := range parts {
		if err := write(r.Context(), view, &p); err != nil {
			if r.Context().Err() == nil {
				c.engine.Log.Error("cannot read the metrics", "error", err)
			}
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
			return
		}
	}
	if view.User.AllGroups {
		c.scans(&p)
	}
	c.process(&p)
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = p.WriteTo(w) // fails only if the scraper has left
}

func (c *collector) targets(ctx context.Context, view history.View, p *page) error {
	plan, counts := view.Plan, map[radar.Health]float64{}
	targets := make([]store.Vitals, 0, plan.Count())
	if err := view.Store.Vitals(ctx, func(v store.Vitals) error {
		switch t := plan.Target(v.Target); {
		case t == nil:
			return nil
		case !t.Enabled:
			v.Health = disabled
		case v.Paused:
			v.Health = paused
		}
		counts[v.Health]++
		targets = append(targets, v)
		return nil
	}); err != nil {
		return err
	}
	name := p.family("radar_targets", "gauge", "Targets by health.")
	for _, health := range healths {
		p.sample(name, counts[health], "health", string(health))
	}
	name = p.family("radar_target_health", "gauge", "1 for each target's present health.")
	for _, v := range targets {
		p.sample(name, 1, "target", v.Target, "health", string(v.Health))
	}
	name = p.family("radar_target_last_good_scan_timestamp_seconds", "gauge", "When the target was last read well.")
	for _, v := range targets {
		if !v.ReadAt.IsZero() {
			p.sample(name, float64(v.ReadAt.Unix()), "target", v.Target)
		}
	}
	return nil
}

func (c *collector) values(ctx context.Context, view history.View, p *page) error {
	name := p.family("radar_value", "gauge", "The current numbers of targets' own fields. in_stock is 1 or 0.")
	var stale []string
	err := values.Each(ctx, view.Store, view.Plan, func(s shops.Shop) {
		if s.IsStale() {
			stale = append(stale, s.ID)
		}
		for _, field := range s.Fields {
			number, isNumber := field.Value.Float()
			isStock := field.Name == radar.FieldInStock && field.Value.Kind() == radar.BoolValue
			if !isNumber && !isStock {
				continue
			}
			if field.Value.Equal(radar.Bool(true)) {
				number = 1
			}
			labels := []string{"target", s.ID, "field", field.Name}
			if currency := s.Notes[field.Name].Currency; currency != "" {
				labels = append(labels, "currency", currency)
			}
			p.sample(name, number, labels...)
		}
	})
	name = p.family("radar_value_stale", "gauge", "1 for a target that is paused or cannot be read, whose values are its last.")
	for _, target := range stale {
		p.sample(name, 1, "target", target)
	}
	return err
}

func (c *collector) history(ctx context.Context, view history.View, p *page) error {
	c.counting.Lock()
	defer c.counting.Unlock()
	// The backlog is read first, so that every alert in it is in the census too.
	backlogs, err := view.Store.Backlogs(ctx)
	if err != nil {
		return err
	}
	// The first count reads the whole history, and is kept even if this scraper gives up.
	if err := view.Store.UpdateCensus(context.WithoutCancel(ctx), &c.census); err != nil {
		return err
	}
	name := p.family("radar_events_total", "counter", "Events recorded in the database, by level.")
	for level := radar.Low; level <= radar.High; level++ {
		p.sample(name, float64(c.census.Events[level]), "level", level.String())
	}
	channels := view.Plan.Channels
	name = p.family("radar_alerts", "gauge", "Alerts by channel and status.")
	for _, ch := range channels {
		b := backlogs[ch.ID]
		p.sample(name, float64(b.Pending), "channel", ch.ID, "status", string(radar.AlertPending))
		p.sample(name, float64(c.census.Alerts[ch.ID]-b.Pending-b.Failed-b.Dismissed), "channel", ch.ID, "status", string(radar.AlertSent))
		p.sample(name, float64(b.Failed), "channel", ch.ID, "status", string(radar.AlertFailed))
	}
	name = p.family("radar_waiting_events", "gauge", "Events that wait to be put into an alert.")
	for _, ch := range channels {
		p.sample(name, float64(backlogs[ch.ID].Waiting), "channel", ch.ID)
	}
	name = p.family("radar_oldest_pending_alert_age_seconds", "gauge", "The age of the oldest pending alert, or 0.")
	for _, ch := range channels {
		var age time.Duration
		if oldest := backlogs[ch.ID].Oldest; !oldest.IsZero() {
			age = max(c.engine.Scanner.Now().Sub(oldest), 0)
		}
		p.sample(name, age.Seconds(), "channel", ch.ID)
	}
	return nil
}

func (c *collector) scans(p *page) {
	c.scanning.Lock()
	defer c.scanning.Unlock()
	name := p.family("radar_scans_total", "counter", "Scheduled scans of this process, by outcome.")
	for _, outcome := range []radar.Outcome{radar.ScanOK, radar.ScanFailed, radar.ScanBroken} {
		p.sample(name, c.outcomes[outcome], "outcome", string(outcome))
	}
	p.histogram("radar_scan_duration_seconds", "How long those scans took.", c.duration)
	p.histogram("radar_schedule_lag_seconds", "How long after their due time those scans began.", c.lag)
}

func (c *collector) process(p *page) {
	var healthy float64
	if c.engine.Check() == nil {
		healthy = 1
	}
	p.sample(p.family("radar_healthy", "gauge", "1 while /healthz answers 200."), healthy)
	p.sample(p.family("radar_goroutines", "gauge", "Goroutines in this process."), float64(runtime.NumGoroutine()))
	memory := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	runtimemetrics.Read(memory)
	p.sample(p.family("radar_go_memory_bytes", "gauge", "Memory held by the Go runtime."), float64(memory[0].Value.Uint64()-memory[1].Value.Uint64()))
	// SQLite allocates outside the runtime, so only the system knows the whole.
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		var size, resident float64
		if _, err := fmt.Sscan(string(statm), &size, &resident); err == nil {
			p.sample(p.family("radar_resident_memory_bytes", "gauge", "Resident memory of this process."), resident*float64(os.Getpagesize()))
		}
	}
}
