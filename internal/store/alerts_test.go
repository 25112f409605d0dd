package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// The timelines of package deliver run on SQLite; this takes their queries through both engines.
func TestAnAlertsWayThroughTheOutbox(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		now := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
		lease := now.Add(time.Minute)
		if err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
			check := func(what string, holds bool, errs ...error) {
				if err := errors.Join(errs...); err != nil || !holds {
					t.Errorf("%s is wrong: %v", what, err)
				}
			}
			err := tx.ChangeDefinitions(ctx, []store.Definition{{Kind: store.KindTarget, Name: "a", Body: "{}"}, {Kind: store.KindChannel, Name: "c", Body: "{}"}}, nil)
			status, found, statusErr := tx.Status(ctx, "a")
			check("the target", found, err, statusErr)

			e := radar.Event{At: now, Type: radar.Failing, Level: radar.Normal}
			err = errors.Join(
				tx.AddEvent(ctx, status.Row, &e, []radar.Verdict{{Level: radar.Normal}}),
				tx.AddDelivery(ctx, radar.Delivery{Event: e.ID, Channel: "c", Level: radar.Normal, Status: radar.DeliveryWaiting, Reminder: true, Hold: now}, 0),
				tx.StartTimer(ctx, "c", radar.Timer{Name: "health"}, now),
				tx.StartTimer(ctx, "c", radar.Timer{Target: "a", Name: "window"}, now),
				tx.StartTimer(ctx, "c", radar.Timer{Target: "idle", Name: "window"}, now))
			timers, timersErr := tx.Timers(ctx, "c")
			check("the timers", len(timers) == 2, err, timersErr)
			reminded, err := tx.Reminded(ctx, "c", now)
			check("the reminder", reminded["a"].Health == radar.HealthNew, err)
			waiting, err := tx.Waiting(ctx, "c")
			if len(waiting) != 1 {
				return errors.Join(errors.New("the delivery does not wait"), err)
			}

			row, err := tx.AddAlert(ctx, "c", radar.AlertHealth, radar.Message{ID: "m", At: now, Level: radar.Normal})
			waiting[0].Status = radar.DeliveryTaken
			settleErr := tx.SettleDelivery(ctx, waiting[0], row)
			events, eventsErr := tx.AlertEvents(ctx, row)
			check("the alert's events", len(events) == 1, err, settleErr, eventsErr)
			urgent, err := tx.OutboxFrom(ctx, "c", radar.High, now)
			check("the high outbox", urgent == store.Outbox{}, err)
			alert, found, err := tx.LeaseAlert(ctx, "c", radar.Low, now, lease)
			check("the lease", found, err)
			_, found, err = tx.LeaseAlert(ctx, "c", radar.Low, now, lease)
			check("a second lease", !found, err)

			alert.Status, alert.Temporary, alert.Attempts = radar.AlertFailed, true, 1
			check("a stale release", errors.Is(tx.ReleaseAlert(ctx, alert, now), store.ErrConflict), tx.ReleaseAlert(ctx, alert, lease))
			troubled, err := tx.TroubledAlerts(ctx)
			check("the troubled alerts", len(troubled) == 1, err, tx.ReviveAlerts(ctx, "c", now))
			outbox, err := tx.Outbox(ctx, "c", now)
			check("the revived outbox", outbox == store.Outbox{Due: 1, Ailing: 1, NextAt: now}, err)

			err = errors.Join(tx.AddSend(ctx, "c", now, time.Time{}), tx.EndSend(ctx, "c", now, lease))
			usage, usageErr := tx.Usage(ctx, "c", now, lease)
			check("the usage", usage == store.Usage{Count: 1, Oldest: lease, Newest: lease}, err, usageErr)
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	})
}
