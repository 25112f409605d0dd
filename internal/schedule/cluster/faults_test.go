package cluster_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

// outage checks that a fault fails the check while no scan is due, and that a change made meanwhile is told once afterwards.
func outage(t *testing.T, database, through, words string, begin func() (end func())) {
	web := newSite(t, nil)
	n := start(t, web.plan("1h", "/a"), through)[0]
	until(t, "the target is read", func() bool { return n.scans.Load() == 1 })
	must(t, n.Check())
	end := begin()
	web.version.Add(1)
	until(t, "the check says "+words, func() bool { return says(n.Check(), words) })
	end()
	n.write(t, func(ctx context.Context, tx store.Tx) error { return tx.ScanNow(ctx, "t0") })
	until(t, "the change is sent", func() bool { _, alerted := web.count(""); return alerted == 1 })
	until(t, "the check passes", func() bool { return n.Check() == nil })
	if events := number(t, connect(t, database), `SELECT COUNT(*) FROM events`); events != 1 {
		t.Errorf("%d events are recorded", events)
	}
}

func TestALockedSQLiteFailsTheCheckUntilItIsFree(t *testing.T) {
	t.Parallel()
	database := filepath.Join(t.TempDir(), "radar.db")
	outage(t, database, database, "locked", func() func() {
		tx, err := connect(t, "file:"+database+"?_busy_timeout=30000&_txlock=immediate").Begin()
		must(t, err)
		return func() { must(t, tx.Rollback()) }
	})
}

func TestACutConnectionFailsTheCheckUntilItIsBack(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	line := newRelay(t, database)
	outage(t, database, line.address, "PostgreSQL cannot be reached", func() func() {
		line.cut(true)
		return func() { line.cut(false) }
	})
}

func TestAHungWriterTimesOutAndLosesTheLock(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	line, other := newRelay(t, database), storetest.Open(t, database)
	hung := storetest.Open(t, line.address+"&answer_timeout=2s")
	err := hung.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
		line.frozen.Lock()
		defer line.frozen.Unlock()
		err := tx.ScanNow(ctx, "lost")
		if err := other.Probe(ctx); err != nil {
			t.Errorf("beside a hung writer: %v", err)
		}
		return err
	})
	if !says(err, "did not answer") {
		t.Errorf("the hung write gave %v", err)
	}
	must(t, hung.Probe(t.Context()))
	if _, found, err := other.Status(t.Context(), "lost"); found || err != nil {
		t.Errorf("the failed write was kept: %v", err)
	}
}

func TestAWriteOutlivesItsIdleConnection(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	s := storetest.Open(t, database+"&application_name=doomed")
	must(t, s.Probe(t.Context()))
	if number(t, connect(t, database), `SELECT COUNT(pg_terminate_backend(pid, 60000)) FROM pg_stat_activity WHERE application_name = 'doomed'`) == 0 {
		t.Fatal("no connection was ended")
	}
	must(t, s.Probe(t.Context()))
}
