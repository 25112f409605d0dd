// Package scan takes one target from fetch to commit.
package scan

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/fetch/robots"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Scanner scans targets. It is safe for concurrent use.
type Scanner struct {
	Store  *store.Store
	Client *fetch.Client
	Log    *slog.Logger
	// Live takes what a scan finds a target of the kind auto to be.
	Live *config.Live
	// Now is the clock; the demo replaces it to play a week in seconds.
	Now func() time.Time
	// readers bounds how many replies are parsed at once, since a tree is many times its page's size.
	readers chan struct{}
	// matching is the turn of a scan that has many items to match.
	matching chan struct{}
	robots   *robots.Cache
	topics   topics
	// rescoring has a mutex for each group that has a baseline.
	rescoring sync.Map
}

// New returns a scanner on the real clock.
func New(s *store.Store, client *fetch.Client, log *slog.Logger) *Scanner {
	return &Scanner{
		Store: s, Client: client, Log: log, Now: time.Now, readers: make(chan struct{}, runtime.GOMAXPROCS(0)),
		matching: make(chan struct{}, 1), robots: &robots.Cache{Store: s, Client: client},
	}
}

// Job is one scan to make.
type Job struct {
	Plan   *config.Plan
	Target *config.Target
	// OnlyIfDue skips the scan if another process has made it meanwhile, or the target is paused.
	OnlyIfDue bool
	// Round, if set, is when a `radar scan` began. The next scan falls due an
	// interval after it, rather than at the target's own phase, so that runs from cron do not miss it.
	Round time.Time
	// Patience is set if a sender waits to hear that its document is on the disk, and bounds each wait for the writer.
	Patience time.Duration
	// Also, if set, runs in the transaction that accepts a reply.
	Also func(context.Context, store.Tx) error
	// fetched has the replies that the target was recognised by, under their requests' keys.
	fetched map[string]fetch.Reply
	// Claim is its share of the process's budget for replies. A job that brings none has one of its own.
	Claim *fetch.Claim
}

// Result is what a scan recorded.
type Result struct {
	// Scan has no Outcome if nothing was tried: the target was not due, or its host asked for a pause, which Error then says.
	radar.Scan
	Events []radar.Event
	DueAt  time.Time
	// Lag is how long after its due time a scheduled scan began.
	Lag time.Duration
}

// Scan reads a target once and records what it finds in one transaction. A
// site's failure is a result; an error means that nothing was recorded, as with store.ErrConflict.
func (s *Scanner) Scan(ctx context.Context, job Job) (Result, error) {
	if job.Claim == nil {
		job.Claim = new(fetch.Claim)
		defer job.Claim.Release()
	}
	if job.Target.Kind() == radar.KindAuto {
		return s.recognise(ctx, job)
	}
	return s.attempt(ctx, job, func(r *run) (Result, error) {
		if job.Target.Push != nil {
			return r.listen(ctx)
		}
		if later := r.postponed(); job.OnlyIfDue && !later.IsZero() {
			return Result{DueAt: later}, nil
		}
		reply, err := r.fetch(ctx)
		if err != nil {
			return r.fail(ctx, err)
		}
		if err := r.readInTurn(ctx, reply); err != nil { // extract and diff
			return Result{}, err
		}
		defer r.recycle(reply)
		return r.finish(ctx) // join stories, judge and commit
	})
}
