package scan_test

import (
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestADecimalWrittenAsTextHasACurve(t *testing.T) {
	r := newRig(t, document)
	r.scan("w", `{"bid":"7.10","tag":"v1.2"}`)
	r.scan("w", `{"bid":"7.25","tag":"v1.3"}`)
	if points := count(r, r.Store.Points); points != 2 {
		t.Errorf("%d points: %s", points, r.series(store.SeriesID{Target: "w", Field: "bid"}))
	}
}

func TestAStatusPageMayTellOfNothingButAFault(t *testing.T) {
	r := newRig(t, wholePage)
	r.scan("w", "<h1>Lock status</h1><p>All the locks on the river work as they should, and no keeper has called in any trouble today.</p>")
	r.expect("w", "<h1>Lock status</h1><p>The upper lock is temporarily unavailable.</p>", "normal modified")
}

func TestALinkToAnotherReleaseIsTold(t *testing.T) {
	r := newRig(t, feedTarget)
	feed := func(version string) string {
		return `<rss version="2.0"><channel><item><guid>a</guid><title>Latest</title><link>https://app.example/get/` + version +
			`</link></item></channel></rss>`
	}
	r.scan("n", feed("v1.2"))
	if events := r.scan("n", feed("v1.3")).Events; len(events) != 1 || events[0].Level != radar.Normal {
		t.Errorf("got %+v", events)
	}
}
