// Package storetest opens real, empty databases for tests.
package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/servertest"
)

// Each runs a test on SQLite and on PostgreSQL.
func Each(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Open(t, Postgres(t))) })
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

// server is the one PostgreSQL of this test process.
var server struct {
	once    sync.Once
	address string
	admin   *sql.DB
	// lifeline stays referenced, since closing it stops the server.
	lifeline io.Closer
	err      error
}

// Postgres returns the address of a new, empty schema on a server that the first call starts.
func Postgres(t testing.TB) string {
	t.Helper()
	programs := filepath.Dir(servertest.Find(t, "initdb", "/usr/lib/postgresql/*/bin/initdb"))
	server.once.Do(func() { server.err = start(programs) })
	if server.err != nil {
		t.Fatalf("cannot start PostgreSQL: %v", server.err)
	}
	schema := "t" + strings.ToLower(rand.Text())
	if _, err := server.admin.Exec("CREATE SCHEMA " + schema); err != nil {
		t.Fatal(err)
	}
	return server.address + "&search_path=" + schema
}

func start(programs string) error {
	port, err := servertest.FreePort()
	if err != nil {
		return err
	}
	const script = `"$1/initdb" -D data -A trust -U radar -E UTF8 --no-locale --no-sync; "$1/postgres" -D data -p "$2" -h 127.0.0.1 -k "$PWD" -F &`
	if server.lifeline, err = servertest.Start(script, programs, port); err != nil {
		return err
	}
	server.address = fmt.Sprintf("postgres://radar@127.0.0.1:%s/postgres?sslmode=disable", port)
	if server.admin, err = sql.Open("pgx", server.address); err != nil {
		return err
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if err = server.admin.Ping(); err == nil {
			return nil
		}
	}
	return errors.Join(err, server.lifeline.Close())
}
