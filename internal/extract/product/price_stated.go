package product

import (
	"slices"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/extract/rank"
)

// statedPrices are the candidates of markup and scripts.
func (s *shop) statedPrices(tags []*tag) (prices []Price) {
	clearTags := slices.DeleteFunc(slices.Clone(tags), func(t *tag) bool { return !s.isClear(t) })
	for i, l := range s.listings {
		repeated := slices.ContainsFunc(s.listings[:i], func(other listing) bool {
			return other.source == l.source && other.terms.price.Equal(l.terms.price)
		})
		if !l.terms.priced() || repeated {
			continue
		}
		p := Price{Claim: Claim{Source: l.source}, Amount: l.terms.price, currency: l.terms.currency}
		f := &p.Features
		f.Flag("stated", true)
		f.Flag("-stated by a script", l.source == Script)
		f.Add("+stated, named like the page", l.likeness)
		f.Flag("-stated, of another product", l.doubtful)
		f.Flag("-stated, of a used copy", l.terms.used && !s.isUsed)
		f.Flag("+stated, as another source does", s.isSeconded(l))
		s.compareWithShown(f, l, tags, clearTags)
		prices = append(prices, p)
	}
	return prices
}

func (s *shop) isSeconded(l listing) bool {
	return slices.ContainsFunc(s.listings, func(other listing) bool {
		return other.source != l.source && other.terms.price.Equal(l.terms.price)
	})
}

// compareWithShown adds what the visible page makes of a stated price.
func (s *shop) compareWithShown(f *rank.Features, l listing, tags, clearTags []*tag) {
	amount := l.terms.price
	var shown, toPay bool
	for _, t := range tags {
		if t.Amount.Equal(amount) {
			shown = shown || !t.mayBePaid()
			toPay = toPay || t.mayBePaid() && t.alone
		}
	}
	anyClear := func(holds func(t *tag) bool) bool { return slices.ContainsFunc(clearTags, holds) }
	anyTag := func(holds func(t *tag) bool) bool { return slices.ContainsFunc(tags, holds) }
	f.Flag("+stated, and shown", toPay)
	if toPay {
		f.Flag("-stated, and shown beside a lower price", anyClear(func(t *tag) bool { return t.undercuts(amount, tags) }))
		return
	}
	f.Flag("-stated, but shown only as not to pay", shown && len(clearTags) > 0)
	f.Flag("-stated, while another price is clearly shown", anyClear(func(t *tag) bool { return isAlike(t.Amount, amount) }))
	f.Flag("-stated, while the page shows what another source states", anyTag(func(t *tag) bool {
		states := func(l listing) bool { return !l.doubtful && l.terms.price.Equal(t.Amount) }
		return t.mayBePaid() && t.alone && slices.ContainsFunc(s.listings, states)
	}))
	f.Flag("-stated, while another of its offers is shown", anyClear(func(t *tag) bool { return l.spans(t.Amount) }))
	f.Flag("-stated, while another currency is shown", l.terms.currency != "" && anyClear(func(t *tag) bool {
		return s.currencyShown(t, l.terms.currency) != l.terms.currency
	}))
	// Markup in cents, or with a mark for thousands that machines take for a point.
	misScaled := func(other decimal.Decimal) bool { return other.Shift(2).Equal(amount) || other.Shift(-3).Equal(amount) }
	f.Flag("-stated, in cents or thousands", anyTag(func(t *tag) bool { return misScaled(t.Amount) }) ||
		slices.ContainsFunc(s.listings, func(other listing) bool { return other.terms.price.Shift(2).Equal(amount) }))
}

// isAlike reports whether one price could be an outdated other. A very different amount is the price of something else.
func isAlike(shown, stated decimal.Decimal) bool {
	ratio := ratioOf(shown, stated)
	return ratio < 2 && ratio > 1.0/3
}

func ratioOf(a, b decimal.Decimal) float64 { return a.InexactFloat64() / b.InexactFloat64() }

// undercuts reports whether a tag is a lower price that directly follows or precedes one of an amount.
func (t *tag) undercuts(amount decimal.Decimal, tags []*tag) bool {
	return t.Amount.LessThan(amount) && isAlike(t.Amount, amount) && slices.ContainsFunc(tags, func(other *tag) bool {
		return other.Amount.Equal(amount) && t.adjoins(other)
	})
}
