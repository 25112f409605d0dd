package schedule

import (
	"container/heap"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
)

const (
	// lookEvery is how often the database is asked what other processes have changed.
	lookEvery = 500 * time.Millisecond
	// AfterFault is how soon work is tried again when the database failed it.
	AfterFault = 5 * time.Second
)

// Scans scans each target when it falls due. Due times live in the database; this only keeps them in order.
type Scans struct {
	Store *store.Store
	Live  *config.Live
	Log   *slog.Logger
	Scan  func(context.Context, scan.Job) (scan.Result, error)
	// MaxRunning bounds the scans in progress, apart from the urgent ones. The default is 256.
	MaxRunning int

	// turning beats with the loop, and recording with each scan's commit.
	turning, recording Pulse
	plan               *config.Plan
	generation         int64
	due                agenda
	lanes              lanes
	// booked has the appointment of each target that waits in either. Any other of its entries there is void.
	booked map[string]appointment
	// running has when each scan in progress began; again those whose due time changed meanwhile.
	running map[string]time.Time
	again   map[string]bool
	// faulted is the target whose scan last went unrecorded.
	faulted string
}

type finished struct {
	target *config.Target
	result scan.Result
	err    error
}

// Check returns why scanning is not going on, or nil. It is safe to call while Run runs.
func (s *Scans) Check() error {
	return errors.Join(s.turning.Check("scanning"), s.recording.Check("recording scans"))
}

// Run works until ctx ends, and then waits for the scans in progress.
func (s *Scans) Run(ctx context.Context) {
	s.running, s.again = map[string]time.Time{}, map[string]bool{}
	s.booked = map[string]appointment{}
	s.lanes.limit = s.MaxRunning
	results := make(chan finished)
	look, alarm := time.NewTicker(lookEvery), time.NewTimer(0)
	defer look.Stop()
	defer alarm.Stop()
	s.heed(ctx, s.look(ctx, -1))
	// Looking may mean compiling a large import, so scans go on meanwhile.
	found, looking := make(chan news, 1), false
	for ctx.Err() == nil {
		s.start(ctx, results)
		if alarm.Stop(); len(s.due) > 0 {
			alarm.Reset(time.Until(s.due[0].at))
		}
		select {
		case <-ctx.Done():
		case <-alarm.C:
		case <-look.C:
			if !looking {
				looking = true
				go func(since int64) { found <- s.look(ctx, since) }(s.generation)
			}
		case n := <-found:
			looking = false
			s.heed(ctx, n)
		case f := <-results:
			s.finish(f)
		}
	}
	for len(s.running) > 0 {
		s.finish(<-results)
	}
	if looking {
		<-found
	}
}

// news is what has changed of the plan, the pauses and the requests to scan now.
type news struct {
	store.Changes
	err error
}

// look refreshes the plan last, so that it is as new as the news.
func (s *Scans) look(ctx context.Context, since int64) (n news) {
	n.Changes, n.err = s.Store.ScheduleChanges(ctx, since)
	if n.err == nil {
		n.err = s.Live.Refresh(ctx)
	}
	return n
}

func (s *Scans) heed(ctx context.Context, n news) {
	err := n.err
	if err == nil {
		err = s.follow(ctx, n.Changes)
	}
	if ctx.Err() != nil {
		return
	}
	if s.turning.Beat(err) {
		s.Log.Error("cannot read the schedule", "error", store.Explain(err))
	}
	if s.faulted != "" {
		return
	}
	// Silence is a stall only while a scan has overrun its time-outs.
	for id, began := range s.running {
		if t := s.plan.Target(id); t != nil && time.Since(began) > s.allowance(t) && !s.isRecorded(ctx, id) {
			return
		}
	}
	s.recording.Beat(nil)
}

// isRecorded reports whether a scan in progress has made its commit, and is only writing its backlog.
func (s *Scans) isRecorded(ctx context.Context, id string) bool {
	backlogged, err := s.Store.Backlogged(ctx)
	return err == nil && slices.Contains(backlogged, id)
}

// allowance is how long a scan's requests can take, with their waits for the host.
func (s *Scans) allowance(t *config.Target) time.Duration {
	fetch := s.plan.Fetch
	return time.Duration(max(t.Pages, 1)) * (fetch.Timeout + t.Request.Timeout + fetch.HostInterval*time.Duration(fetch.HostConcurrency))
}

// follow books the targets anew that have changed.
func (s *Scans) follow(ctx context.Context, changes store.Changes) error {
	isFirst := s.plan == nil
	isSettings := func(d store.Definition) bool { return d.Kind == store.KindSettings }
	plan, rebook := s.Live.Plan(), s.rebook
	if isFirst || !changes.Known || slices.ContainsFunc(changes.Definitions, isSettings) {
		rebook = s.rebookAll
	}
	if err := rebook(ctx, plan, changes.Definitions); err != nil {
		return err
	}
	s.plan, s.generation = plan, changes.Generation
	if plan.Target(s.faulted) == nil {
		s.faulted = ""
	}
	return nil
}

