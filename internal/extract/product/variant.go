package product

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// maxMenuParts is how much of a menu is searched for its options.
const maxMenuParts = 5000

// Variant is one size, colour or model of a product.
type Variant struct {
	// Key tells it from the others, from one scan to the next.
	Key, Title string
	Price      radar.Value
	Currency   string
	InStock    radar.Value
}

// variants come from the source that says most about them, ordered by key.
func (s *shop) variants(found *Product) []Variant {
	var best []Variant
	for _, l := range s.listings {
		if l.addressed && !l.doubtful {
			return nil
		}
		if variants := variantsOf(l); !l.doubtful && s.inSameMoney(l, found) && knownStates(variants) > knownStates(best) {
			best = variants
		}
	}
	if best == nil {
		best = variantsOf(listing{offers: s.menuOffers(found)})
	}
	// Markup that has the prices before a sale says nothing of what each variant costs.
	outdated := !found.Price.IsNull() && !slices.ContainsFunc(best, func(v Variant) bool { return v.Price.Equal(found.Price) })
	for i := range best {
		best[i].Currency = cmp.Or(best[i].Currency, found.Currency)
		if outdated {
			best[i].Price = radar.Value{}
		}
	}
	return best
}

// inSameMoney is false for a listing in cents, or in another currency than the page shows.
func (s *shop) inSameMoney(l listing, found *Product) bool {
	price, ok := found.Price.Decimal()
	if !ok {
		return true
	}
	otherCurrency := l.terms.currency != "" && found.Currency != "" && l.terms.currency != found.Currency
	return !otherCurrency && (l.has(price) || !l.has(price.Shift(2)))
}

// knownStates grades a set of variants: 0 for none, then more with names that people can read, prices and stock.
func knownStates(variants []Variant) (grade int) {
	for _, known := range [...]func(Variant) bool{
		func(Variant) bool { return true },
		func(v Variant) bool { return v.Title != v.Key },
		func(v Variant) bool { return !v.Price.IsNull() },
		func(v Variant) bool { return !v.InStock.IsNull() },
	} {
		if slices.ContainsFunc(variants, known) {
			grade++
		}
	}
	return grade
}

// variantsOf is nil unless a listing has offers that can be told apart by more than their seller.
func variantsOf(l listing) []Variant {
	if len(l.offers) == 0 || len(l.offers) == 1 && !l.offers[0].isChoice {
		return nil
	}
	keyOf := telling(l.offers, func(o offer) string { return o.id }, func(o offer) string { return o.title }, optionsInURL)
	if keyOf == nil {
		return nil
	}
	groups := map[string][]offer{}
	for _, o := range l.offers {
		groups[keyOf(o)] = append(groups[keyOf(o)], o)
	}
	titleOf := telling(l.offers, func(o offer) string { return o.title }, optionsInURL)
	var variants []Variant
	for key, offers := range groups {
		terms := sumUp(offers)
		v := Variant{Key: key, Title: key, Currency: terms.currency, InStock: terms.inStock}
		if titleOf != nil {
			v.Title = titleOf(offers[0])
		}
		if terms.priced() {
			v.Price = radar.Number(terms.price)
		}
		variants = append(variants, v)
	}
	slices.SortFunc(variants, func(a, b Variant) int { return cmp.Compare(a.Key, b.Key) })
	return variants
}

// telling returns the trait that every offer has and that tells most of them apart; nil if none tells any.
func telling(offers []offer, traits ...func(offer) string) (best func(offer) string) {
	most := min(1, len(offers)-1)
	for _, trait := range traits {
		values := map[string]bool{}
		for _, o := range offers {
			values[trait(o)] = true
		}
		if !values[""] && len(values) > most {
			best, most = trait, len(values)
		}
	}
	return best
}

// optionsInURL is the values in an offer's query, such as "L" for "?size=L".
func optionsInURL(o offer) string {
	_, query, _ := strings.Cut(o.url, "?")
	var options []string
	for pair := range strings.SplitSeq(query, "&") {
		name, option, _ := strings.Cut(pair, "=")
		if option, err := url.QueryUnescape(option); err == nil && !strings.HasPrefix(name, "utm_") {
			options = append(options, option)
		}
	}
	return oneLine(strings.Join(options, " "))
}

