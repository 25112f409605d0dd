package storetest

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/servertest"
)

// Text is sorted as in English where the server can, since that is what users' servers do, and SQLite does not.
const startPostgres = `
init() { "$programs/initdb" -D data -A trust -U radar -E UTF8 --no-locale --no-sync "$@"; }
programs=$2
init --locale-provider=icu --icu-locale=en || init
"$programs/postgres" -D data -p "$1" -h 127.0.0.1 -k "$PWD" -F -N 1000 &`

// server is the PostgreSQL that all test packages share.
var server struct {
	once sync.Once
	port string
	err  error
}

// Postgres returns the address of an empty schema in a new database, which is dropped when the test ends.
func Postgres(t testing.TB) string {
	t.Helper()
	needPostgres(t)
	name := copyOf(t, "template0")
	if err := execute(address(name), "CREATE SCHEMA own"); err != nil {
		t.Fatal(err)
	}
	return address(name) + "&search_path=own"
}

// ReadyPostgres is like Postgres, but the tables are there already, which spares the migrations.
func ReadyPostgres(t testing.TB) string {
	t.Helper()
	needPostgres(t)
	ready, err := template()
	if err != nil {
		t.Fatal(err)
	}
	return address(copyOf(t, ready))
}

var template = sync.OnceValues(func() (name string, err error) {
	name = newName()
	if err := administer("CREATE DATABASE " + name); err != nil {
		return "", err
	}
	s, err := store.Open(context.Background(), address(name))
	if err != nil {
		return "", err
	}
	return name, s.Close()
})

func needPostgres(t testing.TB) {
	t.Helper()
	programs := filepath.Dir(servertest.Find(t, "initdb", "/usr/lib/postgresql/*/bin/initdb"))
	server.once.Do(func() { server.err = start(programs) })
	if server.err != nil {
		t.Fatalf("cannot start PostgreSQL: %v", server.err)
	}
}

func start(programs string) (err error) {
	if server.port, err = servertest.StartShared("postgres", startPostgres, programs); err != nil {
		return err
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if err = administer("SELECT 1"); err == nil {
			break
		}
	}
	return err
}

func copyOf(t testing.TB, template string) (name string) {
	t.Helper()
	name = newName()
	if err := administer("CREATE DATABASE " + name + " TEMPLATE " + template); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := administer("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	return name
}

func administer(statement string) error { return execute(address("postgres"), statement) }

func newName() string { return "t" + strings.ToLower(rand.Text()) }

func address(database string) string {
	return fmt.Sprintf("postgres://radar@127.0.0.1:%s/%s?sslmode=disable", server.port, database)
}
