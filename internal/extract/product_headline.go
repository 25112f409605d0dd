package extract

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// headlineRuns is the most pieces of text that a headline has.
const headlineRuns = 6

// findHeadline looks for the product's name on the page; names are what the page calls itself.
func (s *storefront) findHeadline(names []string) {
	var titles []wording
	for _, name := range names {
		titles = append(titles, wordingOf(name))
	}
	var last *box
	best, h1s := 0, 0
	for _, r := range s.runs {
		b := s.headingAround(r.box)
		if b == nil || b == last {
			continue
		}
		last = b
		level := headingLevel(b.node)
		words := wordingOf(matchText(b.node, nil))
		// A page's title is the product's name with the shop's, so the name is the larger part of it.
		var likeness float64
		for _, title := range titles {
			if words.within(title) >= 0.6 || title.within(words) >= 0.8 {
				likeness = max(likeness, title.within(words))
			}
		}
		named := s.hint(b).has(hintName) && s.hint(b).has(hintProduct)
		if len(words) == 0 || level != 1 && likeness < 0.3 && !named {
			continue
		}
		merit := 4
		for _, sign := range []struct {
			holds  bool
			weight int
		}{
			{level == 1, 4}, {named, 1}, {likeness > 0, 2}, {likeness >= 0.3, 3},
			{b.link != "" || b.inside(nil, func(b *box) bool { return pageLink(b.node) != "" }) != nil, -4},
			{b.inside(nil, s.backstage) != nil, -3},
		} {
			if sign.holds {
				merit += sign.weight
			}
		}
		if level == 1 {
			h1s++
		}
		if merit > best {
			s.headline, s.anchored, best = b, likeness >= 0.3, merit
		}
	}
	s.anchored = s.anchored || s.headline != nil && h1s == 1 && headingLevel(s.headline.node) == 1 && s.headline.link == ""
}

// backstage reports whether a box is a menu, a dialog or a row of other products, and not the frame of the whole page.
func (s *storefront) backstage(b *box) bool {
	return b.end-b.first < len(s.runs)/2 && (b.node.DataAtom == atom.Nav || s.hint(b).has(hintOthers|hintChrome|hintOverlay|hintHidden))
}

// headingAround returns the heading that a box is part of, or else the box that is called a name or a title.
func (s *storefront) headingAround(b *box) *box {
	var named *box
	for levels := 0; b != nil && levels < 4; levels, b = levels+1, b.parent {
		switch level := headingLevel(b.node); {
		case level == 1 && b.end-b.first <= 3*headlineRuns:
			return b
		case b.end-b.first > headlineRuns:
		case level > 0:
			return b
		case named == nil && s.hint(b).has(hintName):
			named = b
		}
	}
	return named
}

func headingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5}, n.DataAtom)
}

// wording is the sorted pairs of neighbouring letters in a name, which compare alike in any script.
type wording []uint64

func wordingOf(name string) wording {
	var pairs wording
	var last rune
	for _, r := range strings.ToLower(firstRunes(name, 200)) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			if last != 0 {
				pairs = append(pairs, uint64(last)<<32|uint64(r))
			}
			last = r
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

// within is the share of w that other has too.
func (w wording) within(other wording) float64 {
	shared := 0
	for _, pair := range w {
		if _, found := slices.BinarySearch(other, pair); found {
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
