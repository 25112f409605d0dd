package store_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

var browseStart = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// withTargets defines the targets t0, t1 and so on, and runs fill with their rows.
func withTargets(t testing.TB, s *store.Store, count int, fill func(ctx context.Context, tx store.Tx, rows []int64) error) {
	t.Helper()
	err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
		rows := make([]int64, count)
		for i := range rows {
			name := fmt.Sprint("t", i)
			if err := tx.ChangeDefinitions(ctx, []store.Definition{{Kind: store.KindTarget, Name: name, Body: "{}"}}, nil); err != nil {
				return err
			}
			status, _, err := tx.Status(ctx, name)
			if err != nil {
				return err
			}
			rows[i] = status.Row
		}
		return fill(ctx, tx, rows)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func idsOf[T, ID any](rows []T, id func(T) ID) (ids []ID) {
	for _, row := range rows {
		ids = append(ids, id(row))
	}
	return ids
}

func eventID(e radar.Event) int64 { return e.ID }
func itemKey(i store.Item) string { return i.Key }

func titled(key, title string) radar.Item {
	return radar.Item{Key: key, Record: radar.Record{Fields: radar.Fields{{Name: "title", Value: radar.Text(title)}}}}
}

func TestBrowseAgreesWithAPlainFilter(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		s.WalkAtMost(40)
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		someTime := func() time.Time { return browseStart.Add(time.Duration(random.IntN(40)) * 15 * time.Minute) }
		const total, read = 300, 120
		var events []radar.Event
		var verdicts []radar.Verdict
		withTargets(t, s, 4, func(ctx context.Context, tx store.Tx, rows []int64) error {
			for range total {
				target := random.IntN(len(rows))
				// The times are out of order, as after a clock was set back.
				e := radar.Event{
					Target: fmt.Sprint("t", target), At: someTime(), Type: radar.Added, Item: pick("", "a", "b"),
					New: radar.Text(pick("降价", "涨价", "restock")), Level: radar.Level(1 + random.IntN(3)),
				}
				v := radar.Verdict{Group: pick("", "g", "h"), Level: radar.Level(1 + random.IntN(int(e.Level)))}
				if err := tx.AddEvent(ctx, rows[target], &e, []radar.Verdict{v}); err != nil {
					return err
				}
				events, verdicts = append(events, e), append(verdicts, v)
			}
			return tx.MarkRead(ctx, 0, store.ReadScope{}, read)
		})
		for range 400 {
			q := store.EventQuery{
				Targets: strings.Fields(pick("", "", "t1", "t0 t3 gone", "gone")), Group: pick("", "", "g"), Level: radar.Level(random.IntN(4)),
				Unread: random.IntN(4) == 0, Text: pick("", "", "价", "降价", "restock"), Item: pick("", "", "", "a"), Limit: 1 + random.IntN(60),
				Before: max(0, random.Int64N(3*total)-2*total), After: max(0, random.Int64N(3*total)-2*total), Oldest: random.IntN(8) == 0,
			}
			if random.IntN(3) == 0 {
				q.Since = someTime()
			}
			if random.IntN(3) == 0 {
				q.Until = someTime()
			}
			var want []int64
			for i, e := range events {
				if q.Group != "" {
					e.Level = verdicts[i].Level
				}
				if admits(q, e) && (q.Group == "" || q.Group == verdicts[i].Group) && (!q.Unread || e.ID > read) {
					want = append(want, e.ID)
				}
			}
			if q.After == 0 && !q.Oldest {
				slices.Reverse(want)
			}
			got, err := s.Browse(t.Context(), q)
			if want = want[:min(len(want), q.Limit)]; err != nil || !slices.Equal(idsOf(got, eventID), want) {
				t.Fatalf("%+v gave %v, %v; want %v", q, idsOf(got, eventID), err, want)
			}
		}
	})
}

func admits(q store.EventQuery, e radar.Event) bool {
	return (len(q.Targets) == 0 || slices.Contains(q.Targets, e.Target)) && e.Level >= q.Level && strings.Contains(e.New.String(), q.Text) &&
		(q.Item == "" || q.Item == e.Item) && (q.Before == 0 || e.ID < q.Before) && e.ID > q.After &&
		!e.At.Before(q.Since) && (q.Until.IsZero() || e.At.Before(q.Until))
}

func TestReadMarkerStaysBetweenItselfAndTheNewestEvent(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		withTargets(t, s, 1, func(ctx context.Context, tx store.Tx, rows []int64) error {
			for range 3 {
				if err := tx.AddEvent(ctx, rows[0], &radar.Event{At: browseStart, Level: radar.Low}, nil); err != nil {
					return err
				}
			}
			return nil
		})
		for _, step := range [][2]int64{{2, 2}, {1, 2}, {99, 3}} {
			if err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.MarkRead(ctx, 0, store.ReadScope{}, step[0]) }); err != nil {
				t.Fatal(err)
			}
			if got, err := s.ReadUpTo(t.Context()); err != nil || got != step[1] {
				t.Errorf("after marking %d the marker is %d, %v; want %d", step[0], got, err, step[1])
			}
		}
	})
}

