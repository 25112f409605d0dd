package extract

import (
	"bytes"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/publicsuffix"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
)

const (
	// maxFrameDepth is how deep frames are read within frames.
	maxFrameDepth = 3
	// minFrameSide is in pixels. A smaller frame is a counter or a button.
	minFrameSide = 40
	// minContentHeight tells a frame that may hold a page's content from a player or an advertisement.
	minContentHeight = 500
	// maxShell is the size of the largest page that is searched for content on other sites.
	maxShell = 128 << 10
	// maxShellWidth is the most text that a page may have, and a frame still be taken for its content.
	maxShellWidth = 2000
)

// SameSite reports whether two addresses are on one host, or under one registered domain.
func SameSite(a, b *url.URL) bool {
	first, second := strings.ToLower(a.Hostname()), strings.ToLower(b.Hostname())
	if first == second || net.ParseIP(first) != nil {
		return first == second
	}
	site, err := publicsuffix.EffectiveTLDPlusOne(first)
	return err == nil && (second == site || strings.HasSuffix(second, "."+site))
}

// WithFrames returns a page with what its visible frames from the same site show, as one document in UTF-8.
// load gets a frame, or else leaves it out. ok is false if no frame was put in.
func WithFrames(doc radar.Document, encoding string, load func(*url.URL) (radar.Document, bool)) (whole radar.Document, ok bool) {
	address, err := url.Parse(doc.URL)
	if err != nil || !mayHaveFrames(doc.Body, address) {
		return doc, false
	}
	r := servedReply(doc, encoding)
	defer r.recycle()
	t := r.webPage()
	f := framing{encoding: encoding, load: load, site: address, seen: map[string]bool{doc.URL: true}}
	if t == nil || !f.fill(t, t.base(address), maxFrameDepth) {
		return doc, false
	}
	return rendered(doc, t), true
}

// A browser adds these to an element's style, where a style sheet hides it or strikes it out.
const (
	HiddenBySheet = ";display:none/*sheet*/"
	StruckBySheet = ";text-decoration:line-through/*sheet*/"
)

// WithoutFrames returns a page without what WithFrames or a browser put in: frames, shadow trees and
// the effects of style sheets. ok is false if it has none of them.
func WithoutFrames(doc radar.Document) (bare radar.Document, ok bool) {
	has := func(trace string) bool { return bytes.Contains(doc.Body, []byte(trace)) }
	if !slices.ContainsFunc([]string{"<" + frameContent, "shadowrootmode", HiddenBySheet, StruckBySheet}, has) {
		return doc, false
	}
	doc.Body = []byte(strings.NewReplacer(HiddenBySheet, "", StruckBySheet, "").Replace(string(doc.Body)))
	t := servedReply(doc, "").webPage()
	if t == nil {
		return doc, false
	}
	for _, n := range slices.Collect(t.root.Descendants()) {
		if isFrameContent(n) || isShadowRoot(n) {
			n.Parent.RemoveChild(n)
		}
	}
	return rendered(doc, t), true
}

func rendered(doc radar.Document, t *tree) radar.Document {
	// The mark overrules the target's encoding, which was that of the parts.
	body := bytes.NewBufferString(byteOrderMark)
	_ = html.Render(body, t.root) // a buffer takes all
	return radar.Document{URL: doc.URL, ContentType: "text/html; charset=utf-8", Body: body.Bytes()}
}

func mayHaveFrames(body []byte, address *url.URL) bool {
	for tag := range tagsNamed(body, "frame", "iframe") {
		if mayBeRead(tag, address) {
			return true
		}
	}
	return false
}

// mayBeRead is false for a frame that is too small, or on another site.
func mayBeRead(frame *html.Node, address *url.URL) bool {
	link := webAddress(address, frameSource(frame))
	isOwn := page.HasAttr(frame, "srcdoc") || link != nil && SameSite(address, link)
	return frame.Data == "frame" || isOwn && largeEnough(frame)
}

// frameSource also knows the attribute that pages keep the address in until a reader scrolls to the frame.
func frameSource(n *html.Node) string {
	if source := page.Attr(n, "src"); source != "" && source != "about:blank" {
		return source
	}
	return page.Attr(n, "data-src")
}

// frameSide is a width or a height in pixels; known is false where it is not given so.
func frameSide(n *html.Node, side string) (pixels int, known bool) {
	written := page.Attr(n, side)
	for rule := range strings.SplitSeq(strings.ToLower(attribute(n, "style")), ";") {
		if name, value, _ := strings.Cut(rule, ":"); strings.TrimSpace(name) == side {
			written = strings.TrimSpace(value)
		}
	}
	pixels, err := strconv.Atoi(strings.TrimSuffix(written, "px"))
	return pixels, err == nil
}

func largeEnough(frame *html.Node) bool {
	for _, side := range []string{"width", "height"} {
		if pixels, known := frameSide(frame, side); known && pixels < minFrameSide {
			return false
		}
	}
	return !page.Hidden(frame)
}

// contentFrames are the frames that a reader sees, outside the page's margins.
func contentFrames(n *html.Node) (frames []*html.Node) {
	for child := range n.ChildNodes() {
		switch child.DataAtom {
		case atom.Iframe, atom.Frame:
			if largeEnough(child) {
				frames = append(frames, child)
			}
		case atom.Nav, atom.Header, atom.Footer, atom.Aside:
		default:
			if !page.Hidden(child) && (!page.NeverShown(child) || isShadowRoot(child)) {
				frames = append(frames, contentFrames(child)...)
			}
		}
	}
	return frames
}

