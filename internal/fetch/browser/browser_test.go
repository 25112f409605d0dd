package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"golang.org/x/net/websocket"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/testkit/servertest"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func options(t *testing.T) fetch.Options {
	return fetch.Options{Proxy: "direct", Timeout: 2 * time.Minute, Browser: fetch.BrowserOptions{Path: servertest.Find(t, "chromium", "")}}
}

func client(t *testing.T, o fetch.Options) *fetch.Client {
	c := NewClient(o)
	t.Cleanup(c.Close)
	return c
}

// common is the browser of the tests that need none of their own, since starting one takes seconds.
var common = &pool{idleLimit: time.Hour}

func TestMain(m *testing.M) {
	defer common.Close()
	m.Run()
}

// borrowed outlives the client that uses it.
type borrowed struct{ *pool }

func (borrowed) Close() {}

func commonClient(t *testing.T, o fetch.Options) *fetch.Client {
	c := client(t, o)
	c.Renderer = borrowed{common}
	return c
}

// site serves pages by path. More handlers can be added to its mux.
func site(t *testing.T, pages map[string]string) (string, *http.ServeMux) {
	mux := http.NewServeMux()
	for path, text := range pages {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, text)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, mux
}

func request(address string, steps ...fetch.Step) fetch.Request {
	return fetch.Request{URL: radar.Secret(address), Trusted: true, Browser: true, Steps: steps}
}

func waitFor(selector string) fetch.Step {
	return fetch.Step{Action: fetch.WaitFor, Selector: selector}
}

func wantPage(t *testing.T, c *fetch.Client, r fetch.Request, turn fetch.Turn, texts ...string) {
	t.Helper()
	reply, err := c.Fetch(t.Context(), r, turn)
	for _, text := range texts {
		if err != nil || !strings.Contains(string(reply.Body), text) {
			t.Errorf("got %s (%v), want %q in it", reply.Body, err, text)
		}
	}
}

func wantFailure(t *testing.T, c *fetch.Client, r fetch.Request, words string) (status int) {
	t.Helper()
	_, err := c.Fetch(t.Context(), r, fetch.Turn{})
	e, ok := errors.AsType[*fetch.Error](err)
	if !ok || !strings.Contains(e.Cause.EN, words) || e.Cause.ZH == e.Cause.EN {
		t.Errorf("error = %v, want one in both languages that says %q", err, words)
		return 0
	}
	return e.Status
}

