package channel

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf16"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	ellipsis = "…"
	// maxLink is the length in bytes past which a link is left out.
	maxLink = 2048
)

// clean makes text one line of valid UTF-8, without the controls that reorder what follows them.
func clean(s string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)), " ")
}

// clip shortens text to at most limit UTF-16 units, and so to as many characters.
func clip(s string, limit int) string {
	units, cut := 0, 0
	for i, r := range s {
		if units < limit {
			cut = i
		}
		if units += utf16.RuneLen(r); units > limit {
			return s[:cut] + ellipsis
		}
	}
	return s
}

// The units in which services count. The size of a whole is the sum of its pieces' sizes.

func byteSize(s string) int { return len(s) }

func jsonSize(s string) int { return len(inJSON(s)) }

func utf16Size(s string) int {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

// inJSON returns text as it stands between the quotes of a JSON string.
func inJSON(s string) string {
	quoted := encode(s)
	return quoted[1 : len(quoted)-1]
}

func parseHTTP(s string) (*url.URL, bool) {
	u, err := url.Parse(s)
	return u, err == nil && radar.IsWeb(u)
}

var hostName = lazy.Regexp(`^[\pL\pN._:-]+$`)

// safeLink returns a web link in a form that cannot end any service's link
// syntax, or nothing. A link with credentials is a leak or a disguise, and is left out.
func safeLink(link string) string {
	u, ok := parseHTTP(strings.TrimSpace(link))
	if !ok || u.User != nil || !hostName().MatchString(u.Hostname()) {
		return ""
	}
	origin := u.Scheme + "://" + u.Host
	u.Scheme, u.Host = "", ""
	rest := u.RequestURI()
	if u.Path == "" {
		rest = rest[1:]
	}
	if u.Fragment != "" {
		rest += "#" + u.EscapedFragment()
	}
	out := []byte(origin)
	for _, c := range []byte(rest) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"'()*<>[\\]^`{|}", c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	if len(out) > maxLink {
		return ""
	}
	return string(out)
}
