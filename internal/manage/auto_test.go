package manage_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

const (
	lampPage = `<html><title>Desk lamp</title><script type="application/ld+json">{"@type":"Product","name":"Desk lamp",
		"offers":{"@type":"Offer","price":"40","priceCurrency":"EUR"}}</script><h1>Desk lamp</h1><b class="price">€40</b>
		<button>Add to cart</button><p class="note">Ships on Monday</p></html>`
	harbourFeed = `<rss version="2.0"><channel><title>Harbour news</title><item><title>Ferry returns</title><guid>1</guid></item></channel></rss>`
)

func advertising(feed string) string {
	return `<html><title>Harbour</title><link rel="alternate" type="application/rss+xml" href="` + feed + `"><p>Welcome aboard</p></html>`
}

func wantRead(t *testing.T, w *managetest.World, id string, kind radar.Kind, name string) {
	t.Helper()
	got, status := w.Plan().Target(id), w.Status(id)
	if got.Kind() != kind || got.Name != name || status.Health != radar.HealthOK || status.Memory.Rules != got.Fingerprint {
		t.Errorf("%s is the %s %q and %s (%s), want the %s %q with its baseline", id, got.Kind(), got.Name, status.Health, status.Error.EN, kind, name)
	}
}

func scanAll(w *managetest.World) {
	w.Must(w.Round(w.T.Context(), w.Plan().Targets(), func(scan.Result) {}))
}

func TestTheFirstScanRecognisesAndTakesTheBaseline(t *testing.T) {
	w := managetest.New(t, "groups: [{id: g}]\ntemplates: {any: {kind: auto, name: From the template}}")
	w.Publish("/lamp", lampPage)
	w.Publish("/feed", harbourFeed)
	w.Publish("/harbour", advertising("/other.xml"))
	w.Publish("/harbour2", advertising("/feed"))
	w.Publish("/other.xml", harbourFeed)
	w.Publish("/api", `{"level": 3}`)
	w.Define(store.KindTarget,
		`{id: lamp, kind: auto, url: SITE/lamp, group: g, when: [{if: price < 35, level: high}], currency: EUR}`,
		"{id: feed, kind: auto, url: SITE/feed}", "{id: harbour, kind: auto, url: SITE/harbour}", "{id: twin, kind: auto, url: SITE/harbour2}",
		"{id: api, kind: auto, url: SITE/api, name: Mine}", "{id: part, kind: auto, url: SITE/lamp, select: .note}",
		"{id: field, kind: auto, url: SITE/api, name: Level, fields: {level: $.level}}", "{id: used, use: any, url: SITE/feed}",
		`{id: search, kind: auto, url: "SITE/feed?q={term}", terms: [a, b]}`)
	scanAll(w)
	wantRead(t, w, "lamp", radar.KindProduct, "Desk lamp")
	wantRead(t, w, "feed", radar.KindFeed, "Harbour news")
	wantRead(t, w, "harbour", radar.KindFeed, "Harbour")
	wantRead(t, w, "twin", radar.KindPage, "Harbour")
	wantRead(t, w, "api", radar.KindJSON, "Mine")
	wantRead(t, w, "part", radar.KindPage, "Desk lamp")
	wantRead(t, w, "field", radar.KindJSON, "Level")
	wantRead(t, w, "used", radar.KindFeed, "From the template")
	wantRead(t, w, "search:a", radar.KindFeed, "search · a")
	wantRead(t, w, "search:b", radar.KindFeed, "search · b")
	if lamp, g := w.Plan().Target("lamp"), w.Plan().Group("g"); lamp.Groups[0] != g || !slices.Equal(w.Plan().Members(g), []*config.Target{lamp}) {
		t.Errorf("the lamp and its group have lost each other")
	}
	stored, _, err := w.Live.Try(t.Context())
	w.Must(err)
	for _, want := range stored.Targets() {
		if got := w.Plan().Target(want.ID); got.Fingerprint != want.Fingerprint || w.Plan().Shared(got) != stored.Shared(want) {
			t.Errorf("%s is not as a whole compilation has it", want.ID)
		}
	}
	if events := w.Read("lamp", strings.ReplaceAll(lampPage, "40", "30")).Events; len(events) != 1 || events[0].Level != radar.High {
		t.Errorf("a price cut made %+v", events)
	}
}

