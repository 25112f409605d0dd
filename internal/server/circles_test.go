package server

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/config"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/testkit/usertest"
)

const twoDepartments = `
public_url: http://localhost
channels:
  - {id: tax-chat, type: webhook, url: SITE/1, group: tax}
  - {id: hr-chat, type: webhook, url: SITE/2, group: hr}
  - {id: hall, type: webhook, url: SITE/3}
groups: [{id: tax}, {id: hr, when: [%s]}]
defaults: {kind: list, items: {select: "$[*]", key: title, fields: {title: $.title, url: $.url}}}
targets:
  - {id: tax-news, url: SITE/tax-news, group: tax}
  - {id: hr-news, url: SITE/hr-news, group: hr}
  - {id: gazette, url: SITE/gazette, group: [tax, hr]}
`

var morning = time.Date(2026, 3, 5, 9, 0, 0, 0, time.UTC)

func departments(t *testing.T, w *historytest.World) (tax, hr radar.User) {
	usertest.Add(t, w.Engine, "ana", radar.Admin)
	return usertest.Add(t, w.Engine, "bo", radar.Editor, "tax").User, usertest.Add(t, w.Engine, "cy", radar.Editor, "hr").User
}

func TestAnotherGroupsCopySilencesNobody(t *testing.T) {
	const lowerReposts = "{if: repost, level: low}"
	for _, c := range []struct {
		rule, first  string
		accounts     bool
		hrChat, hall int
	}{
		{"", "tax-news", false, 1, 1},
		{"", "tax-news", true, 1, 2},
		{"", "gazette", true, 1, 1},
		{lowerReposts, "tax-news", false, 0, 1},
		{lowerReposts, "tax-news", true, 1, 2},
		{lowerReposts, "gazette", true, 1, 1},
	} {
		w := historytest.New(t, morning, fmt.Sprintf(twoDepartments, c.rule))
		if c.accounts {
			departments(t, w)
		}
		for _, id := range []string{c.first, "hr-news"} {
			w.Show(id, `[{"title": "It begins"}]`)
			w.Show(id, `[{"title": "`+sharedStory+`", "url": "http://localhost/harbour/night-traffic"}, {"title": "It begins"}]`)
			w.Wait(time.Hour)
		}
		if hrChat, hall := len(w.Sent["hr-chat"]), len(w.Sent["hall"]); hrChat != c.hrChat || hall != c.hall {
			t.Errorf("%+v: the group's channel got %d alerts, and the common one %d", c, hrChat, hall)
		}
		replayed, err := backtest.Run(t.Context(), w.Store.Reader, w.Plan(), backtest.Options{Now: morning.Add(3 * time.Hour)})
		if err != nil || replayed.Differing > 0 || replayed.Events != 2 {
			t.Errorf("%+v: a backtest of %d events differs in %+v, %v", c, replayed.Events, replayed.Differences, err)
		}
	}
}

func TestACopyIsARepostOnlyOfWhatItsOwnCircleSaw(t *testing.T) {
	plan := strings.Replace(fmt.Sprintf(twoDepartments, "{if: repost, level: low}"), "{id: hr,", "{id: hr, keywords: {harbour: 9},", 1)
	plan += "  - {id: hr-wire, url: SITE/hr-wire, group: hr}\n"
	// What the group is told, counts and expects must be the same whether or not the other saw the story first.
	var outcomes []string
	for _, order := range []string{"hr-news hr-wire", "tax-news hr-news hr-wire"} {
		ctx, w := t.Context(), historytest.New(t, morning, plan)
		_, hr := departments(t, w)
		for id := range strings.FieldsSeq(order) {
			w.Show(id, `[{"title": "It begins"}]`)
			w.Wait(time.Minute)
			w.Show(id, `[{"title": "`+sharedStory+`", "url": "http://localhost/harbour/night-traffic"}, {"title": "It begins"}]`)
			w.Wait(time.Hour)
		}
		w.Must(stats.Tally(ctx, w.Store, w.Plan()))
		view, now := w.View(ctx, hr), morning.Add(4*time.Hour)
		figures, err := stats.Read(ctx, view.Store, view.Plan, stats.Options{Now: now})
		w.Must(err)
		baseline, err := w.Store.MeanScore(ctx, "hr", morning)
		w.Must(err)
		events, err := view.Store.Browse(ctx, store.EventQuery{Targets: []string{"hr-wire"}})
		w.Must(err)
		replayed, err := backtest.Run(ctx, view.Store, view.Plan, backtest.Options{Now: now})
		w.Must(err)
		if total := figures.Total; total.Reposts != 1 || total.Alerts != 2 || baseline == 0 || replayed.Differing > 0 {
			t.Errorf("%s: the totals are %+v, the baseline is %v, and a backtest differs in %+v", order, total, baseline, replayed.Differences)
		}
		outcomes = append(outcomes, fmt.Sprint(baseline, events[0].Level, events[0].Reason, len(w.Sent["hr-chat"])))
	}
	if outcomes[0] != outcomes[1] {
		t.Errorf("alone the group gets %s, and after the other %s", outcomes[0], outcomes[1])
	}
}

