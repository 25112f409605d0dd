package server

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/history"
	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const benchSpan = 90 * 24 * time.Hour

// BenchmarkPages serves each page from 1,000 targets in ten groups and a million events over 90 days.
func BenchmarkPages(b *testing.B) {
	r := crowdedRig(b, 1000, 1_000_000)
	playRanking(r)
	r.must(stats.Tally(b.Context(), r.Store, r.Plan())) // as a running radar does every minute
	alerts, err := r.Store.LatestAlerts(b.Context(), 1)
	r.must(err)
	for _, path := range []string{
		"/", "/?range=7d", "/?group=g3&level=high", "/?target=t7&unread=1", "/?level=low&before=500000", "/pulse",
		"/search?q=收购", "/search?q=nowhere", "/targets", "/targets?skip=900", "/targets/t2?range=365d", "/targets/t1",
		"/targets/t0", "/targets/t0?range=7d", "/targets/t0/compare?range=6h", "/targets/t0/scans", "/targets/t0/items", "/targets/t0/item?key=topic+1",
		"/events/500000", "/stories", "/alerts", "/alerts/" + alerts[0].ID, "/reports?group=g3", "/reports?group=g3&span=week", "/reports?group=g2&span=week",
		"/effectiveness", "/tokens",
	} {
		b.Run(strings.ReplaceAll(strings.TrimSuffix(path, alerts[0].ID), "/", "_"), func(b *testing.B) {
			for b.Loop() {
				if reply := r.request(http.MethodGet, path, nil); reply.Code != http.StatusOK {
					b.Fatalf("HTTP %d", reply.Code)
				}
			}
		})
	}
}

// BenchmarkMembers serves pages from 10,000 targets and 200,000 events: to an admin, to an editor
// who has a tenth of them, and to a viewer whose group has none, for whom every search goes to its end.
func BenchmarkMembers(b *testing.B) {
	w := teams{rig: crowdedRig(b, 10_000, 200_000)}
	admin, _ := w.as("admin", radar.Admin)
	editor, person := w.as("editor", radar.Editor, "g3")
	viewer, _ := w.as("viewer", radar.Viewer, "quiet")
	b.Run("narrowing", func(b *testing.B) {
		for b.Loop() {
			new(history.Views).Of(b.Context(), w.Store.Reader, w.Plan(), person.User)
		}
	})
	for _, path := range strings.Fields("/ /?level=high /pulse /search?q=收购 /targets /values /stories /alerts /reports /effectiveness") {
		for i, browser := range []*rig{admin, editor, viewer} {
			b.Run(strings.ReplaceAll(path, "/", "_")+"/"+[]string{"admin", "editor", "viewer"}[i], func(b *testing.B) {
				for b.Loop() {
					if reply := browser.request(http.MethodGet, path, nil); reply.Code != http.StatusOK {
						b.Fatalf("HTTP %d", reply.Code)
					}
				}
			})
		}
	}
}

// crowdedRig has one ranking, t0; after it the odd targets are lists and the even ones have prices.
func crowdedRig(b *testing.B, targets, events int) *rig {
	s := newSite(b)
	var plan strings.Builder
	fmt.Fprintf(&plan, "fetch: {host_interval: 0s, proxy: direct}\nchannels: [{id: team, type: webhook, url: %s/inbox}]\ngroups:\n", s.URL)
	for g := range 10 {
		fmt.Fprintf(&plan, "  - id: g%d\n", g)
	}
	plan.WriteString("  - id: quiet\ntargets:\n")
	for i := range targets {
		rules := `fields: {price: span.price, promo: .promo}`
		if i == 0 {
			rules = `kind: rank, items: {select: "$[*]", key: title, fields: {title: $.word, hot: $.heat}}`
		} else if i%2 == 1 {
			rules = `kind: list, items: {select: "$[*]", fields: {title: $.word}}`
		}
		fmt.Fprintf(&plan, "  - {id: t%d, url: %s/t%d, group: g%d, %s}\n", i, s.URL, i, i%10, rules)
	}
	r := rigOf(b, s, plan.String())
	r.clock = time.Now().Add(-benchSpan - 24*time.Hour)
	for i := 1; i < min(targets, 1000); i++ {
		page := shopPage(1000, "Free shipping")
		if i%2 == 1 {
			page = rankingPage(fmt.Sprintf("The harbour authority opens berth number %d to night traffic", i/4), fmt.Sprintf("第 %d 家公司完成收购", i))
		}
		r.scan(fmt.Sprint("t", i), page)
	}
	fillHistory(r, targets, events)
	return r
}

