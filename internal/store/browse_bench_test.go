package store_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func onBothEngines(b *testing.B, run func(*testing.B, *store.Store)) {
	b.Run("sqlite", func(b *testing.B) { run(b, storetest.SQLite(b)) })
	b.Run("postgres", func(b *testing.B) { run(b, storetest.Open(b, storetest.Postgres(b)+"&answer_timeout=20m")) })
}

// prose draws Chinese characters, a few of them often and most of them seldom.
func prose(random *rand.Rand, length int) string {
	characters := rand.NewZipf(random, 1.1, 5, 3000)
	text := make([]rune, length)
	for i := range text {
		text[i] = '一' + rune(characters.Uint64())
	}
	return string(text)
}

// BenchmarkBrowse reads pages from a million events on 1,000 targets, with 200,000 items, scans and alerts.
func BenchmarkBrowse(b *testing.B) {
	onBothEngines(b, func(b *testing.B, s *store.Store) {
		random := rand.New(rand.NewPCG(1, 2))
		pattern := make([]store.Judged, 10_000)
		for i := range pattern {
			// The two words never meet, nor do the odd group and the high level.
			item := titled(fmt.Sprint("key", i), []string{"华为 phone ", "小米 watch "}[i%2]+prose(random, 12))
			level := []radar.Level{radar.High, radar.Normal, radar.Low, radar.Low, radar.Low, radar.Low}[i%6]
			pattern[i] = store.Judged{Group: []string{"even", "odd"}[i%2], Event: radar.Event{Item: item.Key, New: radar.Object(item.Fields), Level: level}}
		}
		withTargets(b, s, 1000, func(ctx context.Context, tx store.Tx, rows []int64) error {
			return s.RepeatEvents(ctx, tx, pattern, rows, 100, browseStart.UnixMilli())
		})
		var odd []string
		for i := 1; i < 1000; i += 2 {
			odd = append(odd, fmt.Sprint("t", i))
		}
		ctx, old := b.Context(), browseStart.AddDate(0, 1, 0)
		page := func(name string, want int, read func() (int, error)) {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					if got, err := read(); err != nil || got != want {
						b.Fatalf("%d rows, %v; want %d", got, err, want)
					}
				}
			})
		}
		events := func(name string, want int, q store.EventQuery) {
			page(name, want, func() (int, error) { return counted(s.Browse(ctx, q)) })
		}
		events("all", 50, store.EventQuery{})
		events("high", 50, store.EventQuery{Level: radar.High})
		events("target", 50, store.EventQuery{Targets: odd[:1]})
		events("20 targets", 50, store.EventQuery{Targets: odd[:20]})
		events("500 targets", 50, store.EventQuery{Targets: odd})
		events("group", 50, store.EventQuery{Group: "odd", Unread: true})
		events("item", 50, store.EventQuery{Item: "key7"})
		events("old span", 50, store.EventQuery{Since: old.AddDate(0, 0, -7), Until: old})
		events("common word", 50, store.EventQuery{Text: "华为"})
		events("common word in an old span", 50, store.EventQuery{Text: "华", Until: old})
		events("miss word", 0, store.EventQuery{Text: "苹果"})
		events("miss group and level", 0, store.EventQuery{Group: "odd", Level: radar.High})
		events("miss target and level", 0, store.EventQuery{Targets: odd[:1], Level: radar.High})
		events("miss target and word", 0, store.EventQuery{Targets: odd[:1], Text: "华为"})
		events("miss 20 targets and word", 0, store.EventQuery{Targets: odd[:20], Text: "华为"})
		events("miss two common words", 0, store.EventQuery{Text: "华为 小米"})
		events("miss two common English words", 0, store.EventQuery{Text: "phone watch"})
		events("two common words", 50, store.EventQuery{Text: "华为 phone"})
		events("miss 500 targets and level", 0, store.EventQuery{Targets: odd, Level: radar.High})
		page("search items", 50, func() (int, error) { return counted(s.SearchItems(ctx, "华为", 0, 0)) })
		page("miss items", 0, func() (int, error) { return counted(s.SearchItems(ctx, "苹果", 0, 0)) })
		page("items", 50, func() (int, error) { return counted(s.BrowseItems(ctx, "t1", 0, 0)) })
		page("scans", 50, func() (int, error) { return counted(s.BrowseScans(ctx, "t1", 0, 0)) })
		page("stories", 50, func() (int, error) { return counted(s.Stories(ctx, 0, 0)) })
		for _, q := range []store.AlertQuery{{Status: radar.AlertFailed}, {Channel: "other"}, {Channel: "team", Status: radar.AlertFailed}} {
			page("miss alerts "+q.Channel+string(q.Status), 0, func() (int, error) { return counted(s.BrowseAlerts(ctx, q)) })
		}
	})
}

func counted[T any](rows []T, err error) (int, error) { return len(rows), err }

// BenchmarkIndexedScan commits ten new items with titles of 30 characters, each with its event.
func BenchmarkIndexedScan(b *testing.B) {
	onBothEngines(b, func(b *testing.B, s *store.Store) {
		random := rand.New(rand.NewPCG(1, 2))
		for b.Loop() {
			withTargets(b, s, 1, func(ctx context.Context, tx store.Tx, rows []int64) error {
				for range 10 {
					item := titled(fmt.Sprint(random.Int64()), prose(random, 30))
					if _, err := tx.SaveItem(ctx, rows[0], time.Now(), item, ""); err != nil {
						return err
					}
					e := radar.Event{At: time.Now(), Type: radar.Added, Item: item.Key, New: radar.Object(item.Fields), Level: radar.Low}
					if err := tx.AddEvent(ctx, rows[0], &e, []radar.Verdict{{Level: radar.Low}}); err != nil {
						return err
					}
				}
				return nil
			})
		}
	})
}
