package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/testkit/historytest"
)

const (
	recall   = "Copperleaf recalls cars over battery fault"
	reworded = "Battery fault: cars recalled by Copperleaf"
	again    = "Copperleaf car recall blamed on battery fault"

	threeRankings = historytest.Rows + `
language: en
alerts: {window: 0s, hold: 0s, merge: 0s}
channels: [{id: team, type: webhook, url: SITE/team}]
groups: [{id: cars, keywords: [Copperleaf], spread: 3}]
defaults: {group: cars}
targets: [{id: a, url: SITE/a, use: rank}, {id: b, url: SITE/b, use: rank}, {id: c, url: SITE/c, use: rank}]
`
)

var topicsStart = time.Date(2026, 3, 5, 8, 0, 0, 0, time.UTC)

// placed returns 50 entries, with a title at a rank, or without it for rank 0.
func placed(title string, rank int) (titles []string) {
	for n := range 50 {
		titles = append(titles, fmt.Sprint(n))
	}
	if rank > 0 {
		titles[rank-1] = title
	}
	return titles
}

func ofType(result scan.Result, kind radar.EventType) []radar.Event {
	return slices.DeleteFunc(slices.Clone(result.Events), func(e radar.Event) bool { return e.Type != kind })
}

func baselines(w *historytest.World) {
	for _, target := range []string{"a", "b", "c"} {
		w.List(target, "0")
	}
}

// restart leaves the scanner with nothing in memory, as another process would be.
func restart(w *historytest.World) {
	fresh := scan.New(w.Store, w.Scanner.Client, w.Scanner.Log)
	fresh.Now = w.Scanner.Now
	w.Scanner = fresh
}

func TestARewordingIsRelatedAndTold(t *testing.T) {
	historytest.Each(t, topicsStart, threeRankings, func(t *testing.T, w *historytest.World) {
		baselines(w)
		first := w.List("a", "0", recall).Events[0]
		restart(w)
		second := w.List("b", "0", reworded).Events[0]
		if second.RelatedTo == nil || *second.RelatedTo != (radar.ItemRef{Target: "a", Item: recall}) || second.DuplicateOf != nil {
			t.Fatalf("related to %v, a repost of %v", second.RelatedTo, second.DuplicateOf)
		}
		if second.Story != first.Story || !slices.Equal(second.Sources, []string{"a", "b"}) || len(w.Sent["team"]) != 2 {
			t.Errorf("story %d of %v, after %d, in %d messages", second.Story, second.Sources, first.Story, len(w.Sent["team"]))
		}
		if third := w.List("c", "0", again); len(ofType(third, radar.Spreading)) != 1 {
			t.Errorf("three wordings did not spread: %+v", third.Events)
		}
	})
}

func TestHeadlinesThatWaitLeaveWithTheFirst(t *testing.T) {
	w := historytest.New(t, topicsStart, strings.Replace(threeRankings, "hold: 0s", "hold: 5m", 1))
	baselines(w)
	w.List("a", "0", recall)
	w.Wait(3 * time.Minute)
	w.List("b", "0", reworded)
	w.Wait(2 * time.Minute)
	if sent := w.Sent["team"]; len(sent) != 1 || !strings.Contains(sent[0], recall) || !strings.Contains(sent[0], reworded) {
		t.Fatalf("when the first hold ends: %q", sent)
	}
	if w.Wait(time.Hour); len(w.Sent["team"]) != 1 {
		t.Errorf("told again: %q", w.Sent["team"][1:])
	}
}

func TestATopicHoldsNoCopyBack(t *testing.T) {
	w := historytest.New(t, topicsStart, strings.Replace(threeRankings, "[Copperleaf], spread: 3", "[Copperleaf]", 1))
	w.List("a", "0")
	w.List("c", "0")
	w.List("a", "0", recall)
	w.List("b", "0", reworded) // a baseline, of which the channel hears nothing
	copied := w.List("c", "0", reworded).Events[0]
	if copied.DuplicateOf == nil || copied.DuplicateOf.Target != "b" || len(w.Sent["team"]) != 2 {
		t.Errorf("a repost of %v, and %d messages", copied.DuplicateOf, len(w.Sent["team"]))
	}
}

