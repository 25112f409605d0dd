package radar

import (
	"cmp"
	"slices"
	"strings"
)

// TargetSummary is the little of a target's State that a table of many targets needs.
type TargetSummary struct {
	// Record has the first of the target's own values, each under its path.
	Record
	Items int `json:"items,omitempty"`
	// TargetCurrency is that of the State's Goal.
	TargetCurrency string `json:"target_currency,omitempty"`
	Quote          Quote  `json:"-"`
}

// Quote is what a shop asks for its product.
type Quote struct {
	// Price is that of the cheapest variant in stock, if there are variants. It is null if the page has none.
	Price    Value
	Currency string
	SoldOut  bool
	// GTIN has 14 digits, or none. For variants that each have their own it lists those, sorted and between spaces.
	GTIN string
	// Unsettled is true while the price or the stock state flaps, or waits to be confirmed.
	Unsettled bool
}

// Maker is the start of the variants' bar codes, which stands for who makes them. It is empty unless there are several.
func (o Quote) Maker() string {
	const digits = 8
	if !strings.Contains(o.GTIN, " ") {
		return ""
	}
	return o.GTIN[:digits]
}

// Codes are what links a page to others: one in common is enough. A page of variants shares none with a page
// of just one of them, since its price may be another's.
func (o Quote) Codes() []string {
	codes := strings.Fields(o.GTIN)
	for i, code := range codes {
		codes[i] = o.Maker() + code
	}
	return codes
}

// CanBeBought takes an unknown stock state for in stock, since many shops state only the opposite.
func (o Quote) CanBeBought() bool {
	amount, _ := o.Price.Float()
	return amount > 0 && !o.SoldOut
}

// Undercuts reports whether o costs less than another offer in the same currency.
func (o Quote) Undercuts(other Quote) bool {
	own, _ := o.Price.Decimal()
	theirs, _ := other.Price.Decimal()
	return o.Currency == other.Currency && own.LessThan(theirs)
}

// Quote reads the price and stock state of a page or an item.
func (r Record) Quote() Quote {
	o := Quote{SoldOut: r.Fields.Get(FieldInStock).Equal(Bool(false)), Currency: r.Notes[FieldPrice].Currency}
	if price := r.Fields.Get(FieldPrice); price.Kind() == NumberValue {
		o.Price = price
	}
	if stated := r.Fields.Get(FieldCurrency).String(); o.Currency == "" && len(stated) == len("EUR") {
		o.Currency = stated
	}
	return o
}

// HasPricedVariants reports whether a product is bought as one of its items.
func (s State) HasPricedVariants() bool {
	isPriced := func(item Item) bool { return !item.Fields.Get(FieldPrice).IsNull() }
	return s.Shape.Kind == KindProduct && slices.ContainsFunc(s.Snapshot.Items, isPriced)
}

// Quote is the best that the target's page offers.
func (s State) Quote() Quote {
	own := s.Snapshot.Quote()
	best := own
	if s.HasPricedVariants() && !own.SoldOut {
		best.SoldOut = true
		for _, item := range s.Snapshot.Items {
			variant := item.Quote()
			variant.Currency = cmp.Or(variant.Currency, own.Currency)
			if variant.Price.IsNull() {
				variant.Price = own.Price
			}
			if variant.CanBeBought() && (best.SoldOut || variant.Undercuts(best)) {
				best = variant
			}
		}
	}
	best.GTIN = s.GTIN
	isTerms := func(e *StoredEvent) bool { return e != nil && (e.Field == FieldPrice || e.Field == FieldInStock) }
	for _, p := range s.Pending {
		best.Unsettled = best.Unsettled || isTerms(&p.Event)
	}
	for _, flap := range s.Flaps {
		best.Unsettled = best.Unsettled || isTerms(flap.Last)
	}
	return best
}

// Goal is a `target_price`, with what has been told of it.
type Goal struct {
	Price Value `json:"price,omitzero"`
	// Currency is the one that the user named, or else the page's when the price was set.
	Currency string `json:"currency,omitempty"`
	// Reached holds the keys of the items that have been told and are still at or under it. The page's own is empty.
	Reached []string `json:"reached,omitempty"`
}

// Admits reports whether something can be bought for the goal's price or less.
// A page that names no currency is taken to be in the goal's.
func (g Goal) Admits(o Quote) bool {
	limit := Quote{Price: g.Price, Currency: o.Currency}
	sameCurrency := o.Currency == g.Currency || o.Currency == ""
	return o.CanBeBought() && sameCurrency && !limit.Undercuts(o)
}
