package server

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/browsertest"
	"plfm-radar/internal/testkit/historytest"
)

func TestAMemberSeesAllThatIsTheirGroups(t *testing.T) {
	w := newTeams(t, "radar.db")
	viewer, _ := w.as("vi", radar.Viewer, "tax")
	viewer.shows(viewer.get("/targets"), "h1", "7 targets")
	viewer.shows(viewer.get("/?target=tax-gone"), "#events", "Old tax list", "tax-gone has a second row")
	viewer.shows(viewer.get("/targets/given"), "#now", "given has a second row")
	viewer.counts(viewer.get("/targets/given"), "#events .event", 0)
	viewer.shows(viewer.get("/search?q=budget"), "main", "The budget is out")
	viewer.shows(viewer.get("/targets/tax-rates"), "#now", "appid=[hidden]")
	viewer.counts(viewer.get("/targets/tax-lamp"), `#schedule a[href$="/tax-lamp?colour=red"]`, 1)
	viewer.counts(viewer.get("/targets/tax-news"), `#events a[href$="?from=list"]`, 2)

	stories := viewer.get("/stories")
	viewer.shows(stories, "main", sharedStory, "Tax news", "Tax wire")
	if text := words(stories, "main"); strings.Contains(text, lonelyStory) || strings.Contains(text, "archive") {
		t.Errorf("the stories tell of another group's source: %s", text)
	}

	// The other group's verdict is high, and its delivery stands for both on the channel that they share.
	event := viewer.get(fmt.Sprint("/events/", w.arrival))
	viewer.shows(event, "main", "normal", "tax-chat", "office")
	viewer.counts(event, "main .badge.bad", 0)
	viewer.counts(event, "main .badge.ok", 2)
	viewer.counts(viewer.get("/?level=high&target=gazette"), "#events .event", 0)
	other, _ := w.as("ot", radar.Viewer, "quokka")
	other.counts(other.get("/?level=high&target=gazette"), "#events .event", 1)
}

func TestAGroupsOwnChannelHearsOfNoOtherGroup(t *testing.T) {
	w := newTeams(t, "radar.db")
	w.site.refuse(false)
	for _, now := range []time.Time{w.clock.Add(-25 * time.Hour), w.clock} {
		w.must(report.Send(t.Context(), w.Store, w.Plan(), now))
	}
	w.flush()
	own, office := w.site.inboxes["/inbox/wombat-1"], w.site.inboxes["/inbox/wombat-3"]
	if strings.Contains(strings.ToLower(own), othersWord) || !strings.Contains(own, sharedStory) || !strings.Contains(own, "report") {
		t.Errorf("the group's channel got %s", own)
	}
	if !strings.Contains(office, "Quokka news") {
		t.Errorf("the channel of all got %s", office)
	}
}

func TestAStreamFollowsATargetToAnotherGroup(t *testing.T) {
	w := newTeams(t, "radar.db")
	_, person := w.as("vi", radar.Viewer, "tax")
	server := httptest.NewServer(w.handler)
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/api/v1/events/stream", nil)
	w.must(err)
	request.Header.Set("Authorization", "Bearer "+person.ReadToken())
	reply, err := server.Client().Do(request)
	w.must(err)
	defer func() { w.must(reply.Body.Close()) }()

	w.apply(targetsBefore)
	w.scan("given", `[{"title": "No longer theirs"}]`)
	w.scan("taken", `[{"title": "Theirs again"}]`)
	for lines := bufio.NewScanner(reply.Body); lines.Scan(); {
		if data, isEvent := strings.CutPrefix(lines.Text(), "data: "); isEvent {
			if !strings.Contains(data, `"target":"taken"`) {
				t.Errorf("the first event is %s", data)
			}
			return
		}
	}
	t.Error("the stream ended")
}

func TestReadMarksAreEachPersons(t *testing.T) {
	w := newTeams(t, "radar.db")
	first, _ := w.as("first", radar.Viewer, "tax")
	second, _ := w.as("second", radar.Admin)
	const unread = "#events .unread"
	first.counts(first.submit("/events/read", fmt.Sprint("target=gazette&up_to=", w.arrival)), fmt.Sprintf("#event-%d.unread", w.arrival), 0)
	first.counts(first.get("/?target=tax-news"), unread, 2)
	first.counts(first.submit("/events/read", "up_to=999"), unread, 0)
	second.counts(second.get("/?target=gazette"), unread, 1)
	if upTo, err := w.Store.ReadUpTo(t.Context()); err != nil || upTo != 0 {
		t.Errorf("the owner has read up to %d, %v", upTo, err)
	}
}

