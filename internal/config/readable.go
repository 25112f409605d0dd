package config

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// Original returns the page on which a person can read about an event: its item's, or else its target's.
// It returns "" where there is only raw XML or JSON.
func (p *Plan) Original(e radar.Event) string {
	if isReadable(e.URL) {
		return e.URL
	}
	t := p.Target(e.Target)
	if t == nil {
		return ""
	}
	if t.linksToItself() && (t.readsData() || !isReadable(t.Link)) {
		return ""
	}
	return t.Link
}

// linksToItself reports whether the target's link is the address that it reads.
func (t *Target) linksToItself() bool {
	link, _, _ := strings.Cut(t.Link, "?")
	fetched, err := url.Parse(t.Request.URL.Reveal())
	return err == nil && fetched.Host != "" && strings.HasSuffix(link, fetched.Host+fetched.EscapedPath())
}

func isReadable(link string) bool {
	u, err := url.Parse(link)
	if err != nil || !radar.IsWeb(u) {
		return false
	}
	isData := slices.Contains([]string{".json", ".xml", ".rss", ".atom", ".rdf"}, strings.ToLower(path.Ext(u.Path)))
	return !isData && !strings.HasPrefix(u.Host, "api.")
}

// readsData reports whether the target's address answers programs rather than browsers.
func (t *Target) readsData() bool {
	rules := t.Rules
	if t.Request.Method != "" && t.Request.Method != http.MethodGet || rules.Kind == radar.KindFeed {
		return true
	}
	isPath := func(f extract.Field) bool { return strings.HasPrefix(f.Select, "$") }
	hasPaths := slices.ContainsFunc(rules.Fields, isPath) || rules.Items != nil && strings.HasPrefix(rules.Items.Select, "$")
	return rules.Unwrap == "" && (rules.Kind == radar.KindJSON || rules.JQ != "" || hasPaths)
}
