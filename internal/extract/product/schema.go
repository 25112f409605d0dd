package product

import (
	"cmp"
	"encoding/json"
	"html"
	"iter"
	"slices"
	"strings"
)

// These bound the walk of a graph whose references may loop.
const maxSchemaVisits, maxSchemaDepth = 100_000, 6

// thing is a schema.org object, as JSON-LD decodes.
type thing map[string]any

// graph is a page's things.
type graph struct {
	*shop
	byID          map[string]thing
	visits, depth int
}

// schemaListings reads the products of a graph. If none is on offer, it adds the first other thing that is.
func (s *shop) schemaListings(source Source, roots []any) (listings []listing) {
	g := graph{shop: s, byID: map[string]thing{}}
	things := mainThings(nil, roots)
	for _, t := range things {
		if id := t.text("@id"); id != "" && len(t) > len(g.byID[id]) {
			g.byID[id] = t
		}
	}
	var other listing
	for _, t := range things {
		switch {
		case t.is("product", "productgroup", "individualproduct", "productmodel"):
			listings = append(listings, listing{source: source, name: t.text("name"), gtin: t.gtin(), offers: g.product(t)})
		case other.offers != nil:
		case t.is("offer", "aggregateoffer"):
			other = listing{source: source, offers: g.offers(t)}
			for item := range g.linked(t, "itemOffered") {
				other.name = item.text("name")
			}
		case t.member("offers") != nil:
			other = listing{source: source, name: t.text("name"), offers: g.product(t)}
		}
	}
	if other.offers == nil || slices.ContainsFunc(listings, func(l listing) bool { return l.offers != nil }) {
		return listings
	}
	other.name = cmp.Or(onlyName(listings), other.name)
	return []listing{other}
}

// mainThings flattens what a page is about, leaving out lists and related products.
func mainThings(things []thing, v any) []thing {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			things = mainThings(things, element)
		}
	case map[string]any:
		things = append(things, v)
		for _, name := range [...]string{"@graph", "mainEntity", "mainEntityOfPage", "object"} {
			things = mainThings(things, v[name])
		}
	}
	return things
}

// linked yields the things under a property, following references. Each is counted as it is reached,
// so that the variants within the bound have their offers.
func (g *graph) linked(t thing, property string) iter.Seq[thing] {
	return func(yield func(thing) bool) {
		if v := t.member(property); v != nil {
			g.visit(v, yield)
		}
	}
}

func (g *graph) visit(v any, yield func(thing) bool) (more bool) {
	g.visits++
	if g.visits > maxSchemaVisits || g.depth > maxSchemaDepth {
		return false
	}
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			if !g.visit(element, yield) {
				return false
			}
		}
	case map[string]any:
		full, known := g.byID[thing(v).text("@id")]
		if !known || len(v) > 2 { // a reference has an id, and perhaps a type
			full = v
		}
		return yield(full)
	}
	return true
}

// descend returns the way back up.
func (g *graph) descend() func() {
	g.depth++
	return func() { g.depth-- }
}

// product returns the offers of a product's variants, or else its own.
func (g *graph) product(t thing) (offers []offer) {
	defer g.descend()()
	for variant := range g.linked(t, "hasVariant") {
		if variant.text("@id") != "" && variant.text("@id") == t.text("@id") {
			continue
		}
		identity := g.identity(variant)
		for _, o := range g.product(variant) {
			o.id, o.title = cmp.Or(identity.id, o.id), cmp.Or(identity.title, o.title)
			o.isChoice = true
			offers = append(offers, o.or(identity))
		}
	}
	if offers != nil {
		return offers
	}
	for o := range g.linked(t, "offers") {
		offers = append(offers, g.offers(o)...)
	}
	// Some shops put the price on the product itself.
	return inherit(offers, g.terms(t))
}

// offers returns an offer, or those that it sums up.
func (g *graph) offers(t thing) []offer {
	defer g.descend()()
	own := g.terms(t)
	for specification := range g.linked(t, "priceSpecification") {
		if isPriceToPay(specification) {
			own = own.or(g.terms(specification))
		}
	}
	var parts []offer
	for part := range g.linked(t, "offers") {
		parts = append(parts, g.offers(part)...)
	}
	if parts == nil {
		own = own.or(g.identity(t))
		for item := range g.linked(t, "itemOffered") {
			own = own.or(g.identity(item))
		}
		own.seller = t.text("seller")
	}
	return inherit(parts, own)
}

