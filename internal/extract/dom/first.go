package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Match tests an element. It may look at the element's ancestors and at what precedes it, and at nothing else.
type Match func(*html.Node) bool

// search follows the builder through a page, until the first element of each match is found.
type search struct {
	wanted []Match
	found  []*html.Node
	// seen is the last node that was tested, and due the offset before which no look is worth taking.
	seen *html.Node
	due  int
	// cleared is true once due is past every tag that reaches back.
	cleared bool
}

// stride is how many bytes are read between two looks.
var stride = 1 << 10

func (s *search) isOver(b *builder) bool {
	offset := b.offset()
	if offset < s.due {
		return false
	}
	s.due = offset + stride
	if !b.isSettled() {
		return false
	}
	if !s.cleared {
		s.cleared = true
		s.due = offset + reachesBack(b.page[offset:])
		return false
	}
	s.catchUp()
	if len(s.wanted) > 0 {
		return false
	}
	for n := b.top().Node; n != nil; n = n.Parent {
		if slices.Contains(s.found, n) {
			return false
		}
	}
	return true
}

// isSettled reports whether every node is in its final place. Tables and formatting elements can still move what they hold.
func (b *builder) isSettled() bool {
	inBody := len(b.open) > 2 && b.open[2].tag == atom.Body
	return inBody && b.findKind(formatting|tableFrame, 0) == 0 && b.find(atom.Template, 0) == 0
}

// catchUp tests the elements that have been added since the last look.
func (s *search) catchUp() {
	for n := following(s.seen); n != nil && len(s.wanted) > 0; n = following(n) {
		s.seen = n
		if n.Type != html.ElementNode {
			continue
		}
		count := len(s.wanted)
		s.wanted = slices.DeleteFunc(s.wanted, func(matches Match) bool { return matches(n) })
		if len(s.wanted) < count {
			s.found = append(s.found, n)
		}
	}
}

// following is the next node in document order, as far as the body's end, after which only comments stand.
func following(n *html.Node) *html.Node {
	if n.FirstChild != nil {
		return n.FirstChild
	}
	for ; n != nil && (n.DataAtom != atom.Body || n.Namespace != ""); n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

// reachesBack returns an offset past the start of the last of the tags that bear on all that came before them; 0 if there is none.
func reachesBack(page string) (offset int) {
	for rest := page; ; {
		i := strings.IndexByte(rest, '<')
		if i < 0 {
			return offset
		}
		rest = rest[i+1:]
		if len(rest) < len("body>") {
			return offset
		}
		if initial := rest[0] | 0x20; initial != 'b' && initial != 'h' && initial != 'f' {
			continue
		}
		addsAttributes := (hasName(rest, "body") || hasName(rest, "html")) && rest[len("body")] != '>'
		if addsAttributes || hasName(rest, "base") || hasName(rest, "frameset") {
			offset = len(page) - len(rest)
		}
	}
}
