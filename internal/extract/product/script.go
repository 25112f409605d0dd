package product

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// object is what one object in a page's scripts says of a product.
type object struct {
	offer
	// holder is the name of the member or variable that it is in.
	holder string
	// fit is how surely the member that gave the price holds the price to pay.
	fit int
	// others is true inside a list of related products and the like.
	others bool
	// whole is true for a price written as an integer, which is in cents if the object is Shopify's.
	whole, shopify bool
	variants       []offer
}

// scriptReader looks for products in the data that scripts carry.
type scriptReader struct {
	*shop
	stack []object
	// deeper counts the open objects past the limit on nesting.
	deeper int
	found  []listing
	// loose are variants that stand in no product, as WooCommerce keeps them in its form.
	loose []offer
}

// scriptListings reads the objects that bear one of the page's names, or are called its product.
func (s *shop) scriptListings() []listing {
	r := scriptReader{shop: s}
	for _, n := range s.page.Unshown {
		if n.DataAtom != atom.Script || n.FirstChild == nil || isLinkedData(n.Node) {
			continue
		}
		if script := n.FirstChild.Data; strings.Contains(script, "rice") || s.scriptCurrency == "" && strings.Contains(script, "urrency") {
			r.scan(script, 2)
		}
	}
	// Some frameworks hand their state over in an attribute.
	for _, b := range s.page.Blocks {
		for _, a := range b.Node.Attr {
			switch {
			case a.Key == "data-product_variations" && r.loose == nil && s.own(b):
				r.scan("variations="+a.Val, 0)
			case strings.HasPrefix(a.Val, `{"`) && strings.Contains(a.Val, "rice"):
				r.scan(a.Val, 0)
			}
		}
	}
	if r.loose != nil && s.headline != nil {
		r.found = append(r.found, listing{source: Script, name: s.headline.Text(), offers: r.loose, called: true})
	}
	return r.found
}

func (r *scriptReader) scan(script string, quoting int) {
	r.stack, r.deeper = r.stack[:0], 0
	scanLiterals(script, r, quoting)
}

func (r *scriptReader) open(name string) {
	const maxDepth = 512
	if len(r.stack) >= maxDepth {
		r.deeper++
		return
	}
	o := object{holder: memberName(name)}
	o.others = len(r.stack) > 0 && r.stack[len(r.stack)-1].others
	for _, word := range [...]string{"related", "recommend", "similar", "upsell", "crosssell", "impressions", "recently", "accessories"} {
		o.others = o.others || strings.Contains(o.holder, word)
	}
	r.stack = append(r.stack, o)
}

// memberName gives salePrice, sale_price and item.sale_price one spelling.
func memberName(name string) string {
	var space [40]byte
	if len(name) > len(space) {
		return ""
	}
	name = name[strings.LastIndexByte(name, '.')+1:]
	spelled := space[:0]
	for i := range len(name) {
		switch c := name[i]; {
		case c >= 'A' && c <= 'Z':
			spelled = append(spelled, c|0x20)
		case c != '_':
			spelled = append(spelled, c)
		}
	}
	if string(spelled) == name {
		return name
	}
	return string(spelled)
}

