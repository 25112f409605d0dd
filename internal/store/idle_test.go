package store_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestOfIdleScansFromOneStatusOnlyOneIsRecorded(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		status := defineTarget(t, s, "a")
		var racers sync.WaitGroup
		var won atomic.Int32
		for range 20 {
			racers.Go(func() {
				err := s.RecordIdleScan(t.Context(), status, radar.Scan{At: noon, Outcome: radar.ScanOK})
				if err == nil {
					won.Add(1)
				} else if !errors.Is(err, store.ErrConflict) {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		if logged := streamed(t, s.Scans, store.Filter{}); won.Load() != 1 || len(logged) != 1 {
			t.Errorf("%d won, and %d are logged", won.Load(), len(logged))
		}
	})
}

func TestAnIdleScanWaitsOnlyForAWriteToItsOwnTarget(t *testing.T) {
	s := storetest.Open(t, storetest.Postgres(t))
	free, held := defineTarget(t, s, "free"), defineTarget(t, s, "held")
	scan, waited := radar.Scan{At: noon, Outcome: radar.ScanOK}, make(chan error)
	commit(t, s, func(ctx context.Context, tx store.Tx) error {
		status, _, err := tx.Status(ctx, "held")
		if err := errors.Join(err, s.RecordIdleScan(ctx, free, scan)); err != nil {
			return err
		}
		go func() { waited <- s.RecordIdleScan(t.Context(), held, scan) }()
		time.Sleep(300 * time.Millisecond)
		return tx.SaveStatus(ctx, status)
	})
	if err := <-waited; !errors.Is(err, store.ErrConflict) {
		t.Errorf("the overtaken scan gave %v", err)
	}
}

func TestAFailedStatementUndoesOnlyItsOwnWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		row := defineTarget(t, s, "a").Row
		var writers sync.WaitGroup
		for n := range 20 {
			writers.Go(func() {
				target := row + int64(n%2) // every other one is not there
				err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
					return errors.Join(tx.AddScan(ctx, row, radar.Scan{At: noon}), tx.AddScan(ctx, target, radar.Scan{At: noon}))
				})
				if (err == nil) != (target == row) {
					t.Errorf("write %d gave %v", n, err)
				}
			})
		}
		writers.Wait()
		if logged := streamed(t, s.Scans, store.Filter{}); len(logged) != 20 {
			t.Errorf("%d rows are kept", len(logged))
		}
	})
}
