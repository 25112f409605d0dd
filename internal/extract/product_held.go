package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// unshownPrice is an amount in an attribute or a menu, within a box and before runs[at].
type unshownPrice struct {
	text string
	box  *box
	at   int
}

// heldPrice returns the price that an element holds for a script or a form. Of
// those without an agreed meaning it takes only decimals, since a whole number may be cents.
func heldPrice(n *html.Node) string {
	var text string
	switch {
	case n.Type != html.ElementNode:
	case n.DataAtom == atom.Meta && attribute(n, "itemprop") == "price":
		return attribute(n, "content")
	case n.DataAtom == atom.Select:
		return chosenPrice(n)
	case n.DataAtom == atom.Input && strings.EqualFold(attribute(n, "name"), "price"):
		text = attribute(n, "value")
	case n.FirstChild == nil:
		text = cmp.Or(attribute(n, "data-price"), attribute(n, "data-price-amount"))
	}
	if !strings.Contains(text, ".") {
		return ""
	}
	return text
}

// chosenPrice returns the amount that ends a menu's chosen option, as in "Small - $12.00".
func chosenPrice(menu *html.Node) string {
	var chosen *html.Node
	for n := range menu.Descendants() {
		if _, selected := lookUpAttribute(n, "selected"); n.DataAtom == atom.Option && (selected || chosen == nil) {
			chosen = n
		}
	}
	if chosen == nil {
		return ""
	}
	text := matchText(chosen, nil)
	at := strings.LastIndex(text, " - ")
	if at < 0 || strings.Contains(text[at:], "+") || !strings.ContainsAny(text[at:], "$€£¥") || strings.ContainsAny(text[:at], "$€£¥") {
		return ""
	}
	return text[at+len(" - "):]
}

// heldOffer is the last resort for a page that shows no price: the one amount that is held near its headline.
func (s *storefront) heldOffer() offer {
	var found offer
	for _, held := range s.unshown {
		if !s.anchored || !s.own(held.box) || s.nearHints(held.box, tagRuns).has(hintIncidental|hintFormer) ||
			s.distance(min(held.at, len(s.runs)-1), s.headline) > closeBy {
			continue
		}
		o := s.statedPrice(held.text, "")
		if found = found.or(o); o.offered() && !found.price.Equal(o.price) {
			return offer{}
		}
	}
	return found
}
