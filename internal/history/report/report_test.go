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
	"plfm-radar/internal/testkit/samples"
	"plfm-radar/internal/testkit/shops"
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
	r, err := report.Build(t.Context(), w.Store.Reader, w.Plan(), report.Groups(w.Plan())[0], report.Options{Since: since, Now: w.Now})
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
2026-03-05 08:00 to 2026-03-05 20:00: 2 matches from 1 source (merger 1, partner 1), 1 move in price or stock, 1 source needs attention

merger (1)
• ❗ Acme agrees a merger
  wire · Mar 5 20:00

partner (1)
• Globex finds a partner
  wire · Mar 5 20:00

Prices and stock (1)
• ❗ phone: ¥1,899 → ¥1,599 ▼15.8%
  meanwhile as low as ¥1,399 · Mar 5 16:00

Sources that need attention (1)
• gone: unreachable
  (…)

Unmatched or minor (1)
Listed in the full report
`
		got := regexp.MustCompile(`(?m)^  http.*\n`).ReplaceAllString(r.Text(), "")
		if diff := cmp.Diff(want, regexp.MustCompile(`\S+ answered HTTP 404.*`).ReplaceAllString(got, "(…)")); diff != "" {
			t.Error(diff)
		}
		fragment, err := r.Fragment()
		w.Must(err)
		if html := string(fragment); strings.Count(html, "<svg") != 2 || strings.Contains(html, "style") || strings.Contains(html, "script") {
			t.Errorf("want two charts and no style or script:\n%s", html)
		}
		if later := build(t, w, start.Add(9*time.Hour)); later.Changes != 4 {
			t.Errorf("the last three hours hold %d changes, want 4", later.Changes)
		}
	})
}

func wantOnce(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if n := strings.Count(text, part); n != 1 {
			t.Errorf("%q stands %d times in:\n%s", part, n, text)
		}
	}
}

func TestWithoutKeywordsTopStoriesLeadAndStandOnce(t *testing.T) {
	const keywords = ", keywords: {merger: 8, partner: 2}, threshold: 5"
	w := historytest.New(t, start, strings.Replace(market, keywords, "", 1))
	marketDay(w)
	wantOnce(t, build(t, w, start).Text(), "Top stories (1)\n• A storm", "A storm", "2 sources: wire, paper",
		"Other changes (2)", "Risers (1)\n• c\n  hot · from no. 3 to no. 1", "¥1,899")

	w = historytest.New(t, start, strings.Replace(market, keywords, ", exclude: [ports]", 1))
	marketDay(w)
	if text := build(t, w, start).Text(); strings.Contains(text, "Top stories") {
		t.Errorf("an excluded story is a top story:\n%s", text)
	}
}

func TestARankingsEntryStandsOnceWithItsPeak(t *testing.T) {
	w := historytest.New(t, start, historytest.Rows+`
timezone: UTC
language: en
groups: [{id: brand, keywords: [Alder]}]
defaults: {group: brand, use: rank}
targets: [{id: hot, url: SITE/hot, when: [{if: 'entered_top(2) && len(tags) > 0', level: high}]}, {id: forum, url: SITE/forum}]`)
	const recall, shop, old = "Alder recalls its kettles", "Alder opens a shop", "The Alder story"
	w.List("forum", "x", "y")
	for _, order := range [][]string{
		{"a", "b", "c", "d", old}, {"a", "b", "c", "d", old, shop, recall}, {recall, "a", "b", shop, "c", "d", old}, {"d", "c", "b", old, "a"},
	} {
		w.List("hot", order...)
		w.Wait(time.Hour)
	}
	w.List("forum", "x", "y", recall)
	text := build(t, w, start).Text()
	wantOnce(t, text, recall, "Alder (2)\n• ❗ "+recall+"\n  2 sources: hot (peak no. 1), forum (peak no. 3) · Mar 5 09:00",
		shop, "hot (peak no. 4) · listed for 2 hours", "Risers (1)\n• "+old)
	if strings.Contains(text, "minor") {
		t.Errorf("entries that left are counted:\n%s", text)
	}
}

func TestAMatchHasItsDateAndTheSentenceThatMatched(t *testing.T) {
	w := historytest.New(t, start, `
