package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"

	"plfm-radar/internal/testkit/storetest"
)

func TestAKillInTheMiddleOfALargeScanLosesNoPoint(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); killLargeScans(t, filepath.Join(t.TempDir(), "radar.db")) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); killLargeScans(t, storetest.Postgres(t)) })
}

func killLargeScans(t *testing.T, database string) {
	const numbers = 5000 // more than one transaction writes
	var version atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		document, value := map[string]int64{}, version.Load()
		for n := range numbers {
			document["k"+strconv.Itoa(n)] = value
		}
		_ = json.NewEncoder(w).Encode(document)
	}))
	t.Cleanup(site.Close)
	r := &radar{T: t, database: database, config: filepath.Join(t.TempDir(), "radar.yaml")}
	r.must(os.WriteFile(r.config, fmt.Appendf(nil, `database: %q
listen: 127.0.0.1:0
fetch: {host_interval: 0s, timeout: 5m}
targets: [{id: wide, url: %q, kind: json, interval: 1s}]`, database, site.URL), 0o600))
	r.must(r.command("scan").Run())
	db := r.openAside()
	defer func() { r.must(db.Close()) }()
	count := func(table string) (rows int64) {
		_ = db.QueryRow(`SELECT COUNT(*) FROM ` + table).Scan(&rows) // SQLite is locked while it recovers
		return rows
	}

	for interrupted := false; !interrupted; interrupted = count("backlog") > 0 {
		if version.Add(1) > 20 {
			t.Fatal("no kill came between two parts of a scan")
		}
		kill := r.serve()
		r.until("the change is recorded", func() bool { return count("snapshots") > version.Load() })
		kill()
		r.outliveLeases()
	}

	kill := r.serve()
	versions := version.Load() + 1
	r.until("every point is there, once", func() bool { return count("points") == numbers*versions && count("backlog") == 0 })
	kill()
}
