package scan

import (
	"context"
	"errors"
	"fmt"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// run is one scan in progress.
type run struct {
	*Scanner
	Job
	started, at time.Time
	// status becomes the target's next; before is how it stood.
	status, before radar.Status
	log            radar.Scan
	accepting      bool

	// receipt is the sender's id for a pushed document.
	receipt string

	reply radar.Document
	// asBefore is true if the reply was found to read as the last one did, so that nothing was taken from it.
	asBefore bool
	// last is the reply behind the latest snapshot, once it has been asked for.
	last struct {
		store.Reply
		loaded bool
		err    error
	}
	// jqWeight is that of what `jq` made of the reply, in the budget for replies.
	jqWeight int
	// parsed is a whole page's tree, from its extraction until its changes are sifted.
	parsed *extract.Parsed
	// laidOut is the reply's layout, once it has been asked for.
	laidOut *noise.Layout
	// more are a list's further pages, and opened the items whose links were read, by key.
	more   []radar.Document
	opened map[string]*opening
	raw    func(item int) string
	// nextOf maps the address of a page that was read to the next one that its headers named.
	nextOf map[string]string
	// state is loaded only if the reply has to be compared, or changes await confirmation.
	state     radar.State
	saveState bool
	baseline  bool
	diff      diff.Result
	// restarts are the points with which the series of corrected fields start anew.
	restarts []radar.Point
	// unframed are the changes outside a page's frames, in the first scan that reads those.
	unframed []radar.Event
	// unannounced holds the keys of items whose arrival was not yet confirmed.
	unannounced map[string]bool
	// changes still need their verdicts; health events too.
	changes, health []radar.Event
}

// attempt begins a run and does its work. A panic anywhere in that is recorded as a failed scan, and nothing else of the run is kept.
func (s *Scanner) attempt(ctx context.Context, job Job, work func(*run) (Result, error)) (result Result, err error) {
	r, err := s.begin(ctx, job)
	if err != nil {
		return Result{}, err
	}
	cause := panics.Catch(func() (err error) {
		result, err = work(r)
		return err
	})
	if !panics.Caught(cause) {
		return result, cause
	}
	clean := &run{Scanner: s, Job: job, started: r.started, at: r.at, status: r.before, before: r.before}
	clean.status.Memory.Jar = r.status.Memory.Jar // the site has renewed its cookies all the same
	err = panics.Catch(func() (err error) {
		result, err = clean.fail(ctx, cause)
		return err
	})
	return result, err
}

func (s *Scanner) begin(ctx context.Context, job Job) (*run, error) {
	status, found, err := s.Store.Status(ctx, job.Target.ID)
	if err == nil && !found {
		err = fmt.Errorf("target %q is not in the database", job.Target.ID)
	}
	now := s.now()
	r := &run{Scanner: s, Job: job, started: now, status: status, before: status}
	r.at = r.moment()
	return r, err
}

// moment is the time to record the scan at. Points are kept by their moment, so two scans never share one.
func (r *run) moment() time.Time {
	now := r.now()
	if ahead := r.before.ScannedAt.Sub(now); ahead >= 0 && ahead < time.Second {
		return now.Add(ahead + time.Millisecond)
	}
	return now
}

// now is the clock as the database keeps it.
func (s *Scanner) now() time.Time { return s.Now().Truncate(time.Millisecond) }

// postponed returns when a scheduled scan is to be made instead of now; zero if now is right.
func (r *run) postponed() time.Time {
	due, pace := r.status.DueAt, r.Target.Pace
	switch {
	case r.status.Paused: // by then the scheduler has heard of it
		return r.started.Add(time.Second)
	case due.IsZero():
	case due.After(r.started) && !r.status.ScannedAt.After(r.started.Add(time.Minute)): // unless the clock was set back
		return due
	case pace.Admit(r.started).After(r.started):
		return pace.Admit(r.started)
	}
	return time.Time{}
}

// fail records why nothing could be read, unless that was our own exit or a pause that the host had asked for.
func (r *run) fail(ctx context.Context, cause error) (Result, error) {
	refusal, _ := errors.AsType[*fetch.Error](cause)
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case refusal != nil && refusal.Postponed:
		return Result{Scan: radar.Scan{Target: r.Target.ID, Error: refusal.Cause}, DueAt: refusal.RetryAt}, nil
	}
	r.failed(radar.Explain(cause), refusal)
	return r.finish(ctx)
}

// finish commits the run.
func (r *run) finish(ctx context.Context) (result Result, err error) {
	r.status.ScannedAt = r.at
	r.status.DueAt = r.Target.Pace.Next(r.status, r.Round)
	r.log.Target, r.log.At, r.log.Duration = r.Target.ID, r.at, r.Now().Sub(r.started)
	result.Events, err = r.commit(ctx)
	if err != nil {
		return Result{}, err
	}
	result.Scan, result.DueAt = r.log, r.status.DueAt
	if r.OnlyIfDue && !r.before.DueAt.IsZero() {
		result.Lag = max(r.started.Sub(r.before.DueAt), 0)
	}
	return result, nil
}