// priceFit says how surely a member holds the price to pay; 0 for any other member.
func priceFit(name string, inPrice bool) int {
	switch name {
	case "saleprice", "salesprice", "finalprice", "currentprice", "specialprice", "sellingprice", "sellprice", "offerprice",
		"promoprice", "promotionprice", "discountedprice", "nowprice", "actualprice", "displayprice":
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

func (r *scriptReader) scalar(name, text string, quoted bool) {
	if len(r.stack) == 0 || r.deeper > 0 || len(text) > 600 {
		return
	}
	o := &r.stack[len(r.stack)-1]
	if o.holder == "attributes" && strings.HasPrefix(name, "attribute_") {
		o.title = strings.TrimSpace(o.title + " " + text)
		if text != "" {
			// The address of a variant has the same names and values.
			o.url = cmp.Or(o.url, "?") + url.QueryEscape(name) + "=" + url.QueryEscape(unquote(text)) + "&"
		}
		return
	}
	switch name = memberName(name); name {
	case "name", "title", "productname", "producttitle", "itemname", "goodsname", "skuname", "displayname":
		if quoted && o.title == "" {
			o.title = text
		}
	case "id", "variationid", "skuid":
		o.id = text
	case "currency", "currencycode", "pricecurrency":
		if code, ok := value.ISOCode(text); ok && quoted {
			o.currency = code
			r.scriptCurrency = cmp.Or(r.scriptCurrency, code)
		}
	case "available", "isavailable", "availableforsale", "instock", "isinstock", "availability", "stockstatus", "stock", "stockquantity":
		isData := quoted || text == "true" || text == "false" || isDigits(text)
		if o.inStock.IsNull() && isData && !strings.HasPrefix(text, "-") {
			o.inStock = r.statedStock(unquote(text)).inStock
		}
	case "soldout", "issoldout", "outofstock", "isoutofstock", "preorder", "ispreorder", "presale", "ispresale":
		if text == "true" {
			o.inStock = radar.Bool(false)
		}
	case "compareatprice", "pricemin", "publictitle":
		o.shopify = o.shopify || name != "compareatprice" || !strings.Contains(text, ".")
	default:
		r.price(o, name, text, quoted)
	}
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789.") == "" }

func (r *scriptReader) price(o *object, name, text string, quoted bool) {
	fit := priceFit(name, priceFit(o.holder, true) > 0)
	if fit <= o.fit || len(text) > 30 || !quoted && !isDigits(text) {
		return
	}
	text = unquote(text)
	stated := r.statedPrice(text, "")
	// Digits among letters are a code, or a price that was encoded.
	if !stated.priced() || page.HasLetter(text) && len(value.Mentions(text, r.Locale)) == 0 {
		return
	}
	o.price, o.fit = stated.price, fit
	o.currency = cmp.Or(o.currency, stated.currency)
	o.whole = !quoted && !strings.Contains(text, ".")
	if strings.Contains(name, "cent") {
		o.price, o.whole = fromCents(o.price), false
	}
}

func fromCents(amount decimal.Decimal) decimal.Decimal { return amount.Shift(-2) }

func (r *scriptReader) close() {
	if r.deeper > 0 || len(r.stack) == 0 {
		r.deeper = max(0, r.deeper-1)
		return
	}
	o := &r.stack[len(r.stack)-1]
	r.stack = r.stack[:len(r.stack)-1]
	if o.others {
		return
	}
	if o.shopify && o.whole && o.priced() {
		o.price = fromCents(o.price)
	}
	if o.priced() {
		r.scriptAmounts[o.price.String()] = true
	}
	if len(r.stack) == 0 && o.holder == "variations" && o.offered() {
		r.loose = append(r.loose, o.variant())
		return
	}
	if len(r.stack) > 0 && o.handUp(&r.stack[len(r.stack)-1]) {
		return
	}
	r.consider(o)
}

func (o *object) name() string { return oneLine(unescape(unquote(o.title))) }

func (o *object) variant() offer {
	variant := o.or(sumUp(o.variants))
	variant.title = o.name()
	return variant
}

// handUp gives a product what one of its parts says, and reports whether o is such a part.
func (o *object) handUp(parent *object) bool {
	switch o.holder {
	case "variants", "variations", "skus", "offers", "offer":
		if o.offered() || o.variants != nil {
			parent.variants = append(parent.variants, o.variant())
		}
		return true
	case "attributes":
		if parent.holder == "variations" {
			parent.title, parent.url = cmp.Or(parent.title, o.title), o.url
			return true
		}
	case "stock", "inventory", "availability":
		parent.inStock = cmp.Or(parent.inStock, o.inStock)
		return true
	}
	fit := priceFit(o.holder, priceFit(parent.holder, true) > 0)
	if fit > parent.fit && o.priced() {
		parent.price, parent.fit, parent.whole = o.price, fit, false
		parent.currency = cmp.Or(o.currency, parent.currency)
	}
	return fit > 0
}

func (r *scriptReader) consider(o *object) {
	const limit = 50
	hasPrice := o.priced() || slices.ContainsFunc(o.variants, offer.priced)
	if o.title == "" || !hasPrice || len(r.found) >= limit {
		return
	}
	l := listing{source: Script, name: o.name()}
	switch o.holder {
	case "product", "currentproduct", "productdetail", "productdetails", "productinfo", "productdata", "goods", "goodsinfo", "goodsdetail":
		l.called = true
	}
	if l.called || r.likeness(l.name) > 0 {
		own := o.offer
		own.id, own.title = "", ""
		l.offers = inherit(o.variants, own)
		r.found = append(r.found, l)
	}
}
