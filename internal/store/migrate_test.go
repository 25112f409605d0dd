package store_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

const nextMigration = `ALTER TABLE targets ADD COLUMN colour TEXT`

func sqliteFile(t testing.TB) string { return filepath.Join(t.TempDir(), "radar.db") }

func eachDatabase(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, sqliteFile(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, storetest.Postgres(t)) })
}

// use opens a database, adds targets to it and closes it. It returns how many it then has.
func use(t *testing.T, database string, targets ...string) int {
	t.Helper()
	s, err := store.Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range targets {
		defineTarget(t, s, name)
	}
	statuses, err := s.Statuses(t.Context())
	if err := closed(s, err); err != nil {
		t.Fatal(err)
	}
	return len(statuses)
}

func closed(s *store.Store, err error) error {
	if err != nil {
		return err
	}
	return s.Close()
}

func atOnce(t *testing.T, open func() (*store.Store, error)) {
	var starters sync.WaitGroup
	for range 4 {
		starters.Go(func() {
			if err := closed(open()); err != nil {
				t.Error(err)
			}
		})
	}
	starters.Wait()
}

// serveLater opens a database as the server of a later release does.
func serveLater(t *testing.T, database, migration string, folders ...string) (*store.Store, error) {
	if store.IsPostgres(database) {
		if _, err := store.UpgradeLater(t.Context(), database, migration, folders...); err != nil {
			return nil, err
		}
	}
	return store.OpenLater(t.Context(), database, migration)
}

func backupOf(t *testing.T, database string) string {
	t.Helper()
	backups, _ := filepath.Glob(database + ".format-*")
	if len(backups) != 1 {
		t.Fatalf("want one backup, got %v", backups)
	}
	return backups[0]
}

func TestProcessesMayStartAndUpgradeAtTheSameMoment(t *testing.T) {
	eachDatabase(t, func(t *testing.T, database string) {
		atOnce(t, func() (*store.Store, error) { return store.Open(t.Context(), database) })
		use(t, database, "a")
		folder := t.TempDir()
		atOnce(t, func() (*store.Store, error) { return serveLater(t, database, nextMigration, folder) })
		if store.IsPostgres(database) {
			address, _, _ := strings.Cut(database, "?")
			database = filepath.Join(folder, "postgres-"+filepath.Base(address))
		}
		if use(t, backupOf(t, database)) != 1 {
			t.Error("the backup lacks the target")
		}
	})
}

func TestTheBackupIsOfTheLatestUpgrade(t *testing.T) {
	database := sqliteFile(t)
	upgrade := func() {
		if err := closed(store.OpenLater(t.Context(), database, nextMigration)); err != nil {
			t.Fatal(err)
		}
	}
	use(t, database, "before")
	upgrade()
	// The user goes back to the old release for a while, and leaves the backup where it is.
	old, err := os.ReadFile(backupOf(t, database))
	if err == nil {
		err = os.WriteFile(database, old, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	use(t, database, "meanwhile")
	upgrade()
	if targets := use(t, backupOf(t, database)); targets != 2 {
		t.Errorf("the backup has %d of 2 targets", targets)
	}
}

func TestAnUpgradeClearsTheBackupOfAKilledOne(t *testing.T) {
	database := sqliteFile(t)
	use(t, database, "a")
	// A failed upgrade shows the backup's name.
	if err := closed(store.OpenLater(t.Context(), database, "nonsense")); err == nil {
		t.Fatal("no error")
	}
	backup := backupOf(t, database)
	if err := os.Rename(backup, backup+".partial-1"); err != nil {
		t.Fatal(err)
	}
	if err := closed(store.OpenLater(t.Context(), database, nextMigration)); err != nil || backupOf(t, database) != backup {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsUpgradedWithoutABackup(t *testing.T) {
	database := sqliteFile(t)
	use(t, database, "a")
	if err := closed(store.OpenLater(t.Context(), database, "nonsense")); err == nil {
		t.Fatal("no error")
	}
	backup := backupOf(t, database)
	if err := os.Remove(backup); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(backup, "in the way"), 0o700); err != nil {
		t.Fatal(err)
	}
	err := closed(store.OpenLater(t.Context(), database, nextMigration))
	if err == nil || !strings.Contains(err.Error(), "no backup could be made") || use(t, database) != 1 || backupOf(t, database) != backup {
		t.Errorf("got %v", err)
	}
}

func TestAFailedUpgradeChangesNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, database string) {
		use(t, database, "a")
		if err := closed(serveLater(t, database, `DELETE FROM targets; nonsense`, t.TempDir())); err == nil {
			t.Fatal("no error")
		}
		if use(t, database) != 1 {
			t.Error("half of the migration was kept")
		}
	})
}

func TestADatabaseFromANewerReleaseIsRefusedUntouched(t *testing.T) {
	eachDatabase(t, func(t *testing.T, database string) {
		if err := closed(store.OpenLater(t.Context(), database, nextMigration)); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(database)
		if _, err := store.Open(t.Context(), database); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("got %v", err)
		}
		if after, err := os.ReadFile(database); !store.IsPostgres(database) && (err != nil || !bytes.Equal(before, after)) {
			t.Errorf("the file was changed, or %v", err)
		}
	})
}

func TestAnotherKindOfFileIsRefusedUntouched(t *testing.T) {
	database, text := sqliteFile(t), bytes.Repeat([]byte("targets: []\n"), 100)
	if err := os.WriteFile(database, text, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := store.Open(t.Context(), database)
	if after, _ := os.ReadFile(database); err == nil || !strings.Contains(err.Error(), "is no database") || !bytes.Equal(after, text) {
		t.Errorf("got %v", err)
	}
}

func TestPostgreSQLIsUpgradedOnlyOnRequestAndAfterABackup(t *testing.T) {
	database := storetest.Postgres(t)
	use(t, database, "a")
	if err := closed(store.OpenLater(t.Context(), database, nextMigration)); err == nil || !strings.Contains(err.Error(), "`radar serve`") {
		t.Errorf("a command gave %v", err)
	}
	noFolder := filepath.Join(os.DevNull, "backups")
	if err := closed(serveLater(t, database, nextMigration, noFolder)); err == nil || !strings.Contains(err.Error(), "no backup could be made") {
		t.Errorf("without a place for the backup: %v", err)
	}
	use(t, database) // it is still of this format
	backup, err := store.UpgradeLater(t.Context(), database, nextMigration, noFolder, t.TempDir())
	if err != nil || use(t, backup) != 1 {
		t.Errorf("the second folder should have the backup: %v", err)
	}
}

func TestAnEmptiedFileIsNoNewDatabase(t *testing.T) {
	database, yesterday := sqliteFile(t), time.Now().Add(-24*time.Hour)
	log := database + "-wal"
	err := errors.Join(os.WriteFile(database, nil, 0o600), os.Chtimes(database, yesterday, yesterday), os.WriteFile(log, []byte("log"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{closed(store.Open(t.Context(), database)), store.Backup(t.Context(), database, sqliteFile(t))} {
		if err == nil || !strings.Contains(err.Error(), "0 bytes") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := os.Stat(log); err != nil {
		t.Errorf("what might be rescued is gone: %v", err)
	}
}
