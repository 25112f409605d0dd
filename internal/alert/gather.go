package alert

import (
	"cmp"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/alert/model"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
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
	if err := s.reportPause(ctx, tx, now); err != nil {
		return err
	}
	waiting, err := tx.Waiting(ctx, id)
	if err != nil || len(waiting) == 0 {
		return err
	}
	if s.plan.Model != nil {
		questions, err := tx.Questions(ctx)
		if err != nil {
			return err
		}
		var release time.Time
		waiting, release = model.Unheld(waiting, questions, s.plan.Model, s.Started, now)
		s.wakeAt(release)
	}
	used, err := s.usage(ctx, tx, now)
	if err != nil || used.opensAt().Sub(now) > shortWait {
		s.wakeAt(used.opensAt())
		return err
	}
	outbox, err := tx.Outbox(ctx, id, now)
	if err != nil {
		return err
	}
	state := batch.Channel{Rate: s.channel.Limit, Quiet: s.channel.Quiet, Digest: s.channel.Digest, Sent: used.sent, Queued: outbox.Due}
	if !used.standing.Error.IsZero() {
		state.Ailing = outbox.Ailing
	}
	if state.Health, err = tx.CountAlerts(ctx, id, radar.AlertHealth, now.Add(-batch.HealthSpan)); err != nil {
		return err
	}
	if state.Timers, err = tx.Timers(ctx, id); err != nil {
		return err
	}
	targets, err := s.targets(ctx, tx, now)
	if err != nil {
		return err
	}

	result := batch.Plan(now, state, waiting, targets)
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

// targets adds to BatchTarget what decides whether a due reminder is still true.
func (s *step) targets(ctx context.Context, tx store.Tx, now time.Time) (func(radar.Delivery) batch.Target, error) {
	snoozes, err := tx.Snoozes(ctx, now)
	if err != nil {
		return nil, err
	}
	reminded, err := tx.Reminded(ctx, s.channel.ID, now)
	planned := BatchTarget(s.plan, snoozes)
	return func(d radar.Delivery) batch.Target {
		t, status := planned(d), reminded[d.Target]
		t.Paused, t.Well = status.Paused, status.Health == radar.HealthOK || status.Health == radar.HealthStale
		return t
	}, err
}

// forgetOtherGroups keeps a channel that some groups own from hearing of the targets of others.
func (s *step) forgetOtherGroups(e *radar.Event) {
	readers := s.channel.Readers()
	if readers.AllGroups {
		return
	}
	store.ForgetOtherTargets(e, func(target string) bool {
		return s.plan.Share(readers, store.KindTarget, target) != config.NotTheirs
	})
}

// post puts a draft in the outbox and starts its timers.
func (s *step) post(ctx context.Context, tx store.Tx, draft batch.Draft, now time.Time) error {
	slices.SortFunc(draft.Deliveries, func(a, b radar.Delivery) int { return cmp.Compare(a.Event, b.Event) })
	l := letter{
		Composer: s.composer(s.plan, s.channel), draft: draft, now: now,
		reminder: map[int64]bool{}, group: map[int64]string{}, heard: map[int64]*radar.Event{},
		alsoFor: map[int64][]store.Judged{}, mentions: slices.Clone(s.channel.Mentions),
	}
	for _, d := range draft.Deliveries {
		views, err := tx.Verdicts(ctx, d.Event)
		if err != nil {
			return err
		}
		for i := range views {
			s.forgetOtherGroups(&views[i].Event)
		}
		l.add(d, views)
	}
	if err := l.recall(ctx, tx.Reader); err != nil {
		return err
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
	}
	for _, d := range draft.Reminders(now) {
		if err := tx.AddDelivery(ctx, d, 0); err != nil {
			return err
		}
	}
	for _, timer := range draft.Timers {
		if err := tx.StartTimer(ctx, s.channel.ID, timer, now); err != nil {
			return err
		}
	}
	return nil
}
