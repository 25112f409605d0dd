package preset

import (
	"bytes"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// address is one form of address that a preset is for.
type address struct {
	// Match sees the host without "www.", the path without a last slash, and any query after "?".
	Match  *regexp.Regexp `yaml:"match"`
	Except *regexp.Regexp `yaml:"except"`
	// URL makes the target's address from the match's groups. Keep uses the pasted
	// one as it is. With neither, the preset's own applies.
	URL  string `yaml:"url"`
	Keep bool   `yaml:"keep"`
}

// Recognise finds the preset for a pasted address. target is the url to give
// it, or "" where the preset's own applies.
func Recognise(pasted string) (id, target string, ok bool) {
	pasted, _, _ = strings.Cut(strings.TrimSpace(pasted), "#")
	if !strings.Contains(pasted, "://") {
		pasted = "https://" + pasted
	}
	u, err := url.Parse(pasted)
	if err != nil || !radar.IsWeb(u) {
		return "", "", false
	}
	plain := strings.TrimPrefix(strings.ToLower(u.Host), "www.") + strings.TrimSuffix(u.EscapedPath(), "/")
	if u.RawQuery != "" {
		plain += "?" + u.RawQuery
	}
	for _, d := range definitions() {
		for _, a := range d.Addresses {
			switch groups := a.Match.FindStringSubmatchIndex(plain); {
			case groups == nil, a.Except != nil && a.Except.MatchString(plain):
			case a.Keep:
				return d.id, pasted, true
			default:
				return d.id, string(a.Match.ExpandString(nil, a.URL, plain, groups)), true
			}
		}
	}
	return "", "", false
}

// RecogniseReply finds the preset for a reply of an aggregator, which may run on any host.
func RecogniseReply(doc radar.Document) (id string, ok bool) {
	var members map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(doc.Body, []byte("\ufeff")), &members) != nil {
		return "", false
	}
	lacks := func(name string) bool { return members[name] == nil }
	for _, d := range definitions() {
		if len(d.ReplyMembers) > 0 && !slices.ContainsFunc(d.ReplyMembers, lacks) {
			return d.id, true
		}
	}
	return "", false
}
