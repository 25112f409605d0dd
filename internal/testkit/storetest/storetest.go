// Package storetest opens real, empty databases for tests.
package storetest

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"plfm-radar/internal/store"
)

// Each runs a test on SQLite and on PostgreSQL.
func Each(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Open(t, ReadyPostgres(t))) })
}

// SQLite opens a database in a temporary folder.
func SQLite(t testing.TB) *store.Store { return Open(t, filepath.Join(t.TempDir(), "radar.db")) }

// Open opens a database until the test ends.
func Open(t testing.TB, database string) *store.Store {
	t.Helper()
	s, err := store.Open(context.Background(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Exec runs SQL behind the store's back.
func Exec(t testing.TB, database, statement string) {
	t.Helper()
	if err := execute(database, statement); err != nil {
		t.Fatal(err)
	}
}

// execute has a connection of its own each time, since a pool cannot be shared with a synctest bubble.
func execute(database, statement string) error {
	driver := "sqlite"
	if store.IsPostgres(database) {
		driver = "pgx"
	}
	db, err := sql.Open(driver, database)
	if err != nil {
		return err
	}
	_, err = db.Exec(statement)
	return errors.Join(err, db.Close())
}