func TestScansAtOneMomentMakeOneTopic(t *testing.T) {
	historytest.Each(t, topicsStart, threeRankings, func(t *testing.T, w *historytest.World) {
		baselines(w)
		var scans sync.WaitGroup
		for target, title := range map[string]string{"a": recall, "b": reworded, "c": again} {
			w.Put(target, fmt.Sprintf(`[{"title": "0"}, {"title": %q}]`, title))
			scans.Go(func() {
				if _, err := w.Scanner.Scan(t.Context(), scan.Job{Plan: w.Plan(), Target: w.Plan().Target(target)}); err != nil {
					t.Error(err)
				}
			})
		}
		scans.Wait()
		ids, err := w.Store.Stories(t.Context(), 0, 0)
		if err != nil || len(ids) != 1 {
			t.Fatalf("stories %v, %v", ids, err)
		}
		if targets, err := w.Store.StoryTargets(t.Context(), ids[0]); len(targets) != 3 {
			t.Errorf("it has %v, %v", targets, err)
		}
	})
}

func TestATopicClimbsAndPeaksOnce(t *testing.T) {
	historytest.Each(t, topicsStart, threeRankings, func(t *testing.T, w *historytest.World) {
		titles := map[string]string{"a": recall, "b": reworded, "c": "Harbour ferry timetable"}
		for i, step := range []struct {
			target string
			rank   int
			want   string
		}{
			{"a", 45, ""}, {"b", 40, ""},
			{"a", 33, ""},
			{"a", 20, "climbing: from no. 45 to no. 20 on a"},
			{"a", 2, ""}, {"b", 4, ""},
			{"a", 30, ""}, // it holds up on b
			{"b", 9, ""},
			{"b", 0, "peaked: was no. 2 on a, and is down to no. 30"},
			{"a", 1, ""}, {"a", 0, ""},
			{"c", 45, ""}, {"c", 1, ""}, {"c", 0, ""}, // no keyword matches
		} {
			var got string
			for _, e := range w.List(step.target, placed(titles[step.target], step.rank)...).Events {
				if e.Type.IsMilestone() && e.Level == radar.Normal {
					got += fmt.Sprintf("%s: %s", e.Type, e.Reason.EN)
				}
			}
			if got != step.want {
				t.Errorf("step %d: %q, want %q", i, got, step.want)
			}
			w.Wait(10 * time.Minute)
		}
	})
}

func TestAPeakNamesTheListThatStillHasTheTopic(t *testing.T) {
	w := historytest.New(t, topicsStart, threeRankings)
	w.List("a", placed(recall, 2)...)
	w.List("b", placed(reworded, 40)...)
	events := w.List("a", placed(recall, 0)...).Events
	const want = "was no. 2 on a, and its best is now no. 40 on b"
	if !slices.ContainsFunc(events, func(e radar.Event) bool { return e.Reason.EN == want }) {
		t.Errorf("no %q among %+v", want, events)
	}
}

func TestADriftInTheMiddleIsNotAnnounced(t *testing.T) {
	w := historytest.New(t, topicsStart, threeRankings)
	for _, rank := range []int{48, 40, 32, 24, 17, 40, 0} {
		if slices.ContainsFunc(w.List("a", placed(recall, rank)...).Events, func(e radar.Event) bool { return e.Type.IsMilestone() }) {
			t.Errorf("announced at rank %d", rank)
		}
		w.Wait(2 * time.Hour)
	}
}

func TestRowsOfALargeScanHaveTopicsToo(t *testing.T) {
	w := historytest.New(t, topicsStart, threeRankings)
	titles := []string{recall}
	for n := range 900 {
		titles = append(titles, fmt.Sprint(n))
	}
	w.List("b", "0")
	w.List("a", titles...)
	if e := w.List("b", "0", reworded).Events[0]; e.RelatedTo == nil || e.RelatedTo.Item != recall {
		t.Errorf("related to %v", e.RelatedTo)
	}
}
