package fetch

import (
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

// serveTLS returns a server's address, and its certificate as PEM.
func serveTLS(t *testing.T, config *tls.Config, handler http.HandlerFunc) (address, authority string) {
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func withTLS(address string, settings TLS) Request {
	r := trusted(address)
	r.TLS = settings
	return r
}

func TestOldServersNeedLegacy(t *testing.T) {
	for name, config := range map[string]*tls.Config{
		"TLS 1.0":    {MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10},
		"old cipher": {MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_3DES_EDE_CBC_SHA}},
	} {
		t.Run(name, func(t *testing.T) {
			address, authority := serveTLS(t, config, page("notice"))
			c := direct(t)
			wantBody(t, c, withTLS(address, TLS{CA: authority, Legacy: true}), Turn{}, "notice")
			_ = wantFailure(t, c, withTLS(address, TLS{CA: authority}), "legacy: true")
			_ = wantFailure(t, c, withTLS(address, TLS{Legacy: true}), "not trusted")
		})
	}
}

func TestTLSSettingsCoverOneTargetAndOneHost(t *testing.T) {
	other, authority := serveTLS(t, nil, page("other"))
	leaving, _ := serveTLS(t, nil, redirectTo(other))
	c := direct(t)
	for _, settings := range []TLS{{CA: authority}, {SkipVerify: true}} {
		wantBody(t, c, withTLS(other, settings), Turn{}, "other")
		_ = wantFailure(t, c, trusted(other), "fetch.ca", "verify: false")
		_ = wantFailure(t, c, withTLS(leaving, settings), "not trusted", "final address")

		proxied := withTLS(leaving, settings)
		proxied.Proxy = radar.Secret(other)
		_ = wantFailure(t, c, proxied, "certificate of the proxy is not trusted")
	}
	c.Configure(Options{Proxy: noProxy, CA: authority})
	wantBody(t, c, trusted(leaving), Turn{}, "other")
}

func TestLoginGoesToItsOwnHostAlone(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		fmt.Fprintf(w, "%s:%s|%s", user, password, r.Header.Get("Cookie"))
	}
	home, c := serve(t, echo), direct(t)
	leaving := serve(t, redirectTo(home.URL))
	for _, jar := range []bool{false, true} {
		r := trusted(home.URL)
		r.Username, r.Password, r.Cookie, r.CookieJar = "李", "p:w", `cookie: a=1; b={"c":2}`+"\n", jar
		wantBody(t, c, r, Turn{}, `李:p:w|a=1; b={"c":2}`)
		r.URL = radar.Secret(leaving.URL)
		wantBody(t, c, r, Turn{}, ":|")
	}
}

func TestJar(t *testing.T) {
	const home = "https://www.shop.example/a/page"
	for name, c := range map[string]struct{ from, set, to, want string }{
		"renewal":             {home, "id=2; Path=/", home, "id=2"},
		"renewal for domain":  {home, "id=2; Domain=shop.example; Path=/a", home, "id=2"},
		"deletion by age":     {home, "id=; Max-Age=0", home, ""},
		"deletion by date":    {home, "id=x; Domain=.shop.example; Path=/; Expires=Thu, 01-Jan-1970 00:00:01 GMT", home, ""},
		"JSON":                {home, `b={"a":"中"}`, home, `b={"a":"中"}; id=1`},
		"another path":        {home, "id=2; Path=/ab", home, "id=1"},
		"far future":          {home, "id=2; Max-Age=2000000000", home, "id=2"},
		"sibling":             {home, "b=2; Domain=shop.example; Path=/", "https://m.shop.example/", "b=2"},
		"public suffix":       {home, "b=2; Domain=example; Path=/", "https://other.example/", ""},
		"set by another site": {"https://other.example/", "id=2; Domain=shop.example", home, "id=1"},
		"not in the clear":    {home, "b=2; Secure", "http://www.shop.example/a/page", ""},
		"oversized":           {home, "b=" + strings.Repeat("x", maxCookieSize), home, "id=1"},
	} {
		r := Request{URL: home, Cookie: "id=1"}
		from, _ := url.Parse(c.from)
		to, _ := url.Parse(c.to)
		jar := OpenJar(r, nil)
		jar.receive(from, http.Header{"Set-Cookie": {c.set}})
		if got := OpenJar(r, jar.Save()).header(to); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOtherSitesCannotCrowdOutALogin(t *testing.T) {
	jar := OpenJar(Request{URL: "https://shop.example/", Cookie: "id=1"}, nil)
	for i := range 2 * maxCookies {
		jar.receive(&url.URL{Scheme: "https", Host: "ads.example", Path: "/"}, http.Header{"Set-Cookie": {fmt.Sprintf("n%d=1", i)}})
	}
	if got := jar.header(jar.home); got != "id=1" || len(jar.live()) != maxCookies {
		t.Errorf("got %q among %d cookies", got, len(jar.live()))
	}
}

func TestKeyTellsEveryOptionApart(t *testing.T) {
	requests := []Request{
		{}, {Username: "a"}, {Password: "a"}, {Cookie: "a=1"}, {CookieJar: true}, {Browser: true},
		{TLS: TLS{CA: "a"}}, {TLS: TLS{Legacy: true}}, {TLS: TLS{SkipVerify: true}},
		{Browser: true, Steps: []Step{{Action: Fill, Text: "a"}}}, {Browser: true, Steps: []Step{{Action: Fill, Text: "b"}}},
	}
	keys := map[string]bool{}
	for _, r := range requests {
		keys[r.Key()] = true
	}
	if len(keys) != len(requests) {
		t.Errorf("%d requests have %d keys", len(requests), len(keys))
	}
}
