package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestAFeedComesAndGoesWithoutAFlood(t *testing.T) {
	feed := func(titles ...string) string {
		var items strings.Builder
		for _, title := range titles {
			fmt.Fprintf(&items, "<item><title>%s</title></item>", title)
		}
		return `<rss version="2.0"><channel>` + items.String() + `</channel></rss>`
	}
	r := newRig(t, `targets: [{id: f, url: SITE/f, kind: feed}]`)
	arrivals := func(body string, outcome radar.Outcome, want int) {
		t.Helper()
		result, got := r.scan("f", body), 0
		for _, e := range result.Events {
			if e.Type == radar.Added && e.Level != radar.Low {
				got++
			}
		}
		if result.Outcome != outcome || got != want {
			t.Errorf("%s: %s with %q", body, result.Outcome, told(result))
		}
	}
	arrivals(feed(), radar.ScanOK, 0)
	arrivals(feed("cook"), radar.ScanOK, 1)
	arrivals(feed(), radar.ScanOK, 0)
	arrivals(feed(), radar.ScanOK, 0)
	arrivals(feed("cook"), radar.ScanOK, 0)
	arrivals(feed("porter", "clerk", "driver", "cook"), radar.ScanOK, 3)
	arrivals(feed(), radar.ScanBroken, 0)
	arrivals(feed(), radar.ScanBroken, 0)
	arrivals(feed("nurse", "porter", "clerk", "driver", "cook"), radar.ScanOK, 1)
}
