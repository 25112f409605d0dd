package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestACrashJustAfterTheFileIsMadeLeavesADatabase(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "radar.db")
	if err := createSQLite(path); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	const incremental = 2
	var vacuum int
	if err := s.writers.QueryRowContext(t.Context(), "PRAGMA auto_vacuum").Scan(&vacuum); err != nil || vacuum != incremental {
		t.Errorf("auto_vacuum is %d, %v", vacuum, err)
	}
}
