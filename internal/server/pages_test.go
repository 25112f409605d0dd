package server

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestHomeShowsWhatChangedAndWhereItsAlertWent(t *testing.T) {
	r := newRig(t, "")
	r.shows(r.get("/"), "#events", "Nothing has changed yet")
	r.dropPrice()
	r.flush()
	home := r.get("/")
	r.shows(home, ".event", "price ¥1,899 → ¥1,599 ▼15.8%", "fell 15.8%", "team sent")
	r.shows(home, ".event del", "this week")
	r.shows(home, ".event ins", "today")
	r.shows(home, "#trends", "low ¥1,599 · high ¥1,899")
	r.counts(home, ".event .spark", 1)

	chinese := r.submit("/language", "language=zh&back=/")
	r.shows(chinese, ".event", "价格 ¥1,899 → ¥1,599 ▼15.8%", "team 已发送")
}

func TestFiltersAndUnread(t *testing.T) {
	r := newRig(t, "")
	events := r.dropPrice()
	r.submit("/events/read", fmt.Sprint("up_to=", events[1].ID))
	r.scan("news", `{"state": "open"}`)
	r.scan("news", `{"state": "closed"}`)
	for query, want := range map[string]int{"": 3, "group=shops": 2, "target=news": 1, "level=high": 1, "unread=1": 1, "group=shops&unread=1": 0} {
		if got := r.get("/?" + query).Find(".event").Length(); got != want {
			t.Errorf("?%s shows %d events, want %d", query, got, want)
		}
	}
}

func TestARankingDoesNotDrownTheRest(t *testing.T) {
	r := newRig(t, "")
	r.dropPrice()
	for n := range 40 {
		r.scan("hot", rankingPage("steady", "second", fmt.Sprint("passing ", n)))
	}
	home := r.get("/")
	r.counts(home, "#events .fold", 1)
	r.counts(home, "#events [data-event]", 2)
	r.counts(r.get("/?level=low"), "#events [data-event]", homeEvents)
}

func TestPagingReachesEveryEventOnce(t *testing.T) {
	r := newRig(t, "")
	const changes = 2*homeEvents + 5
	r.clock = r.clock.Add(-time.Hour)
	for n := range changes + 1 {
		r.scan("lamp", shopPage(1000+n, "Free shipping"))
	}
	seen := 0
	for path := "/"; path != ""; {
		page := r.get(path)
		seen += page.Find("[data-event]").Length()
		path = page.Find("[rel=next]").AttrOr("href", "")
	}
	if seen != changes {
		t.Errorf("the pages hold %d events, want %d", seen, changes)
	}
}

func TestFetchedTextStaysText(t *testing.T) {
	r := newRig(t, "")
	const title = "<em id=planted>华为 \"news\" `now`</em>"
	r.scan("wire", `[{"title": "old", "url": "https://example.com/old"}]`)
	events := r.scan("wire", fmt.Sprintf(`[{"title": %q, "url": "javascript:void(0)"}, {"title": "old", "url": "https://example.com/old"}]`, title))
	for _, path := range []string{
		"/", "/targets", "/targets/wire", "/targets/wire/items", "/targets/wire/compare", "/search?q=华为", "/reports?group=",
		"/targets/wire/item?key=" + url.QueryEscape(title), fmt.Sprint("/events/", events[0].ID),
	} {
		page := r.get(path)
		r.shows(page, "main", title)
		r.counts(page, `#planted, [href^="javascript"], [href*="ZgotmplZ"]`, 0)
	}
}

func TestRankingAndItsEntries(t *testing.T) {
	r := newRig(t, "")
	const shared = "The harbour bridge closes for repairs until the spring"
	r.scan("hot", rankingPage("alpha", "beta", shared, "delta"))
	r.scan("warm", rankingPage("omega", shared))
	r.scan("hot", rankingPage(shared, "alpha", "beta", "delta"))
	r.scan("hot", rankingPage("beta", "alpha", "delta", "epsilon"))

	ranking := r.get("/targets/hot")
	r.shows(ranking, "#now li:first-child", "beta", "▲1")
	r.shows(ranking, "#curves", "beta2 → 1▲1", "alpha1 → 2▼1")

	entry := r.get("/targets/hot/item?key=" + url.QueryEscape(shared))
	r.shows(entry, ".figures", "Peakno. 1", "Time on the list3 minutes", "gone")
	r.shows(entry, ".legend", "hot", "warm")
	r.shows(r.get("/stories"), ".spread", "firsthot", "+ 1 minutewarm")
}

