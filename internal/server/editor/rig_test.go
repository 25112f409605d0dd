package editor

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/dashboard"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

const loopback = "fetch: {allow_private: [127.0.0.0/8], host_interval: 0s}\n"

// rig is the editor on a real engine behind the real gate, with a site to watch that also takes webhooks.
type rig struct {
	*testing.T
	*engine.Engine
	app, site string
	browser   *http.Client

	mu    sync.Mutex
	pages map[string]string
	// asked holds the paths that the site was asked for, in order.
	asked []string
}

func start(t *testing.T, yaml string) *rig {
	t.Helper()
	return startNodes(t, yaml, 1)
}

// startNodes puts editors that share only the plan and database behind a balancer, which takes them in turn.
func startNodes(t *testing.T, yaml string, nodes int) *rig {
	t.Helper()
	r := &rig{T: t, pages: map[string]string{"/kettle": productPage(199), "/teapot": productPage(88), "/news": newsPage(), "/api": apiReply, "/hook": "ok",
		"/shop.css": ".now{color:#c00;font-size:28px;background:url(/tracker.png)} body{font-family:sans-serif;margin:24px}"}}
	site := httptest.NewServer(http.HandlerFunc(r.serveSite))
	t.Cleanup(site.Close)
	r.site = site.URL
	if !strings.Contains(yaml, "language:") {
		yaml = "language: en\n" + yaml
	}
	r.Engine = enginetest.Open(t, strings.ReplaceAll(yaml, "SITE", r.site))
	var handlers []http.Handler
	for range nodes {
		handlers = append(handlers, r.node())
	}
	var turn atomic.Int64
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		handlers[turn.Add(1)%int64(nodes)].ServeHTTP(w, req)
	}))
	t.Cleanup(app.Close)
	jar, err := cookiejar.New(nil)
	r.must(err)
	r.app, r.browser = app.URL, &http.Client{Jar: jar}
	return r
}

func (r *rig) node() http.Handler {
	pages, err := ui.New(r.Engine, ui.Options{})
	r.must(err)
	gate, err := access.New(r.Context(), r.Engine)
	r.must(err)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /static/", pages.Static)
	mux.HandleFunc("POST /language", pages.SetLanguage)
	// The pages that the editor leads on to belong to another package; any page shows its news.
	mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) { pages.Render(w, req, http.StatusOK, "groups", nil) })
	dashboardRoutes := http.NewServeMux()
	r.must(dashboard.Register(r.Context(), dashboardRoutes, r.Engine, gate, pages))
	mux.Handle("POST /bulk/", dashboardRoutes)
	r.must(Register(mux, r.Engine, pages))
	return gate.Wrap(mux)
}

func (r *rig) serveSite(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked = append(r.asked, req.URL.Path)
	page, found := r.pages[req.URL.Path]
	if !found {
		http.NotFound(w, req)
		return
	}
	fmt.Fprint(w, strings.ReplaceAll(page, "COUNTER", fmt.Sprint(1000+len(r.asked))))
}

func (r *rig) publish(path, page string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pages[path] = page
}

func (r *rig) requests() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.asked, " ")
}

func productPage(price int) string {
	return fmt.Sprintf(`<!doctype html><html><head><title>Copper kettle</title><link rel="stylesheet" href="/shop.css">
<script type="application/ld+json">{"@type":"Product","name":"Copper kettle","offers":{"@type":"Offer","price":"%d","priceCurrency":"CNY","availability":"https://schema.org/InStock"}}</script>
</head><body><h1>Copper kettle</h1><img src="/kettle.png" alt="The kettle" width="200" height="120">
<p>Now <span class="now price">¥%[1]d</span></p><p>Members pay <b class="member">¥149</b></p>
<p class="promo">Free descaler this week</p><a href="/cart">Add to cart</a></body></html>`, price)
}

func newsPage() string {
	page := `<!doctype html><html><head><title>Harbour news</title></head><body><h1>Harbour news</h1><ul class="news">`
	for i, title := range []string{"Ferry timetable changes for the winter", "New crane arrives at the east quay", "Lighthouse opens to visitors again", "Fish market moves to the old depot", "Dredging starts in the inner basin", "Pilots get a second launch"} {
		page += fmt.Sprintf(`<li><a href="/story/%d">%s</a> <time>2026-03-0%[1]d</time></li>`, i+1, title)
	}
	page += `</ul><h2>Jobs</h2><ul class="jobs">`
	for i, title := range []string{"Deckhand wanted", "Night watch wanted", "Welder wanted", "Clerk wanted"} {
		page += fmt.Sprintf(`<li><a href="/job/%d">%s</a> <i class="team">%s team</i></li>`, i, title, title[:4])
	}
	return page + `</ul></body></html>`
}

