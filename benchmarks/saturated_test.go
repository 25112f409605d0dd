//go:build linux

package benchmarks

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/servertest"
)

// processorTimeOf sums the user and system time of the processes that are still running.
func processorTimeOf(pids ...int) (spent time.Duration) {
	for _, pid := range pids {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			continue
		}
		_, afterName, _ := strings.Cut(string(stat), ") ")
		for _, field := range strings.Fields(afterName)[11:13] {
			ticks, _ := strconv.Atoi(field)
			spent += time.Duration(ticks) * 10 * time.Millisecond
		}
	}
	return spent
}

// serverProcesses returns those of a PostgreSQL, or none for a file.
func serverProcesses(b *testing.B, database string) (pids []int) {
	if !store.IsPostgres(database) {
		return nil
	}
	db, err := sql.Open("pgx", database)
	must(b, err)
	var listed string
	must(b, db.QueryRow(`SELECT string_agg(pid::TEXT, ' ') FROM pg_stat_activity`).Scan(&listed), db.Close())
	for word := range strings.FieldsSeq(listed) {
		pid, _ := strconv.Atoi(word)
		pids = append(pids, pid)
	}
	return pids
}

// BenchmarkSaturated runs `radar serve` with more unchanged small documents falling due than it can scan.
func BenchmarkSaturated(b *testing.B) {
	const hosts, targets, length = 40, 8000, 10 * time.Second
	radar := radarBinary(b)
	onBothEngines(b, func(b *testing.B, setting string) {
		var fetched atomic.Int64
		var sites []string
		for range hosts {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				fetched.Add(1)
				_, _ = io.WriteString(w, `{"state": "open"}`)
			}))
			b.Cleanup(site.Close)
			sites = append(sites, site.URL)
		}
		port, err := servertest.FreePort()
		file := fmt.Sprintf("%slisten: 127.0.0.1:%s\nfetch: {host_interval: 0s, host_concurrency: 16}\n"+
			"defaults: {kind: json, interval: 1s}\ntargets: [%s]", setting, port,
			joined(targets, func(n int) string { return fmt.Sprintf(`{id: t%d, url: "%s/%[1]d"}`, n, sites[n%hosts]) }))
		serve := exec.Command(radar, "serve")
		serve.Dir, serve.Stderr = b.TempDir(), os.Stderr
		must(b, err, os.WriteFile(filepath.Join(serve.Dir, "radar.yaml"), []byte(file), 0o600), serve.Start())
		defer func() { must(b, serve.Process.Signal(syscall.SIGTERM), serve.Wait()) }()
		for began := time.Now(); fetched.Load() < targets*3/2; time.Sleep(100 * time.Millisecond) {
			if time.Since(began) > 5*time.Minute {
				b.Fatal("the baselines were not taken")
			}
		}
		database, err := strconv.Unquote(strings.TrimSpace(strings.TrimPrefix(setting, "database:")))
		must(b, err)
		server := serverProcesses(b, database)
		before, own, servers := fetched.Load(), processorTimeOf(serve.Process.Pid), processorTimeOf(server...)
		time.Sleep(length)
		scans := float64(fetched.Load() - before)
		b.ReportMetric(scans/length.Seconds(), "scans/s")
		b.ReportMetric(float64((processorTimeOf(serve.Process.Pid)-own).Microseconds())/scans, "radar-µs/scan")
		b.ReportMetric(float64((processorTimeOf(server...)-servers).Microseconds())/scans, "server-µs/scan")
	})
}
