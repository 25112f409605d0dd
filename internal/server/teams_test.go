package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/cheapest"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/usertest"
)

// All that is the other group's alone holds the word quokka, and every secret the word wombat.
const (
	othersWord, secretWord = "quokka", "wombat"

	teamsPlan = `
database: "DATABASE"
password: ` + password + `
language: en
fetch: {host_interval: 0s, proxy: direct, allow_private: [127.0.0.0/8]}
alerts: {window: 0s, hold: 0s, merge: 0s, retry: [0s]}
channels:
  - {id: tax-chat, type: webhook, url: "SITE/inbox/wombat-1", group: tax}
  - {id: quokka-chat, name: Quokka chat, type: webhook, url: "SITE/inbox/wombat-2", group: quokka}
  - {id: office, type: webhook, url: "SITE/inbox/wombat-3"}
groups:
  - {id: tax, name: Tax office, channels: [tax-chat, office]}
  - id: quokka
    name: Quokka team
    channels: [quokka-chat, office]
    keywords: ['/budget|quokka/']
    when: [{if: 'type == "added" or field == "quokka"', level: high}]
templates:
  list: {kind: list, items: {select: "$[*]", key: title, fields: {title: $.title, url: {select: $.url, type: text}}}}
  shop: {kind: product, fields: {price: span.price}}
targets:
  - {id: tax-news, name: Tax news, url: SITE/tax-news, use: list, group: tax}
  - {id: tax-wire, name: Tax wire, url: SITE/tax-wire, use: list, group: tax}
  - {id: quokka-news, name: Quokka news, url: SITE/quokka-news, use: list, group: quokka}
  - {id: gazette, name: Gazette, url: SITE/gazette, use: list, group: [tax, quokka]}
  - {id: quokka-lamp, name: Quokka shop, url: SITE/quokka-lamp, use: shop, group: quokka, same_as: tax-lamp}
  - {id: tax-lamp, name: Desk lamp, url: "SITE/tax-lamp?colour=red&token=wombat-4", use: shop, group: tax}
  - {id: tax-rates, name: Rates, url: "SITE/tax-rates?appid=wombat5wombat5wombat5", kind: json, group: tax}
  - {id: tax-lost, name: Lost page, url: "SITE/wombat6wombat6wombat6/feed?api_key=wombat-7", kind: feed, group: tax}
  - {id: quokka-loose, url: SITE/quokka-loose, use: list}
`
	targetsBefore = `
  - {id: tax-gone, name: Old tax list, url: SITE/tax-gone, use: list, group: tax}
  - {id: quokka-gone, name: Old quokka list, url: SITE/quokka-gone, use: list, group: quokka}
  - {id: taken, url: SITE/taken, use: list, group: tax}
  - {id: given, url: SITE/given, use: list, group: quokka}
`
	targetsAfter = `
  - {id: taken, url: SITE/taken, use: list, group: quokka}
  - {id: given, url: SITE/given, use: list, group: tax}
`
	sharedStory = "The harbour authority opens the northern berth to night traffic"
	lonelyStory = "Parliament approves a long tunnel under the eastern mountains"
)

// teams is a radar with the history of two groups, some of it shared.
type teams struct {
	*rig
	// arrival is the event of the shared target, which the other group judged to be high.
	arrival int64
	// plan is teamsPlan, filled in.
	plan string
}

func newTeams(t testing.TB, database string) teams {
	s := newSite(t)
	w := teams{plan: strings.Replace(teamsPlan, "DATABASE", database, 1)}
	w.rig = rigOf(t, s, strings.ReplaceAll(w.plan+targetsBefore, "SITE", s.URL))
	list := func(id string, titles ...string) []radar.Event {
		var rows []string
		for _, title := range titles {
			rows = append(rows, fmt.Sprintf(`{"title": %q, "url": "%s/%s/%d?from=list"}`, title, s.URL, id, len(title)))
		}
		return w.scan(id, "["+strings.Join(rows, ",")+"]")
	}
	for _, id := range strings.Fields("quokka-news quokka-loose quokka-gone taken tax-gone given tax-news tax-wire gazette") {
		list(id, id+" begins")
	}
	for _, id := range strings.Fields("quokka-loose quokka-gone taken tax-gone given") {
		list(id, id+" has a second row", id+" begins")
		w.flush()
	}
	list("quokka-news", sharedStory, lonelyStory, "A quokka budget", "quokka-news begins")
	list("tax-news", sharedStory, lonelyStory, "tax-news begins")
	w.flush()
	list("tax-wire", sharedStory, "tax-wire begins")
	w.arrival = list("gazette", "The budget is out", "gazette begins")[0].ID
	w.flush()

	for i, price := range []int{1000, 900, 700} {
		w.scan("quokka-lamp", shopPage(800, "quokka"))
		w.scan("tax-lamp", shopPage(price, ""))
		_, err := (&cheapest.Comparer{Store: w.Store}).Compare(t.Context(), w.Plan(), w.clock)
		w.must(err)
		w.scan("tax-rates", fmt.Sprintf(`{"rate": %d, "next": "%s/tax-rates?page=%[1]d&appid=wombat5wombat5wombat5"}`, i, s.URL))
		w.scan("tax-lost", "")
		s.set("/wombat6wombat6wombat6/feed", "<html>There is no feed for the key wombat-7</html>")
	}
	s.refuse(true)
	list("quokka-news", "Another quokka budget", sharedStory, lonelyStory, "A quokka budget", "quokka-news begins")
	w.flush()
	w.must(stats.Tally(t.Context(), w.Store, w.Plan()))
	w.apply(targetsAfter)
	list("taken", "A quokka row")
	return w
}

// apply puts the plan in force with some more targets.
func (w teams) apply(targets string) {
	w.must(w.Live.Apply(w.t.Context(), enginetest.File(w.t, strings.ReplaceAll(w.plan+targets, "SITE", w.site.URL))))
}

// as returns the same radar in the browser of a new user.
func (w teams) as(name string, role radar.Role, groups ...string) (*rig, usertest.Person) {
	person := usertest.Add(w.t, w.Engine, name, role, groups...)
	browser := *w.rig
	browser.cookies = map[string]*http.Cookie{}
	for _, c := range person.Cookies() {
		browser.cookies[c.Name] = c
	}
	return &browser, person
}
