package store_test

import (
	"context"
	"sync"
	"testing"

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
