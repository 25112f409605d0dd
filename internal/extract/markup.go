package extract

import (
	"bytes"
	"iter"
	"net/url"
	"strings"
	"unsafe"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/dom"
	"plfm-radar/internal/radar"
)

// maxDepth is the HTML parser's limit on nesting, which XML shares.
const maxDepth = 512

// tree is parsed HTML or XML. Both use html.Node, so that one set of selectors
// serves both. CSS wants names in lower case and XPath wants them as written,
// so XML elements and attributes keep their written name in Namespace.
type tree struct {
	root *html.Node
	// sources holds the text of each XML element; it is nil for HTML.
	sources map[*html.Node]string
	budget  *budget
	memory  *dom.Memory
}

func (t *tree) isXML() bool { return t.sources != nil }

func (r *reply) markup() (*tree, error) {
	text, err := r.decoded()
	if err != nil {
		return nil, err
	}
	// Only a declaration says for sure that what comes before it is junk.
	if bytes.Contains(text[:min(len(text), maxProlog)], []byte("<?xml")) {
		if declaration, feed, _ := findFeed(text); declaration != nil {
			text = feed
		}
	}
	if _, ok := r.xmlRoot(text); ok {
		if hasTooManyElements(text) {
			return nil, errTooManyElements
		}
		return parseXML(string(text), r.budget)
	}
	// Nobody changes a reply's bytes, and a copy of them would cost a tenth of the parse.
	page := unsafe.String(unsafe.SliceData(text), len(text))
	t, err := readHTML(page, r.budget, r.firsts...)
	if err != nil {
		return nil, err
	}
	r.memory = t.memory
	if !t.hasRecords() {
		return t, nil
	}
	if r.firsts != nil { // the records may come before a match, or part it from its sibling
		if t, err = readHTML(page, r.budget); err != nil {
			return nil, err
		}
	}
	t.showRecords()
	return t, nil
}

func parseHTML(text string) (*tree, error) { return readHTML(text, nil) }

// readHTML is the one way that HTML is read. With firsts, the tree may end after the first match of each.
func readHTML(text string, b *budget, firsts ...cascadia.Matcher) (*tree, error) {
	if hasTooManyElements(unsafe.Slice(unsafe.StringData(text), len(text))) {
		return nil, errTooManyElements
	}
	var wanted []dom.Match
	for _, selector := range firsts {
		wanted = append(wanted, budgetedMatcher{selector, b}.Match)
	}
	if root, memory := dom.Parse(text, wanted...); root != nil {
		return &tree{root: root, budget: b, memory: memory}, nil
	}
	if dom.Copies(text) > 4*maxElements { // a copy is smaller than an element that is read
		return nil, errTooManyElements
	}
	root, err := html.Parse(budgetedReader{strings.NewReader(text), b})
	if err != nil { // reading from memory, it fails on depth alone
		return nil, errTooDeep
	}
	return &tree{root: root, budget: b}, nil
}

var errTooDeep = radar.Say("the reply nests elements deeper than the limit of %d levels", "响应的元素嵌套超过 %d 层的上限", maxDepth).Err()

// maxElements bounds memory: an element takes up to a kilobyte in a scan, however short its tag.
const maxElements = 500_000

var errTooManyElements = radar.Say("the reply has more than the limit of 500,000 elements; use an address that returns less",
	"响应中的元素超过 500,000 个的上限；请改用内容更少的地址").Err()

func hasTooManyElements(text []byte) bool {
	const shortestTag = len("<p>")
	if len(text) <= shortestTag*maxElements {
		return false
	}
	tags := bytes.Count(text, []byte("<"))
	return tags > maxElements && tags-bytes.Count(text, []byte("</")) > maxElements
}

// source returns an element's outer HTML or XML.
func (t *tree) source(n *html.Node) string {
	if text, ok := t.sources[n]; ok {
		return text
	}
	var text strings.Builder
	_ = html.Render(&text, n) // what was written before an error is still of use
	return text.String()
}

func (t *tree) elements(tag atom.Atom) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) { yieldTagged(t.root, tag, yield) }
}

// yieldTagged spares the calls that Descendants makes for each node.
func yieldTagged(parent *html.Node, tag atom.Atom, yield func(*html.Node) bool) (more bool) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.DataAtom == tag && n.Namespace == "" && !yield(n) {
			return false
		}
		if n.FirstChild != nil && !yieldTagged(n, tag, yield) {
			return false
		}
	}
	return true
}

func (t *tree) title() string {
	for n := range t.elements(atom.Title) {
		return matchText(n, nil)
	}
	return ""
}

// base applies the page's <base href> to its address.
func (t *tree) base(address *url.URL) *url.URL {
	for n := range t.elements(atom.Base) {
		href := strings.TrimSpace(attribute(n, "href"))
		base, err := url.Parse(href)
		switch {
		case href == "" || err != nil:
		case address != nil:
			return address.ResolveReference(base)
		case base.IsAbs():
			return base
		}
	}
	return address
}

func attribute(n *html.Node, name string) string {
	text, _ := lookUpAttribute(n, name)
	return text
}

func lookUpAttribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if len(a.Key) == len(name) && strings.EqualFold(a.Key, name) {
			return a.Val, true
		}
	}
	return "", false
}
