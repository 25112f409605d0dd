package deliver

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/batch"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// BatchTarget returns what batching needs to know of each delivery's target.
func BatchTarget(plan *config.Plan, snoozes map[string]time.Time) func(radar.Delivery) batch.Target {
	return func(d radar.Delivery) batch.Target {
		t := plan.Target(d.Target)
		return batch.Target{Timing: plan.TimingOf(d.Target, d.Group), SnoozedUntil: snoozes[d.Target], Watched: t != nil && t.Enabled}
	}
}

// gather turns the waiting events that are due into alerts. While the channel
// cannot send, it leaves them waiting, where they can still be merged.
func (s *step) gather(ctx context.Context, tx store.Tx) error {
	now, id := s.Now(), s.channel.ID
	waiting, err := tx.Waiting(ctx, id)
	if err != nil || len(waiting) == 0 {
		return err
	}
	state := batch.Channel{Rate: s.channel.Limit, Quiet: s.channel.Quiet, Digest: s.channel.Digest}
	var free time.Time
	if state.Sent, free, err = s.capacity(ctx, tx, now); err != nil || free.Sub(now) > shortWait {
		s.wakeAt(free)
		return err
	}
	outbox, err := tx.Outbox(ctx, id, now)
	if err != nil {
		return err
	}
	state.Queued, state.Ailing = outbox.Due, outbox.Ailing
	if state.Health, err = tx.CountAlerts(ctx, id, radar.AlertHealth, now.Add(-batch.HealthSpan)); err != nil {
		return err
	}
	if state.Timers, err = tx.Timers(ctx, id); err != nil {
		return err
	}
	snoozes, err := tx.Snoozes(ctx, now)
	if err != nil {
		return err
	}

	result := batch.Plan(now, state, waiting, BatchTarget(s.plan, snoozes))
	s.wakeAt(result.Wake)
	for _, d := range result.Changed {
		if err := tx.SettleDelivery(ctx, d, 0); err != nil {
			return err
		}
	}
	for _, draft := range result.Drafts {
		if err := s.post(ctx, tx, draft, now); err != nil {
			return err
		}
	}
	return nil
}

// post puts a draft in the outbox and starts its timers.
func (s *step) post(ctx context.Context, tx store.Tx, draft batch.Draft, now time.Time) error {
	slices.SortFunc(draft.Deliveries, func(a, b radar.Delivery) int { return int(a.Event - b.Event) })
	l := letter{Composer: s.composer(s.plan, s.channel), draft: draft, now: now, mentions: slices.Clone(s.channel.Mentions)}
	for _, d := range draft.Deliveries {
		views, err := tx.Verdicts(ctx, d.Event)
		if err != nil {
			return err
		}
		l.add(d, views)
	}
	alert, err := tx.AddAlert(ctx, s.channel.ID, draft.Kind, l.message())
	if err != nil {
		return err
	}
	for _, d := range draft.Deliveries {
		d.Status, d.Note = radar.DeliveryTaken, radar.Phrase{}
		if err := tx.SettleDelivery(ctx, d, alert); err != nil {
			return err
		}
		if batch.IsOutage(d) {
			d.Status, d.Reminder, d.Hold = radar.DeliveryWaiting, true, now.Add(batch.Reminder)
			if err := tx.AddDelivery(ctx, d, 0); err != nil {
				return err
			}
		}
	}
	for _, timer := range draft.Timers {
		if err := tx.StartTimer(ctx, s.channel.ID, timer, now); err != nil {
			return err
		}
	}
	return nil
}