func TestRecognitionTakesPresets(t *testing.T) {
	const ranking = `{"status": "success", "id": "port", "updatedTime": 1, "items": [{"id": "a", "title": "Ferry resumes", "url": "/a"}]}`
	w := managetest.New(t, "")
	w.Publish("/api/s", ranking)
	w.Publish("/mirror", ranking)
	w.Define(store.KindTarget, `{id: a, name: A, kind: auto, url: "SITE/api/s?id=port"}`, "{id: b, name: B, kind: auto, url: SITE/mirror}")
	unread, err := w.Definition(t.Context(), managetest.Owner, store.KindTarget, "a")
	w.Must(err)
	scanAll(w)
	for id, name := range map[string]string{"a": "A", "b": "B"} {
		wantRead(t, w, id, radar.KindRank, name)
		if d, _ := w.Definition(t.Context(), managetest.Owner, store.KindTarget, id); d.Settings.Get("preset").String() != "newsnow" {
			t.Errorf("saved %s", d.Body)
		}
	}
	// A preset that brings its own address replaces the pasted one.
	d, err := w.Plan().Recognised(unread.Definition, radar.KindRank, radar.Fields{{Name: "preset", Value: radar.Text("hackernews")}}, true)
	w.Must(err)
	if want := "id: a\nname: A\npreset: hackernews\n"; d.Body != want {
		t.Errorf("got %q, want %q", d.Body, want)
	}
}

func TestAFeedThatIsDownIsWaitedForUntilThatWouldBeAnOutage(t *testing.T) {
	for failures, want := range map[int32]radar.Kind{1: radar.KindFeed, 2: radar.KindFeed, 3: radar.KindPage} {
		var requests atomic.Int32
		feed := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= failures {
				reply.WriteHeader(http.StatusBadGateway)
			}
			fmt.Fprint(reply, harbourFeed)
		}))
		t.Cleanup(feed.Close)
		w := managetest.New(t, "")
		w.Publish("/harbour", advertising(feed.URL))
		w.Define(store.KindTarget, "{id: a, kind: auto, url: SITE/harbour}")
		for range 3 {
			scanAll(w)
		}
		wantRead(t, w, "a", want, "Harbour")
	}
}

func TestAPageInPlaceOfItsUnreadableFeedIsAWeakGuess(t *testing.T) {
	w := managetest.New(t, "")
	w.Publish("/half", harbourFeed[:40])
	w.Publish("/a", advertising("/half"))
	w.Publish("/b", advertising("/gone"))
	w.Define(store.KindTarget, "{id: a, kind: auto, url: SITE/a}", "{id: b, kind: auto, url: SITE/b}")
	scanAll(w)
	for id, want := range map[string]bool{"a": true, "b": false} {
		wantRead(t, w, id, radar.KindPage, "Harbour")
		if got := w.Plan().Target(id).IsGuess(w.Status(id)); got != want {
			t.Errorf("%s is a guess: %t", id, got)
		}
	}
}

func TestAPageReadThroughItsFeedIsNotAddedAgain(t *testing.T) {
	w := managetest.New(t, "")
	w.Publish("/harbour", advertising("/feed"))
	w.Publish("/feed", harbourFeed)
	w.Define(store.KindTarget, "{id: a, kind: auto, url: SITE/harbour}")
	scanAll(w)
	many, err := w.Many(t.Context(), managetest.Owner, w.Expand("SITE/harbour SITE/feed"), nil)
	w.Must(err)
	if added := many.New(); len(added) > 0 {
		t.Errorf("it would add %+v", added)
	}
}

func TestWhatStandsInPlaceOfThePageIsNotRecognised(t *testing.T) {
	for name, reply := range map[string]string{
		"captcha":   "<html><title>Just a moment...</title><p>Checking your browser</p></html>",
		"outage":    "<html><title>503 Service Unavailable</title><h1>Service Unavailable</h1></html>",
		"shell":     `<html><title>Shop</title><div id="app">Loading…</div><script src="/a.js"></script></html>`,
		"api error": `{"code": 500, "msg": "database is down", "data": null}`,
		"half JSON": `{"items": [{"title": "a`,
		"blank":     "",
	} {
		t.Run(name, func(t *testing.T) {
			w := managetest.New(t, "")
			w.Define(store.KindTarget, "{id: a, kind: auto, url: SITE/a}")
			w.Read("a", reply)
			if kind, health := w.Plan().Target("a").Kind(), w.Status("a").Health; kind != radar.KindAuto || !health.IsDown() {
				t.Fatalf("it is a %s and %s", kind, health)
			}
			w.Read("a", lampPage)
			wantRead(t, w, "a", radar.KindProduct, "Desk lamp")
		})
	}
}

func TestAnAcceptedShellBecomesAPage(t *testing.T) {
	const shell = `<html><title>Shop</title><div id="app">Loading…</div><script src="/a.js"></script></html>`
	w := managetest.New(t, "")
	w.Define(store.KindTarget, "{id: a, kind: auto, url: SITE/a}")
	w.Read("a", shell)
	_, err := w.Scanner.Accept(t.Context(), scan.Job{Plan: w.Plan(), Target: w.Plan().Target("a")})
	w.Must(err)
	w.Read("a", shell)
	wantRead(t, w, "a", radar.KindPage, "Shop")
}

