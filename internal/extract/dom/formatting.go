package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// mostAlike is how many equal formatting elements are opened again.
const mostAlike = 3

func (b *builder) addMarker(t *token) *element {
	b.formatting = append(b.formatting, nil)
	b.declineIf(len(b.formatting) > maxOpen)
	return b.add(t)
}

// closeMarker is closeFrom for an element that ends the formatting inside it.
func (b *builder) closeMarker(depth int) {
	if b.closeFrom(depth) {
		b.formatting = b.formatting[:max(0, b.firstActive()-1)]
	}
}

// firstActive is where the formatting starts that no marker hides.
func (b *builder) firstActive() int {
	i := len(b.formatting)
	for i > 0 && b.formatting[i-1] != nil {
		i--
	}
	return i
}

// active returns the latest formatting element with a tag; nil if there is none.
func (b *builder) active(tag atom.Atom) *html.Node {
	for i := len(b.formatting) - 1; i >= 0 && b.formatting[i] != nil; i-- {
		if b.formatting[i].DataAtom == tag {
			return b.formatting[i]
		}
	}
	return nil
}

func (b *builder) deactivate(n *html.Node) {
	if i := slices.Index(b.formatting, n); i >= 0 {
		b.formatting = slices.Delete(b.formatting, i, i+1)
	}
}

func (b *builder) addFormatting(t *token) {
	if link := b.active(atom.A); link != nil && t.starts(atom.A) {
		b.closeFormatting(t)
		b.forget(link)
		b.deactivate(link)
	}
	b.reopenFormatting()
	b.declineIf(t.starts(atom.Nobr) && b.find(atom.Nobr, scopeBound) > 0)
	slices.SortFunc(t.Attr, func(a, b html.Attribute) int { return strings.Compare(a.Key, b.Key) }) // as html.Parse does

	alike := 0
	for _, n := range slices.Backward(b.formatting[b.firstActive():]) {
		if n.DataAtom == t.DataAtom && slices.Equal(n.Attr, t.Attr) {
			alike++
		}
		if alike == mostAlike {
			b.deactivate(n)
			break
		}
	}
	b.formatting = append(b.formatting, b.add(t).Node)
}

// reopenFormatting opens copies of the formatting elements that were closed without their end tags.
func (b *builder) reopenFormatting() {
	first := len(b.formatting)
	for first > 0 && b.formatting[first-1] != nil && b.depthOf(b.formatting[first-1]) == 0 {
		first--
	}
	for i := first; i < len(b.formatting); i++ {
		b.formatting[i] = b.clone(b.formatting[i])
		b.push(b.formatting[i], formatting)
	}
}

func (b *builder) clone(n *html.Node) *html.Node {
	const size = 100
	b.spend(size * (1 + len(n.Attr)))
	clone := b.newNode(html.ElementNode, n.Data)
	clone.DataAtom, clone.Attr = n.DataAtom, slices.Clone(n.Attr)
	return clone
}

// closeFormatting is the standard's adoption agency.
func (b *builder) closeFormatting(t *token) {
	if top := b.top(); top.tag == t.DataAtom && !slices.Contains(b.formatting, top.Node) {
		b.pop()
		return
	}
	const rounds = 8
	for range rounds {
		n := b.active(t.DataAtom)
		if n == nil {
			b.closeInline(t)
			return
		}
		depth := b.depthOf(n)
		if depth > 0 && b.find(t.DataAtom, scopeBound) == 0 {
			return
		}
		inner := slices.IndexFunc(b.open[depth:], func(e element) bool { return e.is(special) })
		if depth == 0 || inner < 0 {
			b.closeFrom(depth)
			b.deactivate(n)
			return
		}
		b.adopt(depth, depth+inner)
	}
}

// adopt moves an open block out of the formatting element around it, which is copied into the block instead.
func (b *builder) adopt(depth, blockDepth int) {
	outer, n, block := b.open[depth-1], b.open[depth], b.open[blockDepth]
	formattedBetween := slices.ContainsFunc(b.open[depth+1:blockDepth], func(e element) bool { return e.is(formatting) })
	if b.declineIf(formattedBetween || outer.is(tableFrame)) {
		return
	}
	block.Parent.RemoveChild(block.Node)
	outer.AppendChild(block.Node)
	clone := b.clone(n.Node)
	for child := block.FirstChild; child != nil; child = block.FirstChild {
		block.RemoveChild(child)
		clone.AppendChild(child)
		b.spend(1)
	}
	block.AppendChild(clone)
	b.formatting[slices.Index(b.formatting, n.Node)] = clone
	n.Node = clone
	b.open = slices.Replace(b.open, depth, blockDepth+1, block, n)
}