// framing is the state of one call of WithFrames.
type framing struct {
	encoding string
	load     func(*url.URL) (radar.Document, bool)
	site     *url.URL
	seen     map[string]bool
}

// fill puts each frame's content into its page, and reports whether there was any.
func (f *framing) fill(t *tree, base *url.URL, depth int) (filled bool) {
	if depth == 0 {
		return false
	}
	frames := contentFrames(t.root)
	for n := range t.elements(atom.Frameset) {
		// Nothing but frames may stand in a frameset.
		n.DataAtom, n.Data = atom.Div, "div"
		if n.Parent.DataAtom == atom.Html {
			n.DataAtom, n.Data = atom.Body, "body"
		}
	}
	for _, frame := range frames {
		content := f.content(frame, base, depth)
		if content == nil {
			continue
		}
		// It goes last, so that selectors which count the frame's siblings find what they did. A paragraph cannot hold it.
		holder := frame.Parent
		for n := range frame.Ancestors() {
			if n.DataAtom == atom.P {
				holder = n.Parent
			}
		}
		holder.AppendChild(content)
		filled = true
	}
	return filled
}

func (f *framing) content(frame *html.Node, base *url.URL, depth int) *html.Node {
	r := f.open(frame, base)
	if r == nil {
		return nil
	}
	content := &html.Node{Type: html.ElementNode, Data: frameContent}
	t := r.webPage()
	if t == nil {
		text, err := r.text()
		if err != nil {
			return nil
		}
		content.AppendChild(&html.Node{Type: html.ElementNode, DataAtom: atom.Pre, Data: "pre"})
		content.FirstChild.AppendChild(&html.Node{Type: html.TextNode, Data: text})
		return content
	}
	base = t.base(r.address())
	makeLinksAbsolute(t.root, base)
	f.fill(t, base, depth-1)
	for body := range t.elements(atom.Body) {
		for _, n := range slices.Collect(body.ChildNodes()) {
			body.RemoveChild(n)
			content.AppendChild(n)
		}
		break
	}
	return content
}

func (f *framing) open(frame *html.Node, base *url.URL) *reply {
	if text, written := lookUpAttribute(frame, "srcdoc"); written {
		return servedReply(radar.Document{URL: base.String(), ContentType: "text/html", Body: []byte(text)}, "")
	}
	link := webAddress(base, frameSource(frame))
	if link == nil || !SameSite(f.site, link) {
		return nil
	}
	isDownload := radar.NamesFile(link.Path) && !strings.HasSuffix(link.Path, ".txt")
	if isDownload || f.seen[link.String()] {
		return nil
	}
	f.seen[link.String()] = true
	doc, loaded := f.load(link)
	r := servedReply(doc, f.encoding)
	if !loaded || r.address() == nil || !SameSite(f.site, r.address()) {
		return nil
	}
	return r
}

func makeLinksAbsolute(root *html.Node, base *url.URL) {
	for n := range root.Descendants() {
		for i, a := range n.Attr {
			if a.Key != "href" && a.Key != "src" {
				continue
			}
			if link, err := base.Parse(strings.TrimSpace(a.Val)); err == nil && a.Val != "" {
				n.Attr[i].Val = link.String()
			}
		}
	}
}

// Elsewhere names the address on another site that a small page forwards to, or shows in a large frame.
// The radar does not go there by itself. It is zero for any other page.
func Elsewhere(doc radar.Document, encoding, refresh string) radar.Phrase {
	address, err := url.Parse(doc.URL)
	if err != nil || len(doc.Body) > maxShell {
		return radar.Phrase{}
	}
	link := Forward(doc, encoding, refresh)
	if link == nil || SameSite(address, link) {
		link = foreignFrame(doc, encoding, address)
	}
	if link == nil {
		return radar.Phrase{}
	}
	return radar.Say("the page shows or forwards to %s, which is on another site and is not read; to watch that, add it as a target",
		"页面嵌入或跳转到另一个网站的 %s，雷达不会读取它；如需监测，请把它添加为目标", link.String())
}

func foreignFrame(doc radar.Document, encoding string, address *url.URL) *url.URL {
	foreign := func(frame *html.Node) *url.URL {
		pixels, known := frameSide(frame, "height")
		large := pixels >= minContentHeight || !known && !page.HasAttr(frame, "allowfullscreen")
		if link := webAddress(address, frameSource(frame)); large && link != nil && !SameSite(address, link) {
			return link
		}
		return nil
	}
	tags := slices.Collect(tagsNamed(doc.Body, "iframe", "frame"))
	if !slices.ContainsFunc(tags, func(tag *html.Node) bool { return foreign(tag) != nil }) {
		return nil
	}
	r := servedReply(doc, encoding)
	defer r.recycle()
	t := r.webPage()
	if t == nil || page.Width(visibleText(t.root, nil)) > maxShellWidth {
		return nil
	}
	for _, frame := range contentFrames(t.root) {
		if link := foreign(frame); link != nil {
			return link
		}
	}
	return nil
}
