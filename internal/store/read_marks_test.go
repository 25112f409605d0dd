package store_test

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestAnUpgradeLeavesTheReadMarkerWithTheOwner(t *testing.T) {
	database := filepath.Join(t.TempDir(), "radar.db")
	if err := store.SetUpEarlier(t.Context(), database, 2); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", database)
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.ExecContext(t.Context(), `UPDATE counters SET value = 7 WHERE name = 'read'`)
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	s := storetest.Open(t, database)
	for user, want := range []int64{7, 0} {
		if got, err := s.For(int64(user), nil).ReadUpTo(t.Context()); err != nil || got != want {
			t.Errorf("user %d has read up to %d (%v), want %d", user, got, err, want)
		}
	}
}
