// Package alert takes waiting events through the outbox to their channels.
// An alert is sent at least once: a duplicate is preferred to a loss.
package alert

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/store"
)

const (
	// A channel that must wait no longer than this for its rate is waited for, even by a command.
	shortWait = 2 * time.Second
	// After this many messages, or this long, the waiting events are looked at again, so that a high one can go first.
	stepMessages, stepTime = 10, time.Second
	// A command stops starting messages after this long; what is left stays in the outbox.
	flushTime = time.Minute
	// LongestStep is more than Step takes when a send runs into its time-out.
	LongestStep = 2 * lease
)

// Deliverer sends what is due. It is safe for concurrent use, and beside other processes.
type Deliverer struct {
	Store *store.Store
	Log   *slog.Logger
	// Now and Send are replaced by the demo and by timelines.
	Now  func() time.Time
	Send func(context.Context, *config.Channel, channel.Attempt) channel.Outcome
	// Started is when this process could first ask the language model, which gets its full time after that.
	Started time.Time

	links feedback.Signer
}

// New returns a deliverer on the real clock.
func New(ctx context.Context, s *store.Store, client *fetch.Client, log *slog.Logger) (*Deliverer, error) {
	links, err := feedback.NewSigner(ctx, s)
	send := func(ctx context.Context, ch *config.Channel, a channel.Attempt) channel.Outcome {
		return ch.Send(ctx, client, a)
	}
	return &Deliverer{Store: s, Log: log, Now: time.Now, Send: send, links: links}, err
}

// Step sends a few of one channel's due messages. It returns when to call it
// again: now if more is due, and zero if only a new event can give it work.
func (d *Deliverer) Step(ctx context.Context, plan *config.Plan, ch *config.Channel) (wake time.Time, err error) {
	s := step{Deliverer: d, plan: plan, channel: ch}
	if err := d.Store.WriteRoutine(ctx, s.gather); err != nil {
		return wake, err
	}
	for sent, end := 0, d.Now().Add(stepTime); sent < stepMessages && d.Now().Before(end) && ctx.Err() == nil; sent++ {
		var try *try
		err := d.Store.WriteRoutine(ctx, func(ctx context.Context, tx store.Tx) (err error) {
			try, err = s.claim(ctx, tx)
			return err
		})
		if err != nil || try == nil && sent == 0 {
			return s.wake, err
		}
		if try == nil {
			break
		}
		if err := s.send(ctx, try); err != nil {
			return wake, err
		}
	}
	return d.Now(), ctx.Err()
}

// Flush sends everything that is due on every channel, as a command does before it exits.
func (d *Deliverer) Flush(ctx context.Context, plan *config.Plan) error {
	deadline := time.Now().Add(flushTime)
	if err := d.flushAll(ctx, plan, deadline); err != nil || len(plan.Channels) == 1 {
		return err
	}
	// A channel that failed may have left a notice for one that had already finished.
	return d.flushAll(ctx, plan, deadline)
}

func (d *Deliverer) flushAll(ctx context.Context, plan *config.Plan, deadline time.Time) error {
	errs := make([]error, len(plan.Channels))
	var channels sync.WaitGroup
	for i, ch := range plan.Channels {
		channels.Go(func() { errs[i] = d.flush(ctx, plan, ch, deadline) })
	}
	channels.Wait()
	return errors.Join(errs...)
}

func (d *Deliverer) flush(ctx context.Context, plan *config.Plan, ch *config.Channel, deadline time.Time) error {
	for time.Now().Before(deadline) {
		wake, err := d.Step(ctx, plan, ch)
		if err != nil || wake.IsZero() {
			return err
		}
		wait := wake.Sub(d.Now())
		if wait <= 0 {
			continue
		}
		// Wait only for the rate; a window or a retry is left to the next run.
		if outbox, err := d.Store.Outbox(ctx, ch.ID, d.Now()); err != nil || outbox.Due == 0 || wait > shortWait {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
	return nil
}

// step is one look at one channel.
type step struct {
	*Deliverer
	plan    *config.Plan
	channel *config.Channel
	wake    time.Time
}

func (s *step) wakeAt(t time.Time) {
	if !t.IsZero() && (s.wake.IsZero() || t.Before(s.wake)) {
		s.wake = t
	}
}