func TestCompareTwoMoments(t *testing.T) {
	r := newRig(t, "")
	var moments []string
	for _, page := range []string{shopPage(100, "Ships in two days"), shopPage(90, "Ships in three days"), shopPage(80, "Ships in five days"), shopPage(70, "Gone")} {
		r.scan("lamp", page)
		moments = append(moments, r.clock.In(r.Plan().Zone).Format("2006-01-02T15:04"))
	}
	page := r.get("/targets/lamp/compare?from=" + moments[0] + "&to=" + moments[2])
	r.shows(page, ".change", "¥100 → ¥80 ▼20%")
	r.shows(page, "del", "two")
	r.shows(page, "ins", "five")
	r.shows(r.get("/targets/lamp/compare?to=2001-01-01"), ".empty", "Nothing had been read")
}

func TestBulkActions(t *testing.T) {
	r := newRig(t, "")
	r.dropPrice()
	r.shows(r.get("/targets"), "tbody tr:first-child", "Desk lamp", "¥1,899 → ¥1,599", "ok")
	r.shows(r.submit("/bulk/pause", "id=lamp&id=hot&id=nobody"), ".notice", "Paused 2 targets")
	if !r.status("lamp").Paused || !r.status("hot").Paused || r.status("news").Paused {
		t.Error("other targets are paused than those ticked")
	}
	r.shows(r.submit("/bulk/scan", "id=lamp"), ".notice.bad", "not scanned")
	r.submit("/bulk/resume", "id=lamp")
	r.submit("/bulk/scan", "id=lamp")
	r.submit("/bulk/snooze", "id=lamp&for=1d")
	if s := r.status("lamp"); s.Paused || !s.DueAt.IsZero() || s.SnoozedUntil.IsZero() {
		t.Errorf("after resume, scan and snooze: %+v", s)
	}
	r.submit("/bulk/snooze", "id=lamp&for=off")
	if !r.status("lamp").SnoozedUntil.IsZero() {
		t.Error("it is still snoozed")
	}
	r.shows(r.submit("/bulk/pause", ""), ".notice.bad", "Tick one or more")
	r.counts(r.get("/targets"), "[role=status]:not(.lost)", 0)
}

func TestRepairAndAccept(t *testing.T) {
	r := newRig(t, "")
	_, err := r.Live.Save(t.Context(), config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb,
		Body: fmt.Sprintf("{id: own, url: %s/own, fields: {price: span.price}}", r.site.URL)})
	r.must(err)
	moved := strings.Replace(shopPage(1899, "Free shipping"), `"price"`, `"amount"`, 1)
	for _, id := range []string{"own", "lamp"} {
		r.scan(id, shopPage(1899, "Free shipping"))
		r.scan(id, moved)
	}
	r.shows(r.get("/"), "#attention", "broken", "Desk lamp")
	for _, path := range []string{"/", "/targets", "/targets/own", "/targets/lamp/scans"} {
		if text := words(r.get(path), "main"); !strings.Contains(text, "span.amount") || strings.Contains(text, "radar repair") {
			t.Errorf("%s should show the repair, and no command: %s", path, text)
		}
	}

	r.shows(r.get("/targets/own"), "#trouble", "1,899", "span.price", "amount", "Repair")
	r.shows(r.submit("/targets/own/repair", ""), ".notice.ok", "Repaired")
	repaired := r.get("/targets/own")
	r.shows(repaired, "#trouble", "The next scan will show")
	r.counts(repaired, "#trouble button", 0)
	if r.scan("own", moved); r.status("own").Health != radar.HealthOK {
		t.Errorf("after the repair it is %s", r.status("own").Health)
	}

	r.shows(r.get("/targets/lamp"), "#trouble pre", "amount")
	r.shows(r.submit("/targets/lamp/repair", ""), ".notice.bad", "configuration file")
	r.shows(r.submit("/targets/lamp/accept", ""), ".notice.warn", "price will no longer be watched")
	r.submit("/targets/lamp/accept", "confirmed=true")
	r.counts(r.get("/"), "#attention *", 0)
}

