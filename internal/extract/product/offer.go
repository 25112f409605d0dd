package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// offer is the terms that markup or a script states for a product, or for one variant or seller of it.
type offer struct {
	// id, title and url tell a variant from the others.
	id, title, url string
	gtin           string
	// price is zero if there is none.
	price    decimal.Decimal
	currency string
	inStock  radar.Value
	// later is true for a pre-order or a back order, whose button works though nothing is in stock.
	later bool
	// highest is the top of a range of prices; zero if there is no range.
	highest decimal.Decimal
	seller  string
	used    bool
	// isChoice is true where the shop itself calls it a variant, which it stays when it is the last one left.
	isChoice bool
}

func (o offer) priced() bool { return o.price.IsPositive() }

func (o offer) offered() bool { return o.priced() || !o.inStock.IsNull() }

func (o offer) available() bool { return o.inStock.Equal(radar.Bool(true)) }

func (o offer) soldOut() bool { return o.inStock.Equal(radar.Bool(false)) }

// or fills the gaps of o from other. A currency stays with its price.
func (o offer) or(other offer) offer {
	if !o.priced() && other.priced() {
		o.price, o.highest = other.price, other.highest
		o.currency = cmp.Or(other.currency, o.currency)
	}
	if o.price.Equal(other.price) {
		o.currency = cmp.Or(o.currency, other.currency)
	}
	if o.inStock.IsNull() {
		o.inStock, o.later = other.inStock, other.later
	}
	o.id = cmp.Or(o.id, other.id)
	o.title = cmp.Or(o.title, other.title)
	o.url = cmp.Or(o.url, other.url)
	o.gtin = cmp.Or(o.gtin, other.gtin)
	o.used = o.used || other.used
	return o
}

// listing is one product as one source describes it.
type listing struct {
	source Source
	name   string
	gtin   string
	offers []offer
	// likeness is that of its name to the page's. Scripts also say by a member's name which product is meant.
	likeness float64
	called   bool

	// doubtful is true if it is probably another product.
	doubtful bool
	// terms stand for the product as a whole, or for the variant that the address names, if addressed is true.
	terms     offer
	addressed bool
	// usedPrices are those of second-hand offers beside new ones.
	usedPrices []decimal.Decimal
}

// onlyName is the name that all the listings bear; "" if they differ.
func onlyName(listings []listing) string {
	if len(listings) == 0 || slices.ContainsFunc(listings, func(l listing) bool { return l.name != listings[0].name }) {
		return ""
	}
	return listings[0].name
}

// keepMain keeps those of a source's listings that are named most like the page.
func (s *shop) keepMain(listings []listing) {
	const limit = 3
	if len(listings) == 0 {
		return
	}
	several := onlyName(listings) == "" && len(listings) > 1
	namedElsewhere := false
	for i := range listings {
		l := &listings[i]
		l.likeness = s.likeness(l.name)
		namedElsewhere = namedElsewhere || l.likeness > 0
		s.settle(l)
	}
	slices.SortStableFunc(listings, func(a, b listing) int {
		return cmp.Or(
			trueFirst(a.terms.offered(), b.terms.offered()),
			cmp.Compare(b.likeness, a.likeness),
			trueFirst(a.addressed, b.addressed),
			trueFirst(a.called, b.called),
			trueFirst(a.terms.priced(), b.terms.priced()),
			a.terms.price.Cmp(b.terms.price),
		)
	})
	best := listings[0]
	rivalled := slices.ContainsFunc(listings, func(l listing) bool { return l.terms.priced() && !l.terms.price.Equal(best.terms.price) })
	mayBeAnother := several && rivalled || best.name != "" && namedElsewhere
	unlike := best.likeness == 0 && mayBeAnother
	strayScript := best.source == Script && best.likeness == 0 && s.headline != nil
	kept := 0
	for _, l := range listings {
		l.doubtful = unlike || strayScript
		equal := l.likeness == best.likeness && l.addressed == best.addressed && !l.doubtful
		if kept == 0 || kept < limit && equal {
			s.listings = append(s.listings, l)
			kept++
		}
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// settle works out a listing's terms so that neither the order of its offers nor one selling out moves the price.
func (s *shop) settle(l *listing) {
	if slices.ContainsFunc(l.offers, func(o offer) bool { return !o.used }) {
		for _, o := range l.offers {
			if o.used {
				l.usedPrices = append(l.usedPrices, o.price)
			}
		}
		l.offers = slices.DeleteFunc(l.offers, func(o offer) bool { return o.used })
	}
	if named := s.addressedOffers(l.offers); len(named) > 0 {
		l.terms, l.addressed = sumUp(named), true
		return
	}
	l.terms = sumUp(l.offers)
}

// sumUp is the lowest price of some offers, in stock if any of them is.
func sumUp(offers []offer) (all offer) {
	var highest decimal.Decimal
	for _, o := range offers {
		if o.priced() && (!all.priced() || o.price.LessThan(all.price)) {
			all.price, all.currency, all.used = o.price, o.currency, o.used
		}
		if o.available() || all.inStock.IsNull() {
			all.inStock, all.later = o.inStock, o.later
		}
		all.currency = cmp.Or(all.currency, o.currency)
		highest = decimal.Max(highest, o.price, o.highest)
	}
	if highest.GreaterThan(all.price) {
		all.highest = highest
	}
	return all
}

// has reports whether an amount is the price of one of the listing's offers.
func (l *listing) has(amount decimal.Decimal) bool {
	return slices.ContainsFunc(l.offers, func(o offer) bool { return o.price.Equal(amount) })
}

// spans reports whether an amount is within the listing's range of prices.
func (l *listing) spans(amount decimal.Decimal) bool {
	return amount.GreaterThan(l.terms.price) && !amount.GreaterThan(l.terms.highest)
}

var machineNumber = lazy.Regexp(`^\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$`)

// statedPrice reads a price meant for machines, which many shops write for people all the same.
func (s *shop) statedPrice(text, currency string) offer {
	o := offer{currency: value.CurrencyCode(currency, s.Currency, s.Locale)}
	if text == "" {
		return o
	}
	if machineNumber().MatchString(text) {
		amount, _ := radar.NumberLiteral(text).Decimal()
		// Programs print binary fractions, such as 9.9900000000000002.
		o.price = amount.Round(6)
	} else if money, ok := value.Price(text, s.Locale); ok {
		o.price = money.Amount
		o.currency = cmp.Or(o.currency, value.SettleCurrency(text, money.Currency, s.Currency, s.Locale))
	}
	return o
}

var wordBreaks = strings.NewReplacer(" ", "", "_", "", "-", "")

// statedStock reads a state of schema.org or OpenGraph, a flag, a count or a phrase.
// What cannot be shipped yet is out of stock, so that its release is the restock.
func (s *shop) statedStock(text string) offer {
	switch wordBreaks.Replace(schemaTerm(text)) {
	case "":
		return offer{}
	case "instock", "limitedavailability", "onlineonly", "instoreonly", "madetoorder", "true":
		return offer{inStock: radar.Bool(true)}
	case "outofstock", "oos", "soldout", "discontinued", "reserved", "pending", "false":
		return offer{inStock: radar.Bool(false)}
	}
	inStock, known := value.Stock(text, s.StockPhrases)
	if !known {
		inStock, known = value.Stock(schemaTerm(text), s.StockPhrases)
	}
	if !known {
		return offer{}
	}
	return offer{inStock: radar.Bool(inStock), later: value.IsPreorder(schemaTerm(text))}
}
