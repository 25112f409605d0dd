// Package robots reads robots.txt by RFC 9309, and keeps each site's for a day.
package robots

import (
	"fmt"
	"net/url"
	"strings"
)

const (
	// Agent is the product token that sites can address.
	Agent = "plfm_radar"
	// maxSize is how much of a file is read; the RFC asks for 500 KiB at least (§2.5).
	maxSize = 512 << 10
)

// Rules are the lines of a robots.txt that apply to the radar. The zero value allows everything.
type Rules []rule

type rule struct {
	allow   bool
	pattern string
}

// Parse takes the groups that name the radar, or else those for *. Lines that make no sense are passed over.
func Parse(text string) Rules {
	if len(text) > maxSize {
		text = text[:strings.LastIndexAny(text[:maxSize], "\r\n")+1] // half a line could forbid too much
	}
	var own, general Rules
	var forUs, forAll, named, inRules bool
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch key {
		case "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			token, _, _ := strings.Cut(strings.ReplaceAll(value, " ", "/"), "/") // a version or a remark may follow
			forUs, forAll = forUs || strings.EqualFold(token, Agent), forAll || value == "*"
			named = named || forUs
		case "allow", "disallow":
			inRules = true
			r := rule{key == "allow", normalise(value)}
			if forUs && value != "" {
				own = append(own, r)
			}
			if forAll && value != "" {
				general = append(general, r)
			}
		}
	}
	if named {
		return own
	}
	return general
}

// Allow reports whether an address may be fetched: the longest matching rule wins, and Allow wins a tie.
func (rules Rules) Allow(u *url.URL) bool {
	if u.Path == "/robots.txt" {
		return true
	}
	path := literal.Replace(normalise(u.RequestURI()))
	allowed, longest := true, -1
	for _, r := range rules {
		if (len(r.pattern) > longest || len(r.pattern) == longest && r.allow) && matches(r.pattern, path) {
			allowed, longest = r.allow, len(r.pattern)
		}
	}
	return allowed
}

// literal escapes the signs that a rule can only name in that form (§2.2.3).
var literal = strings.NewReplacer("*", "%2A", "$", "%24")

// normalise spells equal paths alike (§2.2.2): non-ASCII bytes escaped, unreserved ones not.
func normalise(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		c, escaped := path[i], false
		if c == '%' && i+3 <= len(path) {
			if decoded, err := url.PathUnescape(path[i : i+3]); err == nil {
				c, escaped, i = decoded[0], true, i+2
			}
		}
		if c <= ' ' || c > '~' || escaped && url.QueryEscape(string(c)) != string(c) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// matches takes * for any characters and a final $ for the end. Taking each
// piece at its first place is enough, and keeps the time linear.
func matches(pattern, path string) bool {
	pattern, anchored := strings.CutSuffix(pattern, "$")
	pieces := strings.Split(strings.ReplaceAll(pattern, "$", "%24"), "*")
	rest, ok := strings.CutPrefix(path, pieces[0])
	for i := 1; ok && i < len(pieces); i++ {
		if anchored && i == len(pieces)-1 {
			return strings.HasSuffix(rest, pieces[i])
		}
		_, rest, ok = strings.Cut(rest, pieces[i])
	}
	return ok && (!anchored || rest == "")
}
