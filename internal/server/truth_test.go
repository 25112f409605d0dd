package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

// twoGroups judges one list by two sets of keywords.
func twoGroups(t *testing.T) *rig {
	s := newSite(t)
	r := rigOf(t, s, strings.ReplaceAll(`
language: en
fetch: {host_interval: 0s, proxy: direct, allow_private: [127.0.0.0/8]}
channels: [{id: docks, type: webhook, url: SITE/inbox/1}, {id: rails, type: webhook, url: SITE/inbox/2}]
groups:
  - {id: sea, keywords: [ferry], channels: [docks]}
  - {id: land, keywords: [tram], channels: [rails]}
targets:
  - {id: wire, name: 城市 Gazette, url: SITE/wire, group: [sea, land], kind: list, items: {select: "$[*]", key: title, fields: {title: $.word}}}
  - {id: lamp, name: Desk lamp, url: SITE/lamp, fields: {price: span.price, promo: .promo}}
`, "SITE", s.URL))
	r.scan("wire", rankingPage("Old news"))
	r.scan("wire", rankingPage("Ferry fares rise", "Old news"))
	r.scan("wire", rankingPage("Tram fares frozen", "Ferry fares rise", "Old news"))
	return r
}

func (r *rig) minute() string { return r.clock.In(r.Plan().Zone).Format("2006-01-02T15:04") }

func TestAGroupShowsItsOwnVerdict(t *testing.T) {
	r := twoGroups(t)
	page := r.get("/?group=sea&level=low")
	tram, ferry := words(page, "#event-2 .meta"), words(page, "#event-1 .meta")
	if strings.Contains(tram, "tram") || strings.Contains(tram, "rails") || !strings.Contains(tram, "only in the report") {
		t.Errorf("of the other group's news it says %q", tram)
	}
	if !strings.Contains(ferry, "ferry") || !strings.Contains(ferry, "docks") {
		t.Errorf("of its own news it says %q", ferry)
	}
	r.shows(r.get("/"), "#event-2 .meta", "tram", "rails")
}

func TestAGroupsFeedGoesByItsKeywords(t *testing.T) {
	r := twoGroups(t)
	feed := r.request(http.MethodGet, "/feeds/groups/sea", nil).Body.String()
	if !strings.Contains(feed, "Ferry fares") || strings.Contains(feed, "Tram fares") {
		t.Error(feed)
	}
	whole := r.request(http.MethodGet, "/feeds/groups/sea?level=low", nil).Body.String()
	if !strings.Contains(whole, "Tram fares") || strings.Contains(whole, `term="tram"`) {
		t.Error(whole)
	}
}

func TestNotInterestingIsCountedAndCanBeUndone(t *testing.T) {
	r := twoGroups(t)
	r.counts(r.get("/?group=sea&level=low"), `#event-2 [action$="/dismiss"]`, 0)
	r.shows(r.submit("/events/1/dismiss", "back=/events/1"), ".reactions", "marked as not interesting", "Undo")
	r.shows(r.get("/effectiveness"), ".figures", "0 changes, and 1 that no alert carried")
	r.shows(r.get("/effectiveness"), "th:not(.wide)", "Not interesting")
	r.counts(r.submit("/events/1/dismiss", "undo=true"), ".dismissed", 0)

	link := r.signedLink(1, store.Dismissed)
	r.shows(r.submit(link, ""), "form[action='"+link+"']", "Undo")
	r.shows(r.submit(link, "undo=true"), "h1", "Undone")
	if said := r.feedback(1); len(said) > 0 {
		t.Errorf("%v is left", said)
	}
}

func TestAPastPeriodHoldsForTheWholePage(t *testing.T) {
	r := newRig(t, "")
	r.scan("hot", rankingPage("alpha", "beta", "gamma"))
	from := r.minute()
	r.scan("hot", rankingPage("gamma", "alpha", "beta", "delta"))
	to := r.minute()
	r.scan("hot", rankingPage("omega", "beta", "alpha"))
	page := r.get("/targets/hot?from=" + from + "&to=" + to)
	r.shows(page, "#curves", "gamma3 → 1▲2", "alpha1 → 2▼1")
	r.shows(page, "#events", "delta")
	r.shows(page, "aside h2", "As it was at")
	if text := words(page, "main"); strings.Contains(text, "omega") {
		t.Errorf("a later entry is in %q", text)
	}
	r.shows(r.get("/targets/hot?from=2001-01-01&to=2001-01-02"), "#events", "None in this period")
	r.counts(r.get("/targets/hot/item?key=gamma&from="+from+"&to="+to), ".event:contains(left)", 0)
}

func TestCompareReadsBothEndsAlike(t *testing.T) {
	r := newRig(t, "")
	r.clock = r.clock.Truncate(time.Minute).Add(20 * time.Second)
	var at []string
	for _, price := range []int{100, 90, 80} {
		r.scan("lamp", shopPage(price, "Free shipping"))
		at = append(at, r.minute())
	}
	r.counts(r.get("/targets/lamp/compare?from="+at[1]+"&to="+at[1]), ".change", 0)
	r.shows(r.get("/targets/lamp/compare?from="+at[1]+"&to="+at[2]), ".change", "¥90 → ¥80")
	r.shows(r.get("/targets/lamp/compare?from="+at[2]+"&to="+at[1]), ".change", "¥90 → ¥80")
}

