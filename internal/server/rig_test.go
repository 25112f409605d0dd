package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

// site stands in for the watched pages, and for a webhook at /inbox.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	pages    map[string]string
	refusing bool
	received int
	// inboxes holds all that was posted to each path.
	inboxes map[string]string
}

func newSite(t testing.TB) *site {
	s := &site{pages: map[string]string{}, inboxes: map[string]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		page, known := s.pages[r.URL.Path]
		switch inbox := strings.HasPrefix(r.URL.Path, "/inbox"); {
		case inbox && s.refusing:
			w.WriteHeader(http.StatusForbidden)
		case inbox:
			s.received++
			body, _ := io.ReadAll(r.Body)
			s.inboxes[r.URL.Path] += string(body)
		case known:
			_, _ = io.WriteString(w, page)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) set(path, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = page
}

func (s *site) refuse(refusing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusing = refusing
}

func (s *site) deliveries() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received
}

func shopPage(price int, promo string) string {
	return fmt.Sprintf(`<html><h1>Desk lamp</h1><span class="price">¥%d</span><p class="promo">%s</p></html>`, price, promo)
}

func rankingPage(titles ...string) string {
	var rows []radar.Value
	for i, title := range titles {
		rows = append(rows, radar.Object(radar.Fields{{Name: "word", Value: radar.Text(title)}, {Name: "heat", Value: radar.Int(int64(9000 - 100*i))}}))
	}
	return radar.List(rows).String()
}

const (
	password      = "a long enough password"
	channelSecret = "robot-key-4711"
	testPlan      = `
language: en
timezone: Asia/Shanghai
fetch: {host_interval: 0s, proxy: direct, allow_private: [127.0.0.0/8]}
alerts: {window: 0s, hold: 0s, merge: 0s, retry: [0s]}
channels: [{id: team, type: webhook, url: "SITE/inbox/` + channelSecret + `"}]
groups: [{id: shops, name: Shops}]
targets:
  - {id: lamp, name: Desk lamp, url: SITE/lamp, group: shops, fields: {price: span.price, promo: .promo}}
  - {id: news, url: SITE/news, kind: json}
  - {id: wire, url: SITE/wire, kind: list, items: {select: "$[*]", key: title, fields: {title: $.title, url: {select: $.url, type: text}}}}
  - {id: hot, url: SITE/hot, kind: rank, items: &ranked {select: "$[*]", key: title, fields: {title: $.word, hot: $.heat}}}
  - {id: warm, url: SITE/warm, kind: rank, items: *ranked}
`
)

// rig is a real engine, its handler and a site. Its scans are a minute apart, and began an hour ago.
type rig struct {
	*engine.Engine
	t       testing.TB
	site    *site
	handler http.Handler
	clock   time.Time
	cookies map[string]*http.Cookie
}

func newRig(t testing.TB, settings string) *rig {
	s := newSite(t)
	return rigOf(t, s, settings+strings.ReplaceAll(testPlan, "SITE", s.URL))
}

func rigOf(t testing.TB, s *site, plan string) *rig {
	r := &rig{Engine: enginetest.Open(t, plan), t: t, site: s, clock: time.Now().Add(-time.Hour), cookies: map[string]*http.Cookie{}}
	r.Scanner.Now = func() time.Time { return r.clock }
	var err error
	r.handler, err = New(t.Context(), r.Engine, Options{Version: "test"})
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// scan has a target's page say something, and reads it.
func (r *rig) scan(id, page string) []radar.Event {
	r.t.Helper()
	r.site.set("/"+id, page)
	r.clock = r.clock.Add(time.Minute)
	result, err := r.Scanner.Scan(r.t.Context(), scan.Job{Plan: r.Plan(), Target: r.Plan().Target(id)})
	r.must(err)
	return result.Events
}

// dropPrice makes a high event, and a normal one after it.
func (r *rig) dropPrice() []radar.Event {
	r.scan("lamp", shopPage(1899, "Free shipping this week"))
	return r.scan("lamp", shopPage(1599, "Free shipping today"))
}

func (r *rig) write(do func(store.Tx) error) {
	r.must(r.Store.Write(r.t.Context(), func(_ context.Context, tx store.Tx) error { return do(tx) }))
}

func (r *rig) flush() { r.must(r.Deliverer.Flush(r.t.Context(), r.Plan())) }

func (r *rig) status(id string) radar.Status {
	s, _, err := r.Store.Status(r.t.Context(), id)
	r.must(err)
	return s
}

func (r *rig) feedback(event int64) []store.Feedback {
	said, err := r.Store.Feedback(r.t.Context(), event)
	r.must(err)
	return said
}

// request is one from a browser on this machine, which keeps cookies.
func (r *rig) request(method, path string, form url.Values) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(r.t.Context(), method, "http://localhost"+path, strings.NewReader(form.Encode()))
	request.RemoteAddr = "127.0.0.1:50000"
	request.Header.Set("Accept", "text/html")
	if method != http.MethodGet {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for _, c := range r.cookies {
		request.AddCookie(c)
	}
	reply := httptest.NewRecorder()
	r.handler.ServeHTTP(reply, request)
	for _, c := range reply.Result().Cookies() {
		if r.cookies[c.Name] = c; c.MaxAge < 0 {
			delete(r.cookies, c.Name)
		}
	}
	return reply
}

func (r *rig) parse(reply *httptest.ResponseRecorder, status int) *goquery.Document {
	r.t.Helper()
	if reply.Code != status {
		r.t.Fatalf("got HTTP %d, want %d: %s", reply.Code, status, reply.Body)
	}
	page, err := goquery.NewDocumentFromReader(reply.Body)
	r.must(err)
	return page
}

func (r *rig) get(path string) *goquery.Document {
	r.t.Helper()
	return r.parse(r.request(http.MethodGet, path, nil), http.StatusOK)
}

// submit posts a form, given as a query string, and returns the page that it leads to.
func (r *rig) submit(path, form string) *goquery.Document {
	r.t.Helper()
	values, err := url.ParseQuery(form)
	r.must(err)
	reply := r.request(http.MethodPost, path, values)
	if reply.Code == http.StatusSeeOther {
		next, _, _ := strings.Cut(reply.Header().Get("Location"), "#")
		return r.get(next)
	}
	return r.parse(reply, http.StatusOK)
}

func words(page *goquery.Document, selector string) string {
	return strings.Join(strings.Fields(strings.Join(page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() }), " | ")), " ")
}

// hidden returns the hidden fields within the parts that the selector names.
func hidden(page *goquery.Document, selector string) url.Values {
	fields := url.Values{}
	for _, input := range page.Find(selector + " [type=hidden]").EachIter() {
		fields.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	return fields
}

// shows fails unless the parts of the page that the selector names hold each text.
func (r *rig) shows(page *goquery.Document, selector string, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		if got := words(page, selector); !strings.Contains(got, text) {
			r.t.Errorf("%s shows %q, without %q", selector, got, text)
		}
	}
}

func (r *rig) counts(page *goquery.Document, selector string, want int) {
	r.t.Helper()
	if got := page.Find(selector).Length(); got != want {
		r.t.Errorf("there are %d of %s, want %d", got, selector, want)
	}
}
