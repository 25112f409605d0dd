package extract

import (
	"bytes"
	"iter"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	// maxStubDelay is in seconds. A later refresh ends a session or turns a display's page, and is not followed.
	maxStubDelay = 10
	// maxStubWidth is the most that a page which waits before it moves on may say, and still be a stub.
	maxStubWidth = 400
	// maxScriptStub is the size of the largest page whose script is looked at.
	maxScriptStub = 8 << 10
)

var (
	// refreshValue is what a Refresh header or tag holds.
	refreshValue = lazy.Regexp(`(?is)^\s*(\d+)[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)
	// scriptedMove is a script that does nothing but go to a fixed address.
	scriptedMove = lazy.Regexp(`^(?:<!--)?\s*(?:\w+\.)*location(?:(?:\.href)?\s*=|\.(?:replace|assign)\()` +
		`\s*['"]([^'"\\]+)['"][\s);]*(?://\s*)?(?:-->)?$`)
)

// Forward returns the address that a stub sends browsers on to; nil for a page that is there to be read.
// refresh is the reply's Refresh header.
func Forward(doc radar.Document, encoding, refresh string) *url.URL {
	if refresh == "" && !mayForward(doc.Body) {
		return nil
	}
	r := servedReply(doc, encoding)
	defer r.recycle()
	t := r.webPage()
	if t == nil && refresh != "" && len(doc.Body) <= maxStubWidth && r.address() != nil {
		t, _ = parseHTML("") // the header needs no page
	}
	if t == nil {
		return nil
	}
	return t.forward(r.address(), refresh)
}

// webPage is nil for a reply that is not HTML, or cannot be read.
func (r *reply) webPage() *tree {
	if r.plain() || r.address() == nil {
		return nil
	}
	// Servers call JSON HTML, and it may quote tags.
	if text, _ := r.decoded(); bytes.IndexAny(bytes.TrimSpace(text[:min(len(text), 100)]), "{[") == 0 {
		return nil
	}
	t, err := r.markup()
	if err != nil || t.isXML() {
		return nil
	}
	return t
}

// StandsAlone is true for a reply that surely has no frames and forwards nowhere. It spares most replies the search for each.
func StandsAlone(doc radar.Document, refresh string) bool {
	address, err := url.Parse(doc.URL)
	if err != nil || refresh != "" || mayMoveByScript(doc.Body) {
		return false
	}
	for tag := range tagsNamed(doc.Body, "meta", "frame", "iframe") {
		if len(doc.Body) <= maxShell || forwards(tag) || mayBeRead(tag, address) {
			return false
		}
	}
	return true
}

func mayMoveByScript(body []byte) bool {
	return len(body) <= maxScriptStub && bytes.Contains(body, []byte("location"))
}

func mayForward(body []byte) bool {
	if mayMoveByScript(body) {
		return true
	}
	for tag := range tagsNamed(body, "meta") {
		if forwards(tag) {
			return true
		}
	}
	return false
}

func forwards(meta *html.Node) bool {
	if !strings.EqualFold(attribute(meta, "http-equiv"), "refresh") {
		return false
	}
	link, _ := parseRefresh(attribute(meta, "content"))
	return link != ""
}

func parseRefresh(value string) (link string, delay int) {
	m := refreshValue().FindStringSubmatch(value)
	if m == nil {
		return "", 0
	}
	delay, err := strconv.Atoi(m[1])
	if err != nil || delay > maxStubDelay {
		return "", 0
	}
	return strings.TrimSpace(m[2]), delay
}

func (t *tree) forward(address *url.URL, refresh string) *url.URL {
	link, delay := parseRefresh(refresh)
	for n := range t.root.Descendants() {
		switch {
		case link != "":
		case n.DataAtom == atom.Meta && strings.EqualFold(attribute(n, "http-equiv"), "refresh"):
			link, delay = parseRefresh(attribute(n, "content"))
		case n.DataAtom == atom.Script && n.FirstChild != nil:
			if m := scriptedMove().FindStringSubmatch(strings.TrimSpace(n.FirstChild.Data)); m != nil {
				link, delay = m[1], maxStubDelay // scripts are guessed at, so the page must look like a stub
			}
		}
	}
	next := webAddress(t.base(address), link)
	switch {
	case next == nil, next.String() == address.String(), radar.NamesFile(next.Path):
		return nil
	case delay > 0 && page.Width(visibleText(t.root, nil)) > maxStubWidth:
		return nil
	default:
		return next
	}
}

// webAddress resolves a link; nil if it does not lead to a web page.
func webAddress(base *url.URL, link string) *url.URL {
	link, _, _ = strings.Cut(strings.TrimSpace(link), "#")
	if link == "" {
		return nil
	}
	u, err := base.Parse(link)
	if err != nil || !radar.IsWeb(u) {
		return nil
	}
	u.User = nil
	return u
}

// tagsNamed finds what may be start tags of some names, at a small part of the cost of a parse.
// Of meta tags it finds only those that may be a refresh.
func tagsNamed(body []byte, names ...string) iter.Seq[*html.Node] {
	const longest = 4 << 10
	return func(yield func(*html.Node) bool) {
		var isInitial [256]bool
		for _, name := range names {
			isInitial[name[0]] = true
		}
		for rest := body; ; {
			start := bytes.IndexByte(rest, '<')
			if start < 0 {
				return
			}
			tag := rest[start:]
			rest = tag[1:]
			if len(rest) == 0 || !isInitial[rest[0]|0x20] {
				continue
			}
			name := openingName(rest, names)
			if name == "" {
				continue
			}
			tag = tag[:min(len(tag), longest)]
			if end := bytes.IndexByte(tag, '>'); end >= 0 {
				tag = tag[:end+1]
			}
			rest = rest[len(tag)-1:]
			if name == "meta" && !mayRefresh(tag) {
				continue
			}
			// The tag's end may lie within a quoted value.
			tokens := html.NewTokenizer(strings.NewReader(string(tag) + `"'>`))
			tokens.Next()
			if !yield(&html.Node{Data: name, Attr: tokens.Token().Attr}) {
				return
			}
		}
	}
}

// mayRefresh spares most of a page's meta tags a tokenizer. Few have the q of http-equiv.
func mayRefresh(meta []byte) bool {
	hasQ := bytes.IndexByte(meta, 'q') >= 0 || bytes.IndexByte(meta, 'Q') >= 0
	return hasQ && bytes.Contains(bytes.ToLower(meta), []byte("refresh"))
}

// openingName is the one of the names that text starts with, before a space; "" if none.
func openingName(text []byte, names []string) string {
	for _, name := range names {
		fits := len(text) > len(name) && text[0]|0x20 == name[0] && text[len(name)] <= ' '
		if fits && bytes.EqualFold(text[:len(name)], []byte(name)) {
			return name
		}
	}
	return ""
}
