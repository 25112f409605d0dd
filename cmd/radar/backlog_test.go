package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/servertest"
	"plfm-radar/internal/testkit/storetest"
)

func TestAKillInTheMidstOfALargeScanLosesNoRow(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); killDuringBacklog(t, filepath.Join(t.TempDir(), "radar.db")) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); killDuringBacklog(t, storetest.Postgres(t)) })
}

func killDuringBacklog(t *testing.T, database string) {
	const size = 4000
	rows := make([]string, size)
	for n := range rows {
		rows[n] = fmt.Sprintf(`{"id": %d, "title": "Notice %[1]d", "price": %[1]d}`, n+1)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "[", strings.Join(rows, ","), "]")
	}))
	defer site.Close()
	r := &radar{T: t, database: database, config: filepath.Join(t.TempDir(), "radar.yaml")}
	port, err := servertest.FreePort()
	r.must(err)
	r.must(os.WriteFile(r.config, fmt.Appendf(nil, `
database: %q
listen: 127.0.0.1:%s
targets: [{id: t, url: %q, kind: list, items: {select: "$[*]", fields: {id: $.id, title: $.title, price: $.price}}}]
`, database, port, site.URL), 0o600))
	r.must(storetest.Open(t, database).Sync(t.Context()))
	db := r.openAside()
	defer func() { r.must(db.Close()) }()
	count := func(table string) (rows int) {
		r.must(db.QueryRow(`SELECT COUNT(*) FROM ` + table).Scan(&rows))
		return rows
	}

	kill := r.serve()
	r.until("the first items are written", func() bool { return count("items") > 0 })
	kill()
	if count("backlog") == 0 {
		t.Skip("the scan was over before the kill")
	}
	r.outliveLeases()
	kill = r.serve()
	r.until("the backlog is written", func() bool { return count("backlog") == 0 })
	kill()
	if items, points, events := count("items"), count("points"), count("events"); items != size || points != size || events != 0 {
		t.Errorf("%d items, %d points and %d events", items, points, events)
	}
}
