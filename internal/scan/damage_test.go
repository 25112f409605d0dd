package scan_test

import (
	"database/sql"
	"errors"
	"testing"

	"plfm-radar/internal/store"
)

// damage cuts short every body in some tables.
func (r *rig) damage(tables ...string) {
	driver, address := "sqlite", "file:"+r.database+"?_busy_timeout=30000"
	if store.IsPostgres(r.database) {
		driver, address = "pgx", r.database
	}
	db, err := sql.Open(driver, address)
	for _, table := range tables {
		if err == nil {
			_, err = db.Exec(`UPDATE ` + table + ` SET body = SUBSTR(body, 1, 9)`)
		}
	}
	if err := errors.Join(err, db.Close()); err != nil {
		r.Fatal(err)
	}
}

func TestADamagedStateMissesNoChange(t *testing.T) {
	onBoth(t, twoLists, func(r *rig) {
		r.scan("a", rows("first"))
		r.damage("states")
		r.expect("a", rows("second", "first"), "normal added second")
		r.damage("states")
		r.expect("a", rows("second", "first")+" ", "")
		r.damage("snapshots") // the state is whole again
		r.expect("a", rows("third", "second", "first"), "normal added third")
		r.damage("states", "snapshots")
		r.expect("a", rows("fourth", "third", "second", "first"), "")
		r.expect("a", rows("fifth", "fourth", "third", "second", "first"), "normal added fifth")
	})
}

func TestADamagedBacklogStopsNoScan(t *testing.T) {
	onBoth(t, twoLists, func(r *rig) {
		r.scan("a", rows("first"))
		r.leaveBacklog("a", "lost")
		r.damage("backlog")
		r.expect("a", rows("second", "first"), "normal added second")
		if left, err := r.Store.Backlogged(r.Context()); len(left) != 0 || err != nil {
			r.Errorf("a backlog is left for %v (%v)", left, err)
		}
	})
}
