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
	rerouted := w.Draft(strings.Replace(plan, "channels: [board]", "channels: [board, team]", 1))
	edition, err := report.Open(t.Context(), w.Store.Reader, rerouted, links, token, sent.AddDate(0, 0, 29))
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

func TestASentReportsLinkTellsNothingThatCameLater(t *testing.T) {
	const plan = historytest.Rows + `
language: en
timezone: UTC
public_url: https://radar.example
channels: [{id: team, type: webhook, url: SITE/team}]
groups: [{id: news, report_only: true}, {id: other}]
defaults: {use: rank, group: news, channels: [team]}
targets: [{id: hot, url: SITE/hot}, {id: warm, url: SITE/warm}, {id: down, url: SITE/down},
  {id: slow, url: SITE/slow}, {id: untried, url: SITE/untried}, {id: moved, url: SITE/moved, group: other}]
`
	const headline = "Harbour bridge closes for repairs until spring"
	historytest.Each(t, start, plan, func(t *testing.T, w *historytest.World) {
		w.Must(report.Send(t.Context(), w.Store, w.Plan(), w.Now))
		for _, target := range []string{"hot", "warm", "slow", "moved"} {
			w.List(target, target+" one", target+" two")
		}
		w.List("hot", "hot two", "hot one", headline)
		w.List("warm", "warm one", "warm two", headline)
		w.List("moved", "moved two", "moved one")
		for range 3 {
			w.Show("down", "")
		}
		w.Wait(time.Hour)
		w.Must(report.Send(t.Context(), w.Store, w.Plan(), w.Now))
		var token string
		for _, m := range outbox(t, w)["team"] {
			if strings.HasSuffix(m.Title, "news") {
				_, token, _ = strings.Cut(m.Sections[len(m.Sections)-1].Lines[0].Actions[0].Link, report.SharedPrefix)
			}
		}
		w.Wait(time.Hour)
		w.List("slow", "slow one", "slow two", headline)
		for range 3 {
			w.Show("untried", "")
		}

		links, err := feedback.NewSigner(t.Context(), w.Store)
		w.Must(err)
		regrouped := w.Draft(strings.Replace(plan, "group: other", "group: news", 1))
		edition, err := report.Open(t.Context(), w.Store.Reader, regrouped, links, token, w.Now)
		w.Must(err)
		wantOnce(t, edition.Text(), "2 sources: ", "hot two", "down: unreachable", "HTTP 404")
		for _, later := range []string{"slow", "untried", "moved"} {
			if strings.Contains(edition.Text(), later) {
				t.Errorf("it tells of %s:\n%s", later, edition.Text())
			}
		}
	})
}
