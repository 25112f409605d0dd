package schedule

import (
	"container/heap"
	"context"
	"errors"
	"log/slog"
	"time"

	"plfm-radar/internal/config"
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
	s.lanes.limit = s.MaxRunning
	results := make(chan finished)
	look, alarm := time.NewTicker(lookEvery), time.NewTimer(0)
	defer look.Stop()
	defer alarm.Stop()
	s.look(ctx)
	for ctx.Err() == nil {
		s.start(ctx, results)
		if alarm.Stop(); len(s.due) > 0 {
			alarm.Reset(time.Until(s.due[0].at))
		}
		select {
		case <-ctx.Done():
		case <-alarm.C:
		case <-look.C:
			s.look(ctx)
		case f := <-results:
			s.finish(f)
		}
	}
	for len(s.running) > 0 {
		s.finish(<-results)
	}
}

// look follows changes of the plan, pauses and requests to scan now.
func (s *Scans) look(ctx context.Context) {
	err := s.Live.Refresh(ctx)
	if err == nil {
		err = s.reload(ctx)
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
		if t := s.plan.Target(id); t != nil && time.Since(began) > s.allowance(t) {
			return
		}
	}
	s.recording.Beat(nil)
}

// allowance is how long a scan's requests can take, with their waits for the host.
func (s *Scans) allowance(t *config.Target) time.Duration {
	fetch := s.plan.Fetch
	return time.Duration(max(t.Pages, 1)) * (fetch.Timeout + t.Request.Timeout + fetch.HostInterval*time.Duration(fetch.HostConcurrency))
}

func (s *Scans) reload(ctx context.Context) error {
	plan := s.Live.Plan()
	generation, err := s.Store.ScheduleGeneration(ctx)
	if err != nil || plan == s.plan && generation == s.generation {
		return err
	}
	statuses, err := s.Store.Statuses(ctx)
	if err != nil {
		return err
	}
	s.plan, s.generation, s.due = plan, generation, s.due[:0]
	s.lanes.clear()
	if t := plan.Target(s.faulted); t == nil || !t.Enabled || statuses[t.ID].Paused {
		s.faulted = "" // it will not be tried again
	}
	for id := range s.running {
		s.again[id] = false
	}
	for order, t := range plan.Targets {
		status := statuses[t.ID]
		_, running := s.running[t.ID]
		switch {
		case !t.Enabled || status.Paused || t.Push != nil && t.StaleAfter == 0:
		case running:
			s.again[t.ID] = true
		default:
			// A due time beyond any wait is from before the clock was set back; the scan sorts that out.
			s.due = append(s.due, appointment{earlier(status.DueAt, time.Now().Add(t.Interval)), order, t})
		}
	}
	heap.Init(&s.due)
	return nil
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func (s *Scans) start(ctx context.Context, results chan<- finished) {
	for now := time.Now(); len(s.due) > 0 && !s.due[0].at.After(now); {
		s.lanes.add(heap.Pop(&s.due).(appointment).target)
	}
	for s.plan != nil {
		job := scan.Job{Plan: s.plan, Target: s.lanes.next(s.plan.Fetch.HostConcurrency), OnlyIfDue: true}
		if job.Target == nil {
			return
		}
		s.running[job.Target.ID] = time.Now()
		go func() {
			result, err := s.Scan(ctx, job)
			results <- finished{job.Target, result, err}
		}()
	}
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
	if !reloaded || wanted {
		heap.Push(&s.due, appointment{at: due, target: s.plan.Target(id)})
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
	at time.Time
	// order keeps targets that are due together in the order of the plan.
	order  int
	target *config.Target
}

// agenda is a heap with the earliest appointment first.
type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at.Before(a[j].at) || a[i].at.Equal(a[j].at) && a[i].order < a[j].order
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
