package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

// These bounds keep a site from filling the database. RFC 6265 §6.1 asks for 50 cookies of this size.
const (
	maxCookies    = 100
	maxCookieSize = 4096
)

// Cookie is one that a Jar holds.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot if the hosts under it get the cookie too.
	Domain string `json:"domain"`
	// Port is empty for the usual ones. Unlike a browser, the jar takes another port for another site.
	Port     string `json:"port,omitempty"`
	Path     string `json:"path"`
	Secure   bool   `json:"secure,omitempty"`
	HTTPOnly bool   `json:"http_only,omitempty"`
	// Expires is zero for a session's cookie, which is kept until the site ends it.
	Expires time.Time `json:"expires,omitzero"`
	// Pasted is true if the user gave it, so that its real domain and path are unknown.
	Pasted bool `json:"pasted,omitempty"`
}

// Jar holds one target's cookies from scan to scan, which that of net/http
// cannot, since it does not tell what it holds. It is for one fetch at a time.
type Jar struct {
	home *url.URL
	kept keptCookies
}

type keptCookies struct {
	// Seed identifies the host and the pasted cookies that the rest grew from.
	Seed    string   `json:"seed"`
	Cookies []Cookie `json:"cookies"`
}

// OpenJar returns the jar that Save gave for a request, or a new one with the
// pasted cookies if they or the host have been edited since.
func OpenJar(r Request, saved []byte) *Jar {
	home, err := parseAddress(r.URL.Reveal())
	if err != nil {
		home = &url.URL{} // Fetch says what is wrong with it.
	}
	pasted := r.header().Get("Cookie")
	sum := sha256.Sum256([]byte(hostPort(home) + " " + pasted))
	jar, seed := &Jar{home: home}, hex.EncodeToString(sum[:16])
	if json.Unmarshal(saved, &jar.kept) == nil && jar.kept.Seed == seed {
		return jar
	}
	jar.kept = keptCookies{Seed: seed}
	for pair := range strings.SplitSeq(pasted, ";") {
		if name, value, found := strings.Cut(strings.TrimSpace(pair), "="); found {
			jar.kept.Cookies = append(jar.kept.Cookies, Cookie{
				Name: name, Value: value, Domain: home.Hostname(), Port: unusualPort(home.Port()), Path: "/", Secure: home.Scheme == "https", Pasted: true,
			})
		}
	}
	return jar
}

// Save returns the jar's contents, which are secret.
func (j *Jar) Save() []byte {
	saved, _ := json.Marshal(j.kept) // Expiry dates are capped, and the rest always encodes.
	return saved
}

func unusualPort(port string) string {
	if port == "80" || port == "443" {
		return ""
	}
	return port
}

// header returns the Cookie header for an address, longer paths first (RFC 6265 §5.4).
func (j *Jar) header(u *url.URL) string {
	cookies := slices.DeleteFunc(j.live(), func(c Cookie) bool { return !c.covers(u) || c.Secure && u.Scheme != "https" })
	slices.SortStableFunc(cookies, func(a, b Cookie) int { return len(b.Path) - len(a.Path) })
	pairs := make([]string, len(cookies))
	for i, c := range cookies {
		pairs[i] = c.Name + "=" + c.Value
	}
	return strings.Join(pairs, "; ")
}

func (j *Jar) live() []Cookie { return slices.DeleteFunc(slices.Clone(j.kept.Cookies), Cookie.expired) }

func (c Cookie) expired() bool { return !c.Expires.IsZero() && !c.Expires.After(time.Now()) }

func (c Cookie) covers(u *url.URL) bool {
	rest, under := strings.CutPrefix(u.EscapedPath(), c.Path)
	return c.coversHost(u.Hostname()) && c.Port == unusualPort(u.Port()) && under && (rest == "" || rest[0] == '/' || strings.HasSuffix(c.Path, "/"))
}

func (c Cookie) coversHost(host string) bool {
	return c.Domain == host || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)
}

// receive takes in the renewals and deletions of a response from u (RFC 6265 §5.3).
func (j *Jar) receive(u *url.URL, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		// The library refuses values that sites use and browsers take, such as JSON, so it reads the attributes alone.
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, found := strings.Cut(pair, "=")
		set, err := http.ParseSetCookie("name=value;" + attributes)
		if !found || err != nil {
			continue
		}
		c := Cookie{
			Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: u.Hostname(), Port: unusualPort(u.Port()), Path: set.Path,
			// A loopback site sets these over plain HTTP too, and expects them back.
			Secure: set.Secure && u.Scheme == "https", HTTPOnly: set.HttpOnly, Expires: set.Expires,
		}
		if set.MaxAge != 0 {
			c.Expires = time.Now().Add(time.Duration(min(set.MaxAge, int(maxCookieAge.Seconds()))) * time.Second)
		}
		if !strings.HasPrefix(c.Path, "/") {
			c.Path = u.EscapedPath()[:max(strings.LastIndex(u.EscapedPath(), "/"), 1)]
		}
		if domain := strings.ToLower(strings.TrimPrefix(set.Domain, ".")); domain != "" && shareable(domain, u.Hostname()) {
			c.Domain = "." + domain
		} else if domain != "" && domain != u.Hostname() {
			continue
		}
		j.put(c)
	}
}

// shareable reports whether host may set a cookie for all of domain.
func shareable(domain, host string) bool {
	_, notAddress := netip.ParseAddr(host)
	suffix, _ := publicsuffix.PublicSuffix(host)
	return notAddress != nil && len(domain) > len(suffix) && strings.HasSuffix("."+host, "."+domain)
}

// maxCookieAge is the longest that browsers keep a cookie.
const maxCookieAge = 400 * 24 * time.Hour

func (j *Jar) put(c Cookie) {
	if len(c.Name)+len(c.Value) > maxCookieSize || len(c.Path) > maxCookieSize {
		return
	}
	if latest := time.Now().Add(maxCookieAge); c.Expires.After(latest) {
		c.Expires = latest
	}
	cookies := slices.DeleteFunc(append(slices.DeleteFunc(j.kept.Cookies, func(old Cookie) bool {
		same := old.Domain == c.Domain && old.Port == c.Port && old.Path == c.Path
		return old.Name == c.Name && (same || old.Pasted && c.covers(j.home))
	}), c), Cookie.expired)
	if len(cookies) > maxCookies {
		// Other sites' cookies go first, so that trackers cannot push the login out.
		oldest := max(slices.IndexFunc(cookies, func(c Cookie) bool { return !c.coversHost(j.home.Hostname()) }), 0)
		cookies = slices.Delete(cookies, oldest, oldest+1)
	}
	j.kept.Cookies = cookies
}

// replace takes over what a browser holds after starting from the jar's cookies.
func (j *Jar) replace(cookies []Cookie) {
	before := j.kept.Cookies
	j.kept.Cookies = nil
	var renewed []Cookie
	for _, c := range cookies {
		if i := slices.IndexFunc(before, func(old Cookie) bool {
			return old.Pasted && old.Name == c.Name && old.Value == c.Value && old.Domain == c.Domain && old.Path == c.Path
		}); i >= 0 {
			j.kept.Cookies = append(j.kept.Cookies, before[i])
		} else {
			c.Port = unusualPort(c.Port)
			renewed = append(renewed, c)
		}
	}
	for _, c := range renewed {
		j.put(c)
	}
}
