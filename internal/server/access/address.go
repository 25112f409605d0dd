package access

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"plfm-radar/internal/config"
)

type prefixKey struct{}

// Prefix returns what goes before the path of every link and redirect: the path
// of public_url, such as "/radar", or "". Such links work on the port itself too.
func Prefix(r *http.Request) string {
	prefix, _ := r.Context().Value(prefixKey{}).(string)
	return prefix
}

// Next returns where to go after a login, with the prefix: the request's `next`
// value, which is a path without the prefix, or the home page if it leads elsewhere.
func Next(r *http.Request) string { return Prefix(r) + localPath(r.FormValue("next")) }

// localPath returns a path on this site as it is, and "/" for anything else.
// Browsers drop tabs and read a backslash as a slash, either of which can make a path name a host.
func localPath(next string) string {
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return "/"
	}
	return next
}

// Base returns the dashboard's absolute address, without a slash at its end:
// public_url, or else the one that the request was sent to.
func (g *Gate) Base(r *http.Request) string {
	if public := g.public(); public.Host != "" {
		return originOf(public) + Prefix(r)
	}
	if g.isHTTPS(r) {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// public is read for each request, since the settings can change while the radar runs. It is empty if unset.
func (g *Gate) public() *url.URL { return publicOf(g.engine.Plan()) }

func publicOf(plan *config.Plan) *url.URL {
	public, err := url.Parse(strings.TrimSpace(plan.PublicURL))
	if err != nil {
		return &url.URL{}
	}
	return public
}

func prefixOf(public *url.URL) *url.URL {
	return &url.URL{Path: strings.TrimSuffix(path.Clean("/"+public.Path), "/")}
}

func withPrefix(r *http.Request, prefix *url.URL) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), prefixKey{}, prefix.EscapedPath()))
}

// Under returns a copy of the request with the prefix of a plan, which the request itself may have changed.
func Under(r *http.Request, plan *config.Plan) *http.Request {
	return withPrefix(r, prefixOf(publicOf(plan)))
}

// underPrefix returns a copy of the request that knows the prefix, and whose path is without it.
func underPrefix(r *http.Request, public *url.URL) *http.Request {
	prefix := prefixOf(public)
	r = withPrefix(r, prefix)
	if prefix.Path != "" && strings.HasPrefix(r.URL.Path+"/", prefix.Path+"/") {
		r.URL = new(*r.URL)
		r.URL.Path = "/" + strings.TrimPrefix(r.URL.Path[len(prefix.Path):], "/")
		r.URL.RawPath = strings.TrimPrefix(r.URL.RawPath, prefix.EscapedPath())
	}
	return r
}

// originOf spells an address as a browser's Origin header does.
func originOf(u *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}

func hostOf(r *http.Request) string { return (&url.URL{Host: r.Host}).Hostname() }

func isPublicHost(r *http.Request, public *url.URL) bool {
	return public.Host != "" && strings.EqualFold(hostOf(r), public.Hostname())
}

// isLocalName reports whether no outsider's DNS can stand behind a name (RFC 6761, section 6.3).
func isLocalName(host string) bool {
	return config.IsLoopback(host) || strings.HasSuffix(strings.ToLower(host), ".localhost")
}

var forwardingHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Cf-Connecting-Ip"}

// isLocal reports whether a request came straight from this machine, and was meant for it.
func isLocal(r *http.Request) bool {
	if socket, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok && !socket.IP.IsLoopback() {
		return false
	}
	// A bare proxy_pass of nginx adds no header, but may give itself away by speaking HTTP/1.0, which no browser does.
	return isLocalName(hostOf(r)) && r.ProtoAtLeast(1, 1) &&
		!slices.ContainsFunc(forwardingHeaders, func(name string) bool { return len(r.Header.Values(name)) > 0 })
}

// isHTTPS reports whether the browser's own connection is encrypted.
func (g *Gate) isHTTPS(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return strings.HasPrefix(origin, "https://")
	}
	public := g.public()
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || public.Scheme == "https" && strings.EqualFold(r.Host, public.Host)
}
