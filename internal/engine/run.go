package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/scan/cheapest"
	"plfm-radar/internal/schedule"
	"plfm-radar/internal/store"
)

// exitGrace outlasts the grace of a send in progress. After it, an exit waits no longer for the database.
const exitGrace = 6500 * time.Millisecond

// Run scans on schedule and sends alerts until ctx ends, and returns once all work has stopped.
func (e *Engine) Run(ctx context.Context) {
	e.warn(e.warnings)
	stopped := make(chan struct{})
	defer close(stopped)
	context.AfterFunc(ctx, func() {
		select {
		case <-stopped:
		case <-time.After(exitGrace):
			e.Store.Abandon()
		}
	})
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { e.Receiver().Consume(ctx) })
	workers.Go(func() { e.probe.Run(ctx) })
	if e.node != nil {
		e.node.Run(ctx)
		return
	}
	workers.Go(func() { e.scans.Run(ctx) })
	workers.Go(func() { e.sends.Run(ctx) })
	e.repeatChores(ctx)
	workers.Wait()
	// A cluster's other nodes would go on, so only here is it known. If this fails, commands see it a minute later.
	_ = e.Store.ServerStopped(context.WithoutCancel(ctx))
}

// Round scans each target once and then sends what is due. It tells each result
// to seen, one at a time. A scan that another process beat to the commit has no Outcome.
// Nor has the last result, with the shops that have become the cheapest, if there are any.
func (e *Engine) Round(ctx context.Context, targets []*config.Target, seen func(scan.Result)) error {
	plan, began := e.Plan(), e.Scanner.Now()
	var mu sync.Mutex
	var fault error
	schedule.Once(ctx, targets, plan.Fetch.HostConcurrency, func(t *config.Target) {
		result, err := e.Scanner.Scan(ctx, scan.Job{Plan: plan, Target: t, Round: began})
		mu.Lock()
		defer mu.Unlock()
		if err != nil && !errors.Is(err, store.ErrConflict) {
			fault, result.Error = err, radar.Explain(err)
		}
		result.Target = t.ID
		seen(result)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault == nil {
		var news []radar.Event
		comparer := cheapest.Comparer{Store: e.Store}
		news, fault = comparer.Compare(ctx, e.Plan(), e.Scanner.Now())
		if len(news) > 0 {
			seen(scan.Result{Events: news})
		}
		if plan.Model != nil {
			fault = errors.Join(fault, e.flushBeforeModel(ctx, plan))
		}
		for _, c := range e.chores() {
			e.attend(ctx, c)
		}
	}
	return errors.Join(fault, e.Deliverer.Flush(ctx, plan))
}

// flushBeforeModel sends what does not wait for the model. The rest waits, however long ago it was scanned.
func (e *Engine) flushBeforeModel(ctx context.Context, plan *config.Plan) error {
	started := e.Deliverer.Started
	e.Deliverer.Started = e.Scanner.Now()
	defer func() { e.Deliverer.Started = started }()
	return e.Deliverer.Flush(ctx, plan)
}
