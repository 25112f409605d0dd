package report_test

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/history/report"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
)

const market = historytest.Rows + `
timezone: UTC
language: en
groups: [{id: market, name: Market, keywords: {merger: 8, partner: 2}, threshold: 5}]
defaults: {group: market}
targets:
  - {id: wire, url: SITE/wire, use: list}
  - {id: paper, url: SITE/paper, use: list}
  - {id: hot, url: SITE/hot, use: rank}
  - {id: phone, url: SITE/phone, currency: CNY, fields: {price: b}}
  - {id: gone, url: SITE/gone}
`

func build(t testing.TB, w *historytest.World, since time.Time) *report.Report {
	r, err := report.Build(t.Context(), w.Store, w.Plan(), report.Groups(w.Plan())[0], report.Options{Since: since, Now: w.Now})
	w.Must(err)
	return r
}

func marketDay(w *historytest.World) {
	const storm = "A storm closes the northern ports for a second day"
	w.List("wire", "old")
	w.List("paper", "older")
	for i, price := range []int{1899, 1399, 1599} {
		w.List("hot", [][]string{{"a", "b", "c"}, {"a", "c", "b"}, {"c", "a", "b"}}[i]...)
		w.Show("phone", fmt.Sprintf("<b>¥%d</b>", price))
		w.Show("gone", "")
		w.Wait(4 * time.Hour)
	}
	w.List("wire", "Acme agrees a merger", "Globex finds a partner", storm, "old")
	w.List("paper", storm, "older")
}

func TestSections(t *testing.T) {
	historytest.Each(t, start, market, func(t *testing.T, w *historytest.World) {
		marketDay(w)
		r := build(t, w, start)
		const want = `Daily report: Market
2026-03-05 08:00 to 2026-03-05 20:00: 6 changes

Keyword matches
• Globex finds a partner (wire · partner · score 2)

Top stories
• A storm closes the northern ports for a second day (2 sources: wire, paper)
• ❗ Acme agrees a merger (wire · merger · score 8)

Price moves
• phone · price ¥1,899 → ¥1,599 ▼15.8% (low ¥1,399)

Risers
• c · rank 3 → 1 ▲2 (hot)

Targets that need attention
• gone: failing (…)

Minor changes: 2
• paper: 1 new
• wire: 1 new

Minor changes, one by one
• A storm closes the northern ports for a second day (wire, paper)
  ↳ A storm closes the northern ports for a second day (paper)

Normal and high changes
• ❗ Acme agrees a merger (wire · merger · score 8)
• ❗ phone · price ¥1,899 → ¥1,399 ▼26.3%
• ❗ phone · price ¥1,399 → ¥1,599 ▲14.3%
`
		got := regexp.MustCompile(`(?m)^  http.*\n`).ReplaceAllString(r.Text(), "")
		if diff := cmp.Diff(want, regexp.MustCompile(`\(.*404.*\)`).ReplaceAllString(got, "(…)")); diff != "" {
			t.Error(diff)
		}
		fragment, err := r.Fragment()
		w.Must(err)
		if html := string(fragment); strings.Count(html, "<svg") != 3 || strings.Contains(html, "style") || strings.Contains(html, "script") {
			t.Errorf("want three charts and no style or script:\n%s", html)
		}
		if later := build(t, w, start.Add(9*time.Hour)); later.Changes != 4 {
			t.Errorf("the last three hours hold %d changes, want 4", later.Changes)
		}
	})
}

func TestAnExcludedStoryIsNoTopStory(t *testing.T) {
	w := historytest.New(t, start, strings.Replace(market, "threshold: 5", "threshold: 5, exclude: [ports]", 1))
	marketDay(w)
	if text := build(t, w, start).Text(); strings.Contains(text, "2 sources") || !strings.Contains(text, "Top stories") {
		t.Error(text)
	}
}

