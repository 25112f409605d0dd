package store_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func unpackRelease(t *testing.T, format int) (path string) {
	file, err := os.Open(fmt.Sprintf("../cli/testdata/released/format-%d/radar.db.gz", format))
	if err != nil {
		t.Fatal(err)
	}
	packed, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	database, err := io.ReadAll(packed)
	path = filepath.Join(t.TempDir(), "radar.db")
	if err := errors.Join(err, file.Close(), os.WriteFile(path, database, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// The command line's tests hold what SQLite makes of each release to its exports.
func TestPostgresUpgradesAReleaseAsSQLiteDoesAndHistoryGoesOn(t *testing.T) {
	for _, format := range []int{1, 2} {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			path, address := unpackRelease(t, format), storetest.Postgres(t)
			if err := store.CopyFormat(t.Context(), format, path, address); err != nil {
				t.Fatal(err)
			}
			backup, err := store.Upgrade(t.Context(), address, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			lite := storetest.Open(t, path)
			snapshots, events := streamed(t, lite.Snapshots, store.Filter{}), streamed(t, lite.Events, store.Filter{})
			for _, s := range []*store.Store{lite, storetest.Open(t, address), storetest.Open(t, backup)} {
				scanAgain(t, s, snapshots)
				if len(s.Differences(t, "snapshots")) == 0 {
					t.Error("no released snapshot became a difference")
				}
				if !reflect.DeepEqual(streamed(t, s.Snapshots, store.Filter{})[:len(snapshots)], snapshots) {
					t.Error("the snapshots differ")
				}
				if !reflect.DeepEqual(streamed(t, s.Events, store.Filter{}), events) {
					t.Error("the events differ")
				}
			}
		})
	}
}

// scanAgain stores the snapshots once more, a year later.
func scanAgain(t *testing.T, s *store.Store, snapshots []store.Snapshot) {
	for _, snapshot := range snapshots {
		status, _, statusErr := s.Status(t.Context(), snapshot.Target)
		state, at := radar.State{Snapshot: snapshot.Snapshot}, snapshot.At.Add(365*24*time.Hour)
		packed, err := s.PackSnapshot(t.Context(), status.Row, at, state, radar.Document{})
		if err := errors.Join(statusErr, err); err != nil {
			t.Fatal(err)
		}
		save(t, s, packed)
	}
}
