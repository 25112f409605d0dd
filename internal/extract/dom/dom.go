// Package dom builds the very tree that html.Parse builds, in a fraction of its time.
//
// That parser copies every name, value and script several times and allocates each node alone, and it cannot be
// given tokens from elsewhere. Here texts are parts of the page and nodes come in batches. The builder follows
// section 13.2.6 of the HTML standard as far as real pages need it, and declines any page that needs more.
package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxOpen is under html.Parse's limit on nesting, so that a page past it is still refused there.
const maxOpen = 500

// Parse returns nil for a page that is left to html.Parse. Its time is linear in the page's size.
// Any text that is kept from the tree keeps the whole page in memory.
//
// If any matches are wanted, the tree ends where the first element of each is complete, and
// nothing later in the page can change those or the page's <base>.
func Parse(page string, wanted ...Match) (*html.Node, *Memory) {
	if strings.Contains(page, "\x00") {
		return nil, nil
	}
	if strings.Contains(page, "\r") {
		page = strings.ReplaceAll(strings.ReplaceAll(page, "\r\n", "\n"), "\r", "\n")
	}
	root := &html.Node{Type: html.DocumentNode}
	b := builder{lexer: newLexer(page), open: []element{{Node: root, mode: atStart}}, quirks: true}
	s := search{wanted: slices.Clone(wanted), seen: root}
	for ended := false; !ended && !b.declined; {
		t := b.next(b.top().is(foreign))
		ended = t.Type == html.ErrorToken
		b.process(t)
		ended = ended || len(wanted) > 0 && s.isOver(&b)
	}
	if b.declined {
		return nil, nil
	}
	return root, b.memory
}

// mode is the standard's insertion mode.
type mode uint8

const (
	atStart mode = iota
	beforeHTML
	beforeHead
	inHead
	afterHead
	inBody
	inTemplate
	inTable
	inSection
	inRow
	inCell
	inCaption
	inColumns
)

// element is an open element.
type element struct {
	*html.Node
	// tag is zero in SVG, where names mean something else.
	tag atom.Atom
	trait
	// mode holds inside the element, so that closing it brings back the one before.
	mode mode
}

type builder struct {
	*lexer
	// open starts with the document.
	open []element
	// formatting has the elements, such as <b>, that open again if they are closed by another's tag. Nil hides those before it.
	formatting []*html.Node
	form       *html.Node
	quirks     bool
	// fostering is true while what cannot stand in a table is put before it.
	fostering bool
	// afterEnd takes the comments that follow </body> or </html>.
	afterEnd *html.Node
	nodes    []html.Node
}

func (b *builder) process(t *token) {
	for done := false; !done && !b.declined; {
		if b.isForSVG(t) {
			done = b.inSVG(t)
		} else {
			done = b.step(t)
		}
	}
}

// step, like the method of each mode, returns false if the token is to be handled again.
func (b *builder) step(t *token) bool {
	if b.afterEnd != nil && b.afterBody(t) {
		return true
	}
	mode := b.top().mode
	switch {
	case t.Type == html.CommentToken:
		b.top().AppendChild(b.newNode(html.CommentNode, t.Data))
		return true
	case t.Type == html.DoctypeToken && mode != atStart:
		return true
	case t.Type == html.ErrorToken && mode >= inBody:
		// An open template may keep the body from being made.
		b.declineIf(b.find(atom.Template, 0) > 0)
		return true
	}
	switch mode {
	case atStart, beforeHTML, beforeHead:
		return b.beforeHead(t)
	case inHead:
		return b.inHead(t)
	case afterHead:
		return b.afterHead(t)
	case inBody:
		return b.inBody(t)
	case inTemplate:
		return b.inTemplate(t)
	default:
		return b.inTable(t)
	}
}

func (b *builder) top() *element { return &b.open[len(b.open)-1] }

func (b *builder) pop() { b.open = b.open[:len(b.open)-1] }

