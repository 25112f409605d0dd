package product

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// prices ranks every amount that may be the price to pay.
func (s *shop) prices() []Price {
	tags := s.tags()
	reinstateGross(tags)
	prices := slices.Concat(s.shownPrices(tags), s.statedPrices(tags))
	held := s.heldPrices()
	for _, h := range held {
		p := Price{Claim: Claim{Source: Held}, Amount: h.price, currency: h.currency}
		p.Features.Flag("held in an attribute", true)
		p.Features.Flag("-held, beside other amounts", h.hasRival(held))
		p.Features.Flag("-held, while a price is shown", slices.ContainsFunc(tags, s.isClear))
		prices = append(prices, p)
	}
	prices = slices.DeleteFunc(prices, func(p Price) bool { return s.isRuledOut(p.Amount) })
	for i := range prices {
		prices[i].Answer = prices[i].Amount.String()
	}
	return ranked(PriceModel, prices, func(p *Price) *Claim { return &p.Claim })
}

func (h held) hasRival(all []held) bool {
	return slices.ContainsFunc(all, func(other held) bool { return !other.price.Equal(h.price) })
}

// isRuledOut reports whether markup gives an amount to a used copy, or to another variant than the address names.
func (s *shop) isRuledOut(amount decimal.Decimal) bool {
	return slices.ContainsFunc(s.listings, func(l listing) bool {
		if l.doubtful || l.terms.price.Equal(amount) {
			return false
		}
		if l.has(amount) {
			return l.addressed && l.terms.priced()
		}
		return slices.ContainsFunc(l.usedPrices, amount.Equal)
	})
}

// choosePrice takes the best price if it is likelier right than wrong.
func (s *shop) choosePrice(found *Product) {
	if len(found.Prices) == 0 || found.Prices[0].Confidence <= even {
		return
	}
	amount := s.steady(found.Prices[0].Amount)
	isStated := slices.ContainsFunc(s.listings, func(l listing) bool { return !l.doubtful && l.terms.priced() })
	if best := found.Prices[0].tag; best != nil && !isStated {
		amount = s.cheapestSeller(best, found.Prices).Amount
	}
	var shown *tag
	var stated string
	for _, p := range found.Prices {
		if p.Amount.Equal(amount) {
			shown = cmp.Or(shown, p.tag)
			stated = cmp.Or(stated, p.currency)
		}
	}
	found.Price, found.Currency = radar.Number(amount), stated
	if shown != nil {
		found.PriceBlock = s.whole(shown)
	}
	switch {
	case stated != "":
	case shown != nil:
		found.Currency = s.currencyShown(shown, s.statedCurrency())
	default:
		found.Currency = s.statedCurrency()
	}
}

// steady undoes a shop's moving on to a dearer offer when a cheaper one sells out. Variants that
// can be told apart need none of this, since each is followed by itself.
func (s *shop) steady(amount decimal.Decimal) decimal.Decimal {
	for _, l := range s.listings {
		if l.doubtful || l.addressed || !l.has(amount) {
			continue
		}
		if len(variantsOf(l)) > 1 || ofSeveralSellers(l.offers) {
			continue
		}
		cheaper := slices.DeleteFunc(slices.Clone(l.offers), func(o offer) bool { return !o.priced() || !o.price.LessThan(amount) })
		if sumUp(cheaper).soldOut() {
			return l.terms.price
		}
	}
	return amount
}

func ofSeveralSellers(offers []offer) bool {
	return slices.ContainsFunc(offers, func(o offer) bool { return o.seller != offers[0].seller })
}

// statedCurrency is the one that markup, the target's settings or a script names.
func (s *shop) statedCurrency() string {
	var marked, scripted string
	for _, l := range s.listings {
		if l.source == Script {
			scripted = cmp.Or(scripted, l.terms.currency)
		} else {
			marked = cmp.Or(marked, l.terms.currency)
		}
	}
	return cmp.Or(marked, s.Currency, scripted, s.scriptCurrency)
}

// currencyShown reads a tag's sign in the light of what other sources state.
func (s *shop) currencyShown(t *tag, stated string) string {
	read := t.Currency
	if read == value.Currency(t.text, s.Locale) {
		read = value.Currency(t.text, s.region())
	}
	return value.SettleCurrency(t.text, read, stated, s.Locale)
}
