package fetch

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"plfm-radar/internal/radar"
)

// Request is what a target or a channel asks for.
type Request struct {
	// URL may hold credentials, which are sent as Basic authentication.
	URL radar.Secret
	// Method is by default GET, or POST if there is a Body.
	Method  string
	Headers map[string]radar.Secret
	Body    radar.Secret
	// Username and Password are sent as Basic authentication.
	Username string
	Password radar.Secret
	// Cookie is a Cookie header as people paste it, with or without its name.
	Cookie radar.Secret
	// CookieJar has the site's renewals replace the pasted cookies; see Turn.Jar.
	CookieJar bool
	TLS       TLS
	// Browser has the page rendered, and Steps taken on it, before it is read.
	Browser bool
	Steps   []Step
	// Confined says that Body or Steps hold a login. A redirect may then take
	// them only to LoginServers, which are addresses without a path.
	Confined     bool
	LoginServers []string
	// Encoding is the target's, by which stubs and frames are read.
	Encoding string
	// Proxy and Timeout override Options when set.
	Proxy   radar.Secret
	Timeout time.Duration
	// Trusted says that URL and Proxy were typed into the file or the command
	// line, so they may be private.
	Trusted bool
	// Confidential says that it holds a secret of the file, which an untrusted proxy must not read.
	Confidential bool
	// trustedProxy keeps the trust in Proxy when a link leads to another host.
	trustedProxy bool
}

// Key is a short, stable hash that is equal exactly for requests that may share a reply.
func (r Request) Key() string {
	address := r.URL.Reveal()
	if u, err := parseAddress(address); err == nil {
		address = u.String()
	}
	hash := sha256.New()
	// Trust counts, or an untrusted target could read what a trusted one fetched.
	fmt.Fprintf(hash, "%q %q %q %q %t", r.method(), address, r.Body.Reveal(), r.Proxy.Reveal(), r.Trusted)
	header := r.header()
	for _, name := range slices.Sorted(maps.Keys(header)) {
		fmt.Fprintf(hash, " %q %q", name, header[name])
	}
	if r.CookieJar || r.Browser || r.TLS != (TLS{}) {
		_, fragment, _ := strings.Cut(r.URL.Reveal(), "#")
		fmt.Fprintf(hash, " %t %t %q %t %t %q", r.CookieJar, r.Browser, r.TLS.CA, r.TLS.Legacy, r.TLS.SkipVerify, fragment)
	}
	for _, step := range r.Steps {
		fmt.Fprintf(hash, " %s %q %q %d", step.Action, step.Selector, step.Text.Reveal(), step.Times)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Host is the lower-case host:port that the request goes to, or empty if its URL is unusable.
func (r Request) Host() string {
	u, err := parseAddress(r.URL.Reveal())
	if err != nil {
		return ""
	}
	return hostPort(u)
}

// Follow returns the request for a link found in this one's reply. The user's
// headers, login, TLS settings, browser and trust go along only if it stays on the same host.
func (r Request) Follow(link string) Request {
	next := Request{URL: radar.Secret(link), Proxy: r.Proxy, Timeout: r.Timeout, trustedProxy: r.Trusted || r.trustedProxy}
	from, fromErr := parseAddress(r.URL.Reveal())
	to, toErr := parseAddress(link)
	if fromErr != nil || toErr != nil || from.Scheme != to.Scheme || hostPort(from) != hostPort(to) {
		return next
	}
	to.User = from.User
	r.URL, r.Method, r.Body, r.Steps = radar.Secret(to.String()), "", "", nil
	r.Confined = false
	return r
}

func (r Request) method() string {
	switch {
	case r.Method != "":
		return strings.ToUpper(r.Method)
	case r.Body != "":
		return http.MethodPost
	}
	return http.MethodGet
}

// header returns the user's headers and login, without the line end that a pasted token often brings.
func (r Request) header() http.Header {
	header := make(http.Header, len(r.Headers))
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		header.Set(strings.TrimSpace(name), strings.TrimSpace(r.Headers[name].Reveal()))
	}
	if r.Username != "" || r.Password != "" {
		header.Set("Authorization", basic(r.Username, r.Password.Reveal()))
	}
	if pasted := r.Cookies(); pasted != "" {
		header.Set("Cookie", mergeCookies(header.Get("Cookie")+";"+pasted, nil))
	}
	return header
}

func basic(username, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))
}

var cookieLabel = regexp.MustCompile(`(?i)^\s*cookie\s*[:：]`)

// Cookies returns the value of the pasted Cookie header.
func (r Request) Cookies() string {
	return strings.TrimSpace(cookieLabel.ReplaceAllLiteralString(r.Cookie.Reveal(), ""))
}

// checkRequest refuses what cannot be written as HTTP.
func checkRequest(method string, header http.Header) error {
	// Methods and header names have the same grammar (RFC 9110 §9.1).
	if !httpguts.ValidHeaderFieldName(method) {
		return failure("`method` is not an HTTP method; use one such as GET or POST",
			"`method` 不是有效的 HTTP 方法，请使用 GET、POST 等")
	}
	for name, values := range header {
		// A bad name is often a whole pasted line, token and all, so it is not repeated.
		if !httpguts.ValidHeaderFieldName(name) {
			return failure("a name in `headers` has a space, colon or other character that HTTP forbids; write each as Name: value",
				"`headers` 中有名称含空格、冒号等 HTTP 不允许的字符，请按“名称: 值”填写")
		}
		if !httpguts.ValidHeaderFieldValue(values[0]) {
			return failure("the header %s holds a line break or control character; put it on one line",
				"请求头 %s 含有换行或控制字符，请写成一行", name)
		}
	}
	return nil
}

// bodyType names the type of a body that came without one.
func bodyType(body string) string {
	if json.Valid([]byte(body)) {
		return "application/json"
	}
	if _, err := url.ParseQuery(body); err == nil && strings.Contains(body, "=") && !strings.HasPrefix(body, "<") {
		return "application/x-www-form-urlencoded"
	}
	return http.DetectContentType([]byte(body))
}
