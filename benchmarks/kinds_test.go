//go:build linux

package benchmarks

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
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
			var targets, jobs strings.Builder
			targets.WriteString("fetch: {host_interval: 0s, host_concurrency: 16}\ntargets:\n")
			for n := range pages {
				fmt.Fprintf(&targets, "  - {id: p%d, url: \"%s/%[1]d\", %[3]s}\n", n, site.URL, kind.settings)
				fmt.Fprintf(&jobs, "---\nurl: %s/%d\nfilter: [%s]\n", site.URL, n, kind.filters)
			}
			folder := b.TempDir()
			must(b, os.WriteFile(filepath.Join(folder, "radar.yaml"), []byte(targets.String()), 0o600))
			must(b, os.WriteFile(filepath.Join(folder, "jobs.yaml"), []byte(jobs.String()), 0o600))
			besideUrlwatch(b, radar, folder, pages, func() {})
		})
	}
}
