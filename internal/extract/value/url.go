package value

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// trackingParams is frozen: links make item keys, so a change would rekey history.
var trackingParams = []string{"utm_*", "fbclid", "gclid", "spm"}

// inertSchemes run code or hold content, and name nothing that could be visited later.
const inertSchemes wordList = "javascript|vbscript|data|blob|about"

// URL makes a web link absolute and removes tracking parameters and those that
// ignoreParams names, where * is any characters. The path is escaped as a browser
// would; other parameters and the fragment keep their spelling. A link in another
// scheme is returned as it is, and a relative one stays so without a web base.
func URL(text string, base *url.URL, ignoreParams []string) (string, bool) {
	text = strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || r == '\ufeff' || unicode.IsSpace(r) })
	// Browsers skip these anywhere in a link, even inside "javascript:".
	for _, blank := range [...]string{"\t", "\n", "\r"} {
		text = strings.ReplaceAll(text, blank, "")
	}
	scheme := schemeOf(text)
	if text == "" || text == "#" || inertSchemes.has(scheme) {
		return "", false
	}
	if scheme != "" && !isWeb(scheme) {
		return text, true
	}
	if base != nil && !isWeb(base.Scheme) {
		base = nil
	}

	rest, fragment, hasFragment := strings.Cut(text, "#")
	address, query, _ := strings.Cut(rest, "?")
	if rest == "" && base != nil {
		query = base.RawQuery
	}
	link, ok := resolve(strings.ReplaceAll(address, `\`, "/"), scheme, base)
	if query = withoutParams(query, ignoreParams); query != "" {
		link += "?" + query
	}
	if hasFragment {
		link += "#" + fragment
	}
	if !ok || link == "" {
		return "", false
	}
	return link, true
}

func isWeb(scheme string) bool { return scheme == "http" || scheme == "https" }

// schemeOf returns a link's scheme in lower case, or "" (RFC 3986 section 3.1).
func schemeOf(link string) string {
	for i, r := range link {
		switch {
		case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z':
		case i > 0 && (isDigit(r) || r == '+' || r == '-' || r == '.'):
		case r == ':':
			return strings.ToLower(link[:i])
		default:
			return ""
		}
	}
	return ""
}

// resolve takes an address without query or fragment.
func resolve(address, scheme string, base *url.URL) (string, bool) {
	address = escape(address)
	switch {
	case scheme != "" || address == "":
	case base == nil && strings.HasPrefix(address, "//"):
		address = "https:" + address
	case base == nil:
		return address, true
	case strings.HasPrefix(address, "//") && !strings.HasPrefix(address, "///"):
		address = base.Scheme + ":" + address // net/url checks a host by its scheme
	case address[0] != '/':
		address = "./" + address // net/url refuses a colon in the first segment
	}
	u, err := url.Parse(address)
	if err != nil || base == nil && address == "" {
		return "", err == nil
	}
	if base == nil {
		base = u
	}
	u = base.ResolveReference(u)
	// String would escape a host such as 例子.中国, which few programs can then follow.
	host := strings.ToLower(u.Host)
	if u.User != nil {
		host = u.User.String() + "@" + host
	}
	return u.Scheme + "://" + host + u.EscapedPath(), u.Host != ""
}

// escape encodes what net/url would refuse, or would make it re-encode a whole path and lose a %2F.
func escape(address string) string {
	const hex = "0123456789abcdefABCDEF"
	var b strings.Builder
	b.Grow(len(address))
	for i := range len(address) {
		c := address[i]
		stray := c == '%' && (i+2 >= len(address) || strings.Trim(address[i+1:i+3], hex) != "")
		if stray || c <= ' ' || c > '~' || strings.IndexByte("\"<>^`{|}", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func withoutParams(query string, ignored []string) string {
	if query == "" {
		return ""
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(param string) bool {
		name, _, _ := strings.Cut(param, "=")
		if plain, err := url.QueryUnescape(name); err == nil {
			name = plain
		}
		matches := func(pattern string) bool { return matchWildcard(pattern, name) }
		return slices.ContainsFunc(trackingParams, matches) || slices.ContainsFunc(ignored, matches)
	})
	return strings.Join(kept, "&")
}

// matchWildcard knows only *, since names such as ids[] would be patterns to path.Match.
func matchWildcard(pattern, name string) bool {
	prefix, pattern, wild := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, prefix)
	if !wild {
		return ok && name == ""
	}
	for ok {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
		pattern = rest
	}
	return false
}
