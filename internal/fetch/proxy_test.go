package fetch

import (
	"context"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"plfm-radar/internal/radar"
)

func TestCheckProxy(t *testing.T) {
	for _, good := range []string{"", "direct", "http://p.example", "HTTPS://p.example:8443/", "socks5://me:pw@[::1]:1080", "socks5h://p.example"} {
		if err := CheckProxy(good); err != nil {
			t.Errorf("%q: %v", good, err)
		}
	}
	for _, bad := range []string{"me:@@p.example:80", "socks4://me:@@p.example", "http://me:@@", "http://me:1/@@p.example", "http://me:@%@p.example", "http://me:@@p.example:0"} {
		if err := CheckProxy(strings.Replace(bad, "@", token, 1)); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestChoiceOfProxy(t *testing.T) {
	for _, tc := range []struct {
		env              string
		option, override radar.Secret
		address, want    string
	}{
		{address: "http://a.example"},
		{env: "HTTP_PROXY=p.example:81", address: "http://a.example", want: "http://p.example:81"},
		{env: "HTTP_PROXY=p.example:81", address: "https://a.example"},
		{env: "https_proxy=http://p.example ALL_PROXY=socks5://q.example", address: "https://a.example", want: "http://p.example:80"},
		{env: "ALL_PROXY=socks5://q.example", address: "https://a.example", want: "socks5://q.example:1080"},
		{env: "all_proxy=socks5://q.example no_proxy=a.example", address: "http://www.a.example"},
		{env: "ALL_PROXY=socks5://q.example", option: noProxy, address: "http://a.example"},
		{option: "http://p.example", override: noProxy, address: "http://a.example"},
		{option: noProxy, override: "http://p.example", address: "http://a.example", want: "http://p.example:80"},
	} {
		for name := range strings.FieldsSeq("http_proxy https_proxy all_proxy no_proxy") {
			t.Setenv(name, "")
			t.Setenv(strings.ToUpper(name), "")
		}
		for pair := range strings.FieldsSeq(tc.env) {
			name, value, _ := strings.Cut(pair, "=")
			t.Setenv(name, value)
		}
		address, _ := parseAddress(tc.address)
		ch := &chain{network: newNetwork(Options{Proxy: tc.option}, nil), request: Request{Proxy: tc.override}, url: address, origin: address}
		got, err := ch.network.proxyFor(ch.proxySetting(), address)
		if err != nil || (got == nil) != (tc.want == "") || got != nil && got.String() != tc.want {
			t.Errorf("%s with %q: %v (%v), want %q", tc.address, tc.env, got, err, tc.want)
		}
	}
}

func TestAnUntrustedProxyGetsOnlyWhatItCannotRead(t *testing.T) {
	const common, own = "http://common.example", "http://own.example"
	for name, c := range map[string]struct {
		request     Request
		untrustedCA bool
		want        string
	}{
		"plain http":                 {Request{URL: "http://a.example"}, false, ""},
		"a proxy of its own":         {Request{URL: "http://a.example", Proxy: own}, false, own},
		"https":                      {Request{URL: "https://a.example"}, false, common},
		"any certificate":            {Request{URL: "https://a.example", TLS: TLS{SkipVerify: true}}, false, ""},
		"an untrusted CA for all":    {Request{URL: "https://a.example"}, true, ""},
		"an untrusted CA of its own": {Request{URL: "https://a.example", TLS: TLS{CA: "pem"}}, false, ""},
		"the file's CA":              {Request{URL: "https://a.example", TLS: TLS{CA: "pem"}, Trusted: true}, false, common},
	} {
		address, _ := parseAddress(c.request.URL.Reveal())
		c.request.Confidential = true
		options := Options{Proxy: common, UntrustedProxy: true, UntrustedCA: c.untrustedCA}
		ch := &chain{network: newNetwork(options, nil), request: c.request, url: address}
		if got := ch.proxySetting(); got != c.want {
			t.Errorf("%s goes through %q, want %q", name, got, c.want)
		}
	}
}

func TestAFailureSaysThatTheProxyWasSkipped(t *testing.T) {
	site := serve(t, page("gone"))
	site.Close()
	c := New(Options{Proxy: radar.Secret(serve(t, page("proxy")).URL), UntrustedProxy: true})
	t.Cleanup(c.Close)
	_ = wantFailure(t, c, Request{URL: radar.Secret(site.URL), Trusted: true, Confidential: true}, "not through the dashboard's proxy")
}

// standIn is a proxy that notes where it was asked to go, and always goes to site.
type standIn struct {
	site  *httptest.Server
	asked atomic.Value
}

func (s *standIn) splice(client net.Conn) {
	upstream, err := net.Dial("tcp", s.site.Listener.Addr().String())
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(upstream, client)
		_ = upstream.Close()
	}()
	_, _ = io.Copy(client, upstream)
}

func (s *standIn) http(t *testing.T) string {
	return "http://me:" + token + "@" + serve(t, func(w http.ResponseWriter, r *http.Request) {
		s.asked.Store(r.URL.Hostname())
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("me:"+token)):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method == http.MethodConnect:
			conn, _, _ := w.(http.Hijacker).Hijack()
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
			s.splice(conn)
			_ = conn.Close()
		default:
			s.site.Config.Handler.ServeHTTP(w, r)
		}
	}).Listener.Addr().String()
}

