package extract

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// maxSchemaVisits bounds the walk of a graph whose references may loop.
const maxSchemaVisits = 10_000

// schemaGraph is a page's schema.org things, as decoded JSON-LD.
type schemaGraph struct {
	*conventions
	page   *url.URL
	byID   map[string]any
	visits int
}

// schemaOffer reads the product on offer that the page is about, or else the first other thing that is on offer.
func (rd *reading) schemaOffer(roots []any, names []string) offer {
	g := schemaGraph{conventions: rd.conventions, page: rd.reply.address(), byID: map[string]any{}}
	things := mainThings(nil, roots)
	for _, thing := range things {
		if id := schemaText(thing, "@id"); id != "" && len(children(thing)) > len(children(g.byID[id])) {
			g.byID[id] = thing
		}
	}
	var named, other offer
	var products []offer
	for _, thing := range things {
		switch {
		case hasType(thing, "product", "productgroup", "individualproduct", "productmodel"):
			o := g.product(thing)
			if o.offered() {
				products = append(products, o)
			} else {
				named.title = cmp.Or(named.title, o.title)
			}
		case other.offered():
		case hasType(thing, "offer", "aggregateoffer"):
			other = g.offer(thing)
			other.title = schemaText(member(thing, "itemOffered"), "name")
		case member(thing, "offers") != nil:
			other = g.product(thing)
		}
	}
	if len(products) > 0 {
		return mainProduct(products, names, named)
	}
	if other.offered() {
		return named.or(other)
	}
	return named
}

// mainProduct picks the product that bears one of the page's names. Several others are a category or
// recommendations, and so is a single one beside an unpriced product that does bear the name.
func mainProduct(products []offer, names []string, unpriced offer) offer {
	var titles []wording
	for _, name := range names {
		titles = append(titles, wordingOf(name))
	}
	likeness := func(o offer) (most float64) {
		words := wordingOf(o.title)
		for _, title := range titles {
			most = max(most, words.likeness(title))
		}
		return most
	}
	best := slices.MaxFunc(products, func(a, b offer) int { return cmp.Compare(likeness(a), likeness(b)) })
	several := slices.ContainsFunc(products, func(o offer) bool { return o.title != best.title && !o.price.Equal(best.price) })
	if likeness(best) == 0 && (several || best.title != "" && likeness(unpriced) > 0) {
		return unpriced
	}
	return best
}

// mainThings flattens what a page is about, leaving out lists and related products.
func mainThings(things []any, v any) []any {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			things = mainThings(things, element)
		}
	case map[string]any:
		things = append(things, v)
		for _, name := range []string{"@graph", "mainEntity", "mainEntityOfPage", "object"} {
			things = mainThings(things, v[name])
		}
	}
	return things
}

// linked returns the things under a property, following references.
func (g *schemaGraph) linked(thing any, property string) []any {
	var things []any
	for _, v := range asList(member(thing, property)) {
		if g.visits++; g.visits > maxSchemaVisits {
			break
		}
		if full, ok := g.byID[schemaText(v, "@id")]; ok && len(children(v)) <= 2 { // an id, and perhaps a type
			v = full
		}
		things = append(things, asList(v)...)
	}
	return things
}

func (g *schemaGraph) product(thing any) offer {
	var offers []offer
	for _, v := range g.linked(thing, "offers") {
		offers = append(offers, g.offer(v))
	}
	for _, v := range g.linked(thing, "hasVariant") {
		offers = append(offers, g.product(v))
	}
	// Some shops put the price on the product itself.
	return offer{title: schemaText(thing, "name")}.or(g.choose(offers)).or(g.terms(thing))
}

func (g *schemaGraph) offer(thing any) offer {
	o := g.terms(thing)
	for _, v := range g.linked(thing, "priceSpecification") {
		reference := slices.Contains([]string{"listprice", "strikethroughprice", "msrp", "srp"}, schemaTerm(schemaText(v, "priceType")))
		if !reference && member(v, "validForMemberTier") == nil && !hasType(v, "deliverychargespecification") {
			o = o.or(g.terms(v))
		}
	}
	var offers []offer
	for _, v := range g.linked(thing, "offers") {
		offers = append(offers, g.offer(v))
	}
	return o.or(g.choose(offers))
}

// terms reads what a thing itself says of price and stock.
func (g *schemaGraph) terms(thing any) offer {
	currency := schemaText(thing, "priceCurrency")
	o := g.statedStock(schemaText(thing, "availability"))
	o.url = schemaText(thing, "url")
	for _, property := range []string{"price", "lowPrice", "minPrice"} {
		o = o.or(g.statedPrice(schemaText(thing, property), currency))
	}
	o.highest, _ = g.statedPrice(schemaText(thing, "highPrice"), currency).price.Decimal()
	return o
}

// choose prefers the variant that the address names, then one that has a price, then one that can be bought.
func (g *schemaGraph) choose(offers []offer) offer {
	var best offer
	bestMerit := -1
	for _, o := range offers {
		merit := 0
		for _, good := range []bool{o.offered() && g.namesVariant(o.url), !o.price.IsNull(), o.inStock.String() == "true"} {
			if merit *= 2; good {
				merit++
			}
		}
		if merit > bestMerit {
			best, bestMerit = o, merit
		}
	}
	// An address without a query fits the page whatever its variant.
	if !strings.Contains(best.url, "?") || !g.namesVariant(best.url) {
		for _, o := range offers {
			if amount, ok := o.price.Decimal(); ok {
				best.highest = decimal.Max(best.highest, amount)
			}
		}
	}
	return best
}

func (g *schemaGraph) namesVariant(link string) bool {
	if g.page == nil || link == "" {
		return false
	}
	variant, err := g.page.Parse(link)
	if err != nil || variant.Path != g.page.Path {
		return false
	}
	query := g.page.Query()
	for name, values := range variant.Query() {
		if !slices.Equal(query[name], values) {
			return false
		}
	}
	return true
}

// member looks a name up in an object; shops also write "Offers" and "pricecurrency".
func member(v any, name string) any {
	object, _ := v.(map[string]any)
	if found, ok := object[name]; ok {
		return found
	}
	var spelling string
	for other := range object {
		if strings.EqualFold(other, name) {
			spelling = max(spelling, other)
		}
	}
	if spelling == "" {
		return nil
	}
	return object[spelling]
}

func asList(v any) []any {
	if list, ok := v.([]any); ok || v == nil {
		return list
	}
	return []any{v}
}

// schemaText returns the first text or number under a property.
func schemaText(thing any, property string) string {
	for _, v := range asList(member(thing, property)) {
		var text string
		switch v := v.(type) {
		case string:
			text = fold(unescape(v))
		case json.Number:
			text = v.String()
		case map[string]any:
			if text = schemaText(v, "@value"); text == "" && property == "availability" {
				text = schemaText(v, "@id")
			}
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// schemaTerm reduces "https://schema.org/InStock" to "instock".
func schemaTerm(text string) string {
	text = strings.TrimRight(text, "/")
	return strings.ToLower(text[strings.LastIndexAny(text, "/:#")+1:])
}

func hasType(thing any, types ...string) bool {
	return slices.ContainsFunc(asList(member(thing, "@type")), func(v any) bool {
		text, _ := v.(string)
		return slices.Contains(types, schemaTerm(text))
	})
}
