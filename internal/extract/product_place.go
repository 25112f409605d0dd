package extract

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
)

// own reports whether a box may speak of the main product. Whatever holds the headline does.
func (s *storefront) own(b *box) bool {
	if b.place == unplaced {
		b.place = elsewhere
		if s.own(b.parent) && !s.aside(b) {
			b.place = ownPlace
		}
	}
	return b.place == ownPlace
}

// aside reports whether a box is navigation, something that opens on demand, or about other products.
func (s *storefront) aside(b *box) bool {
	switch b.node.DataAtom {
	case atom.Html, atom.Body:
		return false
	case atom.Nav:
		return true
	case atom.Header:
		// The site's header shows the total of the cart.
		if s.anchored && b.depth <= 4 && b.end <= s.headline.first && b.link != "" {
			return true
		}
	case atom.Footer:
		if b.depth <= 4 {
			return true
		}
	}
	h := s.hint(b)
	return h.has(hintOthers|hintChrome|hintHidden) || h.has(hintOverlay) && b.node.DataAtom != atom.A && !h.has(hintPrice|hintButton) ||
		h.has(hintSlider) && b.link != "" && b.image && s.amounts(b) > 2 || s.card(b) || s.headedOthers(b) || s.underOthers(b)
}

// cardRuns is the most text that the tile of a product has.
const cardRuns = 30

// card reports whether a box is the tile of another product: it leads to that product's page, or is one of a row of such.
func (s *storefront) card(b *box) bool {
	if b.link == "" || b.end-b.first > cardRuns || s.amounts(b) == 0 {
		return false
	}
	if b.imageLink != "" && (b.imageLink == b.textLink || b.node.DataAtom == atom.A) {
		return true
	}
	class, _, _ := strings.Cut(attribute(b.node, "class"), " ")
	for _, twin := range [...]*box{b.prev, b.next} {
		if twin == nil || twin.node.Data != b.node.Data || twin.link == "" || twin.link == b.link || twin.holds(s.headline) || twin.end-twin.first > cardRuns {
			continue
		}
		twinClass, _, _ := strings.Cut(attribute(twin.node, "class"), " ")
		alike := b.image && twin.image || b.node.DataAtom == atom.Li || b.node.DataAtom == atom.Article ||
			s.opensWithLink(b) && s.opensWithLink(twin)
		if twinClass == class && alike && s.amounts(twin) > 0 {
			return true
		}
	}
	return false
}

func (s *storefront) opensWithLink(b *box) bool {
	return b.first < b.end && s.runs[b.first].box.inside(b, func(b *box) bool { return pageLink(b.node) != "" }) != nil
}

// inside returns the nearest box around b, up to limit, that matches.
func (b *box) inside(limit *box, match func(*box) bool) *box {
	for ; b != nil; b = b.parent {
		if match(b) {
			return b
		}
		if b == limit {
			break
		}
	}
	return nil
}

// amounts counts the short texts with a digit among the first of a box.
func (s *storefront) amounts(b *box) int {
	count := 0
	for _, r := range s.runs[b.first:min(b.end, b.first+cardRuns)] {
		if len(r.text) < 40 && hasDigit(r.text) {
			count++
		}
	}
	return count
}

// headedOthers reports whether a box opens with a heading such as "You may also like".
func (s *storefront) headedOthers(b *box) bool {
	if b.end-b.first < 3 || b.parent.first == b.first && b.parent.depth > 0 && !b.parent.holds(s.headline) {
		return false
	}
	opening := s.runs[b.first]
	if utf8.RuneCountInString(opening.text) > 60 {
		return false
	}
	heading := opening.box.inside(b, func(b *box) bool { return headingLevel(b.node) > 0 || s.hint(b).has(hintName) })
	return heading != nil && value.IntroducesOthers(opening.text)
}

// underOthers reports whether a box follows such a heading, on a page that does not wrap its sections.
func (s *storefront) underOthers(b *box) bool {
	if !s.anchored || b.first < s.headline.end || !b.parent.holds(s.headline) {
		return false
	}
	for steps := 0; b != nil && steps < cardRuns && !b.holds(s.headline); steps, b = steps+1, b.prev {
		if headingLevel(b.node) > 0 && b.first < b.end {
			return value.IntroducesOthers(firstRunes(s.runs[b.first].text, 60))
		}
	}
	return false
}
