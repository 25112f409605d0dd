package schedule

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"plfm-radar/internal/alert"
	"plfm-radar/internal/config"
)

// A step reads all that waits while it holds the write lock. With a long backlog it
// rests in proportion afterwards, or a stream of news would crowd out the scans.
const restFactor, maxRest = 3, 2 * time.Second

// Sends runs each channel's sender whenever it has work. Channels do not wait for each other.
type Sends struct {
	Deliverer *alert.Deliverer
	Live      *config.Live
	Log       *slog.Logger
	// Poll is how often the outbox is asked for new events, this process's or another's. The default is 250 ms.
	Poll time.Duration
	// Step, if set, is called in place of the Deliverer's.
	Step func(context.Context, *config.Plan, *config.Channel) (wake time.Time, err error)

	pulse   Pulse
	senders map[string]*sender
}

// sender is what a channel's last step saw, and when it wants another.
type sender struct {
	plan      *config.Plan
	revision  int64
	wake      time.Time
	busySince time.Time
	// restUntil keeps news from starting a step.
	restUntil time.Time
	err       error
}

type stepped struct {
	sender *sender
	wake   time.Time
	err    error
}

// Check returns why sending is not going on, or nil. A channel's own failure is no such reason.
func (s *Sends) Check() error { return s.pulse.Check("sending") }

// Run works until ctx ends, and then waits for the sends in progress.
func (s *Sends) Run(ctx context.Context) {
	s.senders = map[string]*sender{}
	if s.Step == nil {
		s.Step = s.Deliverer.Step
	}
	results := make(chan stepped)
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for busy, next := 0, time.Now(); ; alarm.Reset(time.Until(next)) {
		select {
		case <-ctx.Done():
			for range busy {
				<-results
			}
			return
		case r := <-results:
			busy--
			if r.err != nil && ctx.Err() == nil {
				if r.wake = time.Now().Add(AfterFault); r.sender.err == nil {
					s.Log.Error("cannot work on the outbox", "error", r.err)
				}
			}
			r.sender.restUntil = time.Now().Add(min(restFactor*time.Since(r.sender.busySince), maxRest))
			r.sender.wake, r.sender.err, r.sender.busySince = r.wake, r.err, time.Time{}
			if !r.wake.IsZero() {
				next = earlier(next, r.wake)
			}
		case <-alarm.C:
			var started int
			started, next = s.start(ctx, results)
			busy += started
		}
	}
}

func (s *Sends) poll() time.Duration { return cmp.Or(s.Poll, 250*time.Millisecond) }

// start steps every idle channel that has news or whose time has come, and says when to look again.
func (s *Sends) start(ctx context.Context, results chan<- stepped) (started int, next time.Time) {
	now, plan := time.Now(), s.Live.Plan()
	next = now.Add(s.poll())
	standing, fault := s.Deliverer.Store.Channels(ctx)
	if fault != nil {
		s.pulse.Beat(fault)
		return 0, next
	}
	stuck := false
	for _, ch := range plan.Channels {
		own := cmp.Or(s.senders[ch.ID], &sender{})
		s.senders[ch.ID], fault = own, cmp.Or(fault, own.err)
		switch timed := !own.wake.IsZero(); {
		case !own.busySince.IsZero():
			stuck = stuck || now.Sub(own.busySince) > alert.LongestStep
		case own.plan != plan || own.revision != standing[ch.ID].Revision && !own.restUntil.After(now) || timed && !own.wake.After(now):
			own.plan, own.revision, own.busySince = plan, standing[ch.ID].Revision, now
			started++
			go func() {
				wake, err := s.Step(ctx, plan, ch)
				results <- stepped{own, wake, err}
			}()
		case timed:
			next = earlier(next, own.wake)
		}
	}
	if !stuck {
		s.pulse.Beat(fault)
	}
	return started, next
}
