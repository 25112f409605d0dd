package extract

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/value"
)

var productFields = []string{radar.FieldTitle, radar.FieldPrice, radar.FieldCurrency, radar.FieldInStock}

// offer is what one source on a page says about its product.
type offer struct {
	title    string
	price    radar.Value
	currency string
	inStock  radar.Value
	// url is set where the offer is for one variant.
	url string
}

func (o offer) offered() bool { return !o.price.IsNull() || !o.inStock.IsNull() }

// or fills the gaps of o from other. A currency stays with its price.
func (o offer) or(other offer) offer {
	if o.price.IsNull() && !other.price.IsNull() {
		o.price, o.currency = other.price, cmp.Or(other.currency, o.currency)
	}
	if o.price.Equal(other.price) {
		o.currency = cmp.Or(o.currency, other.currency)
	}
	o.title, o.inStock, o.url = cmp.Or(o.title, other.title), cmp.Or(o.inStock, other.inStock), cmp.Or(o.url, other.url)
	return o
}

func (o offer) fields() radar.Fields {
	return radar.Fields{
		{Name: radar.FieldTitle, Value: nonEmpty(o.title)},
		{Name: radar.FieldPrice, Value: o.price},
		{Name: radar.FieldCurrency, Value: nonEmpty(o.currency)},
		{Name: radar.FieldInStock, Value: o.inStock},
	}
}

// product reads a page's main product from each source, the most trusted first.
func (rd *reading) product(t *tree) offer {
	return rd.schemaOffer(linkedData(t)).or(rd.schemaOffer(rd.microdata(t))).or(rd.openGraph(t)).or(offer{title: heading(t)})
}

func heading(t *tree) string {
	for n := range t.elements(atom.H1) {
		if text := matchText(n, nil); text != "" {
			return text
		}
	}
	return t.title()
}

func (c *conventions) openGraph(t *tree) offer {
	meta := map[string]string{}
	for n := range t.elements(atom.Meta) {
		name := strings.ToLower(cmp.Or(attribute(n, "property"), attribute(n, "name")))
		name = strings.TrimPrefix(name, "og:")
		if _, seen := meta[name]; !seen && name != "" {
			meta[name] = fold(attribute(n, "content"))
		}
	}
	o := offer{title: meta["title"], inStock: c.availability(cmp.Or(meta["product:availability"], meta["availability"]))}
	for _, price := range []string{"product:sale_price", "product:price", "price"} {
		o = o.or(c.statedPrice(meta[price+":amount"], cmp.Or(meta[price+":currency"], meta["product:price:currency"])))
	}
	return o
}

var machineNumber = regexp.MustCompile(`^\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$`)

// statedPrice reads a price meant for machines, which many shops write for people all the same.
func (c *conventions) statedPrice(text, currency string) offer {
	o := offer{currency: c.currencyCode(currency)}
	if machineNumber.MatchString(text) {
		o.price = radar.NumberLiteral(text)
	} else if money, ok := value.Price(text, c.locale); ok {
		o.price, o.currency = radar.Number(money.Amount), cmp.Or(o.currency, c.currencyOf(text, money.Currency, c.currency))
	}
	// Shops put 0 where they have no price.
	if amount, ok := o.price.Decimal(); !ok || !amount.IsPositive() {
		o.price = radar.Value{}
	}
	return o
}

// availabilities are the states of schema.org and OpenGraph. What cannot be
// shipped yet is out of stock, so that its release is the restock.
var availabilities = map[string]bool{
	"instock": true, "limitedavailability": true, "onlineonly": true, "instoreonly": true, "madetoorder": true,
	"outofstock": false, "oos": false, "soldout": false, "discontinued": false, "reserved": false,
	"preorder": false, "presale": false, "backorder": false, "pending": false,
}

var wordBreaks = strings.NewReplacer(" ", "", "_", "", "-", "")

func (c *conventions) availability(text string) radar.Value {
	if inStock, ok := availabilities[wordBreaks.Replace(schemaTerm(text))]; ok {
		return radar.Bool(inStock)
	}
	return c.stock(nonEmpty(text))
}
