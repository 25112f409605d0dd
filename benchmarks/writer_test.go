//go:build linux

package benchmarks

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/servertest"
	"plfm-radar/internal/testkit/storetest"
)

// onBothEngines gives a benchmark the first line of a configuration with a new database.
func onBothEngines(b *testing.B, run func(b *testing.B, database string)) {
	b.Run("sqlite", func(b *testing.B) { run(b, fmt.Sprintf("database: %q\n", filepath.Join(b.TempDir(), "radar.db"))) })
	b.Run("postgres", func(b *testing.B) { run(b, fmt.Sprintf("database: %q\n", storetest.Postgres(b))) })
}

func joined(count int, each func(n int) string) string {
	parts := make([]string, count)
	for n := range parts {
		parts[n] = each(n)
	}
	return strings.Join(parts, ",")
}

// longestWait does some work, and reports the longest that a small write had to wait meanwhile.
func longestWait(b *testing.B, e *engine.Engine, work func()) {
	var done atomic.Bool
	var longest time.Duration
	var beside sync.WaitGroup
	beside.Go(func() {
		for ; !done.Load(); time.Sleep(10 * time.Millisecond) {
			began := time.Now()
			if err := e.Store.WriteRoutine(b.Context(), func(context.Context, store.Tx) error { return nil }); err != nil {
				b.Error(err)
				return
			}
			longest = max(longest, time.Since(began))
		}
	})
	b.ResetTimer()
	before := processorTime(b)
	work()
	b.ReportMetric((processorTime(b) - before).Seconds(), "cpu-s")
	done.Store(true)
	beside.Wait()
	b.ReportMetric(longest.Seconds(), "s-others-wait")
}

// BenchmarkLargeResult records one large result, at a usual size and at ten times that.
func BenchmarkLargeResult(b *testing.B) {
	closed, err := servertest.FreePort()
	must(b, err)
	target := `targets: [{id: t, url: "http://127.0.0.1:` + closed + `/", group: g, `
	list := target + `kind: list, items: {select: "$[*]", fields: {id: $.id, title: $.title, content: $.content}}}]`
	const group = "groups: [{id: g, keywords: {融资: 5}}]\n"
	rows := func(from, count, characters int) string {
		return "[" + joined(count, func(n int) string {
			return fmt.Sprintf(`{"id": %d, "title": %q, "content": %q}`, from+n, prose(-from-n, 20), prose(from+n, characters))
		}) + "]"
	}
	for _, c := range []struct {
		name  string
		sizes []int
		// prepare returns the engine, and the document whose scan is measured.
		prepare func(b *testing.B, database string, size int) (*engine.Engine, string)
	}{
		{"numbers", []int{50_000, 250_000}, func(b *testing.B, database string, size int) (*engine.Engine, string) {
			numbers := func(plus int) string {
				return "{" + joined(size, func(n int) string { return fmt.Sprintf(`"k%d": %d`, n, n+plus) }) + "}"
			}
			e := enginetest.Open(b, database+group+target+"kind: json}]")
			give(b, e, "t", numbers(0))
			return e, numbers(1)
		}},
		{"first-items", []int{5000, 50_000}, func(b *testing.B, database string, size int) (*engine.Engine, string) {
			return enginetest.Open(b, database+group+list), rows(1, size, 100)
		}},
		{"new-rows", []int{10_000, 100_000}, func(b *testing.B, database string, size int) (*engine.Engine, string) {
			e := enginetest.Open(b, database+group+list)
			give(b, e, "t", rows(1, 10, 0))
			return e, rows(1, size, 0)
		}},
		{"most-events", []int{judge.MaxEvents}, func(b *testing.B, database string, size int) (*engine.Engine, string) {
			e := enginetest.Open(b, database+group+list)
			give(b, e, "t", rows(1, 1, 1000))
			return e, rows(1, size, 1000)
		}},
		{"keywords", []int{5000, 50_000}, func(b *testing.B, database string, size int) (*engine.Engine, string) {
			e := enginetest.Open(b, database+group+list)
			give(b, e, "t", rows(1, 5000, 100))
			keywords := joined(size, func(n int) string { return fmt.Sprintf("%s%d: 1", prose(n, 2), n) })
			must(b, e.Live.Apply(b.Context(), enginetest.File(b, database+"groups: [{id: g, keywords: {"+keywords+"}}]\n"+list)))
			return e, rows(1, 5001, 100)
		}},
	} {
		for _, size := range c.sizes {
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				onBothEngines(b, func(b *testing.B, database string) {
					e, document := c.prepare(b, database, size)
					longestWait(b, e, func() { give(b, e, "t", document) })
				})
			})
		}
	}
}

// BenchmarkRecording hands small documents to one target or to many at once, without the network or the queue
// of a cluster. Its processor time is the radar's, without that of PostgreSQL.
func BenchmarkRecording(b *testing.B) {
	const scans = 10_000
	for _, c := range []struct {
		name           string
		targets, every int
	}{{"alone", 1, scans}, {"unchanged", 100, scans}, {"tenth-changes", 100, 10}, {"each-changes", 100, 1}} {
		b.Run(c.name, func(b *testing.B) {
			onBothEngines(b, func(b *testing.B, database string) {
				all := joined(c.targets, func(n int) string { return fmt.Sprintf(`{id: t%d, kind: push, secret: s}`, n) })
				e := enginetest.Open(b, database+"targets: ["+all+"]")
				var scanning sync.WaitGroup
				b.ResetTimer()
				before := processorTime(b)
				for n := range c.targets {
					job := scan.Job{Plan: e.Plan(), Target: e.Plan().Target(fmt.Sprint("t", n))}
					scanning.Go(func() {
						for round := range scans / c.targets {
							body := fmt.Appendf(nil, `{"n": %d}`, (round+n)/c.every)
							if _, err := e.Scanner.Push(b.Context(), job, radar.Document{Body: body}, ""); err != nil {
								b.Error(err)
							}
						}
					})
				}
				scanning.Wait()
				b.ReportMetric(scans/b.Elapsed().Seconds(), "scans/s")
				b.ReportMetric(float64((processorTime(b)-before).Microseconds())/scans, "cpu-µs/scan")
			})
		})
	}
}