func (s *standIn) socks(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serveSOCKS(conn)
		}
	}()
	return "socks5h://me:" + token + "@" + listener.Addr().String()
}

// serveSOCKS speaks RFC 1928 with the login of RFC 1929, for named hosts only.
func (s *standIn) serveSOCKS(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	read := func(n byte) []byte {
		buffer := make([]byte, n)
		_, _ = io.ReadFull(conn, buffer)
		return buffer
	}
	field := func(skip byte) string { return string(read(read(skip + 1)[skip])) }
	field(1)
	_, _ = conn.Write([]byte{5, 2})
	if user, password := field(1), field(0); user != "me" || password != token {
		_, _ = conn.Write([]byte{1, 1})
		return
	}
	_, _ = conn.Write([]byte{1, 0})
	s.asked.Store(field(4))
	read(2)
	_, _ = conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	s.splice(conn)
}

func TestProxies(t *testing.T) {
	for name, start := range map[string]func(*standIn, *testing.T) string{"http": (*standIn).http, "socks": (*standIn).socks} {
		t.Run(name, func(t *testing.T) {
			inner := serve(t, page("inner"))
			site := http.NewServeMux()
			site.Handle("/", page("outer"))
			site.Handle("/away", redirectTo(inner.URL))
			proxy := &standIn{site: serve(t, site.ServeHTTP)}
			address := start(proxy, t)
			c := New(Options{Proxy: radar.Secret(address)})
			t.Cleanup(c.Close)

			r := untrusted("http://shop.example/")
			r.Headers = headers{"Host": "other.example"}
			wantBody(t, c, r, Turn{}, "outer")
			if asked := proxy.asked.Load(); asked != "shop.example" {
				t.Errorf("the proxy was asked for %v", asked)
			}
			_ = wantFailure(t, c, untrusted(inner.URL), "fetch.allow_private")
			_ = wantFailure(t, c, trusted("http://shop.example/away"), "fetch.allow_private")

			r.Proxy = radar.Secret(address)
			wantBody(t, c, r, Turn{}, "outer")
			_ = wantFailure(t, direct(t), r, "the proxy is a private address", "fetch.allow_private")
			r.Trusted = true
			wantBody(t, direct(t), r, Turn{}, "outer")

			r.Proxy = radar.Secret(strings.Replace(address, "me:", "you:", 1))
			for _, r.URL = range []radar.Secret{"http://shop.example/", "https://shop.example/"} {
				_ = wantFailure(t, c, r, "user name and password")
			}

			dead := newClient(Options{Proxy: radar.Secret(address)}, func(*net.Dialer, context.Context, string, string) (net.Conn, error) {
				return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
			})
			_ = wantFailure(t, dead, untrusted("http://shop.example/"), "the proxy refused the connection")
		})
		t.Run(name+" to https", func(t *testing.T) {
			proxy := &standIn{site: httptest.NewTLSServer(page("tunnelled"))}
			t.Cleanup(proxy.site.Close)
			address := start(proxy, t)
			c := New(Options{Proxy: radar.Secret(address)})
			t.Cleanup(c.Close)
			via, _ := parseProxy(address)
			trustCertificate(c.network.Load().transport(via, false, TLS{}), proxy.site)
			// The name is the one on httptest's certificate; nothing resolves it.
			wantBody(t, c, untrusted("https://example.com/"), Turn{}, "tunnelled")
		})
	}
}

func TestALinkToAnotherHostKeepsTheUsersOwnProxy(t *testing.T) {
	r := trusted("http://shop.example/")
	r.Proxy = radar.Secret((&standIn{site: serve(t, page("article"))}).http(t))
	wantBody(t, direct(t), r.Follow("http://news.example/1"), Turn{}, "article")
	wantBody(t, direct(t), r.Follow("http://news.example/1").Follow("http://other.example/"), Turn{}, "article")
	_ = wantFailure(t, direct(t), r.Follow(serve(t, page("inner")).URL), "fetch.allow_private")
	r.Trusted = false
	_ = wantFailure(t, direct(t), r.Follow("http://news.example/1"), "the proxy is a private address")
}