timezone: Asia/Shanghai
language: zh
groups: [{id: policy, keywords: ["/补贴|补助/", '/\d+号令/']}]
targets:
  - {id: board, name: 商务厅, url: SITE/board, group: policy, kind: list,
     items: {select: "$[*]", fields: {title: $.t, summary: $.s, published_at: $.d}}}`)
	const old = `{"t": "旧通知", "d": "2026-03-01"}`
	w.Show("board", "["+old+"]")
	w.Show("board", `[{"t": "第7号令", "d": "2026-03-05 10:30"},
		{"t": "稳外贸若干措施", "s": "现予印发。每家企业最高补助五十万元。", "d": "2026-03-04"}, `+old+"]")
	wantOnce(t, build(t, w, start).Text(), "其他命中（1）\n• 第7号令\n  商务厅 · 3月5日 10:30\n",
		"补贴 / 补助（1）\n• 稳外贸若干措施\n  商务厅 · 3月4日\n  “每家企业最高补助五十万元。”\n")
}

func TestAProductHasOneLineForItsPriceAndStock(t *testing.T) {
	for steps, want := range map[string]string{
		"99 in, 89 in, 84 in, 83 in":   "kettle: €99 → €83 ▼16.2%, under your €86\n",
		"99 in, 84 in, 84 out":         "kettle: €99 → €84 ▼15.2%, but sold out\n",
		"99 out, 99 in, 95 in":         "kettle: back in stock at €95 (was €99)\n",
		"99 in, 70 in, 99 in":          "• kettle: price is now €99, in stock\n  meanwhile as low as €70 · ",
		"99 in, 99 out, 99 in, 99 out": "kettle: sold out\n",
	} {
		w := historytest.New(t, start, `
language: en
targets: [{id: kettle, url: SITE/kettle, fields: {price: b, in_stock: i}, target_price: 86}]`)
		for step := range strings.SplitSeq(steps, ", ") {
			price, stock, _ := strings.Cut(step, " ")
			w.Show("kettle", fmt.Sprintf("<b>&euro;%s</b><i>%s</i>", price, map[string]string{"in": "In stock", "out": "Sold out"}[stock]))
			w.Wait(time.Hour)
		}
		wantOnce(t, build(t, w, start).Text(), want, "kettle:")
	}
}

func TestAProductsVariantsStandTogetherAsTheyAreNow(t *testing.T) {
	for steps, want := range map[string][]string{
		"19 29, 15 29, 15! 29":   {"kettle: S · $19 → $15 ▼21.1%, but sold out"},
		"19 29, 19 25, 19! 25":   {"kettle: L · $29 → $25 ▼13.8%, in stock", "↳ kettle: S · sold out"},
		"19 29!, 19 29, 19! 29!": {"kettle: sold out"},
		"19 29, 19 25, 19! 25!":  {"kettle: L · $29 → $25 ▼13.8%, but sold out", "↳ kettle: sold out"},
		"19 29, 19! 29!, 19! 29": {"kettle: L · back in stock at $29"},
		"19 19!, 19 19, 15 15":   {"kettle: $19 → $15 ▼21.1%, in stock", "↳ kettle: L · back in stock at $15"},
	} {
		w := historytest.New(t, start, "language: en\ntargets: [{id: kettle, url: SITE/kettle, kind: product}]")
		for step := range strings.SplitSeq(steps, ", ") {
			var offers []string
			for i, size := range strings.Fields(step) {
				price, soldOut := strings.CutSuffix(size, "!")
				stock := map[bool]string{false: "InStock", true: "OutOfStock"}[soldOut]
				offers = append(offers, fmt.Sprintf(`{"name": "%c", "price": %s, "priceCurrency": "USD", "availability": %q}`, "SL"[i], price, stock))
			}
			w.Show("kettle", "<h1>Kettle</h1>"+shops.Offers("["+strings.Join(offers, ",")+"]"))
			w.Wait(time.Hour)
		}
		text := build(t, w, start).Text()
		wantOnce(t, text, want...)
		if strings.Count(text, "kettle: ") != len(want) {
			t.Errorf("%s:\n%s", steps, text)
		}
	}
}

func TestLinkedShopsStandTogetherWithTheCheapest(t *testing.T) {
	w := historytest.New(t, start, `
language: en
groups: [{id: home}, {id: other}]
defaults: {group: home}
targets:
  - {id: alder, url: SITE/alder, fields: {price: b}, target_price: 86}
  - {id: birch, url: SITE/birch, fields: {price: b}, same_as: alder}
  - {id: cedar, url: SITE/cedar, fields: {price: b}, same_as: alder}
  - {id: dollar, url: SITE/dollar, fields: {price: b}, same_as: alder}
  - {id: elm, url: SITE/elm, fields: {price: b}, same_as: alder, group: other}`)
	steps := "alder €99, birch €97, cedar €120, dollar $70, elm €130, alder €95, birch €85, birch €84, dollar $60, elm €125"
	for step := range strings.SplitSeq(steps, ", ") {
		shop, price, _ := strings.Cut(step, " ")
		w.Show(shop, "<meta charset=utf-8><b>"+price+"</b>")
	}
	text := build(t, w, start).Text()
	wantOnce(t, text, "Prices and stock (2)", "birch: €97 → €84 ▼13.4%, under your €86", "Cheapest of 3 shops now: birch, €84",
		"↳ alder: €99 → €95", "dollar: $70 → $60", "heapest")
}

func TestAMatchInAnAttachmentIsQuotedWithItsName(t *testing.T) {
	w := historytest.New(t, start, `
language: en
groups: [{id: works, keywords: [asbestos]}]
targets:
  - {id: board, url: SITE/board, group: works, kind: list, full_text: true, items: {select: li, fields: {title: a, url: a@href}}}`)
	const old = `<li><a href="/old">Road closure</a></li>`
	w.Show("board", old)
	w.Put("roof", "<html><h1>School roof</h1><div><p>"+strings.Repeat("The papers below describe the works. ", 6)+
		`</p><p><a href="/scope.docx">scope.docx</a></p></div>`)
	w.Put("scope.docx", samples.Word(strings.Repeat("New tiles are to be laid. ", 500), "All asbestos must go first."))
	w.Show("board", `<li><a href="/roof">School roof</a></li>`+old)
	wantOnce(t, build(t, w, start).Text(), "asbestos (1)\n• School roof", "“All asbestos must go first.”", "scope.docx")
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
		{"markdown", r.Markdown(), `- 1\. \<img src=x\> \[a\](//e.example) \*b\*`},
		{"markdown", r.Markdown(), "[plain](https://news.example/?q=%29%20%3Cb%3E)"},
		{"html", page, "1. &lt;img src=x&gt;"},
	} {
		if !strings.Contains(c.text, c.want) || strings.ContainsAny(c.text, "\x1b\u202e") || strings.Contains(c.text, "javascript") {
			t.Errorf("want %s in the %s, and nothing active:\n%q", c.want, c.format, c.text)
		}
	}
}

