package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// HeadlineWidth is the least width of a link that is more than a menu entry.
	HeadlineWidth = 16
	// ParagraphWidth is the least width of text that counts as prose.
	ParagraphWidth = 60
)

// Block is an element with the measures of all that it holds. Hidden parts add nothing to a shown block's measures.
type Block struct {
	*html.Node
	Parent *Block
	Kids   []*Block
	// Link is the link that the block is, or is in. Links within the page are none.
	Link *Block
	// The block and all in it are Page.Blocks[Order:End], and its text is Page.Runs[FirstRun:EndRun].
	Order, End, FirstRun, EndRun int
	// Place is the index among Parent.Kids.
	Place, Depth int
	// Width counts all the text, OwnWidth what is not in a child, and Widest the most that one block owns.
	Width, OwnWidth, Widest int
	// LinkWidth counts the text in links, and Prose the text of paragraphs outside links.
	LinkWidth, Prose int
	// Headline is the width of the widest link, and Headlines the number of wide links.
	Headline, Headlines int
	Links, Images       int
	// Hidden is true if an attribute or an inline style hides the block or one around it.
	Hidden bool
	// Landmark is true if the block is or holds <main> or <h1>.
	Landmark bool

	page *Page
	// running is the text outside links that flows in this block.
	running int
	words   Words
	known   known
	figure  Figure
	role    Role
	looks   *looks
}

// looks are kept apart, since a scan asks few blocks for them, and blocks are most of its memory.
type looks struct {
	step, look string
	twins      []*Block
}

func (b *Block) ownLooks() *looks {
	if b.looks == nil {
		b.looks = &looks{}
	}
	return b.looks
}

// known marks the answers that a block has worked out.
type known uint8

const (
	knownWords known = 1 << iota
	knownRole
	knownFigure
)

func (b *Block) adopt(kid *Block) {
	b.Kids = append(b.Kids, kid)
	if kid.Hidden && !b.Hidden || kid.DataAtom == atom.Select {
		return
	}
	b.Width += kid.Width
	b.LinkWidth += kid.LinkWidth
	b.Prose += kid.Prose
	b.Headlines += kid.Headlines
	b.Links += kid.Links
	b.Images += kid.Images
	b.Widest = max(b.Widest, kid.Widest)
	b.Headline = max(b.Headline, kid.Headline)
	b.Landmark = b.Landmark || kid.Landmark
	if kid.Inline() {
		b.running += kid.running
	}
}

func (b *Block) measure() {
	b.Width += b.OwnWidth
	b.Widest = max(b.Widest, b.OwnWidth)
	switch b.DataAtom {
	case atom.Img:
		b.Images++
	case atom.Main, atom.H1:
		b.Landmark = true
	}
	if b.Link == nil {
		b.running += b.OwnWidth
		b.Prose += b.OwnProse()
		return
	}
	b.LinkWidth = b.Width
	if b.Link == b {
		b.Links, b.Headline = 1, b.Width
		if b.Width >= HeadlineWidth {
			b.Headlines = 1
		}
	}
}

// OwnProse is the width of the paragraph that the block is; 0 if it is none.
func (b *Block) OwnProse() int {
	if b.Link != nil || b.Inline() || b.running < ParagraphWidth {
		return 0
	}
	return b.running
}

// Page is the page that the block is part of.
func (b *Block) Page() *Page { return b.page }

// Attr returns an attribute without its outer white space.
func (b *Block) Attr(name string) string { return Attr(b.Node, name) }

// Own returns the text that is not inside a child, on one line.
func (b *Block) Own() string {
	if b.OwnWidth == 0 {
		return ""
	}
	if b.FirstChild == b.LastChild {
		own := strings.TrimSpace(b.FirstChild.Data)
		if len(own) == b.OwnWidth && !strings.ContainsAny(own, "\n\r\t") {
			return own
		}
	}
	var words []string
	for child := range b.ChildNodes() {
		if child.Type == html.TextNode {
			words = append(words, strings.Fields(child.Data)...)
		}
	}
	return strings.Join(words, " ")
}

// Runs returns the pieces of text that a visitor sees in the block.
func (b *Block) Runs() []Run { return b.page.Runs[b.FirstRun:b.EndRun] }

// Parts returns the block and then those inside it, at most limit in all.
func (b *Block) Parts(limit int) []*Block {
	end := b.Order + min(b.End-b.Order, limit)
	return b.page.Blocks[b.Order:end:end]
}

// Holds reports whether other is the block or lies inside it. Either may be nil.
func (b *Block) Holds(other *Block) bool {
	return b != nil && other != nil && b.Order <= other.Order && other.Order < b.End
}

// Shared returns the smallest block around both.
func (b *Block) Shared(other *Block) *Block {
	for !b.Holds(other) {
		b = b.Parent
	}
	return b
}

// Closest returns the nearest block that matches, from this one outwards as far as limit, which may be nil.
func (b *Block) Closest(limit *Block, match func(*Block) bool) *Block {
	for at := b; at != nil; at = at.Parent {
		if match(at) {
			return at
		}
		if at == limit {
			break
		}
	}
	return nil
}

// Sibling returns the block so many places further on, or nil.
func (b *Block) Sibling(distance int) *Block {
	i := b.Place + distance
	if b.Parent == nil || i < 0 || i >= len(b.Parent.Kids) {
		return nil
	}
	return b.Parent.Kids[i]
}

// Twins returns the block and its siblings that look alike: those with its tag and its first lasting class.
func (b *Block) Twins() []*Block {
	if b.Parent == nil {
		return b.page.Blocks[:1]
	}
	if b.ownLooks().twins == nil {
		b.Parent.sortKids()
	}
	return b.looks.twins
}

func (b *Block) sortKids() {
	type look struct{ tag, class string }
	sets := map[look][]*Block{}
	for _, kid := range b.Kids {
		l := look{tag: kid.Data}
		if classes := kid.Classes(); len(classes) > 0 {
			l.class = classes[0]
		}
		sets[l] = append(sets[l], kid)
	}
	for _, set := range sets {
		for _, kid := range set {
			kid.ownLooks().twins = set
		}
	}
}

// Inline reports whether the block is a stretch of its parent's text.
func (b *Block) Inline() bool {
	switch b.DataAtom {
	case atom.A, atom.Span, atom.B, atom.Strong, atom.Em, atom.I, atom.U, atom.Font, atom.Code, atom.Small,
		atom.Mark, atom.Sub, atom.Sup, atom.Abbr, atom.Time:
		return true
	default:
		return false
	}
}

// Heading is 1 to 6 for <h1> to <h6>, and else 0.
func (b *Block) Heading() int {
	if len(b.Data) == 2 && b.Data[0] == 'h' && b.Data[1] >= '1' && b.Data[1] <= '6' {
		return int(b.Data[1] - '0')
	}
	return 0
}

// IsHeading reports whether the block is one of <h1> to <h6>.
func (b *Block) IsHeading() bool { return b.Heading() > 0 }
