// Package schedule decides when scans and sends run in this process.
package schedule

import (
	"fmt"
	"sync"
	"time"

	"plfm-radar/internal/store"
)

// stallAfter is how long work may make no progress before the radar counts as stalled.
const stallAfter = 2 * time.Minute

// Pulse tells whether one kind of work is going on. The zero value is ready, and healthy until its first beat.
type Pulse struct {
	mu   sync.Mutex
	last time.Time
	err  error
}

// Beat records a turn of the work, and its error if the radar itself was at fault.
// It reports whether that error begins an outage.
func (p *Pulse) Beat(err error) (begins bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	begins = err != nil && p.err == nil
	p.last, p.err = time.Now(), err
	return begins
}

// Check returns why the work is not going on, or nil.
func (p *Pulse) Check(work string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch silence := time.Since(p.last); {
	case p.err != nil:
		return fmt.Errorf("%s fails: %w", work, store.Explain(p.err))
	case !p.last.IsZero() && silence > stallAfter:
		return fmt.Errorf("%s has stalled for %s", work, silence.Round(time.Second))
	default:
		return nil
	}
}

func (p *Pulse) failing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err != nil
}
