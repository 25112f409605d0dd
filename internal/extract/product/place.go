package product

import (
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// place is a set of reasons to think that a block is not about the page's product.
type place uint8

const (
	// placed marks a block whose place is known.
	placed place = 1 << iota
	inFurniture
	inDialog
	inHiddenClass
	amongOthers
	inTile
)

// cardRuns is the most text that the tile of a product has.
const cardRuns = 30

// own reports whether nothing speaks against a block being about the product.
func (s *shop) own(b *page.Block) bool { return s.place(b) == placed }

// place is the first reason that is found, from the outside in. Whatever holds the headline has none.
func (s *shop) place(b *page.Block) place {
	if s.places[b.Order] != 0 {
		return s.places[b.Order]
	}
	found := placed
	if b.Parent != nil && !b.Holds(s.headline) {
		found = s.place(b.Parent)
		if found == placed {
			found |= s.ownPlace(b)
		}
	}
	s.places[b.Order] = found
	return found
}

func (s *shop) ownPlace(b *page.Block) place {
	if b.DataAtom == atom.Html || b.DataAtom == atom.Body {
		return 0
	}
	words := b.Words()
	opensDialog := b.DataAtom == atom.A || words.Has(page.WordPrice|page.WordButton)
	switch {
	case s.isFurniture(b):
		return inFurniture
	case words.Has(page.WordOthers), words.Has(page.WordUsed) && !s.isUsed, s.headedOthers(b), s.underOthers(b):
		return amongOthers
	case words.Has(page.WordHidden):
		return inHiddenClass
	case words.Has(page.WordOverlay|page.WordConsent) && !opensDialog:
		return inDialog
	case words.Has(page.WordSlider) && b.Links > 0 && b.Images > 0 && s.amounts(b) > 2, s.isTile(b):
		return inTile
	}
	return 0
}

// isFurniture is narrower than a block's role, since shops set the price in a "sidebar", a "header" or a "footer" of the product.
func (s *shop) isFurniture(b *page.Block) bool {
	outermost := b.Depth <= 4
	aboveHeadline := s.headline != nil && b.End <= s.headline.Order
	switch {
	case b.DataAtom == atom.Nav, b.Says(page.WordMenu | page.WordCart):
		return true
	case b.DataAtom == atom.Footer:
		return outermost
	case b.DataAtom == atom.Header:
		return outermost && aboveHeadline && b.Links > 0
	}
	return false
}

// isTile reports whether a block shows another product: it leads to that product's page, or is one of a row of such.
func (s *shop) isTile(b *page.Block) bool {
	if b.Links == 0 || runCount(b) > cardRuns || s.amounts(b) == 0 {
		return false
	}
	links := linksOf(b)
	if links.first == "" {
		return false
	}
	if links.image != "" && (links.image == links.name || b.DataAtom == atom.A) {
		return true
	}
	for _, twin := range [...]*page.Block{b.Sibling(-1), b.Sibling(1)} {
		if !s.small(twin, cardRuns) || !sameLook(b, twin) || s.amounts(twin) == 0 {
			continue
		}
		bothPictured := b.Images > 0 && twin.Images > 0
		isEntry := b.DataAtom == atom.Li || b.DataAtom == atom.Article
		alike := bothPictured || isEntry || opensWithLink(b) && opensWithLink(twin)
		if other := linksOf(twin).first; alike && other != "" && other != links.first {
			return true
		}
	}
	return false
}

// links are the first addresses in a block: of any link, of one around an image, and of one around more than a word or two.
type links struct{ first, image, name string }

func linksOf(b *page.Block) (found links) {
	const nameWidth = 12
	for _, part := range b.Parts(8 * cardRuns) {
		href := part.Href()
		if found.first == "" {
			found.first = href
		}
		if found.image == "" && part.Images > 0 {
			found.image = href
		}
		if found.name == "" && part.Width >= nameWidth {
			found.name = href
		}
	}
	return found
}

func sameLook(a, b *page.Block) bool {
	classA, _, _ := strings.Cut(a.Attr("class"), " ")
	classB, _, _ := strings.Cut(b.Attr("class"), " ")
	return a.Data == b.Data && classA == classB
}

func opensWithLink(b *page.Block) bool { return runCount(b) > 0 && linked(b.Runs()[0].Block) }

// amounts counts the short texts with a digit among the first of a block.
func (s *shop) amounts(b *page.Block) int {
	return s.amountsIn(b.FirstRun, min(b.EndRun, b.FirstRun+cardRuns))
}

func (s *shop) amountsIn(from, to int) (count int) {
	for _, r := range s.runs[from:min(to, len(s.runs))] {
		if len(r.Text) < 40 && hasDigit(r.Text) {
			count++
		}
	}
	return count
}

// headedOthers reports whether a block opens with a heading such as "You may also like".
func (s *shop) headedOthers(b *page.Block) bool {
	askedAlready := b.Parent.FirstRun == b.FirstRun && b.Parent.Depth > 2 && !b.Parent.Holds(s.headline)
	if runCount(b) < 3 || askedAlready {
		return false
	}
	opening := s.runs[b.FirstRun]
	heading := opening.Block.Closest(b, func(b *page.Block) bool { return b.Heading() > 0 || b.Says(page.WordName) })
	return heading != nil && s.introducesOthers(opening.Text)
}

// underOthers reports whether a block follows such a heading, on a page that does not wrap its sections.
func (s *shop) underOthers(b *page.Block) bool {
	if !b.Parent.Holds(s.headline) || b.Order < s.headline.End {
		return false
	}
	for steps := 0; b != nil && steps < cardRuns && !b.Holds(s.headline); steps++ {
		if b.Heading() > 0 && runCount(b) > 0 {
			return s.introducesOthers(s.runs[b.FirstRun].Text)
		}
		b = b.Sibling(-1)
	}
	return false
}

// introducesOthers also takes the used copies of a product for others.
func (s *shop) introducesOthers(text string) bool {
	return page.Width(text) <= page.ParagraphWidth && (value.IntroducesOthers(text) || !s.isUsed && value.IsUsed(text))
}