const apiReply = `{"data": {"list-price": 42, "stock": 7, "tides": [
{"id": 1, "title": "Morning tide", "depth": {"metres": 4}}, {"id": 2, "title": "Noon tide", "depth": {"metres": 2}}, {"id": 3, "title": "Evening tide", "depth": {"metres": 5}}]}}`

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// define saves a definition as if it had been made in the dashboard.
func (r *rig) define(kind store.DefinitionKind, body string) {
	r.Helper()
	_, err := r.Live.Save(r.Context(), config.Edit{Kind: kind, Origin: store.OriginWeb, Body: strings.ReplaceAll(body, "SITE", r.site)})
	r.must(err)
}

func (r *rig) stored(kind store.DefinitionKind, id string) radar.Fields {
	r.Helper()
	d, err := manage.New(r.Engine).Definition(r.Context(), radar.Owner(radar.ViaPages), kind, id)
	r.must(err)
	return d.Settings
}

// wantStored compares one setting, as JSON or bare text.
func (r *rig) wantStored(kind store.DefinitionKind, id, path, want string) {
	r.Helper()
	if settings := r.stored(kind, id); tree.Get(settings, path).String() != want {
		r.Errorf("%s is not %s in %s", path, want, settings)
	}
}

func (r *rig) scanAll() {
	r.Helper()
	for _, t := range r.Plan().Targets() {
		_, err := r.Scanner.Scan(r.Context(), scan.Job{Plan: r.Plan(), Target: t})
		r.must(err)
	}
}

// page is an answer, after any redirect, with its form as a browser would send it.
type page struct {
	*rig
	status     int
	path, body string
	header     http.Header
	root       *html.Node
	values     url.Values
}

func (r *rig) get(path string) *page {
	r.Helper()
	return r.request(http.MethodGet, path, nil)
}

func (r *rig) post(path string, values url.Values) *page {
	r.Helper()
	return r.request(http.MethodPost, path, values)
}

func (r *rig) request(method, path string, values url.Values) *page {
	r.Helper()
	req, err := http.NewRequestWithContext(r.Context(), method, r.app+path, strings.NewReader(values.Encode()))
	r.must(err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := r.browser.Do(req)
	r.must(err)
	body, err := io.ReadAll(response.Body)
	r.must(err)
	r.must(response.Body.Close())
	p := &page{rig: r, status: response.StatusCode, path: response.Request.URL.Path, body: string(body), header: response.Header, values: url.Values{}}
	p.root, err = html.Parse(strings.NewReader(p.body))
	r.must(err)
	for _, n := range p.all(`main input:not([type=checkbox], [type=radio], [disabled]), main input[checked]`) {
		p.values.Add(attribute(n, "name"), attribute(n, "value"))
	}
	for _, n := range p.all("main textarea") {
		p.values.Add(attribute(n, "name"), strings.ReplaceAll(textOf(n), "\n", "\r\n"))
	}
	for _, n := range p.all("main select") {
		chosen := cascadia.Query(n, cascadia.MustCompile("[selected]"))
		if chosen == nil {
			chosen = cascadia.Query(n, cascadia.MustCompile("option"))
		}
		p.values.Add(attribute(n, "name"), attribute(chosen, "value"))
	}
	return p
}

func (p *page) all(selector string) []*html.Node {
	return cascadia.QueryAll(p.root, cascadia.MustCompile(selector))
}

func textOf(n *html.Node) (text string) {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text += inner.Data
		}
	}
	return text
}

func (p *page) text(selector string) (text string) {
	for _, n := range p.all(selector) {
		text += textOf(n) + "\n"
	}
	return text
}

// press types names and values in turn into the form, and sends it with a button.
func (p *page) press(button string, typed ...string) *page {
	p.Helper()
	for i := 0; i < len(typed); i += 2 {
		p.values.Set(typed[i], strings.ReplaceAll(typed[i+1], "SITE", p.site))
	}
	p.values.Set("do", button)
	return p.post(attribute(p.all("main form")[0], "action"), p.values)
}

func (p *page) shows(selector, want string) *page {
	p.Helper()
	if got := p.text(selector); !strings.Contains(got, want) {
		p.Fatalf("%s (HTTP %d): %s lacks %q: %q\nnotices: %q", p.path, p.status, selector, want, got, p.text(".notice, .error"))
	}
	return p
}

func (p *page) is(status int) *page {
	p.Helper()
	if p.status != status {
		p.Fatalf("%s: HTTP %d, want %d: %q", p.path, p.status, status, p.text(".notice, .error"))
	}
	return p
}

func beside(name string) string { return `[id="` + name + `-remarks"]` }