// find returns the depth of the innermost open element with a tag, not looking past one of bounds; 0 if there is none.
func (b *builder) find(tag atom.Atom, bounds trait) int {
	for i := len(b.open) - 1; i > 0; i-- {
		if b.open[i].tag == tag {
			return i
		}
		if b.open[i].is(bounds) {
			break
		}
	}
	return 0
}

// findKind is find for any element with a trait.
func (b *builder) findKind(kind, bounds trait) int {
	for i := len(b.open) - 1; i > 0; i-- {
		if b.open[i].is(kind) {
			return i
		}
		if b.open[i].is(bounds) {
			break
		}
	}
	return 0
}

// depthOf is 0 for an element that is not open.
func (b *builder) depthOf(n *html.Node) int {
	i := len(b.open) - 1
	for i > 0 && b.open[i].Node != n {
		i--
	}
	return i
}

// closeFrom closes the element at a depth, and those inside it. It reports whether there was one.
func (b *builder) closeFrom(depth int) bool {
	if depth > 0 {
		b.open = b.open[:depth]
	}
	return depth > 0
}

// forget closes an element, and leaves those inside it open.
func (b *builder) forget(n *html.Node) {
	if depth := b.depthOf(n); depth > 0 {
		b.open = slices.Delete(b.open, depth, depth+1)
	}
}

func (b *builder) newNode(kind html.NodeType, data string) *html.Node {
	if len(b.nodes) == 0 {
		b.nodes = b.memory.nodes.More(b.expected())
	}
	n := &b.nodes[0]
	b.nodes = b.nodes[1:]
	n.Type, n.Data = kind, data
	return n
}

// place says where the next node goes; before is nil at the parent's end.
func (b *builder) place() (parent, before *html.Node) {
	if !b.fostering || !b.top().is(tableFrame) {
		return b.top().Node, nil
	}
	depth := b.find(atom.Table, tableBound)
	if b.declineIf(depth == 0) {
		return b.top().Node, nil
	}
	return b.open[depth].Parent, b.open[depth].Node
}

// add opens the element of a start tag.
func (b *builder) add(t *token) *element {
	n := b.newNode(html.ElementNode, t.Data)
	n.DataAtom, n.Attr = t.DataAtom, t.Attr
	b.push(n, t.trait)
	return b.top()
}

func (b *builder) push(n *html.Node, traits trait) {
	parent, before := b.place()
	parent.InsertBefore(n, before)
	b.open = append(b.open, element{Node: n, tag: n.DataAtom, trait: traits, mode: b.top().mode})
	b.declineIf(len(b.open) > maxOpen)
}

func (b *builder) addVoid(t *token) {
	b.add(t)
	b.pop()
}

// addRaw adds an element that holds no tags, such as a script, with its text.
func (b *builder) addRaw(t *token) {
	e, text := b.add(t), b.rawText()
	if e.tag == atom.Title || e.tag == atom.Textarea {
		text = unescape(text, false)
	}
	if e.tag == atom.Textarea {
		text = withoutFirstBreak(text)
	}
	b.addText(text)
	b.pop()
}

func (b *builder) addText(text string) {
	if text == "" {
		return
	}
	parent, before := b.place()
	last := parent.LastChild
	if before != nil {
		last = before.PrevSibling
	}
	if last == nil || last.Type != html.TextNode {
		parent.InsertBefore(b.newNode(html.TextNode, text), before)
		return
	}
	last.Data += text
	b.spend(len(last.Data))
}

const whiteSpace = " \t\n\r\f"

func isBlank(text string) bool { return strings.TrimLeft(text, whiteSpace) == "" }

// addSpace takes the white space off the start of a text, and reports whether that was all of it.
func (b *builder) addSpace(t *token) bool {
	rest := strings.TrimLeft(t.Data, whiteSpace)
	b.addText(strings.TrimSuffix(t.Data, rest))
	t.Data = rest
	return rest == ""
}

func withoutFirstBreak(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
}
