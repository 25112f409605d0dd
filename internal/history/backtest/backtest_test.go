package backtest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
)

var start = time.Date(2026, 3, 5, 8, 0, 0, 0, time.UTC)

const yaml = historytest.Rows + `
timezone: UTC
channels:
  - {id: team, type: webhook, url: SITE/team}
  - {id: boss, type: webhook, url: SITE/boss, quiet_hours: "22:00-07:00"}
groups:
  - {id: rivals, keywords: {merger: 12, funding: 6, partner: 2}, spread: 2}
  - {id: legal, keywords: [lawsuit], channels: [team]}
targets:
  - {id: wire, url: SITE/wire, use: list, group: [rivals, legal]}
  - {id: paper, url: SITE/paper, use: list, group: rivals}
  - {id: hot, url: SITE/hot, use: rank, when: [{if: entered_top(2), level: high}]}
  - {id: shop, url: SITE/shop, kind: json, when: [{if: 'field == "price" && new < lowest(1)', level: high}]}
`

// live plays some days of news, reposts, a ranking, prices, a counter and outages.
func live(w *historytest.World, seed uint64, rounds int) {
	random := rand.New(rand.NewPCG(seed, 1))
	topics := []string{"merger", "funding", "partner", "funding partner", "lawsuit", "weather", "football", "traffic", "recipes", "gardens"}
	lists := map[string][]string{"wire": {"first"}, "paper": {"second"}}
	ranking := []string{"a", "b", "c", "d", "e", "f"}
	price, sold, down := 100, 0, 0
	for range rounds {
		for _, target := range []string{"wire", "paper"} {
			for range random.IntN(3) {
				title := fmt.Sprintf("Company%d reports %s in region%d this quarter", random.Int(), topics[random.IntN(len(topics))], random.Int())
				if target == "paper" && random.IntN(3) == 0 && !slices.Contains(lists[target], lists["wire"][0]) {
					title = lists["wire"][0]
				}
				lists[target] = append([]string{title}, lists[target][:min(len(lists[target]), 7)]...)
			}
			w.List(target, lists[target]...)
		}
		i := random.IntN(len(ranking) - 1)
		ranking[i], ranking[i+1] = ranking[i+1], ranking[i]
		w.List("hot", ranking...)
		if down--; random.IntN(25) == 0 {
			down = 3 + random.IntN(3)
		}
		pause := []time.Duration{2 * time.Minute, 4 * time.Minute, 11 * time.Minute, 47 * time.Minute, 5 * time.Hour}[random.IntN(5)]
		price, sold = price+random.IntN(21)-10, sold+10+random.IntN(3)
		if down > 0 {
			w.Show("shop", "")
		} else {
			w.Show("shop", fmt.Sprintf(`{"price": %d, "meta": {"sold": %d}}`, 200+price, sold))
		}
		w.Wait(pause)
	}
}

func run(t *testing.T, w *historytest.World, yaml string, o backtest.Options) backtest.Result {
	t.Helper()
	o.Now = w.Now
	result, err := backtest.Run(t.Context(), w.Store.Reader, w.Draft(yaml), o)
	w.Must(err)
	return result
}

func TestUnchangedRulesAgreeWithWhatHappened(t *testing.T) {
	// A story's message can carry both papers, so a group is replayed exactly only if it has both.
	yaml := strings.Replace(yaml, "use: list, group: rivals", "use: list, group: [rivals, legal]", 1)
	historytest.Each(t, start, yaml, func(t *testing.T, w *historytest.World) {
		live(w, 7, 60)
		var sent, replayed []string
		w.Must(w.Store.Alerts(t.Context(), store.Filter{}, func(a radar.Alert) error {
			sent = append(sent, fmt.Sprint(a.CreatedAt, a.Channel, a.Kind, a.Level, a.Events))
			return nil
		}))
		for _, a := range run(t, w, yaml, backtest.Options{}).Alerts {
			replayed = append(replayed, fmt.Sprint(a.At.UTC(), a.Channel, a.Kind, a.Level, a.Events))
		}
		slices.Sort(sent)
		slices.Sort(replayed)
		// Only the latest are listed.
		if diff := cmp.Diff(sent[max(len(sent)-backtest.MaxListed, 0):], replayed); diff != "" {
			t.Errorf("the alerts differ:\n%s", diff)
		}
		for _, o := range []backtest.Options{{}, {Since: w.Now.Add(-20 * time.Hour)}, {Target: "paper"}, {Target: "hot"}, {Group: "legal"}, {Group: "rivals"}} {
			r := run(t, w, yaml, o)
			if r.Was.Alerts == 0 || r.Was != r.Would || r.Differing > 0 {
				t.Errorf("%+v: was %+v, would be %+v, with differences %+v", o, r.Was, r.Would, r.Differences)
			}
		}
	})
}

