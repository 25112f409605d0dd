package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// BenchmarkHomeWithALongPage serves the home page after 20 changes of one line of a page.
func BenchmarkHomeWithALongPage(b *testing.B) {
	for _, megabytes := range []int{2, 8} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			s := newSite(b)
			r := rigOf(b, s, "fetch: {host_interval: 0s, proxy: direct}\ntargets: [{id: terms, learn_noise: false, url: "+s.URL+"/terms}]")
			lines := make([]string, megabytes*10_000)
			for n := range lines {
				lines[n] = fmt.Sprintf("<p>Clause %d stands as it was agreed between the two parties, until either of them gives notice.</p>", n)
			}
			for n := range 21 {
				lines[n*400] = "<p>This clause is struck out.</p>"
				if events := r.scan("terms", strings.Join(lines, "")); len(events) != min(n, 1) {
					b.Fatalf("%d events", len(events))
				}
			}
			for b.Loop() {
				if reply := r.request(http.MethodGet, "/", nil); reply.Code != http.StatusOK {
					b.Fatalf("HTTP %d", reply.Code)
				}
			}
		})
	}
}
