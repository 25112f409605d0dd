// Package page is the model of a page that its readers share: nested blocks with their
// text, role, links and look-alike siblings. It is built in one pass, and what only some
// readers need is worked out when first asked for, so a Page is for one goroutine at a time.
package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/spare"
)

// Page is a parsed reply, measured once so that questions about any part are cheap.
type Page struct {
	// Blocks are the document and then its elements, in order.
	Blocks []*Block
	// Runs are the pieces of text that a visitor sees, in order.
	Runs []Run
	// Unshown are the elements that only programs read: title, meta, link, base, script and the like.
	Unshown []Unshown

	byNode    map[*html.Node]*Block
	byTag     map[string][]*Block
	words     map[string]Words
	classes   map[string][]string
	classUses map[string]int
	memory    spare.Loan[Block]
}

var spareBlocks spare.Pool[Block]

// Run is a text node without its outer white space, or the label of a button that has none.
type Run struct {
	Text  string
	Block *Block
	// Line is equal for the runs that are on one line.
	Line int
}

// Unshown is an element that holds no text for readers. It stands in Parent, before Page.Runs[Run].
type Unshown struct {
	*html.Node
	Parent *Block
	Run    int
}

// New builds the model of a document.
func New(root *html.Node) *Page {
	p := &Page{words: map[string]Words{}, classes: map[string][]string{}}
	p.memory.From = &spareBlocks
	b := builder{page: p}
	b.add(root, nil, true)
	return p
}

// Recycle lets later pages have the memory. After it no block may be used, but texts may. It is optional.
func (p *Page) Recycle() { p.memory.Return() }

// Root is the block of the whole document.
func (p *Page) Root() *Block { return p.Blocks[0] }

// Title is the text of the page's <title>, on one line.
func (p *Page) Title() string {
	for _, n := range p.Unshown {
		if n.DataAtom == atom.Title && n.FirstChild != nil {
			return strings.Join(strings.Fields(n.FirstChild.Data), " ")
		}
	}
	return ""
}

// Of returns the block of an element; nil if it has none.
func (p *Page) Of(n *html.Node) *Block {
	if p.byNode == nil {
		p.byNode = make(map[*html.Node]*Block, len(p.Blocks))
		for _, b := range p.Blocks {
			p.byNode[b.Node] = b
		}
	}
	return p.byNode[n]
}

// Tagged returns the blocks with a tag, in order.
func (p *Page) Tagged(tag string) []*Block {
	if p.byTag == nil {
		p.byTag = map[string][]*Block{}
		for _, b := range p.Blocks[1:] {
			p.byTag[b.Data] = append(p.byTag[b.Data], b)
		}
	}
	return p.byTag[tag]
}

func isShown(n *html.Node) bool {
	return n.Type == html.ElementNode && !NeverShown(n) && !isMetadata(n)
}

// isMetadata is false for XML, where <link> and <meta> are ordinary elements with text.
func isMetadata(n *html.Node) bool {
	return n.FirstChild == nil && (n.DataAtom == atom.Meta || n.DataAtom == atom.Link || n.DataAtom == atom.Base)
}

// builder hands out blocks and their lists of children from a few allocations.
type builder struct {
	page   *Page
	blocks []Block
	kids   []*Block
	line   int
}

func (w *builder) batch() int { return min(8+len(w.page.Blocks), 256) }

// add makes the block of an element. Its text goes into the page's runs only if seen is true.
func (w *builder) add(n *html.Node, parent *Block, seen bool) *Block {
	p := w.page
	if len(w.blocks) == 0 {
		w.blocks = p.memory.More(w.batch())
	}
	b := &w.blocks[0]
	w.blocks = w.blocks[1:]
	b.Node, b.page, b.Parent = n, p, parent
	b.Order, b.FirstRun = len(p.Blocks), len(p.Runs)
	p.Blocks = append(p.Blocks, b)
	if parent != nil {
		b.Place = len(parent.Kids)
		b.Depth = parent.Depth + 1
		b.Link = parent.Link
		b.Hidden = parent.Hidden || Hidden(n)
	}
	if isLink(n) {
		b.Link = b
	}
	seen = seen && !b.Hidden && n.DataAtom != atom.Select
	breaks := seen && BreaksLine(n)
	if breaks {
		w.line++
	}
	if n.DataAtom != atom.Svg {
		w.addChildren(b, seen)
	}
	if seen && len(p.Runs) == b.FirstRun {
		w.addRun(b, strings.TrimSpace(controlLabel(n)))
	}
	if breaks {
		w.line++
	}
	b.End, b.EndRun = len(p.Blocks), len(p.Runs)
	b.measure()
	return b
}

func (w *builder) addChildren(b *Block, seen bool) {
	count := 0
	for child := b.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == html.ElementNode {
			count++
		}
	}
	if len(w.kids) < count {
		w.kids = make([]*Block, count+w.batch())
	}
	b.Kids, w.kids = w.kids[:0:count], w.kids[count:]
	for child := b.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			text := strings.TrimSpace(child.Data)
			b.OwnWidth += Width(text)
			if seen {
				w.addRun(b, text)
			}
		case isShown(child):
			b.adopt(w.add(child, b, seen))
		case child.Type == html.ElementNode:
			w.addUnshown(child, b)
		}
	}
	b.Kids = slices.Clip(b.Kids)
}

func (w *builder) addRun(b *Block, text string) {
	if text != "" {
		w.page.Runs = append(w.page.Runs, Run{Text: text, Block: b, Line: w.line})
	}
}

func (w *builder) addUnshown(n *html.Node, parent *Block) {
	if n.DataAtom != atom.Head {
		w.page.Unshown = append(w.page.Unshown, Unshown{Node: n, Parent: parent, Run: len(w.page.Runs)})
		return
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			w.addUnshown(child, parent)
		}
	}
}

func controlLabel(n *html.Node) string {
	switch n.DataAtom {
	case atom.Button:
		return cmp.Or(Attr(n, "aria-label"), Attr(n, "title"))
	case atom.Input:
		switch strings.ToLower(Attr(n, "type")) {
		case "submit", "button":
			return Attr(n, "value")
		case "image":
			return Attr(n, "alt")
		}
	}
	return ""
}