func TestNotInterestingStaysInItsGroup(t *testing.T) {
	historytest.Each(t, morning, fmt.Sprintf(twoDepartments, ""), func(t *testing.T, w *historytest.World) {
		ctx, actions := t.Context(), manage.New(w.Engine)
		tax, hr := departments(t, w)
		w.List("gazette", "It begins")
		event := w.List("gazette", sharedStory, "It begins").Events[0].ID
		marks := func(want string) {
			t.Helper()
			var got []string
			for _, user := range []radar.User{tax, hr, radar.Owner(radar.ViaPages)} {
				said, err := w.View(ctx, user).Store.Feedback(ctx, event)
				w.Must(err)
				got = append(got, fmt.Sprint(len(said)))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("tax, hr and the owner see %v marks, want %s", got, want)
			}
		}
		w.Must(actions.Feedback(ctx, tax, event, store.Dismissed))
		w.Must(actions.WithdrawFeedback(ctx, hr, event, store.Dismissed))
		marks("1 0 1")
		w.Must(actions.Feedback(ctx, radar.Owner(radar.ViaPages), event, store.Dismissed))
		w.Must(actions.WithdrawFeedback(ctx, tax, event, store.Dismissed))
		marks("0 1 1")

		w.Wait(time.Hour)
		links, err := feedback.NewSigner(ctx, w.Store)
		w.Must(err)
		token := strings.TrimPrefix(regexp.MustCompile(`/f/[\w-]+`).FindString(w.Sent["hr-chat"][0]), feedback.Prefix)
		if claim, _ := links.Check(token); claim.Group != "hr" {
			t.Errorf("the link in the group's channel stands for %+v", claim)
		}
	})
}

func TestAnAlertsLinkRatesForItsGroupAlone(t *testing.T) {
	w := newTeams(t, "radar.db")
	links, err := feedback.NewSigner(t.Context(), w.Store)
	w.must(err)
	w.submit(feedback.Prefix+links.Token(feedback.Claim{Event: w.arrival, Kind: store.Dismissed, Group: "tax"}), "")
	for group, want := range map[string]int{"tax": 1, "quokka": 0} {
		view := w.View(t.Context(), radar.User{Role: radar.Editor, Groups: []string{group}})
		if said, err := view.Store.Feedback(t.Context(), w.arrival); err != nil || len(said) != want {
			t.Errorf("%s sees %v, %v", group, said, err)
		}
	}
}

func TestALinkBetweenCirclesIsRefusedOrExplained(t *testing.T) {
	w := newTeams(t, "radar.db")
	const why = "different people see or may change them"
	admin := w.visitor(radar.Admin)
	if _, body := admin.look("/targets/quokka-lamp"); strings.Contains(body, why) {
		t.Error("the link does not hold within one circle")
	}
	w.visitor(radar.Editor, "tax")
	if _, body := admin.look("/targets/quokka-lamp"); !strings.Contains(body, why) {
		t.Error("the page does not say that the link no longer holds")
	}
	settings, err := config.Settings("{id: own, url: '" + w.site.URL + "/own', use: shop, group: tax, same_as: quokka-lamp}")
	w.must(err)
	change := manage.Change{Kind: store.KindTarget, Settings: settings}
	_, err = manage.New(w.Engine).Save(t.Context(), radar.Owner(radar.ViaPages), manage.Confirmed, change)
	if !strings.Contains(fmt.Sprint(err), why) {
		t.Errorf("a new link gets %v", err)
	}
}

func TestLinksToOtherGroupsShopsDoNotJoinAMembersOwn(t *testing.T) {
	w := newTeams(t, "radar.db")
	w.apply(`
  - {id: tax-desk, url: SITE/tax-desk, use: shop, group: tax, same_as: quokka-lamp}
  - {id: tax-chair, url: SITE/tax-chair, use: shop, group: tax, same_as: quokka-news}`)
	w.scan("tax-desk", shopPage(300, ""))
	w.scan("tax-chair", shopPage(90, ""))
	_, person := w.as("bo", radar.Editor, "tax")
	view := w.View(t.Context(), person.User)
	products, err := shops.Linked(t.Context(), view.Store, view.Plan)
	if err != nil || slices.ContainsFunc(products, func(p shops.Product) bool { return len(p) > 1 }) {
		t.Errorf("some are one product, or %v", err)
	}
}
