package schedule

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"plfm-radar/internal/config"
	"plfm-radar/internal/timing/pace"
)

// maxRunning is the default bound on the scans in progress on all hosts together.
const maxRunning = 256

// lanes queues due targets by host, so that a slow host holds up only its own. It is not safe for concurrent use.
type lanes struct {
	hosts map[string]*lane
	// waiting has each host with a queue once, and takes them in turn.
	waiting []*lane
	// urgent is the fast lane, of all hosts.
	urgent  []*config.Target
	running int
	// limit, if set, replaces maxRunning.
	limit int
}

type lane struct {
	host    string
	queue   []*config.Target
	running int
	// urgent counts its targets in the fast lane.
	urgent int
}

func (l *lanes) add(t *config.Target) {
	host := t.Request.Host()
	if l.hosts[host] == nil {
		if l.hosts == nil {
			l.hosts = map[string]*lane{}
		}
		l.hosts[host] = &lane{host: host}
	}
	own := l.hosts[host]
	if t.Pace.Priority == pace.High {
		own.urgent, l.urgent = own.urgent+1, append(l.urgent, t)
	} else if own.queue = append(own.queue, t); len(own.queue) == 1 {
		l.waiting = append(l.waiting, own)
	}
}

// next takes a target that may start now, or returns nil.
func (l *lanes) next(perHost int) *config.Target {
	limit := cmp.Or(l.limit, maxRunning)
	// An urgent target may go beyond the limit, and waits only for a place on its own host.
	for i, t := range l.urgent {
		if own := l.hosts[t.Request.Host()]; own.running < perHost && l.running < 2*limit {
			l.urgent, own.urgent, own.running, l.running = slices.Delete(l.urgent, i, i+1), own.urgent-1, own.running+1, l.running+1
			return t
		}
	}
	for i := 0; i < len(l.waiting) && l.running < limit; i++ {
		own := l.waiting[0]
		l.waiting = l.waiting[1:]
		var t *config.Target
		if own.running < perHost {
			t, own.queue = own.queue[0], own.queue[1:]
			own.running++
			l.running++
		}
		if len(own.queue) > 0 {
			l.waiting = append(l.waiting, own)
		}
		if t != nil {
			return t
		}
	}
	return nil
}

func (l *lanes) done(t *config.Target) {
	own := l.hosts[t.Request.Host()]
	l.running--
	if own.running--; own.running+own.urgent+len(own.queue) == 0 {
		delete(l.hosts, own.host)
	}
}

// clear forgets what has not started.
func (l *lanes) clear() {
	for host, own := range l.hosts {
		if own.queue, own.urgent = nil, 0; own.running == 0 {
			delete(l.hosts, host)
		}
	}
	l.waiting, l.urgent = nil, nil
}

// Once calls scan for each target, as many at a time as their hosts allow, and waits for them all.
func Once(ctx context.Context, targets []*config.Target, perHost int, scan func(*config.Target)) {
	var l lanes
	for _, t := range targets {
		l.add(t)
	}
	started, finished := make(chan *config.Target), make(chan *config.Target)
	var scans sync.WaitGroup
	defer scans.Wait()
	defer close(started)
	// A worker goes on to further targets, since a scan's deep stack is costly to grow.
	work := func() {
		for t := range started {
			scan(t)
			finished <- t
		}
	}
	for workers := 0; ; {
		if ctx.Err() != nil {
			l.clear()
		}
		if t := l.next(perHost); t != nil {
			if workers < l.running {
				workers++
				scans.Go(work)
			}
			started <- t
			continue
		}
		if l.running == 0 {
			return
		}
		l.done(<-finished)
	}
}