func TestPages(t *testing.T) {
	t.Parallel()
	c := commonClient(t, options(t))
	address, mux := site(t, map[string]string{
		"/app":  `<body><img src=/photo><script>alert(1); fetch('/api', {method: 'POST', body: '手机' + location.hash}).then(r => r.text()).then(s => document.body.append(s))</script>`,
		"/form": `<form action=/found><input name=q value=old><select name=n><option>1<option value=2>two</select><button hidden>Go</button><button>Go</button></form>`,
		"/long": `<body><script>let n = 0; const more = () => document.body.insertAdjacentHTML('beforeend', '<p style="height:3000px" id=p' + ++n + '>'); more(); onscroll = more</script>`,
		"/huge": `<body><script>const s = document.createElement('template'); s.innerHTML = 'x'.repeat(21 << 20); document.body.append(s)</script>`,
		"/more": `<body><script>for (let i = 0; i < 5; i++) fetch('/bulk?' + i)</script>`,
		"/bulk": strings.Repeat("x", fetch.MaxBody+1),
		"/away": `<script>location = '/missing'</script>`,
	})
	mux.HandleFunc("/photo", func(http.ResponseWriter, *http.Request) { t.Error("an image was loaded") })
	mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s costs 1899", body)
	})
	mux.HandleFunc("/found", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<h1>%s/%s</h1>", r.FormValue("q"), r.FormValue("n"))
	})
	mux.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"a":"<b>"}`)
	})
	mux.Handle("/moved", http.RedirectHandler("/app", http.StatusFound))

	wantPage(t, c, request(address+"/moved#/7"), fetch.Turn{}, "手机#/7 costs 1899")
	wantPage(t, c, request(address+"/data"), fetch.Turn{}, `{"a":"<b>"}`)
	wantPage(t, c, request(address+"/form",
		fetch.Step{Action: fetch.Fill, Selector: "input", Text: `"x'`}, fetch.Step{Action: fetch.Fill, Selector: "select", Text: "two"},
		fetch.Step{Action: fetch.Click, Selector: "//button[.='Go']"}, waitFor("h1")), fetch.Turn{}, `<h1>"x'/2</h1>`)
	wantPage(t, c, request(address+"/long", fetch.Step{Action: fetch.Scroll, Times: 2}), fetch.Turn{}, `id="p3"`)

	if status := wantFailure(t, c, request(address+"/missing"), "HTTP 404"); status != http.StatusNotFound {
		t.Errorf("status = %d", status)
	}
	wantFailure(t, c, request(address+"/away", waitFor("h1")), "HTTP 404")
	refuse := fetch.Turn{Permit: func(_ context.Context, link string) error {
		if strings.HasSuffix(link, "/app") {
			return errors.New("not there")
		}
		return nil
	}}
	if _, err := c.Fetch(t.Context(), request(address+"/moved"), refuse); err == nil || !strings.Contains(err.Error(), "not there") {
		t.Errorf("a redirect that is not permitted gave %v", err)
	}
	// Permit runs on the goroutine that answers the page's request.
	if _, err := c.Fetch(t.Context(), request(address+"/form"), fetch.Turn{Permit: func(context.Context, string) error { panic("sabotage") }}); !panics.Caught(err) {
		t.Errorf("a panic gave %v", err)
	}
	wantFailure(t, c, request(address+"/huge"), "too large")
	_, err := c.Fetch(t.Context(), request(address+"/more", waitFor("h1")), fetch.Turn{})
	if err == nil || !strings.HasPrefix(err.Error(), "the page loads more than 100 MiB") {
		t.Errorf("a page that loads too much gave %v", err)
	}
	wantFailure(t, c, request(address+"/form", waitFor("a[")), "step 1 (wait_for): the browser cannot read")
	wantFailure(t, c, request(address+"/form", fetch.Step{Action: fetch.Fill, Selector: "form"}), "takes no text")
	hurried := request(address+"/form", waitFor("h1"))
	hurried.Timeout = time.Second
	wantFailure(t, c, hurried, "timed out")
}

func TestLoginsStayWithTheirTarget(t *testing.T) {
	t.Parallel()
	c := commonClient(t, options(t))
	address, mux := site(t, nil)
	mux.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		http.SetCookie(w, &http.Cookie{Name: "id", Value: "renewed", Path: "/", HttpOnly: true, MaxAge: 3600})
		fmt.Fprintf(w, "<p>[%s|%s]<script>document.write('stored:', localStorage.n); localStorage.n = 1</script>", user, r.Header.Get("Cookie"))
	})
	r := request(address + "/me")
	r.Username, r.Cookie, r.CookieJar = "li", "Cookie: id=pasted", true
	jar := fetch.OpenJar(r, nil)
	wantPage(t, c, r, fetch.Turn{Jar: jar}, "[li|id=pasted]")
	wantPage(t, c, request(address+"/me"), fetch.Turn{}, "[|]", "stored:undefined")
	wantPage(t, c, r, fetch.Turn{Jar: fetch.OpenJar(r, jar.Save())}, "[li|id=renewed]")
	r.Browser = false
	wantPage(t, c, r, fetch.Turn{Jar: jar}, "[li|id=renewed]")
}

// neighbour returns a page that uses a second loopback server in several ways, and the count of that server's requests.
func neighbour(t *testing.T) (page string, hits *atomic.Int32) {
	hits = new(atomic.Int32)
	other, mux := site(t, nil)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if hits.Add(1); r.Header.Get("Authorization") != "" {
			t.Error("the login went to another server")
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.URL.Path == "/socket" {
			websocket.Handler(func(conn *websocket.Conn) { _, _ = io.WriteString(conn, "tick"); _, _ = io.Copy(io.Discard, conn) }).ServeHTTP(w, r)
		}
	})
	home, _ := site(t, map[string]string{"/": strings.ReplaceAll(`<body><iframe src="OTHER/frame"></iframe><script src="OTHER/script"></script><script>
		const worker = new Worker(URL.createObjectURL(new Blob(["fetch('OTHER/worker').finally(() => postMessage(0))"])));
		const socket = new WebSocket('OTHER/socket'.replace('http', 'ws'));
		Promise.all([
			fetch('OTHER/api').then(() => 'fetched', () => 'refused'),
			new Promise(done => { socket.onmessage = e => done(e.data); socket.onerror = () => done('closed') }),
			new Promise(done => worker.onmessage = done),
		]).then(([a, b]) => document.body.insertAdjacentHTML('beforeend', '<h1>' + a + ' ' + b + '</h1>'))</script>`, "OTHER", other)})
	return home, hits
}

