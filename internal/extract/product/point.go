package product

import (
	"slices"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// Sighting is a price where the page shows it.
type Sighting struct {
	Amount decimal.Decimal
	// Blocks each hold its digits. The first has all of it, with the currency and the cents.
	Blocks []*page.Block
	// InSentence is true for an amount that a text only mentions.
	InSentence bool
}

func (s *shop) sighting(t *tag) Sighting {
	return Sighting{Amount: t.Amount, Blocks: []*page.Block{s.whole(t), t.block}, InSentence: !t.alone}
}

// Owns reports whether nothing speaks against a block being about this product, as its place among other products would.
func (p *Product) Owns(b *page.Block) bool { return p.shop.own(b) }

// PriceAt returns the price that a block shows, or shows a piece of, wherever it is on the page.
// Of several in the block it takes the likeliest to be paid.
func (p *Product) PriceAt(b *page.Block) (Sighting, bool) {
	if runCount(b) == 0 || runCount(b) > 2*tagRuns {
		return Sighting{}, false
	}
	touches := func(t *tag) bool { return b.Holds(t.block) || t.first <= b.FirstRun && b.EndRun <= t.end }
	for _, price := range p.Prices {
		if price.tag != nil && touches(price.tag) {
			return p.shop.sighting(price.tag), true
		}
	}
	// Whoever points at a block has settled that it is about the product.
	near := *p.shop
	near.from, near.to = max(0, b.FirstRun-tagRuns), min(len(near.runs), b.EndRun+tagRuns)
	near.places = slices.Repeat([]place{placed}, len(near.places))
	tags := slices.DeleteFunc(near.tags(), func(t *tag) bool { return !touches(t) })
	if len(tags) > 0 {
		return near.sighting(tags[max(0, slices.IndexFunc(tags, (*tag).mayBePaid))]), true
	}
	text := oneLine(b.Text())
	if own := value.Mentions(text, near.Locale); len(own) == 1 && own[0].Before+own[0].After == "" {
		return Sighting{Amount: own[0].Amount, Blocks: []*page.Block{b}}, true
	}
	// A number with no sign or label is a price if another source calls it one.
	money, isAmount := value.Price(text, near.Locale)
	stated := slices.ContainsFunc(p.Prices, func(price Price) bool { return price.Amount.Equal(money.Amount) })
	return Sighting{Amount: money.Amount, Blocks: []*page.Block{b}}, isAmount && stated && bareAmount().MatchString(text)
}

// PricesAfter returns where the page shows the price that was last known to be so much, the likeliest first.
// That is the same amount if it can still be paid, since it may be a member's or one size's, and else the price to pay.
func (p *Product) PricesAfter(last decimal.Decimal) (found []Sighting) {
	toPay, known := p.Price.Decimal()
	var same, current, regular []Sighting
	for _, price := range p.Prices {
		t := price.tag
		if t == nil || !t.mayBePaid() && price.Block != p.PriceBlock {
			continue
		}
		isToPay := known && t.Amount.Equal(toPay)
		isSame := t.Amount.Equal(last) && p.Owns(t.block)
		switch at := p.shop.sighting(t); {
		case isToPay && t.isRegular():
			regular = append(regular, at)
		case isToPay:
			current = append(current, at)
		case !isSame:
		case !known || last.LessThan(toPay) || !t.isRegular() && !p.isUndercut(t):
			same = append(same, at)
		}
	}
	if len(same) > 0 {
		return same
	}
	return append(current, regular...)
}

// isRegular reports whether a tag is called the list price or the like, which stays put during a sale.
func (t *tag) isRegular() bool {
	return t.role == value.Fallback || t.words.Has(page.WordFallback) && !t.words.Has(page.WordSale)
}

// isUndercut reports whether the price to pay stands right beside a tag.
func (p *Product) isUndercut(t *tag) bool {
	return slices.ContainsFunc(p.Prices, func(price Price) bool {
		return price.tag != nil && price.Block == p.PriceBlock && price.tag.adjoins(t)
	})
}
