package extract

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/shops"
)

func benchmark(b *testing.B, rules Rules, contentType, body string) {
	x, doc := mustCompile(b, rules), document(contentType, body)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		if defect := x.Extract(doc, now).Defect; !defect.IsZero() {
			b.Fatal(defect.EN)
		}
	}
}

// numbered repeats a format whose one argument is the row's number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func BenchmarkPage100KB(b *testing.B) {
	cards := numbered(`<div class="card"><a href="/p/%[1]d">相关商品 %[1]d</a><p>Ships in two days, with free returns.</p></div>`, 980)
	body := "<!doctype html><title>Shop</title>" + cards + `<h1>Kettle</h1><span class="price">¥1,299.00</span><p class="stock">有货</p>`
	benchmark(b, Rules{Fields: named("title", "h1", "price", "span.price", "in_stock", ".stock")}, "text/html; charset=utf-8", body)
}

// BenchmarkLargePage is extraction alone, on the page of the benchmark Kinds.
func BenchmarkLargePage(b *testing.B) {
	for name, rules := range map[string]Rules{
		"product":   {Kind: radar.KindProduct},
		"selectors": {Fields: named("title", "h1", "price", "p.price", "in_stock", "p.stock")},
		"page":      {},
		"list":      ranking("li.tile", named("title", "h3", "url", "a", "price", ".tile__cost")...),
	} {
		b.Run(name, func(b *testing.B) { benchmark(b, rules, "text/html; charset=utf-8", shops.Large(39, 1)) })
	}
}

func BenchmarkJSONRanking(b *testing.B) {
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			body := `{"data": [` + numbered(`{"word": "话题 %[1]d", "num": 1%[1]d},`, count-1) + `{"word": "last", "num": 1}]}`
			benchmark(b, ranking("$.data[*]", named("title", "$.word", "hot", "$.num")...), "application/json", body)
		})
	}
}

func BenchmarkTableRanking(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			body := "<table>" + numbered(`<tr class="row"><td><a href="/%[1]d">Story %[1]d</a><tr><td><b>%[1]d votes</b>`, count)
			fields := named("title", "a", "url", "a@href", "hot", "./following-sibling::tr[1]//b")
			benchmark(b, ranking("//tr[@class='row']", fields...), "text/html", body)
		})
	}
}