func TestAnArchivedItemKeepsItsPage(t *testing.T) {
	r := newRig(t, "")
	r.scan("hot", rankingPage("alpha", "beta"))
	r.scan("hot", rankingPage("alpha", "华为 gamma", "beta"))
	r.scan("hot", rankingPage("alpha", "beta"))
	item, _, err := r.Store.ItemByKey(t.Context(), "hot", "华为 gamma")
	r.must(err)
	r.clock = r.clock.AddDate(2, 0, 0)
	r.write(func(tx store.Tx) error { return tx.DropItems(t.Context(), []int64{item.ID}) })
	page := r.get("/targets/hot/item?key=" + url.QueryEscape(item.Key))
	r.shows(page, "main", "华为 gamma", "gone to the archive", "entered", "left")
	r.counts(page, fmt.Sprintf(`figure:first-child .chart[data-chart*='"until":%d']`, item.LeftAt.Unix()), 1)
	r.shows(r.get("/targets/hot/item?range=1000d&key="+url.QueryEscape(item.Key)), "figure", "off the list")
}

func TestAGapTellsItsReasonOnce(t *testing.T) {
	r := newRig(t, "")
	e := radar.Event{At: r.clock, Type: radar.Gap, Level: radar.Normal, Reason: radar.Verbatim("every row was new")}
	row := r.status("wire").Row
	r.write(func(tx store.Tx) error {
		return tx.AddEvent(t.Context(), row, &e, []radar.Verdict{{Level: e.Level, Reason: e.Reason}})
	})
	if text := words(r.get(fmt.Sprint("/events/", e.ID)), "main"); strings.Count(text, e.Reason.EN) != 1 {
		t.Error(text)
	}
}

func TestPagesSpeakTheBrowsersLanguageUnlessOneIsSet(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	unset, set := rigOf(t, newSite(t), "timezone: UTC"), rigOf(t, newSite(t), "language: zh")
	for _, c := range []struct {
		*rig
		browser, switched, want string
	}{
		{unset, "zh-CN,zh;q=0.9,en;q=0.8", "", "zh-CN"}, {unset, "de, en;q=0.2, zh-Hant-TW;q=0.5", "", "zh-CN"},
		{unset, "en-GB,zh;q=0.9", "", "en"}, {unset, "fr", "", "en"}, {unset, ";;=", "", "en"}, {unset, "zh", "en", "en"},
		{set, "en-US", "", "zh-CN"}, {set, "en-US", "en", "en"},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/", nil)
		request.Header.Set("Accept-Language", c.browser)
		request.Header.Set("Cookie", "radar_language="+c.switched)
		reply := httptest.NewRecorder()
		c.handler.ServeHTTP(reply, request)
		if got := c.parse(reply, http.StatusOK).Find("html").AttrOr("lang", ""); got != c.want {
			t.Errorf("a browser with %q, switched to %q, gets %s", c.browser, c.switched, got)
		}
	}
}

func TestMarkingAsReadKeepsToTheFilter(t *testing.T) {
	r := twoGroups(t)
	r.dropPrice()
	mark := func(query string) {
		page := r.get("/?" + query)
		r.submit("/events/read", hidden(page, "#mark").Encode()+"&up_to="+page.Find("#mark button").AttrOr("value", ""))
	}
	mark("group=land&level=normal")
	r.counts(r.get("/?group=land&level=normal"), "#mark button", 0)
	r.counts(r.get("/"), "#event-1.unread, #event-2:not(.unread), #event-3.unread", 3)
	mark("target=lamp")
	r.counts(r.get("/?unread=1"), ".event", 1)
	r.scan("lamp", shopPage(999, "Free shipping today"))
	r.counts(r.get("/?unread=1&target=lamp"), ".event", 1)
	mark("")
	r.counts(r.get("/"), ".unread, #mark button", 0)
}

func TestSearchFindsWhatIsOnScreenAndCanBeNarrowed(t *testing.T) {
	r := twoGroups(t)
	r.dropPrice()
	e := radar.Event{
		At: r.clock, Type: radar.Modified, Field: radar.FieldInStock, FieldType: radar.TypeStock,
		Old: radar.Bool(true), New: radar.Bool(false), Level: radar.High,
	}
	row := r.status("lamp").Row
	r.write(func(tx store.Tx) error { return tx.AddEvent(t.Context(), row, &e, nil) })
	for query, want := range map[string][2]int{
		"q=价格": {1, 0}, "q=sold+out": {1, 0}, "q=缺货": {1, 0}, "q=desk+lamp": {3, 0}, "q=lamp+price": {1, 0}, "q=lamp+ferry": {0, 0},
		"q=城市+tram": {1, 1}, "q=gazette": {2, 3}, "q=新增": {2, 0}, "q=fares&group=sea": {2, 2}, "q=fares&group=sea&level=normal": {1, 0},
		"q=fares&target=lamp": {0, 0}, "q=price&group=sea": {0, 0}, "q=fares&group=gone": {0, 0},
	} {
		page := r.get("/search?" + query)
		if got := [2]int{page.Find(".event").Length(), page.Find("section + section .rows > li").Length()}; got != want {
			t.Errorf("%s finds %v events and items, want %v", query, got, want)
		}
	}
}

func TestADeletedGroupKeepsItsName(t *testing.T) {
	r := newRig(t, "")
	id := r.dropPrice()[0].ID
	without := strings.NewReplacer("SITE", r.site.URL, "groups: [{id: shops, name: Shops}]", "", "group: shops, ", "").Replace(testPlan)
	r.must(r.Live.Apply(t.Context(), enginetest.File(t, without)))
	r.shows(r.get(fmt.Sprint("/events/", id)), "main", "in the group Shops")
	r.shows(r.get("/?group=shops"), "[name=group] [selected]", "Shops")
}
