package story

import (
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// link is an item's address, reduced to what tells pages apart.
type link struct {
	page   string // empty if the address is no identity
	path   string
	anchor string // a fragment that may name an entry of the page
}

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for s := range strings.FieldsSeq(list) {
		set[s] = true
	}
	return set
}

var (
	trackingParams = setOf(`fbclid gclid dclid gbraid wbraid msclkid yclid twclid igshid mc_cid mc_eid mkt_tok _ga _gl
		_hsenc _hsmi spm spm_id_from scm vd_source xtor cmpid ncid ocid smid ref_src wfr isappinstalled chksm amp usqp amp_js_v amp_gsa`)
	// These also select content on some sites, as in ?from=2024 or ?ref=v1.2, so they go only with a plain word.
	referrerParams = setOf(`from ref source src via`)
	indexFiles     = setOf(`index.html index.htm index.shtml index.php index.jsp index.asp index.aspx default.htm default.html default.asp default.aspx`)
	pageAnchors    = setOf(`top main content article comments comment respond more footer rd wechat_redirect`)

	ampCache = lazy.Regexp(`^(?:[^/]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.com/amp)/(?:s/)?([^/]+)(.*)`)
	// rolling matches the path of a page that is rewritten as news comes in.
	rolling = lazy.Regexp(`(?i)/(?:live|liveblog|live-news|live-updates|zhibo)/|-live-(?:updates|blog)|` +
		`/(?:status|history|incidents|live|changelog|releases|release-notes|latest|updates|news|notices?|announcements|7x24|kuaixun)(?:\.\w+)?$`)
	// specific matches an id or a slug, as the address of one article has.
	specific = lazy.Regexp(`[\d?]|[-_].*[-_]|[^\x00-\x7f]`)
	entryID  = lazy.Regexp(`\d.*\d.*\d`)
)

func readLink(address string) link {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || !radar.IsWeb(u) {
		return link{}
	}
	host, path := strings.ToLower(u.Host), u.Path
	if strings.Contains(host+path, "amp") {
		if m := ampCache().FindStringSubmatch(host + path); m != nil {
			host, path = strings.ToLower(m[1]), m[2]
		}
	}
	l := link{path: plainPath(path)}
	if query := plainQuery(u.RawQuery); query != "" {
		l.path += "?" + query
	}
	switch fragment := u.Fragment; {
	case strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!"):
		route, query, _ := strings.Cut(fragment, "?")
		if route, query = strings.Trim(route, "!/"), plainQuery(query); route+query != "" {
			l.path += "#/" + route + "?" + query
		}
	case !pageAnchors[fragment] && plainQuery(fragment) != "":
		l.anchor = fragment
	}
	if l.path == "" {
		return link{}
	}
	l.page = plainHost(host) + l.path
	return l
}

func plainHost(host string) string {
	host = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(host, ":80"), ":443"), ".")
	for _, prefix := range []string{"www.", "m.", "mobile.", "wap.", "amp."} {
		if rest, ok := strings.CutPrefix(host, prefix); ok && strings.Contains(rest, ".") {
			host = rest
		}
	}
	return host
}

func plainPath(path string) string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if n := len(parts); n > 0 && indexFiles[strings.ToLower(parts[n-1])] {
		parts = parts[:n-1]
	}
	var b strings.Builder
	for i, part := range parts {
		if part != "amp" || i > 0 && i < len(parts)-1 {
			b.WriteString("/" + strings.Replace(strings.TrimSuffix(part, ".amp"), ".amp.htm", ".htm", 1))
		}
	}
	return b.String()
}

// plainQuery sorts the parameters that choose content. It splits them itself
// because url.ParseQuery drops those it cannot read, which would merge pages.
func plainQuery(query string) string {
	var kept []string
	for param := range strings.SplitSeq(query, "&") {
		if decoded, err := url.QueryUnescape(param); err == nil {
			param = decoded
		}
		name, value, _ := strings.Cut(strings.ToLower(param), "=")
		switch {
		case param == "", trackingParams[name], strings.HasPrefix(name, "utm_"), strings.HasPrefix(name, "share_"):
		case referrerParams[name] && !strings.ContainsFunc(value, isDigit):
		case value == "amp" && (name == "output" || name == "outputtype" || name == "format"):
		default:
			kept = append(kept, url.QueryEscape(param))
		}
	}
	slices.Sort(kept)
	return strings.Join(kept, "&")
}

// sameEntry reports whether two items that link to one page are the same news.
// Every entry of a status page or a live blog has the same link.
func (p pair) sameEntry() bool {
	a, b := p.short, p.long
	if p.sameText() {
		return true
	}
	if a.title.renumbers(b.title) || p.containment >= minContainment/2 && p.factsDiffer() {
		return false
	}
	switch {
	case a.isBare() || b.isBare():
		return a.link.anchor == b.link.anchor || !entryID().MatchString(a.link.anchor+b.link.anchor)
	case a.link.holdsEntries(b.link):
		return !p.hasBodies() && a.title.plain == b.title.plain && (a.title.plain != "" || p.containment >= minContainment)
	case p.hasBodies() || a.title.plain == "" && b.title.plain == "":
		// Two outlets may each sum up one article in their own words.
		return p.containment >= minContainment/2 || a.title.speaksOf(b.title.terms) || b.title.speaksOf(a.title.terms)
	}
	return specific().MatchString(a.link.path) || len(a.title.terms) < 2 || len(b.title.terms) < 2 || a.title.holdsAny(b.title.terms)
}

func (p Print) isBare() bool { return p.title.plain == "" && p.body.weight == 0 }

// holdsEntries reports whether the page that both link to seems to carry many stories.
func (l link) holdsEntries(m link) bool {
	switch {
	case l.anchor == m.anchor:
		return l.anchor == "" && rolling().MatchString(l.path)
	case l.anchor != "" && m.anchor != "":
		return true
	}
	return entryID().MatchString(l.anchor+m.anchor) || rolling().MatchString(l.path)
}