func TestARefusedReloadIsOnTop(t *testing.T) {
	r := newRig(t, storetest.OnSQLite)
	r.must(os.WriteFile(filepath.Join(filepath.Dir(r.Database.Reveal()), "radar.yaml"), []byte("intervall: 5\n"), 0o600))
	r.Reload(t.Context())
	r.shows(r.get("/"), "#attention", "was not loaded", "intervall")
}

func TestMutedNoiseIsShown(t *testing.T) {
	r := newRig(t, "")
	for n := range 9 {
		r.scan("news", fmt.Sprintf(`{"state": "open", "served_by": "node %c"}`, 'a'+n))
	}
	page := r.get("/targets/news")
	r.shows(page, "#now code", "served_by")
	r.counts(page, `form[action="/edit/news/unmute"]`, 1)
}

func TestAWarningShowsOnTheTargetAndInTheList(t *testing.T) {
	r := newRig(t, "")
	r.site.set("/robots.txt", "User-agent: *\nDisallow: /lamp\n")
	r.dropPrice()
	r.scan("news", `{"state": "open"}`)
	r.shows(r.get("/targets/lamp"), "#trouble", "robots.txt")
	r.shows(r.get("/targets/lamp"), "#trouble code", "robots: obey")
	r.counts(r.get("/targets/news"), "#trouble *", 0)
	r.counts(r.get("/targets"), `.badge[title*="robots.txt"]`, 1)
}

func TestNoIDIsHiddenByAnotherPage(t *testing.T) {
	s := newSite(t)
	r := rigOf(t, s, strings.ReplaceAll(`
targets: [{id: new, name: Arrivals, url: SITE/new}]
groups: [{id: new, name: Newcomers}]
channels: [{id: new, type: webhook, url: SITE/inbox}]`, "SITE", s.URL))
	for path, title := range map[string]string{"/targets/new": "Arrivals", "/groups/new": "Newcomers", "/channels/new": "new"} {
		r.shows(r.get(path), "h1", title)
	}
}

func TestFailedAlertsAreShownAndResent(t *testing.T) {
	r := newRig(t, "")
	r.site.refuse(true)
	events := r.dropPrice()
	r.flush()
	r.shows(r.get("/"), "#attention", "channel failing", "1 alert")
	r.shows(r.get("/alerts?status=failed"), "tbody", "403")
	r.shows(r.get(fmt.Sprint("/events/", events[0].ID)), "table", "failed", "403")

	r.site.refuse(false)
	r.shows(r.submit("/alerts/resend", ""), ".notice.ok", "1 alert")
	if r.flush(); r.site.deliveries() != 1 {
		t.Errorf("%d messages arrived, want 1", r.site.deliveries())
	}
	r.counts(r.get("/"), "#attention *", 0)
}

func TestNotInterestingCounts(t *testing.T) {
	r := newRig(t, "")
	events := r.dropPrice()
	r.flush()
	r.counts(r.submit(fmt.Sprintf("/events/%d/dismiss", events[0].ID), ""), ".event.dismissed", 1)
	r.must(stats.Tally(t.Context(), r.Store, r.Plan()))
	r.shows(r.get("/effectiveness"), ".figures", "Not interesting50%")
}

func TestSignedLinksRecordOnlyWhenPosted(t *testing.T) {
	r := newRig(t, "password: "+password)
	id := r.dropPrice()[0].ID
	opened, dismissed := r.signedLink(id, store.Opened), r.signedLink(id, store.Dismissed)
	if onward := r.get(opened).Find("#onward").AttrOr("href", ""); onward != r.site.URL+"/lamp" {
		t.Errorf("the link leads to %q", onward)
	}
	if r.get(dismissed); len(r.feedback(id)) > 0 {
		t.Error("a preview was counted")
	}
	r.parse(r.request(http.MethodPost, opened+"0", nil), http.StatusNotFound)
	for _, cut := range []string{opened[:len(opened)-1], "/f/1", "/f/", opened + "/x"} {
		r.shows(r.parse(r.request(http.MethodGet, cut, nil), http.StatusNotFound), "h1", "This link is incomplete")
	}
	r.parse(r.request(http.MethodPost, opened, nil), http.StatusNoContent)
	r.shows(r.submit(dismissed, ""), "main", "marked as not interesting")
	if said := r.feedback(id); !slices.Contains(said, store.Opened) || !slices.Contains(said, store.Dismissed) {
		t.Errorf("recorded %v", said)
	}
}

