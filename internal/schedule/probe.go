package schedule

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"plfm-radar/internal/store"
)

const probeEvery, probePatience = 2 * time.Second, 5 * time.Second

const probeWork = "the database check"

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
	if p.pulse.failing() {
		return p.pulse.Check(probeWork)
	}
	return cmp.Or(p.delay(), p.pulse.Check(probeWork))
}

// delay returns why the try in progress has waited too long, or nil. Our own writes are no fault while they move.
func (p *Probe) delay() error {
	since := p.since.Load()
	if since == nil || time.Since(*since) < probePatience {
		return nil
	}
	waited := time.Since(*since).Round(time.Second)
	progressed, ours := p.Store.Writing()
	switch {
	case !ours:
		return fmt.Errorf("the database has taken no write for %s: another process has it locked, or it does not answer", waited)
	case time.Since(progressed) > probePatience:
		return fmt.Errorf("the database has taken no write for %s: a write of this radar is stuck, or gets no answer", waited)
	default:
		return nil
	}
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
		var warned atomic.Bool
		slow := time.AfterFunc(probePatience, func() {
			if err := p.delay(); err != nil {
				warned.Store(true)
				p.Log.Warn(err.Error())
			}
		})
		err := p.Store.Probe(ctx)
		slow.Stop()
		ailed := warned.Load() || p.pulse.failing()
		switch p.since.Store(nil); {
		case ctx.Err() != nil:
		case p.pulse.Beat(err):
			p.Log.Error("the database does not work; scans and alerts resume once it does", "error", err)
		case err == nil && ailed:
			p.Log.Info("the database works again")
		}
	}
}
