package cluster

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"plfm-radar/internal/config"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/timing/pace"
)

const (
	queueScans, queueUrgent, queueSends = "scans", "urgent", "sends"
	// While jobs are out, the leader enqueues and collects them this often, with one query for each.
	dispatchEvery = 20 * time.Millisecond
	// afterOutage is how soon work is enqueued again when the queue could not be reached.
	afterOutage = time.Second
)

// whileUnfinished lets a job be enqueued again as soon as it is over.
var whileUnfinished = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStatePending, rivertype.JobStateScheduled, rivertype.JobStateAvailable, rivertype.JobStateRunning,
}}

// dispatcher has the leader's work done by any node.
type dispatcher struct {
	node   *Node
	client *river.Client[pgx.Tx]
	orders chan order
}

// order is work that a scheduler waits for. Its answer is when that work is next due.
type order struct {
	args   task
	queue  string
	answer chan time.Time
	// behind is true if another job had its place. That one's answer is not this one's, so it is enqueued afterwards.
	behind bool
}

func (d *dispatcher) scan(ctx context.Context, job scan.Job) (scan.Result, error) {
	t, queue := job.Target, queueScans
	if t.Pace.Priority == pace.High {
		queue = queueUrgent
	}
	args := scanArgs{Target: t.ID, Request: job.Plan.FirstRequesting(t).ID, Plan: job.Plan.Generation}
	due, err := d.await(ctx, args, queue)
	return scan.Result{DueAt: due}, err
}

func (d *dispatcher) step(ctx context.Context, plan *config.Plan, ch *config.Channel) (time.Time, error) {
	return d.await(ctx, sendArgs{Channel: ch.ID, Plan: plan.Generation}, queueSends)
}

func (d *dispatcher) await(ctx context.Context, args task, queue string) (time.Time, error) {
	o := order{args: args, queue: queue, answer: make(chan time.Time, 1)}
	for orders := d.orders; ; orders = nil {
		select {
		case orders <- o:
		case next := <-o.answer:
			return next, nil
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		}
	}
}

func (d *dispatcher) run(ctx context.Context) {
	var fresh []order
	out := map[int64][]order{}
	var tick <-chan time.Time
	for {
		if tick == nil && len(fresh)+len(out) > 0 {
			tick = time.After(dispatchEvery)
		}
		select {
		case <-ctx.Done():
			return
		case o := <-d.orders:
			fresh = append(fresh, o)
		case <-tick:
			again, err := d.collect(ctx, out)
			if fresh, tick = append(fresh, again...), nil; err == nil {
				fresh, err = d.enqueue(ctx, fresh, out)
			}
			if err != nil && ctx.Err() == nil {
				d.node.fail("handing out work", err)
				tick = time.After(afterOutage)
			}
		}
	}
}

// enqueue moves orders to out, by the id of their job. If it fails, it returns them.
func (d *dispatcher) enqueue(ctx context.Context, orders []order, out map[int64][]order) ([]order, error) {
	if len(orders) == 0 {
		return nil, nil
	}
	// One insert cannot hold two jobs with the same key.
	var jobs []river.InsertManyParams
	places := map[string]int{}
	for i, o := range orders {
		if _, orders[i].behind = places[o.args.key()]; !orders[i].behind {
			places[o.args.key()] = len(jobs)
			jobs = append(jobs, river.InsertManyParams{Args: o.args, InsertOpts: &river.InsertOpts{Queue: o.queue, UniqueOpts: whileUnfinished}})
		}
	}
	inserted, err := d.client.InsertMany(ctx, jobs)
	if err != nil {
		return orders, err
	}
	for _, o := range orders {
		result := inserted[places[o.args.key()]]
		o.behind = o.behind || result.UniqueSkippedAsDuplicate
		out[result.Job.ID] = append(out[result.Job.ID], o)
	}
	return nil, nil
}

// collect answers the orders whose jobs are over, and returns those to enqueue again.
func (d *dispatcher) collect(ctx context.Context, out map[int64][]order) (again []order, err error) {
	if len(out) == 0 {
		return nil, nil
	}
	ended, err := d.node.Queue.EndedJobs(ctx, slices.Collect(maps.Keys(out)))
	if err != nil {
		return nil, err
	}
	for id, next := range ended {
		for _, o := range out[id] {
			switch {
			case o.behind:
				again = append(again, o)
			case next == nil:
				o.answer <- time.Now().Add(afterOutage)
			default:
				o.answer <- *next
			}
		}
		delete(out, id)
	}
	return again, nil
}
