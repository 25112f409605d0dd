package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"plfm-radar/internal/radar"
)

const maxRedirects = 10

// chain is a request and the redirects it has followed. It takes the place of
// http.Client, which cannot change pools between hops and passes most headers
// on to any host.
type chain struct {
	network *network
	request Request
	timeout time.Duration
	accept  string
	// own holds the user's headers and credentials, which are for origin alone.
	own    http.Header
	origin *url.URL
	// cacheable is true if validators apply; known are the ones sent.
	cacheable bool
	known     Validators
	// jar, if set, takes the place of the user's Cookie header and of cookies.
	jar *Jar
	// page holds the headers that a browser chose.
	page http.Header

	// The rest describes the current hop.
	url       *url.URL
	method    string
	body      string
	bodyType  string
	trusted   bool
	proxied   bool
	redirects int
	cookies   *cookiejar.Jar
	// answer holds the headers of the response that ended the chain.
	answer http.Header
	// handshakeFailed is set by the goroutine that dials.
	handshakeFailed atomic.Bool
	// standsAlone is true once the reply is known to lead to no frame or further page.
	standsAlone bool
}

func newChain(n *network, r Request, address *url.URL, accept string) (*chain, error) {
	origin := *address
	origin.User = nil
	ch := &chain{
		network: n, request: r, timeout: cmp.Or(r.Timeout, n.Timeout), accept: accept,
		own: r.header(), origin: &origin,
		url: &origin, method: r.method(), body: r.Body.Reveal(), trusted: r.Trusted,
	}
	if user := address.User; user != nil && ch.own.Get("Authorization") == "" {
		password, _ := user.Password()
		ch.own.Set("Authorization", basic(user.Username(), password))
	}
	if ch.bodyType = ch.own.Get("Content-Type"); ch.bodyType == "" && ch.body != "" {
		ch.bodyType = bodyType(ch.body)
	}
	return ch, checkRequest(ch.method, ch.own)
}

// askIfChanged makes a GET conditional on known, and on nothing else: headers
// copied from a browser often hold validators for a page that we have never seen.
func (ch *chain) askIfChanged(known Validators) {
	if ch.method == http.MethodGet {
		ch.cacheable, ch.known = true, known
		ch.own.Del("If-None-Match")
		ch.own.Del("If-Modified-Since")
	}
}

// route returns the current hop's proxy, if any, and whether what is dialled must be guarded.
func (ch *chain) route() (proxy *url.URL, guarded bool, err error) {
	proxy, err = ch.network.proxyFor(ch.proxySetting(), ch.url)
	if ch.proxied = proxy != nil; !ch.proxied {
		return nil, !ch.trusted, err
	}
	// The proxy resolves the name, so all that can be judged is how it is written.
	name := ch.url.Hostname()
	if !ch.trusted && !nameAllowed(name, ch.network.AllowPrivate) {
		return nil, false, ErrPrivate
	}
	ch.trusted = ch.trusted && !nameAllowed(name, nil)
	// A proxy that only an untrusted request names is an untrusted address too.
	r := ch.request
	return proxy, !r.Trusted && !r.trustedProxy && r.Proxy != "" && r.Proxy != ch.network.Proxy, nil
}

// roundTrip makes the request of the current hop.
func (ch *chain) roundTrip(ctx context.Context) (*http.Response, error) {
	proxy, guarded, err := ch.route()
	if err != nil {
		return nil, err
	}
	trace := &httptrace.ClientTrace{TLSHandshakeDone: func(_ tls.ConnectionState, err error) { ch.handshakeFailed.Store(err != nil) }}
	if ch.trusted && !ch.proxied {
		trace.GotConn = ch.connected
	}
	req, err := ch.newRequest(httptrace.WithClientTrace(ctx, trace))
	if err != nil {
		return nil, err
	}
	if ch.proxied && !isSOCKS(proxy) && ch.url.Scheme == "http" {
		// Otherwise net/http tells the proxy to go where the Host header says.
		req.URL.Opaque = "//" + req.URL.Host + req.URL.EscapedPath()
	}
	resp, err := ch.network.transport(proxy, guarded, ch.tls()).RoundTrip(req)
	if err == nil && ch.jar != nil {
		ch.jar.receive(ch.url, resp.Header)
	}
	return resp, err
}

// connected ends the chain's trust at its first public address.
func (ch *chain) connected(info httptrace.GotConnInfo) {
	if peer, ok := info.Conn.RemoteAddr().(*net.TCPAddr); !ok || Allowed(peer.AddrPort().Addr(), nil) {
		ch.trusted = false
	}
}

