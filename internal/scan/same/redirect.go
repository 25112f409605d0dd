package same

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
)

// isSameThing reports whether a page that moved is still what it was.
func (r Reply) isSameThing() bool {
	shape := r.Rules.Shape
	_, hasPrice := shape.Fields[radar.FieldPrice]
	_, hasStock := shape.Fields[radar.FieldInStock]
	// An address that always redirects is there to lead to something new. A price of something new is still no change of price.
	followsLatest := r.Wanders && !isFrontPage(r.URL)
	switch {
	case hasPrice || hasStock:
		return r.keepsName()
	case followsLatest || shape.WholeJSON:
		return true
	case len(shape.ItemFields) > 0:
		// A list may turn over as it moves, so only the front page gives it away.
		return r.keepsRows() || !isFrontPage(r.URL) || isFrontPage(r.Last().URL)
	case shape.WholePage:
		t := r.measure()
		return t.kept >= t.gone || r.keepsName() && !isFrontPage(r.URL)
	default:
		return r.keepsName()
	}
}

func (r Reply) keepsRows() bool {
	titles := map[string]bool{}
	for _, item := range r.Old.Items {
		titles[cmp.Or(item.Fields.Get(radar.FieldTitle).String(), item.Key)] = true
	}
	kept := 0
	for _, item := range r.Fresh.Items {
		if titles[cmp.Or(item.Fields.Get(radar.FieldTitle).String(), item.Key)] {
			kept++
		}
	}
	return 2*kept >= min(len(r.Old.Items), len(r.Fresh.Items))
}

// keepsName is true for the same words. With words added or dropped it may be
// a sibling, as "Kettle Mini" is, which matters only if the price differs too.
func (r Reply) keepsName() bool {
	was, now := nameWords(name(r.Old, r.Last)), nameWords(r.name())
	if slices.Equal(was, now) {
		return true
	}
	if len(was) > len(now) {
		was, now = now, was
	}
	isPart := len(was) > 0 && !slices.ContainsFunc(was, func(word string) bool { return !slices.Contains(now, word) })
	return isPart && r.Old.Fields.Get(radar.FieldPrice).Equal(r.Fresh.Fields.Get(radar.FieldPrice))
}

func (r Reply) name() string { return name(r.Fresh, func() radar.Document { return r.Document }) }

// name is what a page calls its subject: the field title, its main heading, or the title of its window.
func name(s radar.Snapshot, reply func() radar.Document) string {
	if title := s.Fields.Get(radar.FieldTitle).String(); title != "" {
		return title
	}
	parsed, err := extract.ParseMarkup(reply(), "")
	if err != nil {
		return ""
	}
	model := parsed.Page()
	if heading := mainHeading(model); heading != "" {
		return heading
	}
	for _, element := range model.Unshown {
		if element.Data == "title" {
			return extract.Text(element.Node)
		}
	}
	return ""
}

func mainHeading(model *page.Page) string {
	for _, heading := range model.Tagged("h1") {
		if !heading.Hidden && heading.Width > 0 && heading.LinkWidth < heading.Width { // a heading that is a link is the site's logo
			return extract.Text(heading.Node)
		}
	}
	return ""
}

func nameWords(name string) (words []string) {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' }
	for _, word := range diff.Tokens(strings.ToLower(describe.Clip(name, 300))) {
		if strings.ContainsFunc(word, isWord) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// isFrontPage is true for /, /en/ and /index.html.
func isFrontPage(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	folder, file := path.Split(strings.ToLower(u.Path))
	if stem, _, _ := strings.Cut(file, "."); stem != "index" && stem != "default" && stem != "home" {
		folder += file
	}
	language, region, _ := strings.Cut(strings.Trim(folder, "/"), "-")
	return language == "" || len(language) == 2 && len(region) <= 2
}

// redirected leaves the address out, since it may hold a secret.
func (r Reply) redirected() extract.Defect {
	where := radar.Say("another page", "别的页面")
	if isFrontPage(r.URL) {
		where = radar.Say("the site's front page", "网站首页")
	} else if now := r.name(); now != "" {
		where = radar.Verbatim("“" + describe.Clip(now, 80) + "”")
	}
	why := radar.Say("the page seems to be gone: its address leads to %s", "页面可能已下线：原地址跳转到了%s", where)
	return extract.Defect{Code: codeRedirected, Phrase: why}
}
