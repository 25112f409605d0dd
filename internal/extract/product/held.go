package product

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// held is an amount that stands in a block for a script or a form, and is not shown.
type held struct {
	offer
	block *page.Block
}

// nearBlocks are the blocks within reach of the headline, in order.
func (s *shop) nearBlocks() []*page.Block {
	blocks := s.page.Blocks
	from, _ := slices.BinarySearchFunc(blocks, s.from, func(b *page.Block, run int) int { return cmp.Compare(b.FirstRun, run) })
	to, _ := slices.BinarySearchFunc(blocks, s.to+1, func(b *page.Block, run int) int { return cmp.Compare(b.FirstRun, run) })
	return blocks[from:to]
}

func (s *shop) byHeadline(at int) bool {
	return s.headline != nil && s.distance(at, s.headline) <= closeBy
}

// heldPrices finds the amounts that are held near the headline.
func (s *shop) heldPrices() (found []held) {
	const limit = 20
	add := func(text string, b *page.Block) {
		if text == "" || len(found) >= limit || !s.own(b) {
			return
		}
		if o := s.statedPrice(text, ""); o.priced() {
			found = append(found, held{o, b})
		}
	}
	for _, n := range s.page.Unshown {
		if n.DataAtom == atom.Meta && page.Attr(n.Node, "itemprop") == "price" && s.byHeadline(n.Run) {
			add(page.Attr(n.Node, "content"), n.Parent)
		}
	}
	for _, b := range s.nearBlocks() {
		if s.byHeadline(b.FirstRun) {
			add(s.heldText(b), b)
		}
	}
	return found
}

// heldText takes only decimals from attributes, since a whole number may be cents.
func (s *shop) heldText(b *page.Block) string {
	var text string
	switch {
	case b.DataAtom == atom.Select:
		return s.chosenPrice(b)
	case b.DataAtom == atom.Input && strings.EqualFold(b.Attr("name"), "price"):
		text = b.Attr("value")
	case b.FirstChild == nil:
		text = cmp.Or(b.Attr("data-price"), b.Attr("data-price-amount"))
	}
	if !strings.Contains(text, ".") {
		return ""
	}
	return text
}

// chosenPrice returns the amount in a menu's chosen option.
func (s *shop) chosenPrice(menu *page.Block) string {
	var chosen *page.Block
	for _, b := range menu.Parts(maxMenuParts) {
		if b.DataAtom == atom.Option && (chosen == nil || page.HasAttr(b.Node, "selected")) {
			chosen = b
		}
	}
	if chosen == nil {
		return ""
	}
	_, amount := s.splitOption(chosen.Text())
	return amount
}

// splitOption parts an option such as "Small - $12.00" into its name and its amount. A surcharge is no amount.
func (s *shop) splitOption(text string) (name, amount string) {
	if !hasDigit(text) {
		return text, ""
	}
	mentions := value.Mentions(text, s.Locale)
	if len(mentions) != 1 || mentions[0].Before == "" || strings.Contains(mentions[0].Before, "+") {
		return text, ""
	}
	m := mentions[0]
	if value.RoleBefore(m.Before) > value.Sale {
		return text, ""
	}
	return strings.TrimRight(m.Before, " -–—:(|/,") + " " + strings.TrimLeft(m.After, " )"), m.Amount.StringFixed(2) + " " + m.Currency
}
