package schedule

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/deliver"
)

// Sends runs each channel's sender whenever it has work. Channels do not wait for each other.
type Sends struct {
	Deliverer *deliver.Deliverer
	Live      *config.Live
	Log       *slog.Logger
	// Poll is how often the outbox is asked for new events, this process's or another's. The default is 250 ms.
	Poll time.Duration

	pulse   Pulse
	senders map[string]*sender
}

// sender is what a channel's last step saw, and when it wants another.
type sender struct {
	plan      *config.Plan
	revision  int64
	wake      time.Time
	busySince time.Time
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
	results := make(chan stepped)
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	busy := 0
	for ctx.Err() == nil || busy > 0 {
		done := ctx.Done()
		if ctx.Err() != nil {
			done = nil
		}
		select {
		case <-done:
		case r := <-results:
			busy--
			if r.err != nil && ctx.Err() == nil {
				if r.wake = time.Now().Add(afterFault); r.sender.err == nil {
					s.Log.Error("cannot work on the outbox", "error", r.err)
				}
			}
			r.sender.wake, r.sender.err, r.sender.busySince = r.wake, r.err, time.Time{}
			if !r.wake.IsZero() && time.Until(r.wake) < s.poll() {
				alarm.Reset(time.Until(r.wake))
			}
		case <-alarm.C:
			started, next := s.start(ctx, results)
			busy += started
			alarm.Reset(time.Until(next))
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
			stuck = stuck || now.Sub(own.busySince) > deliver.LongestStep
		case own.plan != plan || own.revision != standing[ch.ID].Revision || timed && !own.wake.After(now):
			own.plan, own.revision, own.busySince = plan, standing[ch.ID].Revision, now
			started++
			go func() {
				wake, err := s.Deliverer.Step(ctx, plan, ch)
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
