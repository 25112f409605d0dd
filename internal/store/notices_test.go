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

func TestAPauseShowsOnItsAlertsAndTakesNoticesBack(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		now := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
		pause := store.Channel{Name: "c", BlockedUntil: now.Add(time.Hour), Error: radar.Verbatim("quota spent")}
		err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
			defined := tx.ChangeDefinitions(ctx, []store.Definition{{Kind: store.KindChannel, Name: "c", Body: "{}"}}, nil)
			_, reported := tx.AddAlert(ctx, "c", radar.AlertReport, radar.Message{ID: "report", At: now})
			_, noticed := tx.AddAlert(ctx, "c", radar.AlertNotice, radar.Message{ID: "notice", At: now})
			return errors.Join(defined, reported, noticed, tx.SaveChannel(ctx, pause), tx.WithdrawNotices(ctx, "c"))
		})
		if err != nil {
			t.Fatal(err)
		}
		alerts, err := s.LatestAlerts(t.Context(), 10)
		if err != nil || len(alerts) != 1 || alerts[0].Error != pause.Error || !alerts[0].NextAt.Equal(pause.BlockedUntil) {
			t.Errorf("got %+v, %v", alerts, err)
		}
		if refused, err := s.CountRefusedSinceNotice(t.Context(), "c"); err != nil || refused != 0 {
			t.Errorf("%d are refused: %v", refused, err)
		}
	})
}
