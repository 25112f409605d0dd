package product

import (
	"slices"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
)

// evidence says how much the page looks like that of one product.
func (s *shop) evidence(found *Product) (f rank.Features) {
	stated := func(holds func(l listing) bool) bool {
		return slices.ContainsFunc(s.listings, func(l listing) bool { return !l.doubtful && l.terms.offered() && holds(l) })
	}
	f.Flag("+product: markup offers one", stated(func(l listing) bool { return l.source != Script }))
	f.Flag("+product: markup offers one named like the page", stated(func(l listing) bool { return l.source != Script && l.likeness > 0 }))
	f.Flag("+product: a script offers one", stated(func(l listing) bool { return l.source == Script }))
	ofOthers := func(l listing) bool { return l.doubtful && l.source != Script }
	f.Flag("-product: markup offers others", slices.ContainsFunc(s.listings, ofOthers))
	f.Flag("+product: OpenGraph calls it one", s.isProductType)
	if len(found.Prices) > 0 {
		f.Add("+product: confidence of the price", found.Prices[0].Confidence)
	}
	f.Flag("+product: has a price", !found.Price.IsNull())
	f.Flag("+product: the price is by the headline", found.PriceBlock != nil && s.byHeadline(found.PriceBlock.FirstRun))
	f.Flag("-product: the price is in a menu or a filter", found.PriceBlock != nil && found.PriceBlock.Role().Has(page.Menu))
	f.Flag("+product: a line on stock", found.StockBlock != nil && s.nearWords(found.StockBlock, tagRuns).Has(page.WordStock))
	b := s.nearestButton(s.headline)
	buys := b != nil && b.state != refuses && s.byHeadline(b.block.FirstRun)
	unstated := !stated(func(listing) bool { return true })
	f.Flag("-product: an amount is all it has", unstated && !buys && found.InStock.IsNull())
	f.Flag("-product: neither a price nor markup", unstated && found.Price.IsNull())
	// Notices and service pages have buttons too.
	hasNoDetails := unstated && found.Price.IsNull() && len(found.Specs) == 0
	onlyButton := hasNoDetails && b != nil && found.StockBlock == b.block
	f.Flag("-product: a button is all it has", onlyButton)
	f.Flag("+product: a button buys it", buys && !onlyButton)
	f.Flag("+product: has a stock state", !found.InStock.IsNull() && !onlyButton)
	f.Add("-product: many buttons buy", scale(max(0, len(s.buttons)-2)))
	f.Flag("+product: has specifications", len(found.Specs) > 0)
	return f
}