func TestFeedsFollowTheFilter(t *testing.T) {
	open, closed := newRig(t, ""), newRig(t, "password: "+password)
	closed.submit("/login", "password="+url.QueryEscape(password))
	for page, feed := range map[string]string{"/": "/feeds/all", "/?group=shops": "/feeds/groups/shops", "/targets/lamp": "/feeds/targets/lamp"} {
		if got := open.get(page).Find(".feed").AttrOr("href", ""); got != feed {
			t.Errorf("%s leads to %s, want %s", page, got, feed)
		}
		form := closed.get(closed.get(page).Find(".feed").AttrOr("href", ""))
		closed.shows(closed.submit("/tokens", "name=reader&scope=feed&"+hidden(form, "form.card").Encode()), "pre", feed+"?token=")
	}
}

func TestTheLoginPageChangesLanguage(t *testing.T) {
	r := newRig(t, "password: "+password)
	page := r.submit("/login", "language=zh&"+hidden(r.get("/login?next=%2Falerts%3Fstatus%3Dfailed"), "form.pager").Encode())
	r.shows(page, ".login", "密码")
	if next := hidden(page, ".login").Get("next"); next != "/alerts?status=failed" {
		t.Errorf("the login would lead to %q", next)
	}
}

func TestAnotherPeriodKeepsWhatIsDrawn(t *testing.T) {
	r := newRig(t, "")
	r.scan("news", `{"load": {"a": 1, "b": 2, "c": 3, "d": 4}}`)
	r.scan("hot", rankingPage("alpha", "beta"))
	for path, want := range map[string]string{"/targets/news?number=load.c&range=6h": "number=load.c", "/targets/hot/item?key=beta": "key=beta"} {
		if got := hidden(r.get(path), ".period").Encode(); got != want {
			t.Errorf("the form of %s carries %q, want %q", path, got, want)
		}
	}
	page := r.get("/targets/news?number=load.c")
	r.shows(page, "figcaption", "load.c")
	r.shows(page, "#now", "load.d4")
}

func TestDownloadIsForSpreadsheets(t *testing.T) {
	r := newRig(t, "")
	r.dropPrice()
	reply := r.request(http.MethodGet, "/targets/lamp/csv/series", nil)
	if body := reply.Body.String(); !strings.HasPrefix(body, "\uFEFFtarget,") || !strings.Contains(body, ",1599\n") {
		t.Errorf("got %q", body)
	}
}

func TestARemovedTargetKeepsItsEvents(t *testing.T) {
	r := newRig(t, "")
	_, err := r.Live.Save(t.Context(), config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, Body: fmt.Sprintf("{id: own, kind: json, url: %s/own}", r.site.URL)})
	r.must(err)
	r.scan("own", `{"state": "open"}`)
	r.scan("own", `{"state": "closed"}`)
	_, err = r.Live.Save(t.Context(), config.Edit{Kind: store.KindTarget, Origin: store.OriginWeb, ID: "own"})
	r.must(err)
	r.shows(r.get(r.request(http.MethodGet, "/targets/own", nil).Header().Get("Location")), ".event", "closed")
}

func TestBadAddressesSayWhatIsWrong(t *testing.T) {
	r := newRig(t, "")
	for path, want := range map[string]int{
		"/nowhere": 404, "/targets/nobody": 404, "/events/x": 404, "/events/7": 404, "/alerts/none": 404, "/targets/hot/item?key=none": 404,
		"/targets/lamp/csv/secrets": 404, "/targets/%00": 404, "/reports?group=none": 404,
		"/?level=loud": 400, "/?range=soon": 400, "/targets/lamp?from=yesterday": 400, "/?x=%zz": 400, "/?range=999999999d": 400,
		"/targets?skip=99999": 200, "/?before=-1": 200, `/search?q="*(`: 200, "/targets/lamp?from=2999-01-01&to=2001-01-01": 200,
	} {
		if reply := r.request(http.MethodGet, path, nil); reply.Code != want || !strings.Contains(reply.Body.String(), "</html>") {
			t.Errorf("%s: HTTP %d, want a page with %d", path, reply.Code, want)
		}
	}
}