// inherit gives offers what their parent says for all of them. Without any, the parent is the offer.
func inherit(offers []offer, parent offer) []offer {
	if offers == nil && parent.offered() {
		return []offer{parent}
	}
	if slices.ContainsFunc(offers, offer.priced) {
		parent.price = offer{}.price
	}
	for i := range offers {
		offers[i] = offers[i].or(parent)
		offers[i].currency = cmp.Or(offers[i].currency, parent.currency)
	}
	return offers
}

func isPriceToPay(specification thing) bool {
	switch schemaTerm(specification.text("priceType")) {
	case "listprice", "strikethroughprice", "msrp", "srp":
		return false
	}
	return specification.member("validForMemberTier") == nil && !specification.is("deliverychargespecification")
}

// terms reads what a thing itself says of price and stock.
func (g *graph) terms(t thing) offer {
	currency := t.text("priceCurrency")
	price := offer{}
	for _, property := range [...]string{"price", "lowPrice", "minPrice"} {
		price = price.or(g.statedPrice(t.text(property), currency))
	}
	o := price.or(g.statedStock(t.text("availability")))
	o.highest = g.statedPrice(t.text("highPrice"), "").price
	switch strings.TrimSuffix(schemaTerm(t.text("itemCondition")), "condition") {
	case "used", "refurbished", "damaged":
		o.used = true
	}
	return o
}

// identity reads what tells a variant from the others.
func (g *graph) identity(t thing) offer {
	title := t.text("name")
	for _, property := range [...]string{"color", "size"} {
		option := t.text(property)
		if !hasPhrase(title, option) {
			title = strings.TrimSpace(title + " " + option)
		}
	}
	return offer{id: cmp.Or(t.text("sku"), t.text("gtin13"), t.text("gtin")), title: title, url: t.text("url"), gtin: t.gtin()}
}

// hasPhrase reports whether a text has some words, whole and in any case.
func hasPhrase(text, phrase string) bool {
	spaced := func(text string) string {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" ,/-()|", r) })
		return " " + strings.Join(words, " ") + " "
	}
	return phrase == "" || strings.Contains(spaced(text), spaced(phrase))
}

// member looks a name up; shops also write "Offers" and "pricecurrency".
func (t thing) member(name string) any {
	if found, ok := t[name]; ok {
		return found
	}
	var spelling string
	for other := range t {
		if len(other) == len(name) && strings.EqualFold(other, name) {
			spelling = max(spelling, other)
		}
	}
	if spelling == "" {
		return nil
	}
	return t[spelling]
}

func asList(v any) []any {
	if list, ok := v.([]any); ok || v == nil {
		return list
	}
	return []any{v}
}

// text returns the first text or number under a property. A thing there stands for its value, its name or its id.
func (t thing) text(property string) string {
	for _, v := range asList(t.member(property)) {
		var text string
		switch v := v.(type) {
		case string:
			text = oneLine(unescape(v))
		case json.Number:
			text = v.String()
		case map[string]any:
			text = cmp.Or(thing(v).text("@value"), thing(v).text("name"))
			if text == "" && !strings.Contains(strings.ToLower(property), "price") {
				text = thing(v).text("@id")
			}
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// unescape leaves a text without semicolons alone, so that "?a=1&copy=2" stays as it is.
func unescape(text string) string {
	if !strings.Contains(text, ";") {
		return text
	}
	return html.UnescapeString(text)
}

// schemaTerm reduces "https://schema.org/InStock" to "instock".
func schemaTerm(text string) string {
	text = strings.TrimRight(text, "/")
	return strings.ToLower(text[strings.LastIndexAny(text, "/:#")+1:])
}

func (t thing) is(types ...string) bool {
	return slices.ContainsFunc(asList(t.member("@type")), func(v any) bool {
		text, _ := v.(string)
		return slices.Contains(types, schemaTerm(text))
	})
}