// The best judge of a backtest is a radar that really had the other rules.
func TestChangedRulesAgreeWithARadarThatHadThem(t *testing.T) {
	w := historytest.New(t, start, yaml)
	live(w, 11, 40)
	for name, edit := range map[string][2]string{
		"other keywords":       {"merger: 12, funding: 6, partner: 2", "weather: 9, partner: 20"},
		"no spreading":         {", spread: 2", ""},
		"a rule on quiet rank": {"entered_top(2)", "entered_top(4)"},
		"an ignored path":      {"timezone: UTC", "timezone: UTC\nignore_fields: [meta.sold]"},
		"a longer window":      {"timezone: UTC", "timezone: UTC\nalerts: {window: 8h}"},
		"reports only":         {"spread: 2", "spread: 2, report_only: true"},
	} {
		t.Run(name, func(t *testing.T) {
			edited := strings.Replace(yaml, edit[0], edit[1], 1)
			other := historytest.New(t, start, edited)
			live(other, 11, 40)
			r, want := run(t, w, edited, backtest.Options{}), run(t, other, edited, backtest.Options{}).Was
			if r.Would != want || r.Would == r.Was {
				t.Errorf("was %+v and would be %+v, but with those rules it was %+v", r.Was, r.Would, want)
			}
			if back := run(t, other, yaml, backtest.Options{}); back.Would != r.Was && name != "an ignored path" { // that left no history
				t.Errorf("undoing the edit gives %+v, want %+v", back.Would, r.Was)
			}
		})
	}
}

func TestADifferenceSaysWhy(t *testing.T) {
	w := historytest.New(t, start, yaml)
	w.Show("shop", `{"price": 100}`)
	w.Show("shop", `{"price": 105}`)
	r := run(t, w, strings.Replace(yaml, "kind: json", "kind: json, alert_on: [price_drop]", 1), backtest.Options{})
	if len(r.Differences) != 1 {
		t.Fatalf("differences: %+v", r.Differences)
	}
	d := r.Differences[0]
	if got, want := fmt.Sprint(d.WasLevel, d.Was, d.Level, d.Would, d.Event.Reason.EN), "normal [boss team] low []rose 5%; alerts are only for price_drop"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, o := range []backtest.Options{{Target: "nope"}, {Group: "nope"}} {
		if _, err := backtest.Run(t.Context(), w.Store.Reader, w.Plan(), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestAConditionThatFailsIsListedOnce(t *testing.T) {
	w := historytest.New(t, start, yaml)
	for i, order := range [][]string{{"a", "b", "c", "d"}, {"a", "b", "d", "c"}, {"a", "b", "c", "d"}} {
		w.List("hot", order...)
		w.Show("shop", fmt.Sprintf(`{"price": %d}`, 100+i))
		w.Wait(time.Minute)
	}
	for old, broken := range map[string]string{
		"entered_top(2)":  "title > 3", // met only by quiet steps, which left no event
		"new < lowest(1)": "len(new) > 3",
	} {
		if r := run(t, w, strings.Replace(yaml, old, broken, 1), backtest.Options{}); len(r.Faults) != 1 || !strings.Contains(r.Faults[0].EN, broken) {
			t.Errorf("%s: the faults are %v", broken, r.Faults)
		}
	}
}

func TestWhatIsStillHeldCountsAsWaiting(t *testing.T) {
	w := historytest.New(t, start, yaml)
	for price := range 4 {
		w.Show("shop", fmt.Sprintf(`{"price": %d}`, 100+price))
		w.Wait(time.Minute)
	}
	// There are two channels, and the first change opens a window.
	was := backtest.Tally{Alerts: 2, Events: 2, Waiting: 4}
	for settings, want := range map[string]backtest.Tally{"": was, "alerts: {window: 0s}": {Alerts: 6, Events: 6}, "ignore_fields: [price]": {}} {
		if r := run(t, w, yaml+settings, backtest.Options{}); r.Events != 3 || r.Was != was || r.Would != want {
			t.Errorf("with %q, %d events: was %+v and would be %+v, want %+v", settings, r.Events, r.Was, r.Would, want)
		}
	}
}

func TestOnlyTheLatestDifferencesAreListed(t *testing.T) {
	w := historytest.New(t, start, yaml)
	for value := range 2 {
		var members []string
		for i := range backtest.MaxListed + 1 {
			members = append(members, fmt.Sprintf(`"m%d": %d`, i, value))
		}
		w.Show("shop", "{"+strings.Join(members, ",")+"}")
	}
	r := run(t, w, yaml+"ignore_fields: [m*]", backtest.Options{})
	if r.Differing != backtest.MaxListed+1 || len(r.Differences) != backtest.MaxListed || r.Differences[0].Event.Field != "m1" {
		t.Errorf("%d differ, and %d are listed", r.Differing, len(r.Differences))
	}
}
