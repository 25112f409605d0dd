package store_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestOnlyRoutineWritesSkipTheWaitForTheDisk(t *testing.T) {
	eachDatabase(t, func(t *testing.T, database string) {
		if store.IsPostgres(database) {
			database += "&synchronous_commit=off"
		}
		s := storetest.Open(t, database)
		syncs := func(write func(context.Context, func(context.Context, store.Tx) error) error) (syncs bool) {
			err := write(t.Context(), func(ctx context.Context, tx store.Tx) (err error) {
				syncs, err = tx.Syncs(ctx, s)
				return err
			})
			if err != nil {
				t.Error(err)
			}
			return syncs
		}
		if !syncs(s.Write) || syncs(s.WriteRoutine) || !syncs(s.Write) {
			t.Error("a write should wait, and a routine one should not")
		}
		var writers sync.WaitGroup
		for range 30 {
			writers.Go(func() { syncs(s.WriteRoutine) })
			writers.Go(func() {
				if !syncs(s.Write) {
					t.Error("a write shared the commit of a routine one")
				}
			})
		}
		writers.Wait()
	})
}

func TestAWriteThatSomeoneWaitsForPassesABacklogOfScans(t *testing.T) {
	database := filepath.Join(t.TempDir(), "radar.db")
	synctest.Test(t, func(t *testing.T) {
		s := storetest.Open(t, database)
		begin := make(chan struct{})
		var writers sync.WaitGroup
		var order []string
		queue := func(kind string, write func(context.Context, func(context.Context, store.Tx) error) error) {
			writers.Go(func() {
				err := write(t.Context(), func(context.Context, store.Tx) error {
					<-begin
					order = append(order, kind)
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			})
			synctest.Wait()
		}
		for range 300 {
			queue("scan", s.WriteRoutine)
		}
		queue("push", s.Write)
		close(begin)
		writers.Wait()
		if before := slices.Index(order, "push"); before != 64 {
			t.Errorf("the push waited for %d scans, want the 64 of the open commit", before)
		}
	})
}

func TestAFailedWriteLeavesNothingAndSparesTheOthers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		var target int64
		withTargets(t, s, 1, func(_ context.Context, _ store.Tx, rows []int64) error {
			target = rows[0]
			return nil
		})
		refusal := errors.New("refused")
		write := func(n int, title string, outcome error) {
			err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
				_, err := tx.SaveItem(ctx, target, browseStart, titled(fmt.Sprint(title, n), title), "")
				return errors.Join(err, outcome)
			})
			if !errors.Is(err, outcome) {
				t.Errorf("%s %d: %v", title, n, err)
			}
		}
		write(0, "dropped", refusal) // alone in its commit
		var writers sync.WaitGroup
		for n := range 20 {
			writers.Go(func() { write(n, "kept", nil) })
			writers.Go(func() { write(n, "dropped", refusal) })
		}
		writers.Wait()
		for title, want := range map[string]int{"kept": 20, "dropped": 0} {
			if items, err := s.SearchItems(t.Context(), title, 0, 0); err != nil || len(items) != want {
				t.Errorf("%d items are %s, %v; want %d", len(items), title, err, want)
			}
		}
	})
}
