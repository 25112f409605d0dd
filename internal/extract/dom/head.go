package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// isStrayEnd is true for the end tags that mean nothing before the body.
func (t *token) isStrayEnd() bool {
	return t.Type == html.EndTagToken && !t.ends(atom.Body) && !t.ends(atom.Html) && !t.ends(atom.Br)
}

func (b *builder) beforeHead(t *token) bool {
	parent := b.top()
	if t.Type == html.TextToken {
		if t.Data = strings.TrimLeft(t.Data, whiteSpace); t.Data == "" {
			return true
		}
	}
	if parent.mode == atStart {
		parent.mode = beforeHTML
	}
	tag, inside := atom.Html, beforeHead
	if parent.mode == beforeHead {
		tag, inside = atom.Head, inHead
	}
	switch {
	case t.Type == html.DoctypeToken:
		b.addDoctype()
		return true
	case t.isStrayEnd() && !t.ends(atom.Head):
		return true
	case t.starts(atom.Html) && tag == atom.Head:
		return b.inBody(t)
	}
	if tag == atom.Head {
		parent.mode = afterHead
	}
	return b.addOrImply(t, tag, inside)
}

// addOrImply opens an element whose start tag may be left out, and reports whether t is that tag.
func (b *builder) addOrImply(t *token, tag atom.Atom, inside mode) bool {
	written := t.starts(tag)
	if !written {
		t = impliedTag(html.StartTagToken, tag)
	}
	b.add(t).mode = inside
	return written
}

// addDoctype lets html.Parse read the doctype, and show whether it allows a table in a paragraph.
func (b *builder) addDoctype() {
	sample, err := html.Parse(strings.NewReader(b.page[b.start:b.offset()] + "<p><table>"))
	if b.declineIf(err != nil || b.offset() == len(b.page)) {
		return
	}
	doctype, body := sample.FirstChild, sample.LastChild.LastChild
	sample.RemoveChild(doctype)
	b.top().AppendChild(doctype)
	b.quirks = body.FirstChild == body.LastChild
}

func (b *builder) inHead(t *token) bool {
	switch {
	case t.Type == html.TextToken && b.addSpace(t):
	case t.starts(atom.Html):
		b.inBody(t)
	case t.Type == html.StartTagToken && t.is(metadata), t.starts(atom.Noscript):
		b.addMetadata(t)
	case t.ends(atom.Head):
		b.pop()
	case t.starts(atom.Head), t.isStrayEnd():
	default:
		b.pop()
		return false
	}
	return true
}

func (b *builder) addMetadata(t *token) {
	switch {
	case t.is(void):
		b.addVoid(t)
	case t.is(raw):
		b.addRaw(t)
	default:
		b.declineIf(b.findKind(foreign, 0) > 0)
		b.addMarker(t).mode = inTemplate
	}
}

func (b *builder) afterHead(t *token) bool {
	switch {
	case t.Type == html.TextToken && b.addSpace(t):
	case t.starts(atom.Html):
		b.inBody(t)
	case t.starts(atom.Head), t.isStrayEnd():
	case t.Type == html.StartTagToken && t.is(metadata):
		head := b.top().LastChild
		for head.Type != html.ElementNode {
			head = head.PrevSibling
			b.spend(1)
		}
		b.open = append(b.open, element{Node: head})
		b.declineIf(t.starts(atom.Template))
		b.addMetadata(t)
		b.pop()
	default:
		return b.addOrImply(t, atom.Body, inBody)
	}
	return true
}

// inTemplate lets a template's first tag decide how the rest of it is read.
func (b *builder) inTemplate(t *token) bool {
	switch {
	case t.Type == html.EndTagToken && !t.ends(atom.Template):
		return true
	case t.Type != html.StartTagToken || t.is(metadata):
		return b.inBody(t)
	case t.starts(atom.Tr):
		b.top().mode = inSection
	case t.is(cell):
		b.top().mode = inRow
	default:
		b.declineIf(t.is(tablePart))
		b.top().mode = inBody
	}
	return false
}

// afterBody reports whether it has handled the token. Anything but a comment belongs to the body after all.
func (b *builder) afterBody(t *token) bool {
	document, root := b.open[0].Node, b.open[1].Node
	switch {
	case t.Type == html.CommentToken:
		b.afterEnd.AppendChild(b.newNode(html.CommentNode, t.Data))
		return true
	case t.ends(atom.Html) && b.afterEnd == root:
		b.afterEnd = document
		return true
	case t.Type == html.TextToken && isBlank(t.Data), t.starts(atom.Html):
	case t.Type == html.DoctypeToken && b.afterEnd == document:
	default:
		b.afterEnd = nil
	}
	return false
}

// repeatRoot gives <html> or <body> the attributes of a second tag of its name.
func (b *builder) repeatRoot(t *token) {
	if b.find(atom.Template, 0) > 0 {
		return
	}
	n := b.open[b.find(t.DataAtom, 0)]
	for _, a := range t.Attr {
		if !b.declined && !slices.ContainsFunc(n.Attr, func(had html.Attribute) bool { return had.Key == a.Key }) {
			n.Attr = append(n.Attr, a)
		}
		b.spend(len(n.Attr))
	}
}