func TestPagesOfItemsScansAlertsAndStories(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		withTargets(t, s, 2, func(ctx context.Context, tx store.Tx, rows []int64) error {
			for i := range 6 {
				saved, err := tx.SaveItem(ctx, rows[i%2], browseStart, titled(fmt.Sprint("k", i), "x"), "")
				if err == nil && (i == 1 || i == 3) {
					err = tx.JoinStory(ctx, saved.ID, saved.ID-1, saved.ID-1)
				}
				if err == nil {
					err = tx.AddScan(ctx, rows[i%2], radar.Scan{At: browseStart, Outcome: radar.ScanOK, Items: i})
				}
				if err == nil {
					_, err = tx.AddAlert(ctx, fmt.Sprint("c", i%2), radar.AlertChanges, radar.Message{ID: fmt.Sprint("m", i), At: browseStart, Level: radar.Low})
				}
				if err != nil {
					return err
				}
			}
			if err := tx.ReleaseAlert(ctx, radar.Alert{Row: 3, Status: radar.AlertFailed}, time.Time{}); err != nil {
				return err
			}
			return tx.MarkLeft(ctx, rows[0], "k2", browseStart, true)
		})
		check := func(want string, got any, err error) {
			t.Helper()
			if err != nil || fmt.Sprint(got) != want {
				t.Errorf("got %v, %v; want %s", got, err, want)
			}
		}
		ctx := t.Context()
		items, err := s.BrowseItems(ctx, "t0", 5, 0)
		check("[k2 k0]", idsOf(items, itemKey), err)
		scans, err := s.BrowseScans(ctx, "t1", 6, 1)
		check("[t1 3]", idsOf(scans, func(s store.LoggedScan) string { return fmt.Sprint(s.Target, " ", s.Items) }), err)
		stories, err := s.Stories(ctx, 0, 0)
		check("[3 1]", stories, err)
		items, err = s.Story(ctx, 3)
		check("[k2 k3]", idsOf(items, itemKey), err)
		stories, err = s.Stories(ctx, 3, 0)
		check("[1]", stories, err)
		for q, want := range map[store.AlertQuery]string{
			{Limit: 2}: "[m5 m4]", {Status: radar.AlertFailed}: "[m2]", {Status: radar.AlertSent}: "[]",
			{Channel: "c0", Status: radar.AlertPending}: "[m4 m0]", {Channel: "c1", Before: 6}: "[m3 m1]",
		} {
			alerts, err := s.BrowseAlerts(ctx, q)
			check(want, idsOf(alerts, func(a radar.Alert) string { return a.ID }), err)
		}
	})
}

func TestSnapshotAtRebuildsARankingFromItsSeries(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		minute := func(n int) time.Time { return browseStart.Add(time.Duration(n) * time.Minute) }
		withTargets(t, s, 1, func(ctx context.Context, tx store.Tx, rows []int64) error {
			var state radar.State
			for i := range 40 {
				state.Snapshot.Items = append(state.Snapshot.Items,
					radar.Item{Key: fmt.Sprint("k", i+1), Record: radar.Record{Fields: radar.Fields{{Name: "rank", Value: radar.Int(int64(i + 1))}}}})
			}
			for _, p := range []radar.Point{
				{Item: "k1", Field: "rank", At: minute(0), Value: radar.Int(7)},
				{Item: "k1", Field: "rank", At: minute(3), Value: radar.Int(40)},
				{Item: "k40", Field: "rank", At: minute(3), Value: radar.Int(1)},
				{Item: "k40", Field: "hot", At: minute(3), Value: radar.Int(5)},
				{Item: "k40", Field: "hot", At: minute(5), Value: radar.Int(9)},
				{Field: `["a.b"]`, At: minute(5), Value: radar.Int(2)},
			} {
				if err := tx.AddPoint(ctx, rows[0], p); err != nil {
					return err
				}
			}
			return storetest.AddSnapshot(ctx, tx, rows[0], minute(1), state, radar.Document{})
		})
		if _, found, err := s.SnapshotAt(t.Context(), "t0", minute(0)); found || err != nil {
			t.Errorf("before the first scan: %v, %v", found, err)
		}
		for at, want := range map[int]string{2: `1 {} k1 {"rank":1} k40`, 4: `3 {} k40 {"rank":1,"hot":5} k1`, 5: `5 {"a.b":2} k40 {"rank":1,"hot":9} k1`} {
			got, _, err := s.SnapshotAt(t.Context(), "t0", minute(at))
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprintf("%d %s %s %s %s", got.At.Minute(), got.Fields, got.Items[0].Key, got.Items[0].Fields, got.Items[39].Key); got != want {
				t.Errorf("at minute %d: %s, want %s", at, got, want)
			}
		}
	})
}
