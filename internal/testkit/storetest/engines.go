package storetest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// OnSQLite is the setting that keeps a test to a file beside its configuration.
const OnSQLite = "database: radar.db\n"

// passes is the state of RunOnBothEngines.
var passes struct {
	onPostgres bool
	// asked holds the names of the tests that have called Database.
	asked sync.Map
}

// RunOnBothEngines is for TestMain. It runs the tests, and then once more on PostgreSQL those that called Database.
// Those named TestBrowser… run once: they are about the page, and Chromium is dear.
func RunOnBothEngines(m *testing.M) {
	code := m.Run()
	var names []string
	for name := range passes.asked.Range {
		names = append(names, regexp.QuoteMeta(name.(string)))
	}
	if code != 0 || len(names) == 0 {
		os.Exit(code)
	}
	again := "^(" + strings.Join(names, "|") + ")$"
	if _, subtests, given := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); given {
		again += "/" + subtests
	}
	for name, value := range map[string]string{"test.run": again, "test.bench": "", "test.fuzz": ""} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	passes.onPostgres = true
	os.Exit(m.Run())
}

// Database returns a new database for a test that holds on either engine:
// a file in the folder, or an address in the second pass of RunOnBothEngines.
func Database(t testing.TB, folder string) string {
	t.Helper()
	if passes.onPostgres {
		t.Log("on PostgreSQL")
		return ReadyPostgres(t)
	}
	if strings.HasPrefix(t.Name(), "Test") && !strings.HasPrefix(t.Name(), "TestBrowser") {
		name, _, _ := strings.Cut(t.Name(), "/")
		passes.asked.Store(name, true)
	}
	return filepath.Join(folder, "radar.db")
}
