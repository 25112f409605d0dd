package schedule

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"plfm-radar/internal/store"
)

const probeEvery, probePatience = 2 * time.Second, 5 * time.Second

// Probe keeps trying the database, so that a fault shows even while no work is due.
type Probe struct {
	Store *store.Store
	Log   *slog.Logger

	pulse Pulse
	// since is when the try in progress began.
	since atomic.Pointer[time.Time]
}

// Check returns why the database takes no writes, or nil.
func (p *Probe) Check() error {
	if since := p.since.Load(); since != nil && time.Since(*since) > probePatience && !p.pulse.failing() {
		return fmt.Errorf("the database has taken no write for %s: another process has it locked, or it does not answer", time.Since(*since).Round(time.Second))
	}
	return p.pulse.Check("the database check")
}

// Run works until ctx ends.
func (p *Probe) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeEvery):
		}
		p.since.Store(new(time.Now()))
		slow := time.AfterFunc(probePatience, func() {
			p.Log.Warn("the database takes no writes: another process has it locked, or it does not answer")
		})
		err := p.Store.Probe(ctx)
		ailed := !slow.Stop() || p.pulse.failing()
		switch p.since.Store(nil); {
		case ctx.Err() != nil:
		case p.pulse.Beat(err):
			p.Log.Error("the database does not work; scans and alerts resume once it does", "error", err)
		case err == nil && ailed:
			p.Log.Info("the database works again")
		}
	}
}
