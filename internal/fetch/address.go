package fetch

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

var (
	// addressParts splits a reference into its start, credentials, host, path and query.
	addressParts = regexp.MustCompile(`^(?:((?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//)([^/?#]*@)?([^/?#]*))?([^?#]*)([^#]*)`)
	defaultPorts = map[string]string{"http": "80", "https": "443"}
)

// parseAddress reads a web address as people paste it.
func parseAddress(text string) (*url.URL, error) {
	u, ok := resolve(&url.URL{}, text)
	if !ok {
		return nil, failure("the address is not a valid http:// or https:// address; check `url`",
			"地址不是有效的 http:// 或 https:// 地址，请检查 `url`")
	}
	return u, nil
}

// resolve reads a reference as a browser does, and reports whether the result
// is a web address. Its host is lower-case ASCII, and it has no fragment.
func resolve(base *url.URL, reference string) (*url.URL, bool) {
	part := addressParts.FindStringSubmatch(strings.TrimSpace(reference))
	start, credentials, host, path, query := part[1], part[2], part[3], part[4], part[5]
	u, err := base.Parse(start + escape(credentials, `"<>\^{|}[]%`+"`") + host + escape(path, `"<>\^{|}%`+"`") + escape(query, `"<>`))
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return nil, false
	}
	if port, err := strconv.ParseUint(cmp.Or(u.Port(), "80"), 10, 16); err != nil || port == 0 {
		return nil, false
	}
	if name := u.Hostname(); strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		ascii, err := idna.Lookup.ToASCII(name)
		if err != nil || ascii == "" {
			return nil, false
		}
		u.Host = strings.Replace(u.Host, name, ascii, 1)
	}
	u.Host = strings.ToLower(u.Host)
	u.Path = cmp.Or(u.Path, "/")
	return u, true
}

// escape percent-encodes spaces, controls, non-ASCII and the bytes of also. It
// leaves existing escapes and everything else alone, so signed addresses survive.
func escape(s, also string) string {
	var out strings.Builder
	out.Grow(len(s))
	for i := range len(s) {
		b := s[i]
		if b <= ' ' || b > '~' || strings.IndexByte(also, b) >= 0 && !startsWithEscape(s[i:]) {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

func startsWithEscape(s string) bool {
	if len(s) < 3 || s[0] != '%' {
		return false
	}
	_, err := strconv.ParseUint(s[1:3], 16, 8)
	return err == nil
}

func hostPort(u *url.URL) string {
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}
