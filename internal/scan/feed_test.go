package scan_test

import (
	"strings"
	"testing"
)

func TestOnlyWhatDiffersInAFeedsEntriesIsTold(t *testing.T) {
	built := func(at, feed string) string {
		return strings.Replace(feed, "<channel>", "<channel><lastBuildDate>"+at+"</lastBuildDate>", 1) + "<!-- " + at + " -->"
	}
	r := newRig(t, feedTarget)
	r.scan("n", built("10:00", numberedFeed(3, 2, 1)))
	r.expect("n", built("10:05", numberedFeed(3, 2, 1)), "")
	r.expect("n", built("10:10", numberedFeed(4, 3, 2, 1)), "normal added r")
	edited := strings.Replace(numberedFeed(4, 3, 2, 1), "<title>w<", "<title>Water<", 1)
	if events := r.scan("n", built("10:15", edited)).Events; len(events) != 1 || events[0].New.String() != "Water" {
		t.Errorf("an edited title gave %v", events)
	}
}
