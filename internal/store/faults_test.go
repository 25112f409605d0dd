package store

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func openForFaults(t *testing.T) (s *Store, path string) {
	path = filepath.Join(t.TempDir(), "radar.db")
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s, path
}

func TestAFullDiskKeepsNothingOfAWriteAndSaysSo(t *testing.T) {
	s, _ := openForFaults(t)
	write := func(pages string) error {
		return s.Write(t.Context(), func(ctx context.Context, tx Tx) error {
			if err := errors.Join(tx.run(ctx, "PRAGMA max_page_count = "+pages), tx.ScanNow(ctx, "small")); err != nil {
				return err
			}
			return tx.ScanNow(ctx, strings.Repeat("large", 100_000))
		})
	}
	err := write("1") // which means no more than now
	if kept, _ := s.Statuses(t.Context()); err == nil || !strings.Contains(radar.Explain(err).EN, "disk is full; free some space") || len(kept) != 0 {
		t.Errorf("%d rows are kept after %v", len(kept), err)
	}
	err = write("100000")
	if kept, _ := s.Statuses(t.Context()); err != nil || len(kept) != 2 {
		t.Errorf("with room again, %d rows are kept after %v", len(kept), err)
	}
}

func TestAnExitDoesNotWaitForALock(t *testing.T) {
	s, path := openForFaults(t)
	other, err := sql.Open("sqlite", "file:"+path+"?_txlock=immediate")
	if err = errors.Join(err, s.Probe(t.Context())); err != nil {
		t.Fatal(err)
	}
	defer other.Close() //nolint:errcheck // It wrote nothing.
	lock, err := other.Begin()
	if err != nil {
		t.Fatal(err)
	}
	s.Abandon()
	if err := s.Probe(t.Context()); err == nil || !strings.Contains(err.Error(), "locked by another process") {
		t.Errorf("the write gave %v", err)
	}
	if err := lock.Rollback(); err != nil {
		t.Fatal(err)
	}
}

func TestABadAnswerTimeoutIsRefused(t *testing.T) {
	for _, value := range []string{"soon", "30", "10ms"} {
		if _, err := postgresConfig("postgres://radar@127.0.0.1/radar?answer_timeout=" + value); err == nil || !strings.Contains(err.Error(), "such as 2m") {
			t.Errorf("%s gives %v", value, err)
		}
	}
}
