package fetch

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// A Link header is a list of addresses in angle brackets, each followed by its parameters (RFC 8288).
var (
	linkValue = lazy.Regexp(`<([^>]*)>((?:"[^"]*"|[^<"])*)`)
	relation  = lazy.Regexp(`;\s*rel\s*=\s*("[^"]*"|[^\s;,]+)`)
)

// nextPage returns the http(s) address that a reply's headers name as the next page; "" for none.
func nextPage(header http.Header, base *url.URL) string {
	links := strings.Join(header.Values("Link"), ",")
	if !strings.Contains(strings.ToLower(links), "next") {
		return ""
	}
	for _, link := range linkValue().FindAllStringSubmatch(links, -1) {
		rel := relation().FindStringSubmatch(strings.ToLower(link[2]))
		if rel == nil || !slices.Contains(strings.Fields(strings.Trim(rel[1], `"`)), "next") {
			continue
		}
		if next, err := base.Parse(link[1]); err == nil && radar.IsWeb(next) {
			next.Fragment = ""
			return next.String()
		}
	}
	return ""
}
