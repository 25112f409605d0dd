// Package enginetest opens a real engine on a temporary database.
package enginetest

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/servertest"
	"plfm-radar/internal/testkit/storetest"
)

// Tests name hosts that are not theirs. A request for one ends at a closed port, in this process and in those that it starts.
func init() {
	closed, err := servertest.FreePort()
	if err == nil {
		err = os.Setenv("all_proxy", "http://127.0.0.1:"+closed)
	}
	if err == nil {
		err = os.Setenv("no_proxy", "127.0.0.1") // Go spares loopback by itself, but urlwatch does not
	}
	if err != nil {
		panic(err)
	}
}

var namesDatabase = regexp.MustCompile(`(?m)^database:`)

// Open returns an engine with the configuration in yaml, which sees an empty environment. It is not running.
// Unless yaml names a database, it has that of storetest.Database.
func Open(t testing.TB, yaml string) *engine.Engine {
	t.Helper()
	file := File(t, yaml)
	if !namesDatabase.MatchString(yaml) {
		file.Database = radar.Secret(storetest.Database(t, filepath.Dir(file.Path)))
	}
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	e, err := engine.Open(context.Background(), file, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

// File reads yaml as a configuration file in a temporary folder.
func File(t testing.TB, yaml string) *config.File {
	t.Helper()
	file, err := config.Parse(filepath.Join(t.TempDir(), "radar.yaml"), []byte(yaml), func(string) (string, bool) { return "", false })
	if err != nil {
		t.Fatal(err)
	}
	return file
}
