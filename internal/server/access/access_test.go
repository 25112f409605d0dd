package access

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/manage"
)

func TestWithoutPasswordOnlyThisMachineGetsIn(t *testing.T) {
	r := newRig(t, "public_url: https://radar.example\n")
	for _, host := range []string{"127.0.0.1:8787", "localhost", "LOCALHOST:80", "[::1]:8787", "[::1]", "radar.localhost:1"} {
		r.expect(200, "POST /targets", "Host: "+host)
		r.expect(200, "GET /feeds/all", "Host: "+host)
	}
	for _, host := range []string{"shop.example", "localhost.example", "127.0.0.1.example:8787", ""} {
		r.expect(403, "GET /", "Host: "+host)
		r.expect(403, "GET /healthz", "Host: "+host)
	}
	for _, proxied := range []string{"Host: radar.example", "X-Forwarded-For: 203.0.113.9", "X-Forwarded-For: 127.0.0.1", "Forwarded: for=203.0.113.9", "X-Real-IP: 203.0.113.9"} {
		r.expect(403, "GET /", proxied)
		r.expect(403, "GET /api/v1/events", proxied, "Authorization: Bearer "+r.token(manage.ScopeAPI))
		r.expect(401, "GET /feeds/all", proxied)
		r.expect(200, "GET /feeds/all?token="+r.token(manage.ScopeFeed), proxied)
		r.expect(200, "POST /push/builds", proxied)
	}
	old := request("GET /")
	if old.ProtoMinor = 0; r.serve(old).Code != 403 {
		t.Error("a proxy that speaks HTTP/1.0 got in")
	}
}

func TestRoutesAreClosedUnlessListed(t *testing.T) {
	r := newRig(t, withPassword)
	for status, lines := range map[int][]string{
		200: {"GET /healthz", "GET /login", "POST /login", "GET /static/app.css", "GET /f/1-o-ab", "POST /push/builds"},
		303: {"GET /", "HEAD /targets", "GET /healthz/x", "GET /loginx", "GET /static", "GET /static/../targets", "GET /static%2Fx", "GET /f//x"},
		401: {"GET /api/v1/events", "GET /api/v1/openapi.json", "GET /metrics", "POST /targets", "DELETE /", "OPTIONS /", "GET /feeds/all"},
	} {
		for _, line := range lines {
			r.expect(status, line)
		}
	}
	if got := r.expect(303, "GET /targets/a?range=7d").Header().Get("Location"); got != "/login?next=%2Ftargets%2Fa%3Frange%3D7d" {
		t.Errorf("redirected to %s", got)
	}
	if w := r.expect(401, "GET /api/v1/events"); !strings.Contains(w.Body.String(), `"status":401`) || w.Header().Get("WWW-Authenticate") == "" {
		t.Errorf("the API's refusal is %v %s", w.Header(), w.Body)
	}
}

