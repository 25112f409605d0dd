package noise_test

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

func TestWhatOnlyLooksLikeNoiseIsNews(t *testing.T) {
	for want, pairs := range map[string][][2]string{
		"news": {
			{"Ann Lee: 412 votes", "Ann Lee: 498 votes"}, {"Ann 412 votes (31%)", "Ann 498 votes (31%)"}, {"李四 得票 90票", "李四 得票 95票"},
			{"Election of a captain|Ann|412 votes", "Election of a captain|Ann|498 votes"},
			{"Guests are allowed 3 visits.", "Guests are allowed 2 visits."}, {"限额访客 80 人", "限额访客 20 人"},
			{"将回复 5 个工作日内", "将回复 9 个工作日内"}, {"Tea is served from 15:00", "Tea is served from 16:00"},
			{"The race is now at 14:00", "The race is now at 16:30"}, {"北京时间 20:00 开赛", "北京时间 21:00 开赛"},
			{"Last updated: May 1, 2025", "Last updated: March 5, 2026"},
		},
		"counter": {
			{"Election night|12 votes, 3 replies", "Election night|15 votes, 3 replies"}, {"Posted 5 May, 12 views", "Posted 5 May, 14 views"},
			{"Each crew must sign in. Views: 4", "Each crew must sign in. Views: 9"},
		},
		"clock": {{"Now: 10:01", "Now: 10:02"}, {"Page served at 10:00:01", "Page served at 10:02:07"}},
	} {
		for _, pair := range pairs {
			if got := verdict(newWatch(t, extract.Rules{}, lines(pair[0])).show(lines(pair[1]))); got != want {
				t.Errorf("%q to %q: got %q, want %q", pair[0], pair[1], got, want)
			}
		}
	}
}

func TestResultsAndSwitchesInJSONAreNoCounters(t *testing.T) {
	for doc, want := range map[string]string{
		`{"candidates":[{"name":"Ann","votes":%d}]}`: "news", `{"name":"gate","online":%d}`: "news", `{"name":"post","votes":%d}`: "counter",
	} {
		w := newWatch(t, extract.Rules{Kind: radar.KindJSON}, fmt.Sprintf(doc, 0))
		if got := verdict(w.show(fmt.Sprintf(doc, 1))); got != want {
			t.Errorf("%s: got %q, want %q", doc, got, want)
		}
	}
}

func TestAListUnderARankingsHeadingIsNoShuffle(t *testing.T) {
	for heading, want := range map[string]string{"Top crews": "news", "候补顺序": "news", "Our crews": "order"} {
		page := func(crews string) string {
			return prose + "<h2>" + heading + "</h2><ul><li>" + strings.ReplaceAll(crews, " ", " of the upper river<li>") + "</ul>"
		}
		if got := verdict(newWatch(t, extract.Rules{}, page("Swans Herons Otters ")).show(page("Swans Otters Herons "))); got != want {
			t.Errorf("%s: got %q, want %q", heading, got, want)
		}
	}
}

func TestThePointOfAPageIsNeverRestless(t *testing.T) {
	for page, isPoint := range map[string]bool{
		lines("Free places: %s"): true, lines("The latest release is v1.2.%s"): true, lines("Free memory: %s MB"): false,
		"<h1>Loan rates</h1><p>Five years: 4.%s</p>": true, "<h1>Loan rates</h1><p>Node %s</p>": false,
		"<h1>River depth</h1><p>Depth of the river: %s cm</p>": true, `{"version":"1.2.%s"}`: true,
	} {
		rules := extract.Rules{}
		if page[0] == '{' {
			rules.Kind = radar.KindJSON
		}
		show := func(figure string) string { return fmt.Sprintf(page, figure) }
		if got := timeline(newWatch(t, rules, show("0")), show, "1 2 3 4 5 6 7"); strings.HasSuffix(got, "news") != isPoint {
			t.Errorf("%s: got %s", page, got)
		}
	}
}
