package store_test

import (
	"fmt"
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestAnOlderFormatIsBackedUpAsItIs(t *testing.T) {
	for _, format := range []int{1, 2} {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			eachDatabase(t, func(t *testing.T, database string) { backUpAndUpgrade(t, database, format) })
		})
	}
}

func backUpAndUpgrade(t *testing.T, database string, format int) {
	backup := sqliteFile(t)
	if err := store.SetUpEarlier(t.Context(), database, format); err != nil {
		t.Fatal(err)
	}
	if err := store.Backup(t.Context(), database, backup); err != nil {
		t.Fatal(err)
	}
	for _, each := range []string{database, backup} {
		if got, err := store.Format(t.Context(), each); err != nil || got != format {
			t.Errorf("%s has the format %d: %v", each, got, err)
		}
	}
	if store.IsPostgres(database) {
		if _, err := store.Upgrade(t.Context(), database, t.TempDir()); err != nil {
			t.Fatal(err)
		}
	}
	for _, each := range []string{database, backup} {
		if got := outlines(t, storetest.Open(t, each), store.EventRange{Last: 1}); len(got) != 1 || got[0].Type != "added" {
			t.Errorf("once upgraded, %s has %+v", each, got)
		}
	}
}
