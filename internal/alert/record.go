package alert

import (
	"context"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// record stores what came of a try, for the alert and for its channel.
func (s *step) record(ctx context.Context, tx store.Tx, t *try, outcome channel.Outcome) error {
	now := s.Now()
	a := s.afterTry(t, outcome, now)
	if err := tx.ReleaseAlert(ctx, a, t.leasedUntil()); err != nil {
		return err
	}
	switch {
	case a.Status == radar.AlertSent:
		return s.recovered(ctx, tx, now)
	case outcome.Status == channel.Delivered: // more parts follow
		return nil
	default:
		return s.recordFailure(ctx, tx, a, outcome, now)
	}
}

// afterTry returns the alert as the outcome leaves it.
func (s *step) afterTry(t *try, outcome channel.Outcome, now time.Time) radar.Alert {
	a := t.alert
	log := s.Log.With("channel", s.channel.ID, "alert", a.ID)
	a.Error = outcome.Cause
	if outcome.Status == channel.Delivered {
		a.PartsSent++
		a.Temporary = false
		if a.PartsSent == len(t.parts) {
			a.Attempts++
			a.Status, a.SentAt = radar.AlertSent, now
			log.Info("alert sent", "events", a.Events)
		}
		return a
	}
	a.Attempts++
	if outcome.Status == channel.RateLimited {
		log.Warn("the service asks for a pause", "wait", outcome.Wait, "cause", outcome.Cause.EN)
		return a
	}
	a.Temporary = outcome.Status == channel.Temporary
	if a.Temporary && a.Retries < len(s.plan.Retry) {
		a.NextAt = now.Add(s.plan.Retry[a.Retries])
		a.Retries++
		log.Warn("sending failed, and will be tried again", "in", a.NextAt.Sub(now), "cause", outcome.Cause.EN)
		return a
	}
	a.Status = radar.AlertFailed
	log.Error("sending failed; the alert is kept for `radar notify resend`", "cause", outcome.Cause.EN)
	return a
}

// recordFailure marks the channel as failing, and tells another one unless the trouble may soon pass.
func (s *step) recordFailure(ctx context.Context, tx store.Tx, a radar.Alert, outcome channel.Outcome, now time.Time) error {
	standing, err := tx.Channel(ctx, s.channel.ID)
	if err != nil {
		return err
	}
	failedBefore := !standing.Error.IsZero()
	standing.Error = outcome.Cause
	standing.BlockedUntil = time.Time{}
	if outcome.Status == channel.RateLimited {
		standing.BlockedUntil = now.Add(outcome.Wait)
	}
	if err := tx.SaveChannel(ctx, standing); err != nil {
		return err
	}

	nextTry := later(a.NextAt, standing.BlockedUntil)
	heldForLong := nextTry.Sub(now) >= longSilence || failedBefore && nextTry.Sub(a.CreatedAt) >= longSilence
	revived := a.Retries > len(s.plan.Retry) // its failure was told of before
	worthTelling := heldForLong
	if a.Status == radar.AlertFailed {
		worthTelling = !revived
	}
	if !worthTelling {
		return nil
	}
	if outcome.Status == channel.RateLimited {
		if err := tx.WithdrawNotices(ctx, s.channel.ID); err != nil {
			return err
		}
	}
	return s.reportFailure(ctx, tx, now)
}
