package scan_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func TestWhatDiffersBetweenTwoLooksIsLearnedAtItsSecondChange(t *testing.T) {
	for name, line := range map[string]func(n int32) string{
		"a figure": func(n int32) string { return fmt.Sprint("Node ", n) },
		"a saying": func(n int32) string { return fmt.Sprintf("Row on, said %c.", 'A'+n) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, wholePage)
			var visits atomic.Int32
			serve := func(more string) {
				r.answer("/w", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					fmt.Fprint(w, boathouse, "<p>", line(visits.Add(1)), "</p>", more)
				}))
			}
			serve("")
			for _, want := range []string{"", "normal modified", "low modified", "low modified", "low modified"} {
				r.expect("w", "", want)
			}
			serve("<p>Closed on Friday.</p>")
			r.expect("w", "", "normal modified")
			if visits.Load() != 7 {
				t.Errorf("%d requests for 6 scans", visits.Load())
			}
		})
	}
}

func TestWordsThatChangeInEveryScanButNotBetweenLooksStayNews(t *testing.T) {
	const scans = 10
	r := newRig(t, wholePage)
	r.scan("w", boathouse+"<p>The steward is out.</p>")
	for n := range scans {
		r.expect("w", boathouse+fmt.Sprintf("<p>The steward is %c.</p>", 'A'+n), "normal modified")
	}
	if r.hits["/w"] != scans+2 {
		t.Errorf("%d requests", r.hits["/w"])
	}
}

func TestAPriceThatFlipsAtEveryScanFlaps(t *testing.T) {
	r := newRig(t, shop)
	show := func(price int, want string) string {
		var reason string
		for _, e := range r.expect("p", fmt.Sprintf("<b>$%d</b>", price), want).Events {
			reason = e.Reason.EN
		}
		return reason
	}
	show(50, "")
	show(49, "normal modified price 50>49")
	show(50, "normal modified price 49>50")
	show(49, "normal modified price 50>49")
	if why := show(50, "normal modified price 49>50"); !strings.Contains(why, "rose 2%; it is flapping") {
		t.Errorf("the reason is %q", why)
	}
	show(49, "low modified price 50>49")
	show(50, "low modified price 49>50")
	show(48, "normal modified price 50>48")
	show(50, "normal modified price 48>50")
}

func TestARowThatKeepsComingAndGoingFlaps(t *testing.T) {
	with, without := rows("d", "c", "b", "a"), rows("d", "b", "a")
	for settled, want := range map[string]string{with: "normal added c", without: "normal removed c"} {
		r := newRig(t, news)
		r.scan("n", with)
		r.expectSent("n", without, "normal removed c")
		r.expectSent("n", with, "")
		r.expectSent("n", without, "normal removed c")
		r.expectSent("n", with, "")
		r.expectSent("n", without, "")
		var later []string
		for range 8 {
			if events := sent(r.scan("n", settled)); events != "" {
				later = append(later, events)
			}
		}
		if got := strings.Join(later, "; "); got != want {
			t.Errorf("it settled with %q, want %q", got, want)
		}
	}
}

func TestNoiseInTheLineOfARealChangeIsNotShown(t *testing.T) {
	r := newRig(t, wholePage)
	r.scan("w", boathouse+"<p>Skiff, $49, 3 views</p>")
	e := r.expect("w", boathouse+"<p>Skiff, $45, 8 views</p>", "normal modified").Events[0]
	shown := describe.Reader{Language: radar.English}.Event(e, 1).Line()
	if !strings.Contains(shown, "$49") || strings.Contains(shown, "3 views") || !strings.Contains(e.Old.String(), "3 views") {
		t.Errorf("the alert shows %q", shown)
	}
}

func TestAFeedWhoseClocksChangeIsQuiet(t *testing.T) {
	feed := func(zone string) (page string) {
		for n := 3; n > 0; n-- {
			page += fmt.Sprintf("<item><title>n%d</title><guid>%[1]d</guid><pubDate>0%[1]d Mar 2026 08:00:00 %s</pubDate></item>", n, zone)
		}
		return `<rss version="2.0"><channel>` + page + "</channel></rss>"
	}
	r := newRig(t, feedTarget)
	for _, zone := range []string{"+0100", "+0200", "+0100"} {
		r.expectSent("n", feed(zone), "")
	}
}
