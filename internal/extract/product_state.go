package extract

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
)

// stateObject is what one object in a page's scripts says of a product.
type stateObject struct {
	offer
	holder, id string
	// rank is how well the name of the member that gave the price fits.
	rank int
	// others is true inside a list of related products and the like.
	others bool
	// whole is true for a price written as an integer, which is in cents if the object is Shopify's.
	whole, shopify bool
	variant        offer
	variantNamed   bool
}

// stateReader looks for the page's product in the data that scripts carry.
type stateReader struct {
	*conventions
	names []wording
	// variant is the one that the address asks for.
	variant string
	stack   []stateObject
	// deeper counts the open objects past the limit on nesting.
	deeper   int
	best     offer
	merit    float64
	currency string
}

// embeddedOffer reads the object that bears one of the page's names, or else the one that is called its product.
func (c *conventions) embeddedOffer(t *tree, page *url.URL, names []string) offer {
	r := stateReader{conventions: c}
	if page != nil {
		r.variant = page.Query().Get("variant")
	}
	for _, name := range names {
		r.names = append(r.names, wordingOf(name))
	}
	for n := range t.elements(atom.Script) {
		if n.FirstChild == nil || strings.Contains(attribute(n, "type"), "ld+json") {
			continue
		}
		if script := n.FirstChild.Data; strings.Contains(script, "rice") || strings.Contains(script, "urrency") {
			r.stack, r.deeper = r.stack[:0], 0
			scanLiterals(script, &r, 2)
		}
	}
	// Some frameworks hand their state over in an attribute.
	for n := range t.root.Descendants() {
		for _, a := range n.Attr {
			if strings.HasPrefix(a.Val, `{"`) && strings.Contains(a.Val, "rice") && r.merit < 0.5 {
				r.stack, r.deeper = r.stack[:0], 0
				scanLiterals(a.Val, &r, 0)
			}
		}
	}
	r.best.currency = cmp.Or(r.best.currency, r.currency)
	return r.best
}

func (r *stateReader) open(name string) {
	if len(r.stack) >= maxDepth {
		r.deeper++
		return
	}
	o := stateObject{holder: memberName(name)}
	o.others = len(r.stack) > 0 && r.stack[len(r.stack)-1].others
	for _, word := range [...]string{"related", "recommend", "similar", "upsell", "crosssell", "impressions", "recently", "accessories"} {
		o.others = o.others || strings.Contains(o.holder, word)
	}
	r.stack = append(r.stack, o)
}

// memberName gives salePrice, sale_price and item.sale_price one spelling.
func memberName(name string) string {
	if len(name) > 40 {
		return ""
	}
	return strings.ReplaceAll(strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]), "_", "")
}

// priceRank says how surely a member holds the price to pay; 0 for any other member.
func priceRank(name string, inPrice bool) int {
	switch name {
	case "saleprice", "salesprice", "finalprice", "currentprice", "specialprice", "sellingprice", "sellprice", "offerprice",
		"promoprice", "promotionprice", "discountedprice", "nowprice", "actualprice":
		return 3
	case "price", "productprice", "itemprice", "goodsprice", "skuprice", "pricecents", "priceincents":
		return 2
	case "prices", "priceinfo", "pricing", "pricerange", "minprice", "minvariantprice":
		return 1
	case "current", "sale", "sales", "final", "now":
		if inPrice {
			return 3
		}
	case "value", "amount", "centamount":
		if inPrice {
			return 2
		}
	}
	return 0
}

