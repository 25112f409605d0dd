//go:build linux

package benchmarks

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// longPage has 100 bytes to a line, and one more line rewritten in each version.
func longPage(lines int) func(version int) string {
	text := make([]string, lines)
	for n := range text {
		text[n] = "<p>" + prose(n, 30) + "</p>"
	}
	return func(version int) string {
		text[version*397%lines] = "<p>" + prose(-version, 30) + "</p>"
		return strings.Join(text, "")
	}
}

// longFeed has 1 KB to an entry, and in each version one new entry that pushes the oldest out.
func longFeed(entries int) func(version int) string {
	var items []string
	return func(version int) string {
		for n := len(items); n < entries+version; n++ {
			item := fmt.Sprintf("<item><guid>%d</guid><title>%s</title><description>%s</description></item>", n, prose(n, 12), prose(-n, 300))
			items = slices.Insert(items, 0, item)
		}
		return `<rss version="2.0"><channel><title>News</title>` + strings.Join(items[:entries], "") + "</channel></rss>"
	}
}

func pushedRow(version int) string {
	return fmt.Sprintf(`[{"id": %d, "title": %q, "content": %q}]`, version, prose(version, 12), prose(-version, 210))
}

// BenchmarkSmallChanges gives what each small change of something large adds to the
// database, the processor time of its scan, and that of reading back one of the last 200 snapshots.
func BenchmarkSmallChanges(b *testing.B) {
	const (
		page   = "url: 'https://site.example/', learn_noise: false"
		feed   = "url: 'https://site.example/', kind: feed"
		pushes = `kind: push, secret: s, items: {select: "$[*]", fields: {id: $.id, title: $.title, content: $.content}}`
	)
	for _, c := range []struct {
		name, settings string
		changes        int
		versions       func() func(int) string
	}{
		{"page-1MB", page, 20, func() func(int) string { return longPage(10_000) }},
		{"page-8MB", page, 20, func() func(int) string { return longPage(85_000) }},
		{"feed-1000", feed, 20, func() func(int) string { return longFeed(1000) }},
		{"feed-10000", feed, 20, func() func(int) string { return longFeed(10_000) }},
		{"pushes-2000", pushes, 2000, func() func(int) string { return pushedRow }},
		{"pushes-20000", pushes, 20_000, func() func(int) string { return pushedRow }},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := enginetest.Open(b, "targets: [{id: t, "+c.settings+"}]")
			db, version := openAside(b, e), c.versions()
			stored := func() (size float64) {
				must(b, db.QueryRow(`SELECT (page_count - freelist_count) * page_size
					FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&size))
				return size
			}
			give(b, e, "t", version(0))
			before, began := stored(), processorTime(b)
			var lately time.Time
			for n := range c.changes {
				if n == c.changes-200 {
					lately = time.Now()
				}
				if len(give(b, e, "t", version(n+1)).Events) == 0 {
					b.Fatal("the change made no event")
				}
			}
			scanned := processorTime(b)
			b.ReportMetric((stored()-before)/1000/float64(c.changes), "KB/change")
			b.ReportMetric((scanned-began).Seconds()*1000/float64(c.changes), "ms/change")
			read := 0
			must(b, e.Store.Snapshots(b.Context(), store.Filter{Since: lately}, func(store.Snapshot) error { read++; return nil }))
			b.ReportMetric((processorTime(b)-scanned).Seconds()*1000/float64(read), "ms/snapshot-read")
		})
	}
}