func (s *Scans) rebook(ctx context.Context, plan *config.Plan, changed []store.Definition) error {
	for _, d := range changed {
		if d.Kind != store.KindTarget {
			continue
		}
		for _, t := range plan.Named(d.Name) {
			status, _, err := s.Store.Status(ctx, t.ID)
			if err != nil {
				return err
			}
			s.consider(t, status)
		}
	}
	return nil
}

func (s *Scans) rebookAll(ctx context.Context, plan *config.Plan, _ []store.Definition) error {
	statuses, err := s.Store.Statuses(ctx)
	if err != nil {
		return err
	}
	s.due = nil
	s.lanes.clear()
	clear(s.booked)
	for _, t := range plan.Targets() {
		s.consider(t, statuses[t.ID])
	}
	return nil
}

// isScheduled is false for a target that has left the plan, or that nothing is to be done for at any time.
func isScheduled(t *config.Target) bool {
	return t != nil && t.Enabled && (t.Push == nil || t.StaleAfter > 0)
}

// consider books a target as its status says, in place of any appointment that it has.
func (s *Scans) consider(t *config.Target, status radar.Status) {
	wanted := isScheduled(t) && !status.Paused
	if !wanted && t.ID == s.faulted {
		s.faulted = "" // it will not be tried again
	}
	switch _, running := s.running[t.ID]; {
	case running:
		s.again[t.ID] = wanted
	case wanted:
		// A due time beyond any wait is from before the clock was set back; the scan sorts that out.
		s.book(t, earlier(status.DueAt, time.Now().Add(t.Interval)))
	default:
		delete(s.booked, t.ID)
	}
}

func (s *Scans) book(t *config.Target, at time.Time) {
	s.booked[t.ID] = appointment{at, t}
	heap.Push(&s.due, appointment{at, t})
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func (s *Scans) start(ctx context.Context, results chan<- finished) {
	now := time.Now()
	for len(s.due) > 0 && !s.due[0].at.After(now) {
		if a := heap.Pop(&s.due).(appointment); s.booked[a.target.ID] == a {
			s.lanes.add(a.target)
		}
	}
	for s.plan != nil {
		queued := s.lanes.next(s.plan.Fetch.HostConcurrency)
		if queued == nil {
			return
		}
		// An edit of its group or channel leaves the appointment, and makes another target of it.
		job := scan.Job{Plan: s.plan, Target: s.plan.Target(queued.ID), OnlyIfDue: true}
		if !s.claim(queued, now) || !isScheduled(job.Target) {
			s.lanes.done(queued)
			continue
		}
		s.running[queued.ID] = time.Now()
		go func() {
			result, err := s.Scan(ctx, job)
			results <- finished{queued, result, err}
		}()
	}
}

// claim uses up the appointment of a target that has waited its turn, unless that has become void meanwhile.
func (s *Scans) claim(t *config.Target, now time.Time) bool {
	a := s.booked[t.ID]
	if a.target != t || a.at.After(now) {
		return false
	}
	delete(s.booked, t.ID)
	return true
}

func (s *Scans) finish(f finished) {
	id, due := f.target.ID, f.result.DueAt
	s.lanes.done(f.target)
	wanted, reloaded := s.again[id]
	delete(s.running, id)
	delete(s.again, id)
	switch {
	case errors.Is(f.err, context.Canceled):
	case errors.Is(f.err, store.ErrConflict):
		due = time.Now() // the next scan finds the winner's due time, and waits for it
	case f.err != nil:
		due, s.faulted = time.Now().Add(AfterFault), id
		if s.recording.Beat(f.err) {
			s.Log.Error("cannot record a scan", "target", id, "error", f.err)
		}
	case f.result.Outcome != "", id == s.faulted: // another process may have made the scan meanwhile
		s.faulted = ""
		s.recording.Beat(nil)
		LogScan(s.Log, f.result)
	}
	if reloaded && f.err == nil {
		due = time.Now()
	}
	if t := s.plan.Target(id); t != nil && (!reloaded || wanted) {
		s.book(t, due)
	}
}

// LogScan logs a scan that failed or found something.
func LogScan(log *slog.Logger, r scan.Result) {
	switch {
	case !r.Error.IsZero():
		log.Warn("scan "+string(r.Outcome), "target", r.Target, "cause", r.Error.EN)
	case len(r.Events) > 0:
		log.Info("changes found", "target", r.Target, "events", len(r.Events))
	}
}

type appointment struct {
	at     time.Time
	target *config.Target
}

// agenda is a heap with the earliest appointment first, and those that are due together in the order of the plan.
type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at.Before(a[j].at) || a[i].at.Equal(a[j].at) && config.InOrder(a[i].target, a[j].target) < 0
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
