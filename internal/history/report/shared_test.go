package report_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/testkit/historytest"
)

func TestASentReportsLinkOpensThatEditionAlone(t *testing.T) {
	const plan = historytest.Rows + `
timezone: UTC
public_url: https://radar.example
channels: [{id: team, type: webhook, url: SITE/team}, {id: board, type: webhook, url: SITE/board}]
groups: [{id: news, report_only: true}, {id: other}]
defaults: {use: list, channels: [team]}
targets: [{id: wire, url: SITE/wire, group: news}, {id: merger, url: SITE/merger, group: news, channels: [board]},
  {id: rival, url: SITE/rival, group: other}]
`
	w := historytest.New(t, start, plan)
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), w.Now))
	for _, target := range []string{"wire", "merger", "rival"} {
		w.List(target, "old")
		w.List(target, "old", "fresh on "+target)
	}
	sent := start.Add(time.Hour)
	w.Must(report.Send(t.Context(), w.Store, w.Plan(), sent))
	var token string
	for _, m := range outbox(t, w)["team"] {
		if end := m.Sections[len(m.Sections)-1].Lines[0]; strings.HasSuffix(m.Title, "news") {
			token = strings.TrimPrefix(end.Actions[0].Link, "https://radar.example"+report.SharedPrefix)
		}
	}
	w.List("wire", "old", "fresh on wire", "later")

	links, err := feedback.NewSigner(t.Context(), w.Store)
	w.Must(err)
	edition, err := report.Open(t.Context(), w.Store.Reader, w.Plan(), links, token, sent.AddDate(0, 0, 29))
	w.Must(err)
	if lines := edition.Sections[0].Lines; edition.Changes != 1 || !strings.Contains(lines[0].Text, "fresh on wire") || edition.Link != "" {
		t.Errorf("it opens %+v", edition)
	}
	if _, err := report.Open(t.Context(), w.Store.Reader, w.Plan(), links, token, sent.AddDate(0, 0, 31)); !errors.Is(err, report.ErrExpired) {
		t.Errorf("after a month: %v", err)
	}
	withoutChannel := w.Draft(strings.ReplaceAll(plan, "team", "crew"))
	if _, err := report.Open(t.Context(), w.Store.Reader, withoutChannel, links, token, sent); !errors.Is(err, report.ErrExpired) {
		t.Errorf("without its channel: %v", err)
	}
	for _, other := range []string{"", token[:len(token)-1], "d" + token[1:], links.Sign("1-o")} {
		if _, err := report.Open(t.Context(), w.Store.Reader, w.Plan(), links, other, sent); !errors.Is(err, report.ErrNotGenuine) {
			t.Errorf("%q: %v", other, err)
		}
	}
}
