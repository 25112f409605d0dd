package backtest_test

import (
	"fmt"
	"testing"
	"time"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/testkit/historytest"
)

func TestAnEventThatSumsUpIsReplayedAsItWasJudged(t *testing.T) {
	const yaml = historytest.Rows + `
channels: [{id: team, type: webhook, url: SITE/team}]
targets: [{id: wire, url: SITE/wire, use: list}]
`
	w := historytest.New(t, start, yaml)
	titles := []string{"first"}
	w.List("wire", titles...)
	w.Wait(time.Hour)
	for n := range judge.MaxEvents + 1 {
		titles = append(titles, fmt.Sprint("notice", n))
	}
	if events := w.List("wire", titles...).Events; len(events) != 1 {
		t.Fatalf("%d events", len(events))
	}
	w.Wait(time.Hour)
	if r := run(t, w, yaml, backtest.Options{}); r.Was.Alerts != 1 || r.Was != r.Would || r.Differing > 0 {
		t.Errorf("was %+v, would be %+v, with differences %+v", r.Was, r.Would, r.Differences)
	}
}
