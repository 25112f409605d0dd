package extract

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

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
}

func (t *tree) isXML() bool { return t.sources != nil }

func (r *reply) markup() (*tree, error) {
	text, err := r.decoded()
	if err != nil {
		return nil, err
	}
	if _, ok := r.xmlRoot(text); ok {
		return parseXML(string(text), r.budget)
	}
	if r.skim != nil {
		if t := r.skim.parse(text, r.budget); t != nil {
			return t, nil
		}
	}
	return readHTML(bytes.NewReader(text), r.budget)
}

// xmlRoot names the root element of a reply that is XML, other than XHTML.
func (r *reply) xmlRoot(text []byte) (name string, ok bool) {
	saidXML := strings.HasSuffix(r.declared, "xml") && r.declared != "application/xhtml+xml"
	decoder := newXMLDecoder(bytes.NewReader(text[:min(len(text), 32<<10)]))
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return "", false
		}
		switch token := token.(type) {
		case xml.ProcInst:
			saidXML = saidXML || token.Target == "xml"
		case xml.Directive:
			if strings.HasPrefix(strings.ToLower(string(token)), "doctype html") {
				return "", false
			}
		case xml.StartElement:
			name = strings.ToLower(token.Name.Local)
			known := slices.Contains([]string{"rss", "feed", "rdf", "urlset", "sitemapindex"}, name)
			return qualified(token.Name), known || saidXML && name != "html"
		}
	}
}

func parseHTML(text string) (*tree, error) { return readHTML(strings.NewReader(text), nil) }

func readHTML(text io.Reader, b *budget) (*tree, error) {
	root, err := html.Parse(budgetedReader{text, b})
	if err != nil { // reading from memory, it fails on depth alone
		return nil, errTooDeep
	}
	return &tree{root: root, budget: b}, nil
}

var errTooDeep = radar.Say("the reply nests elements deeper than the limit of %d levels", "响应的元素嵌套超过 %d 层的上限", maxDepth).Err()

func newXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	// The text is already decoded, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder
}

func parseXML(text string, b *budget) (*tree, error) {
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return ' ' // XML forbids control characters, and sites send them
		}
		return r
	}, text)
	t := &tree{root: &html.Node{Type: html.DocumentNode}, sources: map[*html.Node]string{}, budget: b}
	decoder := newXMLDecoder(budgetedReader{strings.NewReader(text), b})
	parent := t.root
	var starts []int64 // of the open elements
	for {
		offset := decoder.InputOffset()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if parent == t.root {
				return t, nil
			}
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, radar.Say("the reply is not well-formed XML: %v", "响应不是格式正确的 XML：%v", err).Err()
		}
		switch token := token.(type) {
		case xml.StartElement:
			if starts = append(starts, offset); len(starts) > maxDepth {
				return nil, errTooDeep
			}
			parent.AppendChild(xmlElement(token))
			parent = parent.LastChild
		case xml.EndElement:
			// An end tag also closes what was left open inside it, such as <br>.
			for range levelsUpTo(parent, qualified(token.Name)) {
				t.sources[parent] = text[starts[len(starts)-1]:decoder.InputOffset()]
				parent, starts = parent.Parent, starts[:len(starts)-1]
			}
		case xml.CharData:
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: string(token)})
		}
	}
}

// levelsUpTo counts the elements from n to the nearest one with this name; 0 if there is none.
func levelsUpTo(n *html.Node, name string) int {
	for levels := 1; n.Parent != nil; levels, n = levels+1, n.Parent {
		if strings.EqualFold(n.Data, name) {
			return levels
		}
	}
	return 0
}

func xmlElement(start xml.StartElement) *html.Node {
	name := qualified(start.Name)
	n := &html.Node{Type: html.ElementNode, Data: strings.ToLower(name), Namespace: name}
	for _, a := range start.Attr {
		name := qualified(a.Name)
		n.Attr = append(n.Attr, html.Attribute{Key: strings.ToLower(name), Namespace: name, Val: a.Value})
	}
	return n
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// isXMLElement tells by the written name, which HTML elements do not carry.
func isXMLElement(n *html.Node) bool {
	return n.DataAtom == 0 && n.Namespace != "" && strings.EqualFold(n.Namespace, n.Data)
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
	return func(yield func(*html.Node) bool) {
		for n := range t.root.Descendants() {
			if n.DataAtom == tag && n.Namespace == "" && !yield(n) {
				return
			}
		}
	}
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
		if strings.EqualFold(a.Key, name) {
			return a.Val, true
		}
	}
	return "", false
}
