package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar/lazy"
)

// tree returns the content as a document of its own, which the caller may change.
func (c content) tree(r *reply) (*tree, error) {
	if !c.isReply && !slices.ContainsFunc(c.pieces, func(p piece) bool { return p.element == nil }) {
		t := &tree{root: &html.Node{Type: html.DocumentNode}, budget: r.budget}
		for _, p := range c.pieces {
			t.root.AppendChild(cloneNode(p.element))
			if page.IsXML(p.element) {
				t.sources = map[*html.Node]string{}
			}
		}
		return t, nil
	}
	text, err := c.source(r)
	if err != nil {
		return nil, err
	}
	_, isXML := r.xmlRoot([]byte(text))
	switch {
	case isXML && c.isReply:
		return r.markup()
	case isXML:
		if t, err := parseXML(text, r.budget); err == nil {
			return t, nil
		}
	}
	return parseAsWritten(text, r.budget)
}

func cloneNode(n *html.Node) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: n.Attr}
	for child := range n.ChildNodes() {
		clone.AppendChild(cloneNode(child))
	}
	return clone
}

// writtenMark is the attribute that tells a tbody of the source from one that the parser added.
const writtenMark = "radar-written"

var tbodyTag = lazy.Regexp(`<(?i:tbody)\b`)

// parseAsWritten leaves out the tbody that HTML parsing adds, so that a path which was read off the source works.
func parseAsWritten(text string, b *budget) (*tree, error) {
	t, err := readHTML(tbodyTag().ReplaceAllString(text, "$0 "+writtenMark), b)
	if err != nil {
		return nil, err
	}
	var added []*html.Node
	for n := range t.root.Descendants() {
		switch {
		case n.DataAtom != atom.Tbody:
			n.Data = strings.ReplaceAll(n.Data, " "+writtenMark, "") // a script may quote the tag
		case len(n.Attr) > 0:
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == writtenMark })
		default:
			added = append(added, n)
		}
	}
	for _, tbody := range added {
		for row := tbody.FirstChild; row != nil; row = tbody.FirstChild {
			tbody.RemoveChild(row)
			tbody.Parent.InsertBefore(row, tbody)
		}
		tbody.Parent.RemoveChild(tbody)
	}
	return t, nil
}

// selectFilter gives every match: an element with its markup, and an attribute or a text node as text.
func selectFilter(s *selector) filterFunc {
	if s != nil && s.jsonPath != nil {
		return jsonPathFilter(s.jsonPath)
	}
	return func(r *reply, in content) (out content, err error) {
		t, err := in.tree(r)
		if err != nil {
			return out, err
		}
		matches, err := s.every(t)
		taken := map[*html.Node]bool{}
		for _, m := range matches {
			switch {
			case m.node == nil && m.value.IsNull():
			case m.node == nil:
				out.pieces = append(out.pieces, piece{text: m.value.String()})
			case m.node.Type == html.TextNode:
				out.pieces = append(out.pieces, textContent(strings.TrimSpace(m.node.Data)).pieces...)
			case !within(m.node, taken):
				taken[m.node] = true
				out.pieces = append(out.pieces, piece{element: m.node})
			}
		}
		return out, err
	}
}

// every returns all of a selector's matches in markup.
func (s *selector) every(t *tree) (matches []match, err error) {
	if s.xpath != nil {
		err := s.xpath.each(t, t.root, func(m match) bool {
			matches = append(matches, m)
			return true
		})
		if err != nil {
			return nil, s.failure(err).Err()
		}
		return matches, nil
	}
	nodes, err := s.nodes(t)
	for _, n := range nodes {
		if s.attribute == "" {
			matches = append(matches, match{node: n})
		} else {
			matches = append(matches, match{value: textValue(attribute(n, s.attribute))})
		}
	}
	return matches, err
}

func excludeFilter(s *selector) filterFunc {
	return func(r *reply, in content) (out content, err error) {
		if !in.isMarkup(r) {
			return in, nil
		}
		t, err := in.tree(r)
		if err != nil {
			return out, err
		}
		nodes, err := s.nodes(t)
		for _, n := range nodes {
			if n.Parent != nil {
				n.Parent.RemoveChild(n)
			}
		}
		for n := range t.root.ChildNodes() {
			if n.Type == html.ElementNode {
				out.pieces = append(out.pieces, piece{element: n})
			}
		}
		return out, err
	}
}

// isMarkup goes by the content before the server's word, since JSON is often sent as HTML.
func (c content) isMarkup(r *reply) bool {
	if !c.isReply {
		return slices.ContainsFunc(c.pieces, func(p piece) bool { return p.element != nil || strings.HasPrefix(p.text, "<") })
	}
	_, isJSON := c.json(r)
	return !isJSON && !r.plain()
}

// textFilter gives what a person reads: the words of markup, JSON with a value to a line, and other text as it is.
func textFilter(withHidden bool) filterFunc {
	return func(r *reply, in content) (content, error) { return in.words(r, withHidden) }
}

func (c content) words(r *reply, withHidden bool) (content, error) {
	if root, isJSON := c.json(r); isJSON {
		return jsonContent([]any{root}, false)
	}
	if !c.isMarkup(r) {
		return c, nil
	}
	var lines []string
	if c.isReply || len(c.pieces) == 1 && c.pieces[0].element == nil {
		t, err := c.tree(r)
		if err != nil {
			return content{}, err
		}
		c.pieces = []piece{{element: t.root}}
	}
	for _, p := range c.pieces {
		if p.element != nil {
			w := textWriter{blockGap: lineGap, enter: func(n *html.Node) bool { return withHidden || !page.Hidden(n) }}
			w.node(p.element)
			p.text = string(w.text)
		}
		if p.text != "" {
			lines = append(lines, p.text)
		}
	}
	return textContent(strings.Join(lines, "\n")), nil
}

var (
	textEscapes      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	attributeEscapes = strings.NewReplacer("&", "&amp;", `"`, "&quot;")
	voidElements     = []atom.Atom{
		atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img,
		atom.Input, atom.Link, atom.Meta, atom.Source, atom.Track, atom.Wbr,
	}
)

// writeMarkup stays closer to what people write, and so match, than html.Render, which escapes quotes and cannot write XML.
func writeMarkup(out *strings.Builder, n *html.Node) {
	switch {
	case n.Type == html.CommentNode:
		out.WriteString("<!--" + n.Data + "-->")
	case n.Type == html.TextNode && page.NeverShown(n.Parent) && n.Parent.DataAtom != atom.Title:
		out.WriteString(n.Data)
	case n.Type == html.TextNode:
		out.WriteString(textEscapes.Replace(n.Data))
	case n.Type == html.ElementNode:
		writeElement(out, n)
	default:
		for child := range n.ChildNodes() {
			writeMarkup(out, child)
		}
	}
}

func writeElement(out *strings.Builder, n *html.Node) {
	name, isXML := n.Data, page.IsXML(n)
	if isXML {
		name = n.Namespace
	}
	out.WriteString("<" + name)
	for _, a := range n.Attr {
		if isXML {
			a.Key = a.Namespace
		}
		out.WriteString(" " + a.Key + `="` + attributeEscapes.Replace(a.Val) + `"`)
	}
	out.WriteString(">")
	for child := range n.ChildNodes() {
		writeMarkup(out, child)
	}
	if !slices.Contains(voidElements, n.DataAtom) {
		out.WriteString("</" + name + ">")
	}
}