func (ch *chain) newRequest(ctx context.Context) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, ch.method, ch.url.String(), strings.NewReader(ch.body))
	if err != nil {
		return nil, err
	}
	header := req.Header
	header.Set("Accept", ch.accept)
	maps.Copy(header, ch.page)
	header.Set("User-Agent", ch.network.UserAgent)
	header.Set("Accept-Encoding", acceptEncodings)
	if ch.atOrigin() {
		maps.Copy(header, ch.own)
		req.Host = cmp.Or(header.Get("Host"), req.Host)
	}
	setOrDelete(header, "Content-Type", ch.bodyType)
	if ch.cacheable {
		setOrDelete(header, "If-None-Match", ch.known.ETag)
		setOrDelete(header, "If-Modified-Since", ch.known.LastModified)
	}
	if ch.jar != nil {
		setOrDelete(header, "Cookie", ch.jar.header(ch.url))
	} else if ch.cookies != nil {
		setOrDelete(header, "Cookie", mergeCookies(header.Get("Cookie"), ch.cookies.Cookies(ch.url)))
	}
	return req, nil
}

func setOrDelete(header http.Header, name, value string) {
	if value == "" {
		header.Del(name)
	} else {
		header.Set(name, value)
	}
}

// atOrigin reports whether this hop goes to the server that the user named, or
// to its https side.
func (ch *chain) atOrigin() bool {
	if ch.url.Scheme == ch.origin.Scheme {
		return hostPort(ch.url) == hostPort(ch.origin)
	}
	name := ch.origin.Hostname()
	return ch.url.Scheme == "https" &&
		hostPort(ch.origin) == net.JoinHostPort(name, "80") && hostPort(ch.url) == net.JoinHostPort(name, "443")
}

// mergeCookies adds the site's cookies to the user's, replacing those of the same name.
func mergeCookies(own string, fresh []*http.Cookie) string {
	var pairs []string
	for pair := range strings.SplitSeq(own, ";") {
		pair = strings.TrimSpace(pair)
		name, _, _ := strings.Cut(pair, "=")
		if pair != "" && !slices.ContainsFunc(fresh, func(c *http.Cookie) bool { return c.Name == name }) {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range fresh {
		pairs = append(pairs, cookie.String())
	}
	return strings.Join(pairs, "; ")
}

func isRedirect(resp *http.Response) bool {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return resp.Header.Get("Location") != ""
	}
	return false
}

// redirect moves the chain to where resp points.
func (ch *chain) redirect(resp *http.Response) error {
	if ch.redirects++; ch.redirects > maxRedirects {
		return ch.tooManyRedirects(resp.StatusCode)
	}
	next, ok := resolve(ch.url, resp.Header.Get("Location"))
	if !ok {
		return &Error{Status: resp.StatusCode, Cause: radar.Say(
			"%s redirected to something that is not an http or https address; check the address in a browser",
			"%s 重定向到了非 http 或 https 的地址，请在浏览器中检查该地址", ch.url.Host)}
	}
	ch.keepCookies(resp.Header)
	// RFC 9110 §15.4: 303, and by custom 301 and 302 after POST, continue with GET.
	if resp.StatusCode == http.StatusSeeOther && ch.method != http.MethodHead ||
		resp.StatusCode < http.StatusSeeOther && ch.method == http.MethodPost {
		ch.method, ch.body, ch.bodyType = http.MethodGet, "", ""
	}
	next.User = nil
	ch.url = next
	if ch.body != "" {
		return ch.checkConfinement()
	}
	return nil
}

func (ch *chain) tooManyRedirects(status int) error {
	return &Error{Status: status, Cause: radar.Say(
		"%s redirected more than %d times; it may want a login, so try a `cookie`, or use the final address",
		"%s 重定向超过 %d 次，可能需要登录；请提供 `cookie`，或改用最终地址",
		ch.url.Host, maxRedirects)}
}

// keepCookies holds what a hop sets for the later ones.
func (ch *chain) keepCookies(header http.Header) {
	if cookies := (&http.Response{Header: header}).Cookies(); len(cookies) > 0 {
		if ch.cookies == nil {
			ch.cookies, _ = cookiejar.New(nil) // It has no way to fail.
		}
		ch.cookies.SetCookies(ch.url, cookies)
	}
}

// checkConfinement refuses a hop that would take a login in the body, or in a browser's steps, to a server that it is not for.
func (ch *chain) checkConfinement() error {
	named := func(server string) bool {
		return server == "http://"+ch.url.Host || server == ch.url.Scheme+"://"+ch.url.Host
	}
	if !ch.request.Confined || ch.atOrigin() || slices.ContainsFunc(ch.request.LoginServers, named) {
		return nil
	}
	return failure("it leads to %s, and the login in `body` or `steps` is not sent there; "+
		"use the final address, or add that host to `login_hosts`",
		"请求被引向 %s，`body` 或 `steps` 中的登录信息不会发往那里；请改用最终地址，或把该主机加入 `login_hosts`", ch.url.Host)
}
