//go:build linux

package benchmarks

import (
	"cmp"
	"database/sql"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/testkit/enginetest"
)

// prose makes Chinese-like text from 20,000 words of which a few are very common, as in real writing.
func prose(seed, characters int) string {
	chance := rand.New(rand.NewPCG(uint64(seed), 1))
	words := rand.NewZipf(chance, 1.1, 2, 20_000)
	var text []rune
	for len(text) < characters {
		word := rune(words.Uint64())
		text = append(text, 0x4e00+word*7%3000, 0x4e00+word*13%2999)
	}
	return string(text)
}

func give(b *testing.B, e *engine.Engine, target, body string) scan.Result {
	result, err := e.Scanner.Push(b.Context(), scan.Job{Plan: e.Plan(), Target: e.Plan().Target(target)}, radar.Document{URL: "https://site.example/", Body: []byte(body)}, "")
	if must(b, err); result.Outcome != radar.ScanOK {
		b.Fatal(result.Error.EN)
	}
	return result
}

func openAside(b *testing.B, e *engine.Engine) *sql.DB {
	db, err := sql.Open("sqlite", e.Database.Reveal())
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	return db
}

// BenchmarkNewItemAmong700000 times the scan of one new item of 1,000 characters,
// with its story, score, snapshot, events and search index.
// Of the window, 5,000 items are text like the new ones, so that common phrases
// bring candidates to compare; the rest are rows with 20 index keys each.
func BenchmarkNewItemAmong700000(b *testing.B) {
	const window, written = 700_000, 5000
	e := enginetest.Open(b, `groups: [{id: g, keywords: {一一: 5, 融资: 5, 收购: 8}}]
defaults: {url: "https://site.example/", kind: list, group: g, items: {select: "$[*]", fields: {id: $.id, title: $.title, content: $.content}}}
targets: [{id: old}, {id: new}]`)
	row := func(n int) string {
		return fmt.Sprintf(`{"id": %d, "title": %q, "content": %q}`, n, prose(-n, 20), prose(n, 1000))
	}
	var rows []string
	for n := range written {
		rows = append(rows, row(n+1))
	}
	give(b, e, "old", "["+strings.Join(rows, ",")+"]")
	_, err := openAside(b, e).Exec(fmt.Sprintf(`
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO items (target_id, key_hash, item, first_seen, fields, raw) SELECT target_id, i, i, first_seen, '{}', '' FROM n, items WHERE id = 1;
		WITH RECURSIVE n(i) AS (SELECT -10 * %[1]d UNION ALL SELECT i + 1 FROM n WHERE i < 10 * %[1]d)
		INSERT INTO story_keys SELECT (SELECT MAX(week) FROM story_keys), i * (9223372036854775807 / (10 * %[1]d)), %d + 1 + abs(i * 7919) %% %[1]d FROM n`, window-written, written))
	must(b, err)
	give(b, e, "new", "["+row(window)+"]")
	// Every fifth item is a repost.
	for n := 1; b.Loop(); n++ {
		b.StopTimer()
		source := window + n
		if n%5 == 0 {
			source = n/5%written + 1
		}
		body := "[" + row(source) + "]"
		b.StartTimer()
		if isRepost := give(b, e, "new", body).Events[0].DuplicateOf != nil; isRepost != (n%5 == 0) {
			b.Fatalf("item %d was misjudged", n)
		}
	}
}

// BenchmarkGrowth plays three days of one target at its default interval. Its
// retention is cut to a day, so the last day's growth is what stays for a year;
// a day that nothing was pruned from is what each of the default 30 days holds.
func BenchmarkGrowth(b *testing.B) {
	const minutes = 24 * 60
	framed := func(minute int, content string) string {
		return fmt.Sprintf(`<html><meta name="token" content="%d"><nav>%s</nav>%s`, minute, prose(0, 33_000), content)
	}
	for _, c := range []struct {
		name, settings string
		every          int
		page           func(minute int) string
	}{
		{"product", "fields: {price: b}", 5, func(minute int) string { return framed(minute, fmt.Sprintf("<b>¥%d</b>", 100+minute/minutes)) }},
		{"list", "kind: list, items: {select: li, fields: {title: a, url: a@href}}", 10, func(minute int) (rows string) {
			for n := minute / 72; n > minute/72-30; n-- {
				rows += fmt.Sprintf(`<li><a href="/%d">%s</a>`, n, prose(n+1000, 24))
			}
			return framed(minute, rows)
		}},
		{"ranking", `kind: rank, items: {select: "$[*]", fields: {title: $.t, hot: $.h}}`, 1, func(minute int) string {
			type topic struct{ n, heat int }
			var topics []topic
			for n := minute / 6; n > minute/6-50; n-- {
				topics = append(topics, topic{n, int(1e6*math.Sin(float64(minute-6*n+1)/96)) + n%7*30_000})
			}
			slices.SortFunc(topics, func(a, b topic) int { return cmp.Compare(b.heat, a.heat) })
			var rows []string
			for _, t := range topics {
				rows = append(rows, fmt.Sprintf(`{"t": %q, "h": %d}`, prose(t.n+1000, 12), t.heat))
			}
			return "[" + strings.Join(rows, ",") + "]"
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := enginetest.Open(b, "retention: {thin_after: 1d, items: 1d, replies: 1d, scans: 1d}\ntargets: [{id: t, url: 'https://site.example/', "+c.settings+"}]")
			db, now := openAside(b, e), time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)
			e.Scanner.Now = func() time.Time { return now }
			days := 3
			if c.every > 1 {
				days = 23 // these grow by less than a page of the database a day
			}
			var stored, archived []float64
			for day := range days + 1 {
				var used, packed float64
				must(b, e.Tidy(b.Context()), db.QueryRow(`SELECT page_count * page_size / 1e6 FROM pragma_page_count, pragma_page_size`).Scan(&used))
				_ = filepath.Walk(e.Archive, func(_ string, info fs.FileInfo, err error) error {
					if err == nil && !info.IsDir() {
						packed += float64(info.Size()) / 1e6
					}
					return nil
				})
				stored, archived = append(stored, used), append(archived, packed)
				for minute := day * minutes; minute < (day+1)*minutes && day < days; minute, now = minute+c.every, now.Add(time.Duration(c.every)*time.Minute) {
					give(b, e, "t", c.page(minute))
				}
			}
			b.ReportMetric(stored[1]-stored[0], "MB/recent-day")
			b.ReportMetric((stored[days]-stored[2])/float64(days-2)*365, "MB/year")
			b.ReportMetric((archived[days]-archived[2])/float64(days-2)*365, "archive-MB/year")
		})
	}
}
