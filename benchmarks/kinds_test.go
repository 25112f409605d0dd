//go:build linux

package benchmarks

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"plfm-radar/internal/testkit/shops"
)

// BenchmarkKinds gives the CPU time of one scan of a real-sized page that differs at every request.
func BenchmarkKinds(b *testing.B) {
	const pages = 150
	var visit atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		page := shops.Large(39, int(visit.Add(1)))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		_, _ = io.WriteString(w, page)
	}))
	defer site.Close()
	radar := radarBinary(b)
	for _, kind := range []struct{ name, settings, filters string }{
		{"product", "kind: product", "{css: h1}, html2text"},
		{"selectors", "fields: {title: h1, price: p.price, in_stock: p.stock}", "{css: 'h1, p.price, p.stock'}, html2text"},
		{"page", "ignore_lines: [made in]", "html2text, {grepi: made in}"},
		{"list", "kind: list, items: {select: li.tile, fields: {title: h3, url: a, price: .tile__cost}}", "{css: li.tile}, html2text"},
	} {
		b.Run(kind.name, func(b *testing.B) {
			folder := watchAll(b, site.URL, pages, kind.settings, kind.filters)
			besideUrlwatch(b, radar, folder, pages, func() {})
		})
	}
}