func TestAPageIsHeldToTheAddressRules(t *testing.T) {
	t.Parallel()
	o := options(t)
	c := commonClient(t, o)
	home, hits := neighbour(t)
	r := request(home, waitFor("h1"))
	r.Username = "li"
	if wantPage(t, c, r, fetch.Turn{}, "<h1>refused closed</h1>"); hits.Load() != 0 {
		t.Errorf("a private server that nobody allowed got %d requests", hits.Load())
	}
	r.Trusted = false
	wantFailure(t, c, r, "fetch.allow_private")
	o.AllowPrivate = loopback
	c.Configure(o)
	wantPage(t, c, r, fetch.Turn{}, "<h1>fetched tick</h1>")
}

func TestRemoteBrowser(t *testing.T) {
	t.Parallel()
	o := options(t)
	profile := t.TempDir()
	// It has no proxy of its own, so the tab's is all that holds the page back.
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-port=0", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	chromium := exec.Command(o.Browser.Path, append(flags, "about:blank")...)
	chromium.Stderr = io.Discard // With a pipe, Wait also waits for the children, which write to the profile.
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = chromium.Process.Signal(syscall.SIGTERM); _ = chromium.Wait() })
	poll(t.Context(), func() bool {
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, found := strings.Cut(string(text), "\n")
		o.Browser = fetch.BrowserOptions{Remote: radar.Secret("http://127.0.0.1:" + port)}
		return found
	})
	home, hits := neighbour(t)
	// The second round shows that closing a client leaves the browser running.
	for range 2 {
		c := NewClient(o)
		wantPage(t, c, request(home, waitFor("h1")), fetch.Turn{}, "<h1>refused closed</h1>")
		c.Close()
	}
	if hits.Load() != 0 {
		t.Errorf("a private server that nobody allowed got %d requests", hits.Load())
	}
}

func TestWithoutABrowser(t *testing.T) {
	address, _ := site(t, map[string]string{"/": "{}"})
	failing, err := exec.LookPath("false")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	for words, o := range map[string]fetch.BrowserOptions{
		"apt install chromium": {}, "fetch.browser.path names": {Path: "absent"}, "did not start": {Path: failing},
		"fetch.browser.remote gives no tab": {Remote: radar.Secret(address)},
	} {
		c := client(t, fetch.Options{Proxy: "direct", Browser: o})
		wantFailure(t, c, request(address), words)
		wantPage(t, c, fetch.Request{URL: radar.Secret(address), Trusted: true}, fetch.Turn{}, "{}")
	}
}

func TestLifeOfTheProcess(t *testing.T) {
	t.Parallel()
	o := options(t)
	o.Browser.Tabs, o.HostConcurrency = 1, 4
	c := client(t, o)
	p := c.Renderer.(*pool)
	var running atomic.Pointer[os.Process]
	address, mux := site(t, nil)
	mux.HandleFunc("/{page}", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.current.users != 1 {
			t.Errorf("%d tabs are open", p.current.users)
		}
		if running.Store(chromedp.FromContext(p.current.root).Browser.Process()); r.PathValue("page") == "crash" {
			_ = running.Load().Kill()
		}
		fmt.Fprint(w, "<p>alive")
	})
	gone := func() bool { return running.Load().Signal(syscall.Signal(0)) != nil }

	var scans sync.WaitGroup
	for range 2 {
		scans.Go(func() { wantPage(t, c, request(address+"/a"), fetch.Turn{}, "alive") })
	}
	scans.Wait()
	wantFailure(t, c, request(address+"/crash"), "crashed")

	p.idleLimit = 0
	wantPage(t, c, request(address+"/a"), fetch.Turn{}, "alive")
	poll(t.Context(), gone)

	p.idleLimit = time.Hour
	wantPage(t, c, request(address+"/a"), fetch.Turn{}, "alive")
	if gone() {
		t.Error("the browser stopped before it had been idle")
	}
	if c.Close(); !gone() {
		t.Error("the browser outlived the client")
	}
}
