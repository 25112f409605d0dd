package product

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// headlineRuns is the most pieces of text that a headline has.
const headlineRuns = 6

func (s *shop) callItself(names ...string) {
	for _, name := range names {
		if name != "" {
			s.names = append(s.names, wordingOf(name))
		}
	}
}

// likeness says how well a name matches any of the page's own.
func (s *shop) likeness(name string) (most float64) {
	words := wordingOf(name)
	for _, own := range s.names {
		most = max(most, words.likeness(own))
	}
	return most
}

// findHeadline ranks the blocks that may show the product's name, and keeps the best.
func (s *shop) findHeadline() []Headline {
	const limit = 30
	var found []Headline
	var last *page.Block
	// Most of the work is in the lesser candidates, which need not be looked for once an <h1> has the page's name.
	onlyH1 := false
	for _, r := range s.runs {
		b := headingAround(r)
		if b == nil && !onlyH1 {
			b = nameAround(r)
		}
		if b == nil || b == last || onlyH1 && b.Heading() != 1 {
			continue
		}
		last = b
		if h, ok := s.headlineAt(b); ok {
			h.Features.Add("-later among the candidates", scale(len(found)))
			found = append(found, h)
			isPlain := b.Heading() == 1 && b.Links == 0 && !b.Role().Has(page.Furniture)
			onlyH1 = onlyH1 || len(found) >= limit || isPlain && s.likeness(h.Text) > even
		}
	}
	found = ranked(HeadlineModel, found, func(h *Headline) *Claim { return &h.Claim })
	// Even a doubtful headline is a better place to start from than the top of the page.
	if len(found) > 0 && found[0].Confidence > even/4 {
		s.headline = found[0].Block
		s.isUsed = value.IsUsed(found[0].Text)
		s.callItself(found[0].Text)
	}
	return found
}

func (s *shop) headlineAt(b *page.Block) (h Headline, ok bool) {
	h = Headline{Claim: Claim{Source: Shown, Block: b}, Text: b.Text()}
	words := wordingOf(h.Text)
	// A page's title is the product's name with the shop's, so the name is the larger part of it.
	var covered, contained float64
	for _, name := range s.names {
		ofName, ofWords := name.within(words), words.within(name)
		if ofWords >= 0.6 || ofName >= 0.8 {
			covered, contained = max(covered, ofName), max(contained, ofWords)
		}
	}
	named := b.Says(page.WordName) && b.Says(page.WordProduct)
	if len(words) == 0 || b.Heading() != 1 && covered < 0.3 {
		return h, false
	}
	f := &h.Features
	f.Flag("+<h1>", b.Heading() == 1)
	f.Flag("+a lesser heading", b.Heading() > 1)
	f.Flag("+called a product's name", named)
	f.Add("+has much of the page's title", covered)
	f.Add("+is in the page's title", contained)
	f.Flag("-a link", linked(b) || b.Links > 0 && b.LinkWidth == b.Width)
	f.Flag("-in a menu, footer or dialog", b.Role().Has(page.Menu|page.Footer|page.Dialog|page.Related))
	f.Flag("-in the header", b.Role().Has(page.Header))
	f.Flag("-hidden by a class", b.Closest(nil, func(b *page.Block) bool { return b.Says(page.WordHidden) }) != nil)
	f.Flag("+amounts follow", s.amountsIn(b.EndRun, b.EndRun+cardRuns) > 0)
	return h, true
}

// headingAround returns the heading that a run is part of.
func headingAround(r page.Run) *page.Block {
	b := r.Block
	for levels := 0; b != nil && levels < 4 && runCount(b) <= 3*headlineRuns; levels++ {
		if b.DataAtom == atom.H1 || b.Heading() > 0 && runCount(b) <= headlineRuns {
			return b
		}
		b = b.Parent
	}
	return nil
}

// nameAround returns the block of a run, or the one around that, if it is called a name.
func nameAround(r page.Run) *page.Block {
	if len(r.Text) < page.HeadlineWidth/2 || len(r.Text) > 2*shortBytes || linked(r.Block) {
		return nil
	}
	return r.Block.Closest(r.Block.Parent, func(b *page.Block) bool { return runCount(b) <= headlineRuns && b.Says(page.WordName) })
}

// wording is the sorted pairs of neighbouring letters in a name, which compare alike in any script.
type wording []uint64

func wordingOf(name string) wording {
	const limit = 200
	pairs := make(wording, 0, min(limit, len(name)))
	var last rune
	for _, r := range strings.ToLower(name) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		if last != 0 {
			pairs = append(pairs, uint64(last)<<32|uint64(r))
		}
		last = r
		if len(pairs) == limit {
			break
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

// within is the share of w that other has too.
func (w wording) within(other wording) float64 {
	shared := 0
	for _, pair := range w {
		for len(other) > 0 && other[0] < pair {
			other = other[1:]
		}
		if len(other) > 0 && other[0] == pair {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(w)))
}

// likeness is 1 for the same name, and 0 unless one name is nearly all in the other.
func (w wording) likeness(other wording) float64 {
	a, b := w.within(other), other.within(w)
	if max(a, b) < 0.85 || min(a, b) < 0.25 {
		return 0
	}
	return (a + b) / 2
}

// Likeness compares two names: 1 for the same, and 0 unless one is nearly all in the other.
func Likeness(a, b string) float64 { return wordingOf(a).likeness(wordingOf(b)) }
