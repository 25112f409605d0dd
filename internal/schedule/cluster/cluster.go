// Package cluster shares scans and sends among the processes on one PostgreSQL, through River.
//
// The node that River elects runs the schedulers of a lone process. In place of
// doing a scan or a send they enqueue it, and wait for whichever node claims it.
// So the queue never holds more of a host's scans than may run, and a job is
// never retried: one that fails or is lost leaves its work due, to be enqueued anew.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"golang.org/x/time/rate"

	"plfm-radar/internal/alert"
	"plfm-radar/internal/config"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/schedule"
	"plfm-radar/internal/store"
)

const (
	// lookEvery is how often a node asks for a new plan, and whether it leads.
	lookEvery = 500 * time.Millisecond
	// A job or a turn is a dead node's once it has gone unrenewed for a lease.
	lease, renewEvery = 15 * time.Second, 4 * time.Second
	keepJobs          = time.Minute
	// workers is how many jobs of each queue a node runs at once.
	workers = 256
	// maxEnqueued bounds the normal scans that are waiting or running on all nodes together.
	maxEnqueued = 4096
	// stopGrace outlasts the grace of a send in progress. Only a database that does not answer uses it up.
	stopGrace = 7 * time.Second
)

// Node is one process's part in the cluster.
type Node struct {
	Store     *store.Store
	Queue     store.Queue
	Live      *config.Live
	Deliverer *alert.Deliverer
	Log       *slog.Logger
	Scan      func(context.Context, scan.Job) (scan.Result, error)
	// Chores runs on one node at a time, until its context ends.
	Chores func(context.Context)

	attending schedule.Pulse
	trouble   atomic.Pointer[trouble]
}

type trouble struct {
	err error
	at  time.Time
}

// Check returns why this node is not working, or nil.
func (n *Node) Check() error {
	err := n.attending.Check("working with the cluster")
	// Failed work may be tried again on another node, so its fault counts only while it keeps coming back.
	if t := n.trouble.Load(); t != nil && time.Since(t.at) < 2*schedule.AfterFault {
		return errors.Join(err, t.err)
	}
	return err
}

func (n *Node) fail(work string, err error) {
	now := &trouble{fmt.Errorf("%s fails: %w", work, store.Explain(err)), time.Now()}
	if last := n.trouble.Swap(now); last == nil || now.at.Sub(last.at) > 2*schedule.AfterFault {
		n.Log.Error(now.err.Error())
	}
}

func (n *Node) beat(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	if n.attending.Beat(err) {
		n.Log.Error("cannot work with the cluster", "error", store.Explain(err))
	}
}

// Run works until ctx ends, and then waits for the jobs in progress.
func (n *Node) Run(ctx context.Context) {
	client, err := n.join(ctx)
	for ; err != nil; client, err = n.join(ctx) {
		if n.beat(ctx, err); !pause(ctx, time.Second) {
			return
		}
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		n.attend(ctx, client)
		<-client.Stopped()
	}()
	<-ctx.Done()
	select {
	case <-stopped:
	case <-time.After(stopGrace):
		n.Log.Warn("leaving the cluster without an answer from the database; the other nodes will take over")
	}
}

// join migrates River's tables and starts claiming jobs.
func (n *Node) join(ctx context.Context) (*river.Client[pgx.Tx], error) {
	driver, log := riverpgxv5.New(n.Queue.Pool), slog.New(sparing{n.Log.Handler(), &rate.Sometimes{Interval: time.Minute}})
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	if err != nil {
		return nil, err
	}
	if err := n.Queue.Migrating(ctx, func() error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	}); err != nil {
		return nil, err
	}
	kinds := river.NewWorkers()
	river.AddWorker(kinds, worker(ctx, n, n.scan))
	river.AddWorker(kinds, worker(ctx, n, n.send))
	client, err := river.NewClient(driver, &river.Config{
		Workers: kinds, Logger: log, MaxAttempts: 1,
		Queues:        map[string]river.QueueConfig{queueScans: {MaxWorkers: workers}, queueUrgent: {MaxWorkers: workers}, queueSends: {MaxWorkers: workers}},
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: lookEvery,
		// River rescues only jobs that have a time-out. Ours outlive it, and renew themselves.
		JobTimeout: lease, RescueStuckJobsAfter: lease, JobStuckThreshold: 24 * time.Hour,
		CompletedJobRetentionPeriod: keepJobs, DiscardedJobRetentionPeriod: keepJobs, CancelledJobRetentionPeriod: keepJobs,
	})
	if err != nil {
		return nil, err
	}
	return client, client.Start(ctx)
}

// attend follows the plan, and leads whenever this node is elected.
func (n *Node) attend(ctx context.Context, client *river.Client[pgx.Tx]) {
	// look waits until this node's standing is as wanted, or ctx ends.
	look := func(wanted bool) bool {
		for every := lookEvery / 10; pause(ctx, every); every = min(2*every, lookEvery) {
			leads, err := n.Queue.Leads(ctx, client.ID(), time.Now())
			if err == nil {
				err = n.Live.Refresh(ctx)
			}
			if n.beat(ctx, err); leads == wanted {
				return true
			}
		}
		return false
	}
	for look(true) {
		n.Log.Info("this node leads the cluster")
		term, resign := context.WithCancel(ctx)
		var leading sync.WaitGroup
		leading.Go(func() { n.lead(term, client) })
		look(false)
		resign()
		leading.Wait()
	}
}

// lead hands out the work that falls due, and does the chores. It is harmless
// if two nodes do so for a moment, since jobs are unique and commits are checked.
func (n *Node) lead(ctx context.Context, client *river.Client[pgx.Tx]) {
	d := &dispatcher{node: n, client: client, orders: make(chan order)}
	scans := &schedule.Scans{Store: n.Store, Live: n.Live, Log: n.Log, Scan: d.scan, MaxRunning: maxEnqueued}
	sends := &schedule.Sends{Deliverer: n.Deliverer, Live: n.Live, Log: n.Log, Step: d.step}
	var duties sync.WaitGroup
	defer duties.Wait()
	for _, duty := range []func(context.Context){d.run, scans.Run, sends.Run, n.Chores, n.forgetHosts} {
		duties.Go(func() { duty(ctx) })
	}
}

func (n *Node) forgetHosts(ctx context.Context) {
	for pause(ctx, time.Hour) {
		if err := n.Queue.ForgetHosts(ctx, time.Now().Add(-time.Hour-n.Live.Plan().Fetch.HostInterval)); err != nil && ctx.Err() == nil {
			n.Log.Warn("forgetting idle hosts failed", "error", store.Explain(err))
		}
	}
}

// pause waits, and reports whether ctx has lasted.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// keepRenewed calls renew now and then until stop is called. A renewal that
// fails is left to the next; if all do, the work is repeated, which is harmless.
func keepRenewed(ctx context.Context, renew func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	first := time.AfterFunc(renewEvery, func() { // most work is over by then, and needs no goroutine
		for lasts := true; lasts; lasts = pause(ctx, renewEvery) {
			_ = renew(ctx)
		}
	})
	return func() {
		first.Stop()
		cancel()
	}
}

// sparing passes on only an occasional warning, since River reports an outage many times a second.
type sparing struct {
	slog.Handler
	sometimes *rate.Sometimes
}

func (s sparing) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && s.Handler.Enabled(ctx, level)
}

func (s sparing) Handle(ctx context.Context, record slog.Record) (err error) {
	s.sometimes.Do(func() { err = s.Handler.Handle(ctx, record) })
	return err
}
