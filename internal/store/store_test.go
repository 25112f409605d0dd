package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

var noon = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)

func commit(t *testing.T, s *store.Store, change func(context.Context, store.Tx) error) {
	t.Helper()
	if err := s.Write(t.Context(), change); err != nil {
		t.Fatal(err)
	}
}

func defineTarget(t *testing.T, s *store.Store, name string) radar.Status {
	t.Helper()
	commit(t, s, func(ctx context.Context, tx store.Tx) error {
		return tx.ChangeDefinitions(ctx, []store.Definition{{Kind: store.KindTarget, Name: name, Origin: store.OriginWeb, Body: "id: " + name}}, nil)
	})
	status, _, err := s.Status(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return status
}

func streamed[T any](t *testing.T, read func(context.Context, store.Filter, func(T) error) error, f store.Filter) (rows []T) {
	t.Helper()
	if err := read(t.Context(), f, func(row T) error { rows = append(rows, row); return nil }); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestOnlyOneOfRacingCommitsWins(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		status := defineTarget(t, s, "a")
		errs := make([]error, 8)
		var racers sync.WaitGroup
		for i := range errs {
			racers.Go(func() {
				errs[i] = s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
					event := radar.Event{At: noon, Type: radar.Modified, Level: radar.Normal}
					return errors.Join(tx.AddEvent(ctx, status.Row, &event, nil), tx.SaveStatus(ctx, status))
				})
			})
		}
		racers.Wait()
		lost := 0
		for _, err := range errs {
			if errors.Is(err, store.ErrConflict) {
				lost++
			}
		}
		if events := streamed(t, s.Events, store.Filter{}); lost != 7 || len(events) != 1 {
			t.Errorf("%d lost and %d events were kept: %v", lost, len(events), errs)
		}
	})
}

func TestAPanicFailsItsOwnWrite(t *testing.T) {
	s := storetest.SQLite(t)
	if err := s.Write(t.Context(), func(context.Context, store.Tx) error { panic("oops") }); err == nil {
		t.Error("no error")
	}
	if status := defineTarget(t, s, "a"); status.Health != radar.HealthNew {
		t.Errorf("the next write gave %+v", status)
	}
}

func TestEventsComeBackWhole(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		want := radar.Event{
			At: noon, Target: "a", Type: radar.Modified, Item: strings.Repeat("键", 2000), Field: `d["'; --"]`, Level: radar.High,
			Old: radar.NumberLiteral("1234567890123456789.01"), New: radar.Text(strings.Repeat("nul \x00 ", 500)),
			Reason: radar.Say("why", "原因"), Score: radar.Int(8), Tags: []string{"收购"}, DuplicateOf: &radar.ItemRef{Target: "b", Item: "k"},
		}
		row := defineTarget(t, s, "a").Row
		commit(t, s, func(ctx context.Context, tx store.Tx) error {
			return tx.AddEvent(ctx, row, &want, []radar.Verdict{{Group: "g", Level: radar.Low, Reason: radar.Say("other", "别的")}})
		})
		if d := cmp.Diff([]radar.Event{want}, streamed(t, s.Events, store.Filter{Target: "a", Since: noon})); d != "" {
			t.Error(d)
		}
		if later := streamed(t, s.Events, store.Filter{Since: noon.Add(time.Millisecond)}); len(later) != 0 {
			t.Error("the filter let an earlier event through")
		}
		views, err := s.Verdicts(t.Context(), want.ID)
		if err != nil || len(views) != 1 || views[0].Level != radar.Low || !views[0].Score.IsNull() || views[0].Reason.EN != "other" || len(views[0].Tags) != 0 {
			t.Errorf("the group sees %+v, %v", views, err)
		}
	})
}

func TestCurveStartsWithTheValueThatStillHeld(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		row := defineTarget(t, s, "a").Row
		var points []radar.Point
		for i, value := range []radar.Value{radar.Int(1), radar.NumberLiteral("0.10"), {}, radar.Int(4)} {
			points = append(points, radar.Point{Item: "k", Field: "hot", At: noon.Add(time.Duration(i) * time.Hour), Value: value})
			commit(t, s, func(ctx context.Context, tx store.Tx) error { return tx.AddPoint(ctx, row, points[i]) })
		}
		got, err := s.Curve(t.Context(), store.SeriesID{Target: "a", Item: "k", Field: "hot"}, noon.Add(90*time.Minute), noon.Add(3*time.Hour))
		if d := cmp.Diff(points[1:3], got); d != "" || err != nil {
			t.Error(d, err)
		}
	})
}

func TestSQLiteFileIsPrivateAndGivesSpaceBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% 目录", "radar.db")
	storetest.Open(t, path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("got %v, %v", info, err)
	}
	if text, err := os.ReadFile(path); err != nil || len(text) < 68 || text[67] != 1 { // the header's incremental-vacuum flag
		t.Errorf("incremental auto-vacuum is off, or %v", err)
	}
}
