package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/schedule"
	"plfm-radar/internal/store"
)

// task is the arguments of a job.
type task interface {
	river.JobArgs
	// key is equal for the jobs that River takes for duplicates.
	key() string
	// generation is that of the leader's plan.
	generation() int64
}

type scanArgs struct {
	Target string `json:"target"`
	// Request is the first of the targets that make this one's request.
	Request string `json:"request" river:"unique"`
	Plan    int64  `json:"plan"`
}

func (scanArgs) Kind() string        { return "scan" }
func (a scanArgs) key() string       { return "scan " + a.Request }
func (a scanArgs) generation() int64 { return a.Plan }

type sendArgs struct {
	Channel string `json:"channel" river:"unique"`
	Plan    int64  `json:"plan"`
}

func (sendArgs) Kind() string        { return "send" }
func (a sendArgs) key() string       { return "send " + a.Channel }
func (a sendArgs) generation() int64 { return a.Plan }

// worker makes a job of work, which returns when it is next due. The work runs
// under the node's context, not River's, so that no time-out cuts a long scan short.
func worker[T task](ctx context.Context, n *Node, work func(context.Context, *config.Plan, T) (time.Time, error)) river.Worker[T] {
	return river.WorkFunc(func(jobCtx context.Context, job *river.Job[T]) error {
		defer keepRenewed(ctx, func(ctx context.Context) error { return n.Queue.RenewJob(ctx, job.ID, time.Now()) })()
		var next time.Time
		var err error
		if n.Live.Plan().Generation < job.Args.generation() {
			err = n.Live.Refresh(ctx)
		}
		if err == nil {
			next, err = work(ctx, n.Live.Plan(), job.Args)
		}
		switch {
		case err == nil:
		case ctx.Err() != nil, errors.Is(err, store.ErrConflict):
			next = time.Now()
		default:
			n.fail("a "+job.Kind, err)
			next = time.Now().Add(schedule.AfterFault)
		}
		// River completes jobs four times a second, which would keep a host's place empty meanwhile.
		// If this fails, it still does.
		if n.Queue.EndJob(context.WithoutCancel(jobCtx), job.ID, next, time.Now()) == nil {
			return nil
		}
		return river.RecordOutput(jobCtx, next)
	})
}

func (n *Node) send(ctx context.Context, plan *config.Plan, args sendArgs) (time.Time, error) {
	ch := plan.Channel(args.Channel)
	if ch == nil {
		return time.Time{}, nil
	}
	return n.Deliverer.Step(ctx, plan, ch)
}

// scan scans a target, and then the due ones that make the same request, since the reply is on this node alone.
func (n *Node) scan(ctx context.Context, plan *config.Plan, args scanArgs) (time.Time, error) {
	t := plan.Target(args.Target)
	if t == nil {
		return time.Now().Add(lookEvery), nil // by then the leader has this plan too
	}
	result, err := n.scanIfDue(ctx, plan, t)
	if err != nil || result.Outcome == "" || result.Outcome == radar.ScanFailed {
		return result.DueAt, err
	}
	for _, other := range plan.Requesting(t.RequestKey) {
		if other == t {
			continue
		}
		if _, err := n.scanIfDue(ctx, plan, other); err != nil {
			return result.DueAt, err
		}
	}
	return result.DueAt, nil
}

func (n *Node) scanIfDue(ctx context.Context, plan *config.Plan, t *config.Target) (scan.Result, error) {
	if !t.Enabled {
		return scan.Result{DueAt: time.Now().Add(lookEvery)}, nil
	}
	result, err := n.Scan(ctx, scan.Job{Plan: plan, Target: t, OnlyIfDue: true})
	if err == nil && result.Outcome != "" {
		n.trouble.Store(nil)
		schedule.LogScan(n.Log, result)
	}
	return result, err
}
