package store_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestOverviewFollowsTheHistory(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, row := t.Context(), defineTarget(t, s, "lamp").Row
		quiet, err := s.Pulse(ctx)
		if err != nil {
			t.Fatal(err)
		}
		commit(t, s, func(ctx context.Context, tx store.Tx) error {
			alert, err := tx.AddAlert(ctx, "team", radar.AlertChanges, radar.Message{ID: store.NewAlertID(), At: browseStart, Level: radar.Normal})
			return errors.Join(err,
				tx.ReleaseAlert(ctx, radar.Alert{Row: alert, Status: radar.AlertFailed, Attempts: 1}, time.Time{}),
				storetest.AddSnapshot(ctx, tx, row, browseStart, radar.State{}, radar.Document{}),
				storetest.AddSnapshot(ctx, tx, row, browseStart.Add(time.Hour), radar.State{}, radar.Document{}),
				tx.AddPoint(ctx, row, radar.Point{Field: "price", At: browseStart, Value: radar.Int(5)}),
				tx.AddPoint(ctx, row, radar.Point{Item: "a", Field: "rank", At: browseStart, Value: radar.Int(1)}))
		})
		if pulse, err := s.Pulse(ctx); err != nil || pulse == quiet {
			t.Errorf("the pulse is still %q (%v)", pulse, err)
		}
		if failed, err := s.CountFailedAlerts(ctx); err != nil || failed != 1 {
			t.Errorf("%d alerts failed (%v), want 1", failed, err)
		}
		if numbers, err := s.NumbersOf(ctx, "lamp", "", 5); err != nil || !slices.Equal(numbers, []string{"price"}) {
			t.Errorf("the page's numbers are %q (%v)", numbers, err)
		}
		if began, err := s.FirstSnapshotAt(ctx, row); err != nil || !began.Equal(browseStart) {
			t.Errorf("the history begins at %v (%v)", began, err)
		}
	})
}