// BenchmarkWeekOfMatches builds the report of 7,800 entries of a ranking, each of which matches one of twenty keywords.
func BenchmarkWeekOfMatches(b *testing.B) {
	const events, week = 7800, 7 * 24 * time.Hour
	w := historytest.New(b, start, market)
	marketDay(w)
	w.Must(w.Store.Write(b.Context(), func(ctx context.Context, tx store.Tx) error {
		hot, _, err := tx.Status(ctx, "hot")
		for i := range int64(events) {
			title := fmt.Sprint("Headline ", i)
			e := radar.Event{
				At: start.Add(week/events*time.Duration(i) - week), Type: radar.Added, Item: title, Title: title, Level: radar.Normal, Story: i + 100,
				New: radar.Object(radar.Fields{{Name: radar.FieldContent, Value: radar.Text(strings.Repeat("It is about a merger. ", 50))}}),
			}
			v := radar.Verdict{Group: "market", Level: e.Level, Score: radar.Int(5), Tags: []string{fmt.Sprint("word", i%20), "merger"}}
			w.Must(tx.AddPoint(ctx, hot.Row, radar.Point{Item: title, Field: radar.FieldRank, At: e.At, Value: radar.Int(1 + i%50)}))
			w.Must(tx.AddEvent(ctx, hot.Row, &e, []radar.Verdict{v}))
		}
		return err
	}))
	for b.Loop() {
		build(b, w, start.Add(-week))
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

func TestATargetPriceKeepsToItsCurrency(t *testing.T) {
	w := historytest.New(t, start, `
language: en
targets: [{id: kettle, url: SITE/kettle, fields: {price: b}, target_price: 600}]`)
	for _, price := range []string{"$650", "€700", "€590"} {
		w.Show("kettle", "<meta charset=utf-8><b>"+price+"</b>")
	}
	wantOnce(t, build(t, w, start).Text(), "kettle: €700 → €590 ▼15.7%\n")

	if e := w.Show("kettle", "<b>$590</b>").Events[0]; e.Level != radar.High || !strings.Contains(e.Reason.EN, "target price of $600") {
		t.Errorf("the same amount in the right currency is %s: %s", e.Level, e.Reason.EN)
	}
	wantOnce(t, build(t, w, start).Text(), "kettle: price is now $590, under your $600")
}

func TestASellOutThatHidesThePriceSaysNothingOfItsCurrency(t *testing.T) {
	w := historytest.New(t, start, "targets: [{id: kettle, url: SITE/kettle, kind: product}]")
	const soldOut = `<h1>Copper kettle</h1><script type="application/ld+json">
		{"@type": "Product", "name": "Copper kettle", "offers": {"@type": "Offer", "availability": "OutOfStock"}}</script>`
	w.Show("kettle", shops.Offered("", "80 USD"))
	for _, page := range []string{soldOut, shops.Offered("", "75 USD")} {
		var fields []string
		for _, e := range w.Show("kettle", page).Events {
			fields = append(fields, e.Field)
		}
		if got := strings.Join(fields, " "); got != "price in_stock" {
			t.Errorf("the events are about %q", got)
		}
	}
}

func TestAnEntrysTimeOnARankingEndsWhereTheRankingCannotBeRead(t *testing.T) {
	w := historytest.New(t, start, historytest.Rows+`
language: en
groups: [{id: brand, keywords: [Alder]}]
targets: [{id: hot, url: SITE/hot, group: brand, use: rank}]`)
	w.List("hot", "a", "b")
	w.List("hot", "a", "b", "Alder opens a shop")
	w.Wait(2 * time.Hour)
	w.List("hot", "a", "b", "Alder opens a shop")
	w.Wait(9 * time.Hour)
	w.Show("hot", "<p>Please log in</p>")
	wantOnce(t, build(t, w, start).Text(), "listed for 2 hours")
}