func TestAnEditDuringRecognitionStands(t *testing.T) {
	w := managetest.New(t, "")
	var requests atomic.Int32
	var edit manage.Change
	site := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/lamp" && requests.Add(1) == 1 {
			if _, err := w.Save(t.Context(), managetest.Owner, manage.Confirmed, edit); err != nil {
				t.Error(err)
			}
		}
		fmt.Fprint(reply, lampPage)
	}))
	defer site.Close()
	edit = w.Change(store.KindTarget, "a", "{kind: auto, name: Mine, url: "+site.URL+"/lamp}")
	w.Define(store.KindTarget, "{id: a, kind: auto, url: "+site.URL+"/lamp}")
	scanAll(w)
	wantRead(t, w, "a", radar.KindProduct, "Mine")
	if requests.Load() != 1 {
		t.Errorf("the page was asked for %d times", requests.Load())
	}
}

func TestRecognitionWidensNeitherTrustNorLogins(t *testing.T) {
	var sawLogin atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "" {
			sawLogin.Store(true)
		}
		fmt.Fprint(reply, harbourFeed)
	}))
	defer other.Close()
	w := managetest.New(t, "templates: {member: {cookie: s=1, login_hosts: ["+other.URL+"]}}")
	w.Publish("/a", advertising(other.URL+"/feed"))
	w.Define(store.KindTarget, "{id: own, kind: auto, url: SITE/a, cookie: s=2}", "{id: shared, kind: auto, url: SITE/a, use: member}")
	scanAll(w)
	_, err := w.Save(t.Context(), radar.Owner(radar.ViaCommand), manage.Confirmed, w.Change(store.KindTarget, "", "{id: typed, kind: auto, url: SITE/a}"))
	w.Must(err)
	scanAll(w)
	wantRead(t, w, "own", radar.KindPage, "Harbour")
	wantRead(t, w, "shared", radar.KindPage, "Harbour")
	wantRead(t, w, "typed", radar.KindFeed, "Harbour")
	if trusted := w.Plan().Target("typed").Request.Trusted; sawLogin.Load() || trusted {
		t.Errorf("the feed's host saw a login: %t; it is trusted: %t", sawLogin.Load(), trusted)
	}
}

func TestAnotherProcessesEditIsNeitherLostNorHidden(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(store.KindTarget, "{id: a, kind: auto, url: SITE/a}", "{id: b, kind: auto, url: SITE/b}")
	elsewhere := config.NewLive(w.Store, func(*config.Plan) {})
	_, err := elsewhere.Save(t.Context(), config.Edit{Kind: store.KindTarget, ID: "b", Origin: store.OriginWeb, Body: w.Expand("{url: SITE/b}")})
	w.Must(err)
	w.Read("a", lampPage)
	w.Read("b", lampPage)
	wantRead(t, w, "a", radar.KindProduct, "Desk lamp")
	wantRead(t, w, "b", radar.KindPage, "b")
}

func TestTheFileRefusesAuto(t *testing.T) {
	_, err := config.Parse("radar.yaml", []byte("targets: [{id: a, kind: auto, url: 'https://a.example/'}]"), func(string) (string, bool) { return "", false })
	if err == nil || !strings.Contains(err.Error(), "radar try") {
		t.Errorf("got %v", err)
	}
}

func TestAutoTargetsGetIDsThatNoOtherHas(t *testing.T) {
	w := managetest.New(t, "")
	changes, err := w.WithIDs(t.Context(), managetest.Owner, w.Change(store.KindTarget, "", "{kind: auto, url: 'https://shop.example/1'}"),
		w.Change(store.KindTarget, "", "{id: shop}"), w.Change(store.KindTarget, "", "{url: 'https://shop.example/2'}"))
	w.Must(err)
	if first, last := changes[0].Settings.Get("id").String(), changes[2].Settings.Get("id"); first != "shop-2" || !last.IsNull() {
		t.Errorf("got %s and %s", first, last)
	}
}

func BenchmarkRecognising1000(b *testing.B) {
	for b.Loop() {
		w := managetest.New(b, "")
		w.Publish("/lamp", lampPage)
		var targets []string
		for i := range 1000 {
			targets = append(targets, fmt.Sprintf(`{id: t%d, kind: auto, url: "SITE/lamp?n=%[1]d"}`, i))
		}
		w.Define(store.KindTarget, targets...)
		scanAll(w)
	}
}