// addressedOffers are those that the address names; none if it fits them all or none of them.
func (s *shop) addressedOffers(offers []offer) (named []offer) {
	if s.Address == nil {
		return nil
	}
	query := s.Address.Query()
	most := 0
	for _, o := range offers {
		switch fit := s.fit(o, query); {
		case !o.offered() || fit == 0 || fit < most:
		case fit > most:
			named, most = []offer{o}, fit
		default:
			named = append(named, o)
		}
	}
	const samePath = 1
	if len(named) == len(offers) && (len(offers) > 1 || most == samePath) {
		return nil
	}
	return named
}

// fit counts what an offer's address has in common with the page's. It is 0 if they differ in anything.
func (s *shop) fit(o offer, query url.Values) int {
	for name, values := range query {
		namesOffer := len(o.id) >= 3 && slices.Contains(values, o.id) && !strings.HasPrefix(name, "utm_")
		if namesOffer || name == "variant" && values[0] == o.id {
			return 1 + len(query)
		}
	}
	link, err := s.Address.Parse(o.url)
	// A shop reaches one product by several paths, such as through a collection.
	if o.url == "" || err != nil || path.Base(link.Path) != path.Base(s.Address.Path) {
		return 0
	}
	fit := 1
	if link.Fragment != "" && link.Fragment == s.Address.Fragment {
		fit++
	}
	missing := 0
	for name, values := range link.Query() {
		switch {
		case slices.Equal(query[name], values):
			fit++
		case query.Has(name):
			return 0
		default:
			missing++
		}
	}
	if missing > 0 && fit == 1 {
		return 0
	}
	return fit
}

// menuOffers reads the options of the one menu near the headline, if any of them has a price or they are sizes or colours.
func (s *shop) menuOffers(found *Product) []offer {
	var menus []*page.Block
	for _, b := range s.nearBlocks() {
		if b.DataAtom == atom.Select && s.byHeadline(b.FirstRun) && s.own(b) && !isQuantity(b) {
			menus = append(menus, b)
		}
	}
	if len(menus) != 1 || found.Price.IsNull() {
		return nil
	}
	var offers []offer
	for _, b := range menus[0].Parts(maxMenuParts) {
		if b.DataAtom == atom.Option && !isPrompt(b) {
			offers = append(offers, s.menuOffer(b))
		}
	}
	price, _ := found.Price.Decimal()
	hasPrice := slices.ContainsFunc(offers, func(o offer) bool { return o.price.Equal(price) })
	isOption := (menus[0].Words() | page.WordsOf(menus[0].Attr("name"))).Has(page.WordOption) && !slices.ContainsFunc(offers, offer.priced)
	counts := len(offers) > 1 && offers[0].title == "1" && offers[1].title == "2"
	if !hasPrice && !isOption || counts || len(s.addressedOffers(offers)) > 0 {
		return nil
	}
	for i := range offers {
		offers[i].id = ""
		offers[i].isChoice = true
		if found.InStock.Equal(radar.Bool(false)) {
			offers[i].inStock = found.InStock
		}
	}
	return offers
}

// isPrompt reports whether an option only asks for a choice, as "Select a size" does.
func isPrompt(option *page.Block) bool {
	if page.HasAttr(option.Node, "value") && option.Attr("value") == "" {
		return true
	}
	return option.Place == 0 && value.IsAboutOption(option.Text()) && !hasDigit(option.Text())
}

// menuOffer reads an option such as "Large - $18.00 (sold out)". Its name leaves out whatever may change.
func (s *shop) menuOffer(option *page.Block) offer {
	text, amount := s.splitOption(option.Text())
	o := s.statedPrice(amount, "")
	o.currency = ""
	o.id = option.Attr("value")
	o.inStock = radar.Bool(!option.Says(page.WordDisabled))
	var name []string
	for _, clause := range clauses(text) {
		inStock, known := value.Stock(clause, s.StockPhrases)
		switch {
		case !known || len(name) == 0:
			name = append(name, clause)
		case !inStock:
			o.inStock = radar.Bool(false)
		}
	}
	o.title = strings.Join(name, " ")
	return o
}