func (r *stateReader) scalar(name, text string, quoted bool) {
	if len(r.stack) == 0 || r.deeper > 0 || len(text) > 600 {
		return
	}
	o := &r.stack[len(r.stack)-1]
	switch name = memberName(name); name {
	case "name", "title", "productname", "producttitle", "itemname", "goodsname", "skuname", "displayname":
		if quoted && o.title == "" {
			o.title = text
		}
	case "id":
		o.id = text
	case "currency", "currencycode", "pricecurrency":
		if code, ok := isoCode(text); ok && quoted {
			o.currency, r.currency = code, cmp.Or(r.currency, code)
		}
	case "available", "isavailable", "availableforsale", "instock", "isinstock", "availability", "stockstatus", "stock", "stockquantity":
		if o.inStock.IsNull() && (quoted || text == "true" || text == "false" || machineNumber.MatchString(text)) && !strings.HasPrefix(text, "-") {
			o.inStock = r.availability(unquote(text))
		}
	case "soldout", "issoldout", "outofstock", "isoutofstock", "preorder", "ispreorder", "presale", "ispresale":
		if text == "true" {
			o.inStock = radar.Bool(false)
		}
	case "compareatprice", "pricemin", "publictitle":
		o.shopify = o.shopify || name != "compareatprice" || !strings.Contains(text, ".")
	default:
		rank := priceRank(name, priceRank(o.holder, true) > 0)
		if rank <= o.rank || len(text) > 30 || !quoted && !machineNumber.MatchString(text) {
			return
		}
		if stated := r.statedPrice(unquote(text), ""); !stated.price.IsNull() {
			// Scripts print binary fractions, such as 9.9900000000000002.
			amount, _ := stated.price.Decimal()
			o.price, o.currency, o.rank = radar.Number(amount.Round(6)), cmp.Or(o.currency, stated.currency), rank
			if o.whole = !quoted && !strings.Contains(text, "."); strings.Contains(name, "cent") {
				o.price, o.whole = fromCents(o.price), false
			}
		}
	}
}

func fromCents(price radar.Value) radar.Value {
	amount, _ := price.Decimal()
	return radar.Number(amount.Shift(-2))
}

func (r *stateReader) close() {
	if r.deeper > 0 || len(r.stack) == 0 {
		r.deeper = max(0, r.deeper-1)
		return
	}
	o := r.stack[len(r.stack)-1]
	r.stack = r.stack[:len(r.stack)-1]
	if o.shopify && o.whole {
		o.price = fromCents(o.price)
	}
	if o.variantNamed {
		o.offer = o.variant.or(o.offer)
	} else {
		o.offer = o.or(o.variant)
	}
	if o.others || !o.offered() {
		return
	}
	if len(r.stack) > 0 && r.handUp(o, &r.stack[len(r.stack)-1]) {
		return
	}
	r.consider(o)
}

// handUp gives a product what one of its parts says, and reports whether o is such a part.
func (r *stateReader) handUp(o stateObject, parent *stateObject) bool {
	switch o.holder {
	case "variants", "skus", "offers", "offer":
		o.title = ""
		// The first variant stands for the product whether or not it is in stock, so that selling out is no change of price.
		switch {
		case r.variant != "" && o.id == r.variant:
			parent.variant, parent.variantNamed = o.offer, true
		case parent.variantNamed:
		case o.inStock.String() == "true":
			parent.variant = parent.variant.or(o.offer)
			parent.variant.inStock = o.inStock
		default:
			parent.variant = parent.variant.or(o.offer)
		}
		return true
	case "stock", "inventory", "availability":
		parent.inStock = cmp.Or(parent.inStock, o.inStock)
		return true
	}
	rank := priceRank(o.holder, priceRank(parent.holder, true) > 0)
	if rank > parent.rank && !o.price.IsNull() {
		parent.price, parent.currency, parent.rank, parent.whole = o.price, cmp.Or(o.currency, parent.currency), rank, false
	}
	return rank > 0
}

func (r *stateReader) consider(o stateObject) {
	if o.title == "" || o.price.IsNull() {
		return
	}
	o.title = fold(unescape(unquote(o.title)))
	words := wordingOf(o.title)
	var merit float64
	for _, name := range r.names {
		merit = max(merit, words.likeness(name))
	}
	switch o.holder {
	case "product", "currentproduct", "productdetail", "productdetails", "productinfo", "productdata", "goods", "goodsinfo", "goodsdetail":
		merit += 0.1
	}
	switch {
	case merit > r.merit:
		r.best, r.merit = o.offer, merit
	case merit == r.merit && merit > 0 && o.title == r.best.title:
		r.best = r.best.or(o.offer)
	}
}
