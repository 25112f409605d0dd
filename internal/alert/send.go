package alert

import (
	"context"
	"errors"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

const (
	// lease outlasts sendTimeout, so that only a dead sender's alert is taken over.
	lease       = 30 * time.Second
	sendTimeout = 25 * time.Second
	// shutdownGrace lets a send in progress finish, which spares its reader a duplicate.
	shutdownGrace = 5 * time.Second
)

// try is one leased part of an alert.
type try struct {
	alert radar.Alert
	parts []string
	began time.Time
	// unfit is why the alert cannot be put in the channel's format.
	unfit error
}

func (t *try) leasedUntil() time.Time { return t.began.Add(lease) }

// claim leases the most urgent due alert, and counts it against the rate. It returns nil if none may leave now.
func (s *step) claim(ctx context.Context, tx store.Tx) (*try, error) {
	now, id := s.Now().Truncate(time.Millisecond), s.channel.ID
	least := radar.Low
	if end := s.channel.Quiet.End(now); !end.IsZero() {
		least = radar.High
		s.wakeAt(end)
	}
	outbox, err := tx.OutboxFrom(ctx, id, least, now)
	if err != nil || outbox.Due == 0 {
		s.wakeAt(outbox.NextAt)
		return nil, err
	}
	if used, err := s.usage(ctx, tx, now); err != nil || used.opensAt().After(now) {
		s.wakeAt(used.opensAt())
		return nil, err
	}
	t := &try{began: now}
	if t.alert, _, err = tx.LeaseAlert(ctx, id, least, now, t.leasedUntil()); err != nil {
		return nil, err
	}
	if err := s.render(ctx, tx, t); err != nil {
		return nil, err
	}
	return t, tx.AddSend(ctx, id, now, now.Add(-s.ratePeriod()))
}

// render freezes an alert's parts at its first try. They are made again only if the channel's type was changed.
func (s *step) render(ctx context.Context, tx store.Tx, t *try) error {
	letter, err := tx.Letter(ctx, t.alert.Row)
	if t.parts = letter.Parts; err != nil || letter.Format == s.channel.Type {
		return err
	}
	if letter.Message.Events, err = tx.AlertEvents(ctx, t.alert.Row); err != nil {
		return err
	}
	for i := range letter.Message.Events {
		s.forgetOtherGroups(&letter.Message.Events[i])
	}
	letter.Message.Sources = s.sources(letter.Message.Events)
	letter.Message.EventsURL = s.plan.PublicURL + "/api/v1/alerts/" + t.alert.ID + "/events"
	t.unfit = panics.Catch(func() (err error) {
		t.parts, err = s.channel.Render(letter.Message)
		return err
	})
	if t.unfit != nil {
		return nil //nolint:nilerr // it fails this alert, not the transaction
	}
	letter.Parts, letter.Format, t.alert.PartsSent = t.parts, s.channel.Type, 0
	return tx.SaveLetter(ctx, t.alert.Row, letter)
}

func (s *step) sources(events []radar.Event) map[string]radar.Source {
	sources := map[string]radar.Source{}
	for _, e := range events {
		source := radar.Source{Name: s.plan.Name(e.Target)}
		if t := s.plan.Target(e.Target); t != nil {
			source = radar.Source{Name: t.Name, URL: t.Link}
		}
		sources[e.Target] = source
	}
	return sources
}

func (s *step) send(ctx context.Context, t *try) error {
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, cancel) })()

	var outcome channel.Outcome
	if t.unfit != nil {
		outcome = channel.Outcome{Status: channel.Permanent, Cause: radar.Explain(t.unfit)}
	} else {
		outcome = s.attempt(sending, s.channel, channel.Attempt{
			AlertID: t.alert.ID, Part: t.alert.PartsSent, Parts: len(t.parts), Body: t.parts[t.alert.PartsSent],
			Now: s.Now(), Trusted: s.channel.Trusted, AllowPrivate: s.plan.Fetch.AllowPrivate,
		})
	}
	err := s.Store.WriteRoutine(context.WithoutCancel(ctx), func(ctx context.Context, tx store.Tx) error {
		if err := tx.EndSend(ctx, s.channel.ID, t.began, s.Now()); err != nil {
			return err
		}
		if errors.Is(sending.Err(), context.Canceled) && outcome.Status != channel.Delivered {
			return tx.ReleaseAlert(ctx, t.alert, t.leasedUntil()) // cut short by our own exit, which spends no try
		}
		return s.record(ctx, tx, t, outcome)
	})
	if errors.Is(err, store.ErrConflict) {
		return nil // this took so long that another sender has the alert now
	}
	return err
}

// attempt sends one part. A panic fails this try alone.
func (d *Deliverer) attempt(ctx context.Context, ch *config.Channel, a channel.Attempt) (outcome channel.Outcome) {
	if err := panics.Catch(func() error { outcome = d.Send(ctx, ch, a); return nil }); err != nil {
		return channel.Outcome{Status: channel.Temporary, Cause: radar.Explain(err)}
	}
	return outcome
}