func TestFetchedTextStaysText(t *testing.T) {
	w := historytest.New(t, start, `
language: en
targets: [{id: wire, url: SITE/wire, kind: list, items: {select: "$[*]", key: id, fields: {id: $.id, title: $.t, url: {select: $.u, type: text}}}}]`)
	w.Show("wire", `[{"id": 1, "t": "old"}]`)
	w.Show("wire", `[{"id": 1, "t": "old"},
		{"id": 2, "t": "1. <img src=x> [a](//e.example) *b* \u001b[2J\u202e", "u": "javascript:alert(1)"},
		{"id": 3, "t": "plain", "u": "https://news.example/?q=) <b>"}]`)
	r := build(t, w, start)
	page, err := report.Page(r)
	w.Must(err)
	for _, c := range []struct{ format, text, want string }{
		{"text", r.Text(), "1. <img src=x> [a](//e.example) *b*"},
		{"markdown", r.Markdown(), `[1\. \<img src=x\> \[a\](//e.example) \*b\*`},
		{"markdown", r.Markdown(), "[plain](https://news.example/?q=%29%20%3Cb%3E)"},
		{"html", page, "1. &lt;img src=x&gt;"},
	} {
		if !strings.Contains(c.text, c.want) || strings.ContainsAny(c.text, "\x1b\u202e") || strings.Contains(c.text, "javascript") {
			t.Errorf("want %s in the %s, and nothing active:\n%q", c.want, c.format, c.text)
		}
	}
}

func TestAPageSetsTheCodeInACause(t *testing.T) {
	w := historytest.New(t, start, historytest.Rows+"language: en\ntargets: [{id: wire, url: SITE/wire, use: list}]")
	w.List("wire", "old")
	w.Show("wire", "[]")
	if page, err := report.Page(build(t, w, start)); err != nil || !strings.Contains(page, "<code>allow_empty") {
		t.Errorf("got %v:\n%s", err, page)
	}
}

// BenchmarkBusyDay builds the report of 100,000 new items, of which a tenth match a keyword and a fifth are reposts.
func BenchmarkBusyDay(b *testing.B) {
	w := historytest.New(b, start, market)
	w.Must(w.Store.Write(b.Context(), func(ctx context.Context, tx store.Tx) error {
		for i := range int64(100_000) {
			title := "Headline " + strconv.FormatInt(i, 10)
			e := radar.Event{
				At: start.Add(-time.Duration(i) * time.Second / 2), Type: radar.Added, Item: title, Title: title, Level: radar.Low, Story: i + 1,
				New: radar.Object(radar.Fields{{Name: radar.FieldContent, Value: radar.Text(strings.Repeat("text ", 200))}}),
			}
			v := radar.Verdict{Group: "market", Level: radar.Low}
			if i%10 == 1 {
				v.Tags, v.Score = []string{"partner"}, radar.Int(i)
			} else if i%5 == 0 {
				e.DuplicateOf = &radar.ItemRef{Target: "paper", Item: title}
			}
			w.Must(tx.AddEvent(ctx, 1, &e, []radar.Verdict{v}))
		}
		return nil
	}))
	for b.Loop() {
		build(b, w, time.Time{})
	}
}

// BenchmarkWeekOfPrices builds the report of 7,800 steps of 100 prices, among nine times as many events of another group.
func BenchmarkWeekOfPrices(b *testing.B) {
	const events, week = 78_000, 7 * 24 * time.Hour
	w := historytest.New(b, start, market)
	marketDay(w)
	w.Must(w.Store.Write(b.Context(), func(ctx context.Context, tx store.Tx) error {
		phone, _, err := tx.Status(ctx, "phone")
		for i := range int64(events) {
			e := radar.Event{
				At: start.Add(week/events*time.Duration(i) - week), Type: radar.Modified, Item: fmt.Sprint(i % 1000), Level: radar.Low,
				Field: radar.FieldPrice, FieldType: radar.TypePrice, Currency: "CNY", Reason: radar.Say("the value changed", "内容有变化"),
				Old: radar.Int(1000), Last: radar.Int(1000), New: radar.Int(900 + i%199),
			}
			v := radar.Verdict{Group: "other", Level: e.Level, Reason: e.Reason}
			if i%10 == 0 {
				v.Group = "market"
				w.Must(tx.AddPoint(ctx, phone.Row, radar.Point{Item: e.Item, Field: e.Field, At: e.At, Value: e.New}))
			}
			w.Must(tx.AddEvent(ctx, phone.Row, &e, []radar.Verdict{v}))
		}
		return err
	}))
	for b.Loop() {
		build(b, w, start.Add(-week))
	}
}

func BenchmarkNothingDue(b *testing.B) {
	w := historytest.New(b, start, market)
	for b.Loop() {
		w.Must(report.Send(b.Context(), w.Store, w.Plan(), start))
	}
}
