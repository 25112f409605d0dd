//go:build linux

package benchmarks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

// BenchmarkFeeds gives the CPU time of one scan of a feed of 20 entries, whose build date differs at every request.
func BenchmarkFeeds(b *testing.B) {
	const feeds, entries = 150, 20
	radar := radarBinary(b)
	for name, arrivals := range map[string]int64{"unchanged": 0, "one new entry": 1} {
		b.Run(name, func(b *testing.B) {
			var latest atomic.Int64
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				feed, _ := strconv.Atoi(r.URL.Path[1:])
				w.Header().Set("Content-Type", "application/rss+xml")
				fmt.Fprintf(w, "<rss><channel><lastBuildDate>%s</lastBuildDate>", time.Now().Format(time.RFC3339Nano))
				for age := range entries {
					n := 1000*(feed+1) + int(latest.Load()) - age
					fmt.Fprintf(w, "<item><guid>%d</guid><title>%s</title><description><![CDATA[<p>%s</p>]]></description></item>",
						n, prose(-n, 20), prose(n, 500))
				}
				fmt.Fprint(w, "</channel></rss>")
			}))
			defer site.Close()
			folder := watchAll(b, site.URL, feeds, "kind: feed", "{xpath: {path: //title, method: xml}}")
			besideUrlwatch(b, radar, folder, feeds, func() { latest.Add(arrivals) })
		})
	}
}