// fillHistory writes the first hundredth of the events through the store, and copies those forward in time.
func fillHistory(r *rig, targets, events int) {
	const copies = 100
	sample := events / copies
	statuses, err := r.Store.Statuses(r.t.Context())
	r.must(err)
	random, began := rand.New(rand.NewPCG(1, 2)), time.Now().Add(-benchSpan)
	r.must(r.Store.Write(r.t.Context(), func(ctx context.Context, tx store.Tx) error {
		for n := range sample {
			i := 1 + random.IntN(targets-1)
			e := benchEvent(random, i, n)
			e.At = began.Add(benchSpan / time.Duration(events) * time.Duration(n))
			if err := addEvent(ctx, tx, statuses[e.Target].Row, e, fmt.Sprint("g", i%10)); err != nil {
				return err
			}
		}
		return nil
	}))
	db, err := sql.Open("sqlite", r.Database.Reveal())
	r.must(err)
	defer func() { r.must(db.Close()) }()
	_, err = db.ExecContext(r.t.Context(), fmt.Sprintf(`PRAGMA cache_size = -200000; BEGIN;
		CREATE TEMP TABLE shifts AS WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < %[1]d)
			SELECT n * %[2]d AS ids, n * %[3]d AS ms FROM c;
		CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, event_words, instance);
		CREATE TEMP TABLE texts AS SELECT doc, group_concat(term, ' ') AS words FROM terms GROUP BY doc;
		INSERT INTO event_words (rowid, words) SELECT doc + ids, words FROM shifts CROSS JOIN texts;
		INSERT INTO events (id, target_id, at, type, item, field, level, body)
			SELECT id + ids, target_id, at + ms, type, item, field, level, body FROM shifts CROSS JOIN events;
		INSERT INTO verdicts (event_id, group_name, level, tags, reason, outline) SELECT event_id + ids, group_name, level, tags, reason,
			(CAST(outline AS INTEGER) + ms) || substr(outline, instr(outline, ' ')) FROM shifts CROSS JOIN verdicts;
		INSERT INTO points SELECT series_id, at + ms, value FROM points CROSS JOIN shifts WHERE at >= %[4]d;
		INSERT INTO alerts (id, uid, channel, kind, level, title, events, status, attempts, created_at, next_at, sent_at)
			SELECT id + ids, uid || ids, channel, kind, level, title, 1, status, attempts, created_at + ms, 0, sent_at + ms FROM shifts CROSS JOIN alerts;
		INSERT INTO deliveries (event_id, channel, group_name, level, topic, status, hold, reminder, note, alert_id)
			SELECT event_id + ids, channel, group_name, level, topic, status, hold, reminder, note, alert_id + ids FROM shifts CROSS JOIN deliveries;
		REPLACE INTO event_hours SELECT at / 3600000, MIN(id), MAX(id) FROM events GROUP BY 1;
		COMMIT`, copies, sample, (benchSpan/copies).Milliseconds(), began.UnixMilli()))
	r.must(err)
}

func benchEvent(random *rand.Rand, target, n int) radar.Event {
	e := radar.Event{Target: fmt.Sprint("t", target), Level: radar.Low, Reason: radar.Say("the value changed", "值变了")}
	if n%100 == 0 {
		e.Level = radar.High
	} else if n%10 == 0 {
		e.Level = radar.Normal
	}
	if target%2 == 1 {
		e.Type, e.Item, e.Title = radar.Added, fmt.Sprint(n), fmt.Sprintf("第 %d 家公司完成收购", random.IntN(5000))
		e.New = radar.Object(radar.Fields{{Name: radar.FieldTitle, Value: radar.Text(e.Title)}})
		return e
	}
	e.Type, e.Field, e.FieldType, e.Currency = radar.Modified, radar.FieldPrice, radar.TypePrice, "CNY"
	e.Old, e.Last, e.New = radar.Int(1000), radar.Int(1000), radar.Int(900+random.Int64N(200))
	return e
}

// addEvent stores an event with its point, and a high one with an alert.
func addEvent(ctx context.Context, tx store.Tx, target int64, e radar.Event, group string) error {
	err := tx.AddEvent(ctx, target, &e, []radar.Verdict{{Group: group, Level: e.Level, Reason: e.Reason}})
	if err == nil && e.Field != "" {
		err = tx.AddPoint(ctx, target, radar.Point{Field: e.Field, At: e.At, Value: e.New})
	}
	if err != nil || e.Level != radar.High {
		return err
	}
	row, err := tx.AddAlert(ctx, "team", radar.AlertChanges, radar.Message{ID: store.NewAlertID(), At: e.At, Level: e.Level, Title: e.Target})
	if err != nil {
		return err
	}
	if err := tx.ReleaseAlert(ctx, radar.Alert{Row: row, Status: radar.AlertSent, Attempts: 1, SentAt: e.At}, time.Time{}); err != nil {
		return err
	}
	if err := tx.AddDelivery(ctx, radar.Delivery{Event: e.ID, Channel: "team", Group: group, Level: e.Level, Status: radar.DeliveryWaiting}, 0); err != nil {
		return err
	}
	waiting, err := tx.Waiting(ctx, "team")
	if err != nil {
		return err
	}
	waiting[0].Status = radar.DeliveryTaken
	return tx.SettleDelivery(ctx, waiting[0], row)
}

// playRanking scans 50 entries every minute for a day; each time some swap places and the last is replaced.
func playRanking(r *rig) {
	random, titles := rand.New(rand.NewPCG(3, 4)), make([]string, 50)
	for i := range titles {
		titles[i] = fmt.Sprint("topic ", i)
	}
	r.clock = time.Now().Add(-24 * time.Hour)
	for n := range 24 * 60 {
		for range 10 {
			i := random.IntN(len(titles) - 1)
			slices.Reverse(titles[i : i+2])
		}
		titles[len(titles)-1] = fmt.Sprint("topic ", len(titles)+n)
		r.scan("t0", rankingPage(titles...))
	}
}