func TestNextStaysOnThisSite(t *testing.T) {
	for next, want := range map[string]string{
		"/targets?a=b": "/targets?a=b", "": "/", "targets": "/", "https://shop.example/": "/", "//shop.example": "/", `/\shop.example`: "/", "/\t/shop.example": "/",
	} {
		if got := Next(request("GET /login?next=" + url.QueryEscape(next))); got != want {
			t.Errorf("%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestCrossOriginWritesAreRefused(t *testing.T) {
	r := newRig(t, withPassword+"public_url: https://Radar.example:443/radar\n")
	cookie := r.logIn()
	for _, line := range []string{"POST /targets", "DELETE /api/v1/targets/a", "POST /login", "POST /f/1-d-ab"} {
		r.expect(403, line, cookie, "Sec-Fetch-Site: cross-site", "Origin: https://shop.example")
		r.expect(403, line, cookie, "Origin: http://127.0.0.1:9999")
		r.expect(403, line, cookie, "Origin: null")
		r.expect(200, line, cookie, "Sec-Fetch-Site: same-origin")
		r.expect(200, line, cookie, "Origin: https://radar.example")
	}
	r.expect(200, "GET /", cookie, "Sec-Fetch-Site: cross-site")
}

func TestEveryReplyCarriesTheHeaders(t *testing.T) {
	r := newRig(t, "")
	for _, w := range []*httptest.ResponseRecorder{r.expect(200, "GET /"), r.expect(403, "GET /", "Host: shop.example")} {
		for name, want := range map[string]string{
			"Content-Security-Policy": "frame-ancestors 'none'", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			if got := w.Header().Get(name); !strings.Contains(got, want) || strings.Contains(got, "unsafe") {
				t.Errorf("%d: %s is %q", w.Code, name, got)
			}
		}
	}
	if got := r.expect(200, "GET /static/app.css").Header().Get("Cache-Control"); got != "" {
		t.Errorf("static files are served with %q", got)
	}
}

func TestOversizedRequestsAreRefused(t *testing.T) {
	r := newRig(t, "language: en")
	for _, c := range []struct {
		path         string
		size, status int
		says         string
	}{
		{"/targets", MaxBody, 200, "|2097152"}, {"/targets", MaxBody + 1, 413, "2 MiB"}, {"/important", MaxBody + 1, 413, "2 MiB"},
		{"/import", MaxBody + 1, 200, "|2097153"}, {"/api/v1/import", MaxBody + 1, 200, "|2097153"}, {"/import", fetch.MaxBody + 1, 413, "20 MiB"},
	} {
		for _, length := range []int{c.size, -1} {
			sent := request("POST " + c.path)
			sent.Body, sent.ContentLength = io.NopCloser(bytes.NewReader(make([]byte, c.size))), int64(length)
			if w := r.serve(sent); w.Code != c.status || !strings.Contains(w.Body.String(), c.says) {
				t.Errorf("%d bytes to %s, stated as %d: %d %s", c.size, c.path, length, w.Code, w.Body)
			}
		}
	}
}

// connection notes how long it is told to wait for a body.
type connection struct {
	*httptest.ResponseRecorder
	wait time.Duration
}

func (c *connection) SetReadDeadline(deadline time.Time) error {
	c.wait = time.Until(deadline).Round(time.Minute)
	return nil
}

func TestEveryBodyHasADeadline(t *testing.T) {
	r := newRig(t, withPassword)
	for _, c := range []struct {
		path   string
		length int64
		wait   time.Duration
	}{
		{"/login", 9, time.Minute}, {"/push/ci", 9, time.Minute}, {"/api/v1/targets", -1, time.Minute},
		{"/import", 9, 5 * time.Minute}, {"/api/v1/import", -1, 5 * time.Minute},
		{"/logout", 0, 0}, // no body's end would lift it
	} {
		sent := request("POST " + c.path)
		sent.ContentLength = c.length
		w := &connection{ResponseRecorder: httptest.NewRecorder()}
		r.Wrap(http.HandlerFunc(echo)).ServeHTTP(w, sent)
		if w.wait != c.wait {
			t.Errorf("a body of %d bytes to %s gets %v, want %v", c.length, c.path, w.wait, c.wait)
		}
	}
}

func TestRoutesSeePathsWithoutThePrefix(t *testing.T) {
	r := newRig(t, "public_url: http://localhost/tools/radar/\n")
	for path, want := range map[string]string{
		"/tools/radar": "/", "/tools/radar/": "/", "/tools/radar/items/a%2Fb": "/items/a%2Fb", "/items/a": "/items/a", "/tools/radars": "/tools/radars",
	} {
		if got := r.expect(200, "GET "+path).Body.String(); got != "/tools/radar|"+want+"|0" {
			t.Errorf("%s arrived as %s", path, got)
		}
	}
}

func TestBehindAReverseProxy(t *testing.T) {
	r := newRig(t, withPassword+"public_url: http://radar.example/radar\n")
	backend := httptest.NewServer(r.Wrap(http.HandlerFunc(echo)))
	defer backend.Close()
	address, _ := url.Parse(backend.URL)
	proxy := httputil.NewSingleHostReverseProxy(address)
	for name, front := range map[string]http.Handler{"keeps": proxy, "strips": http.StripPrefix("/radar", proxy)} {
		w := httptest.NewRecorder()
		front.ServeHTTP(w, request("GET /radar/targets", "Host: radar.example"))
		if got := w.Header().Get("Location"); got != "/radar/login?next=%2Ftargets" {
			t.Errorf("a proxy that %s the prefix: redirected to %q", name, got)
		}
		w = httptest.NewRecorder()
		front.ServeHTTP(w, request("POST /radar/targets", "Host: radar.example", "Origin: http://radar.example", r.logIn()))
		if got := w.Body.String(); got != "/radar|/targets|0" {
			t.Errorf("a proxy that %s the prefix: %d %s", name, w.Code, got)
		}
	}
}
