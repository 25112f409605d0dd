package suggest

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
)

// Lengths of text are widths, in which a Chinese character counts as two letters.
const (
	headlineWidth  = 16
	paragraphWidth = 60
	// maxParts bounds how much of one row is studied, which keeps the work linear.
	maxParts = 200
)

// margin says how surely an element lies in a page's navigation, sidebar or footer.
type margin uint8

const (
	inContent margin = iota
	maybeMargin
	inMargin
)

// node is an element with the measures of its subtree.
type node struct {
	*html.Node
	up   *node
	kids []*node
	// The subtree is outline.nodes[order:end]; place is the index among up.kids.
	order, end, place int
	// own is the text that is not inside a child.
	own string
	// id and classes hold only the names that are likely to last.
	id      string
	classes []string
	// link is the link that the element is, or is in.
	link *node
	// width counts all visible text, running what flows in this block outside links, and prose what is in paragraphs.
	width, running, prose int
	// widest is the widest own text, headline the widest link, and headlines the number of wide links.
	widest, headline, headlines int
	hidden, landmark            bool
	margin                      margin
	// figure is worked out on first use.
	figure figure
}

// outline is a page measured once, so that questions about any part are cheap.
type outline struct {
	parsed *extract.Parsed
	// base holds the conventions by which values are read.
	base  extract.Rules
	now   time.Time
	nodes []*node
	of    map[*html.Node]*node
	byTag map[string][]*node
}

func newOutline(parsed *extract.Parsed, base extract.Rules, now time.Time) *outline {
	elements := 1
	for h := range parsed.Root().Descendants() {
		if h.Type == html.ElementNode {
			elements++
		}
	}
	o := &outline{parsed: parsed, base: base, now: now, nodes: make([]*node, 0, elements), of: make(map[*html.Node]*node, elements), byTag: map[string][]*node{}}
	root := o.add(parsed.Root(), nil, map[string][]string{})
	margins := map[string]margin{}
	for _, n := range o.nodes[1:] {
		n.margin = max(n.up.margin, n.ownMargin(root.width, margins))
	}
	return o
}

func (o *outline) root() *node { return o.nodes[0] }

func (o *outline) add(h *html.Node, up *node, classes map[string][]string) *node {
	n := &node{Node: h, up: up, order: len(o.nodes), landmark: h.DataAtom == atom.Main || h.DataAtom == atom.H1}
	o.nodes, o.of[h], o.byTag[h.Data] = append(o.nodes, n), n, append(o.byTag[h.Data], n)
	if up != nil {
		n.place, n.link, n.hidden = len(up.kids), up.link, up.hidden || extract.Hidden(h)
	}
	if id := attr(h, "id"); stableID(id) {
		n.id = id
	}
	if class := attr(h, "class"); class != "" {
		if _, known := classes[class]; !known {
			classes[class] = stableClasses(class)
		}
		n.classes = classes[class]
	}
	if h.DataAtom == atom.A && !withinPage(attr(h, "href")) && (attr(h, "href") != "" || attr(h, "onclick") != "") {
		n.link = n
	}
	var own []string
	for child := range h.ChildNodes() {
		switch {
		case child.Type == html.TextNode && strings.TrimSpace(child.Data) != "":
			own = append(own, child.Data)
		case child.Type == html.ElementNode && !extract.NeverShown(child):
			n.adopt(o.add(child, n, classes))
		}
	}
	n.own, n.end = extract.Fold(strings.Join(own, " ")), len(o.nodes)
	n.measure()
	return n
}

func (n *node) adopt(kid *node) {
	n.kids = append(n.kids, kid)
	if kid.hidden && !n.hidden {
		return
	}
	n.width, n.prose, n.headlines = n.width+kid.width, n.prose+kid.prose, n.headlines+kid.headlines
	n.widest, n.headline, n.landmark = max(n.widest, kid.widest), max(n.headline, kid.headline), n.landmark || kid.landmark
	if kid.inline() {
		n.running += kid.running
	}
}

func (n *node) measure() {
	own := width(n.own)
	n.width, n.widest = n.width+own, max(n.widest, own)
	switch n.link {
	case n:
		if n.headline = n.width; n.width >= headlineWidth {
			n.headlines = 1
		}
	case nil:
		n.running += own
		if !n.inline() && n.running >= paragraphWidth && !smallPrint(n.own) {
			n.prose += n.running
		}
	}
}

func (n *node) inline() bool {
	switch n.DataAtom {
	case atom.A, atom.Span, atom.B, atom.Strong, atom.Em, atom.I, atom.U, atom.Font, atom.Code, atom.Small,
		atom.Mark, atom.Sub, atom.Sup, atom.Abbr, atom.Time, atom.Option:
		return true
	default:
		return false
	}
}

func (n *node) heading() bool {
	return len(n.Data) == 2 && n.Data[0] == 'h' && n.Data[1] >= '1' && n.Data[1] <= '6'
}

func (n *node) holds(other *node) bool { return n.order <= other.order && other.order < n.end }

// sibling returns the element so many places further on, or nil.
func (n *node) sibling(distance int) *node {
	if i := n.place + distance; n.up != nil && i >= 0 && i < len(n.up.kids) {
		return n.up.kids[i]
	}
	return nil
}

// parts returns an element and the first of its descendants.
func (o *outline) parts(n *node) []*node {
	end := min(n.end, n.order+maxParts)
	return o.nodes[n.order:end:end]
}

var (
	marginWords = wordSet("nav navbar navigation subnav menu submenu sidebar aside footer foot header breadcrumb breadcrumbs " +
		"crumbs pager pagination related recommend recommended comments friendlink friendlinks toc share dropdown copyright")
	marginRoles = wordSet("navigation complementary contentinfo banner menu menubar")
)

func (n *node) ownMargin(pageWidth int, known map[string]margin) margin {
	var m margin
	switch n.DataAtom {
	case atom.Html, atom.Body, atom.Main:
		return inContent
	case atom.Nav, atom.Aside, atom.Footer, atom.Header, atom.Select:
		m = inMargin
	}
	if marginRoles[attr(n.Node, "role")] {
		m = inMargin
	}
	for _, name := range n.names() {
		if _, ok := known[name]; !ok {
			known[name] = marginOfName(name)
		}
		m = max(m, known[name])
	}
	// Wrappers are named for what they make room for, as in "has-sidebar", and unclosed headers swallow the page.
	if 10*n.width > 6*pageWidth && (m == maybeMargin || n.landmark) {
		return inContent
	}
	return m
}

func marginOfName(name string) margin {
	switch {
	case marginWords[strings.ToLower(name)]:
		return inMargin
	case slices.ContainsFunc(words(name), func(w string) bool { return marginWords[w] || w == "side" }):
		return maybeMargin
	default:
		return inContent
	}
}

// withinPage is true for the links of a table of contents, but not for a script's routes or placeholders.
func withinPage(href string) bool {
	return len(href) > 1 && href[0] == '#' && !strings.ContainsAny(href[1:2], "/!#;")
}

func smallPrint(text string) bool {
	return len(text) < 600 && containsAny(text, "©", "Copyright", "版权所有", "ICP", "主办", "地址：", "cookies")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func width(text string) (w int) {
	for _, r := range text {
		if w++; r >= 0x2e80 && !unicode.IsSpace(r) {
			w++
		}
	}
	return w
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func (o *outline) nodeOf(h *html.Node) *node { return o.of[h] }
