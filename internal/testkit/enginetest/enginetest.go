// Package enginetest opens a real engine on a temporary database.
package enginetest

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
)

// Open returns an engine with the configuration in yaml, which sees an empty environment. It is not running.
func Open(t testing.TB, yaml string) *engine.Engine {
	t.Helper()
	e, err := engine.Open(context.Background(), File(t, yaml), slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})))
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
