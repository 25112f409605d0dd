package backtest_test

import (
	"fmt"
	"testing"
	"time"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/testkit/historytest"
)

func TestOverruledNoiseWouldHaveAlerted(t *testing.T) {
	settings := func(more string) string {
		return "channels: [{id: team, type: webhook, url: SITE/team}]\ntargets: [{id: poll, url: SITE/poll, kind: json" + more + "}]\n"
	}
	w := historytest.New(t, start, settings(""))
	for views := range 3 {
		w.Show("poll", fmt.Sprintf(`{"views": %d}`, 10+views))
		w.Wait(time.Hour)
	}
	for more, want := range map[string]int{
		"": 0, ", overrule: [{kind: age}]": 0, ", overrule: [{kind: counter}]": 2, ", overrule: [{place: views}]": 2, ", learn_noise: false": 2,
	} {
		if r := run(t, w, settings(more), backtest.Options{}); r.Was.Events != 0 || r.Would.Events != want {
			t.Errorf("with %q: was %+v and would be %+v, want %d events", more, r.Was, r.Would, want)
		}
	}
}