func TestBrowserShowsAnEditorAndAViewerSideBySide(t *testing.T) {
	w := newTeams(t, "radar.db")
	// Each has a server of their own, which stands in for a browser's login.
	open := func(person *rig) string {
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			for _, c := range person.cookies {
				request.AddCookie(c)
			}
			w.handler.ServeHTTP(reply, request)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	editor, _ := w.as("ed", radar.Editor, "quokka")
	viewer, _ := w.as("vi", radar.Viewer, "tax")
	editorsTab, editorsRadar := browsertest.Start(t), open(editor)
	viewersTab := browsertest.Start(t)
	browsertest.Do(viewersTab, t, chromedp.Navigate(open(viewer)), sees("#events .event"))
	browsertest.Do(editorsTab, t, chromedp.Navigate(editorsRadar+"/targets/quokka-news"),
		browsertest.Click(`[formaction="/bulk/pause"]`), sees(`[formaction="/bulk/resume"]`),
		chromedp.Navigate(editorsRadar), sees("#events .event"))

	w.scan("quokka-lamp", shopPage(500, "quokka"))
	w.scan("tax-lamp", shopPage(650, ""))
	browsertest.Do(viewersTab, t, sees(`#events .arrived [href="/targets/tax-lamp"]`))
	browsertest.Do(editorsTab, t, sees(`#events .arrived [href="/targets/quokka-lamp"]`))

	const pageText = "document.body.innerHTML.toLowerCase()"
	shown, err := chromedp.Run(viewersTab, chromedp.Evaluate[string](pageText))
	w.must(err)
	for _, word := range []string{othersWord, secretWord, "/new-target", "/dismiss", "/settings"} {
		if strings.Contains(shown, word) {
			t.Errorf("the viewer's page has %q", word)
		}
	}
	shown, err = chromedp.Run(editorsTab, chromedp.Evaluate[string](pageText))
	w.must(err)
	if strings.Contains(shown, "tax-") || strings.Contains(shown, "/settings") || !strings.Contains(shown, "/new-target") {
		t.Errorf("the editor's page is\n%s", shown)
	}
}

func TestAViewerNeverSeesAKeyThatIsNoLongerInUse(t *testing.T) {
	w := newTeams(t, "radar.db")
	viewer := w.visitor(radar.Viewer, "tax")
	replaced := strings.ReplaceAll(w.plan, "wombat5wombat5wombat5", "badger5badger5badger5")
	removed := regexp.MustCompile(`.*id: tax-rates.*\n`).ReplaceAllString(w.plan, "")
	for _, w.plan = range []string{replaced, removed} {
		w.apply(targetsAfter)
		if _, body := viewer.look("/api/v1/events?target=tax-rates"); !strings.Contains(body, "appid=[hidden]") {
			t.Errorf("the viewer gets %s", body)
		}
	}
}

func TestAFormerKeyIsHiddenWhereverTheSiteRepeatedIt(t *testing.T) {
	s := newSite(t)
	plan := `
password: ` + password + `
fetch: {host_interval: 0s, proxy: direct}
groups: [{id: tax}]
targets:
  - {id: paged, url: "SITE/paged?api_key=wombat5wombat5", kind: list, group: tax, next: $.next, items: {select: "$.rows[*]", fields: {title: $}}}
  - {id: linked, url: "SITE/linked?api_key=numbat5numbat5", kind: list, group: tax, full_text: true, items: {select: a, fields: {title: ., url: "@href"}}}`
	w := teams{rig: rigOf(t, s, strings.ReplaceAll(plan, "SITE", s.URL))}
	s.set("/more", `{"rows": ["Export for wombat5wombat5"]}`)
	w.scan("paged", `{"rows": ["First"], "next": "`+s.URL+`/more"}`)
	s.set("/notice", "<article><p>This copy is licensed to numbat5numbat5.</article>")
	w.scan("linked", `<a href="/old">Old notice</a>`)
	w.scan("linked", `<a href="/notice">New notice</a><a href="/old">Old notice</a>`)

	w.plan = strings.ReplaceAll(plan, "bat5", "cat7")
	w.apply("")
	viewer := w.visitor(radar.Viewer, "tax")
	for target, want := range map[string]string{"paged": "Export for [hidden]", "linked": "licensed to [hidden]"} {
		if _, body := viewer.look("/api/v1/targets/" + target + "/items"); !strings.Contains(body, want) {
			t.Errorf("the viewer gets %s", body)
		}
	}
}

func TestALinkToAnotherGroupsShopIsNotShown(t *testing.T) {
	w := newTeams(t, "radar.db")
	settings, err := config.Settings("{id: own, url: '" + w.site.URL + "/own', use: shop, group: tax, same_as: quokka-lamp}")
	w.must(err)
	change := manage.Change{Kind: store.KindTarget, Settings: settings}
	_, err = manage.New(w.Engine).Save(t.Context(), radar.Owner(radar.ViaPages), manage.Confirmed, change)
	w.must(err)
	editor := w.visitor(radar.Editor, "tax")
	entries, err := w.Store.Audit(t.Context(), radar.Owner(radar.ViaPages), store.AuditQuery{Subject: "own", Limit: 1})
	w.must(err)
	restore := fmt.Sprintf("/audit/%d/restore", entries[0].ID)
	for _, path := range []string{"/api/v1/targets/own", "/edit/own", "/targets/own", "/audit", "/api/v1/audit", restore} {
		if status, _ := editor.look(path); status != http.StatusOK {
			t.Errorf("%s answers %d", path, status)
		}
	}
}

func TestSearchFindsAnEventByTheReasonsThatItsReaderIsShown(t *testing.T) {
	historytest.Each(t, morning, strings.Replace(fmt.Sprintf(twoDepartments, `{if: 'type != "walrus"', level: high}`),
		"{id: tax}", `{id: tax, when: [{if: 'type != "otter"', level: high}]}`, 1), func(t *testing.T, w *historytest.World) {
		tax, hr := departments(t, w)
		w.List("gazette", "It begins")
		w.List("gazette", sharedStory, "It begins")
		for word, want := range map[string]string{"otter": "[1 0 1]", "walrus": "[0 1 1]", "walrus harbour": "[0 1 1]"} {
			var found []int
			for _, user := range []radar.User{tax, hr, radar.Owner(radar.ViaPages)} {
				events, err := w.View(t.Context(), user).Store.Browse(t.Context(), store.EventQuery{Text: word})
				w.Must(err)
				found = append(found, len(events))
			}
			if fmt.Sprint(found) != want {
				t.Errorf("for %q, tax, hr and the owner find %v events, want %s", word, found, want)
			}
		}
	})
}

func TestSearchFindsNoEventByAnotherGroupsKeywordOrSource(t *testing.T) {
	w := newTeams(t, "radar.db")
	viewer := w.visitor(radar.Viewer, "tax")
	for word, want := range map[string]int{othersWord: 0, "budget": 1} {
		if _, body := viewer.ask(http.MethodGet, "/api/v1/events?q="+word); strings.Count(body, `"target":`) != want {
			t.Errorf("%s finds %s", word, body)
		}
	}
}

func TestTheTrailOfASharedTargetNamesNoOtherGroupsMember(t *testing.T) {
	w := historytest.New(t, morning, fmt.Sprintf(twoDepartments, ""))
	tax, hr := departments(t, w)
	_, err := manage.New(w.Engine).ScanNow(t.Context(), hr, []string{"gazette"})
	w.Must(err)
	for user, want := range map[*radar.User]int{&tax: 0, &hr: 1} {
		entries, err := w.Store.Audit(t.Context(), *user, store.AuditQuery{By: hr.Name, Subject: "gazette"})
		if err != nil || len(entries) != want {
			t.Errorf("%s sees %v, %v", user.Name, entries, err)
		}
	}
}

func TestAViewerOpensAnItemWhoseKeyHoldsASecret(t *testing.T) {
	const key = "wombat8wombat8wombat8"
	s := newSite(t)
	w := teams{rig: rigOf(t, s, `
password: `+password+`
fetch: {host_interval: 0s, proxy: direct}
targets:
  - {id: files, url: "`+s.URL+`/files?token=`+key+`", kind: list,
     items: {select: "$[*]", key: url, fields: {title: $.title, url: $.url, size: {select: $.size, type: number}}}}`)}
	for _, size := range []int{41, 4242} {
		w.scan("files", fmt.Sprintf(`[{"title": "The ledger", "url": "%s/ledger/%s", "size": %d}]`, s.URL, key, size))
	}
	viewer := w.visitor(radar.Viewer)
	shown := url.QueryEscape(s.URL + "/ledger/" + radar.Hidden)
	for _, path := range strings.Fields(`/targets/files/item?key= /api/v1/events?item= /api/v1/export/series?item=
		/api/v1/export/items?target=files&item= /api/v1/targets/files/series?field=size&item=`) {
		if status, body := viewer.look(path + shown); status != http.StatusOK || !strings.Contains(body, "4242") {
			t.Errorf("%s answers %d: %s", path, status, body)
		}
	}
	viewer.followLinks()
}

func TestAViewerGetsTheEventsOfATargetWhoseIDLooksLikeItsKey(t *testing.T) {
	const id = "B0CHX1W1XY2024A7"
	s := newSite(t)
	w := teams{rig: rigOf(t, s, `
password: `+password+`
fetch: {host_interval: 0s, proxy: direct}
targets: [{id: `+id+`, url: "`+s.URL+`/`+id+`", kind: json}]`)}
	w.scan(id, `{"size": 41}`)
	w.scan(id, `{"size": 4242}`)
	viewer := w.visitor(radar.Viewer)
	if _, body := viewer.look("/api/v1/events"); !strings.Contains(body, `"target":"`+id+`"`) {
		t.Errorf("the events are %s", body)
	}
}

func TestAnotherGroupsPasswordLeavesNoGapInAViewersNews(t *testing.T) {
	s := newSite(t)
	w := teams{rig: rigOf(t, s, `
password: `+password+`
fetch: {host_interval: 0s, proxy: direct}
groups: [{id: tax}, {id: hr}]
targets:
  - {id: news, url: "`+s.URL+`/news", kind: json, group: tax}
  - {id: jobs, url: "`+s.URL+`/jobs?password=football", kind: json, group: hr}`)}
	w.scan("jobs", `{"asked_with": "football"}`)
	w.scan("news", `{"top": "nothing yet"}`)
	w.scan("news", `{"top": "a tax on football"}`)
	if _, body := w.visitor(radar.Viewer, "tax").look("/api/v1/events"); !strings.Contains(body, "a tax on football") {
		t.Errorf("the events are %s", body)
	}
}
