package extract

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// linkedData decodes a page's JSON-LD scripts.
func linkedData(t *tree) []any {
	var roots []any
	for n := range t.elements(atom.Script) {
		if n.FirstChild == nil || !strings.Contains(strings.ToLower(attribute(n, "type")), "ld+json") {
			continue
		}
		root, _, err := decodeJSON(n.FirstChild.Data)
		if err != nil {
			root, _, err = decodeJSON(mendJSON(n.FirstChild.Data))
		}
		if err == nil {
			roots = append(roots, root)
		}
	}
	return roots
}

var (
	scriptOpening = regexp.MustCompile(`^(?:\s|<!--|<!\[CDATA\[|//|/\*|\*/)+`)
	trailingComma = regexp.MustCompile(`,\s*([}\]])`)
	backslashed   = regexp.MustCompile(`\\.`)
	controls      = regexp.MustCompile(`[\x00-\x1f]`)
)

// mendJSON undoes what shop templates commonly get wrong: raw line breaks in
// strings, trailing commas, needless escapes and a comment around it all.
func mendJSON(text string) string {
	text = controls.ReplaceAllString(scriptOpening.ReplaceAllString(text, ""), " ")
	text = backslashed.ReplaceAllStringFunc(text, func(escape string) string {
		if strings.ContainsAny(escape[1:], `"\/bfnrtu`) {
			return escape
		}
		return escape[1:]
	})
	return trailingComma.ReplaceAllString(text, "$1")
}

// microdata returns a page's items, and those of RDFa, in the form of JSON-LD, with the properties that offers need.
func (c *conventions) microdata(t *tree) []any {
	var roots []any
	var walk func(parent *html.Node, owner map[string]any)
	walk = func(parent *html.Node, owner map[string]any) {
		for n := range parent.ChildNodes() {
			properties := strings.Fields(attribute(n, "itemprop"))
			_, isItem := lookUpAttribute(n, "itemscope")
			kind := attribute(n, "typeof")
			if property := attribute(n, "property"); owner != nil && len(properties) == 0 && property != "" {
				properties = []string{strings.TrimPrefix(property, "schema:")}
			}
			isItem = isItem || kind != ""
			inner := owner
			if isItem {
				inner = map[string]any{"@type": cmp.Or(attribute(n, "itemtype"), kind)}
				if len(properties) == 0 || owner == nil {
					roots = append(roots, inner)
				}
			}
			for _, property := range properties {
				if owner == nil {
					break
				}
				if isItem {
					owner[property] = append(asList(owner[property]), inner)
				} else if owner[property] == nil {
					owner[property] = c.microdataValue(n, strings.ToLower(property))
				}
			}
			if !struckOut(n) {
				walk(n, inner)
			}
		}
	}
	walk(t.root, nil)
	return roots
}

// microdataValue is nil for a property that is empty or of no use to an offer.
func (c *conventions) microdataValue(n *html.Node, property string) any {
	text := cmp.Or(attribute(n, "content"), attribute(n, "value"))
	switch property {
	case "price", "lowprice", "minprice":
		if text != "" || struckOut(n) {
			break
		}
		// Visible text is for people, to whom 1.299 may be over a thousand.
		text = c.priceText(n, nil)
		if money, ok := value.Price(text, c.locale); ok && machineNumber.MatchString(text) {
			text = money.Amount.String()
		}
	case "availability", "url", "pricetype":
		text = cmp.Or(text, attribute(n, "href"), matchText(n, nil))
	case "name", "pricecurrency":
		text = cmp.Or(text, matchText(n, nil))
	default:
		return nil
	}
	if text == "" {
		return nil
	}
	return text
}

func (c *conventions) openGraph(t *tree) offer {
	meta := map[string]string{}
	for n := range t.elements(atom.Meta) {
		name := strings.ToLower(cmp.Or(attribute(n, "property"), attribute(n, "name")))
		if name == "price" {
			continue // without og: it has no agreed meaning
		}
		name = strings.TrimPrefix(name, "og:")
		if _, seen := meta[name]; !seen && name != "" {
			meta[name] = fold(attribute(n, "content"))
		}
	}
	o := c.statedStock(cmp.Or(meta["product:availability"], meta["availability"]))
	o.title = meta["title"]
	for _, price := range []string{"product:sale_price", "product:price", "price"} {
		o = o.or(c.statedPrice(cmp.Or(meta[price+":amount"], meta[price]), cmp.Or(meta[price+":currency"], meta["product:price:currency"])))
	}
	for _, n := range []string{"1", "2"} {
		if strings.EqualFold(meta["twitter:label"+n], "price") {
			o = o.or(c.statedPrice(meta["twitter:data"+n], ""))
		}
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

func (c *conventions) statedStock(text string) offer {
	return offer{inStock: c.availability(text), later: value.IsPreorder(schemaTerm(text))}
}

func (c *conventions) availability(text string) radar.Value {
	if inStock, ok := availabilities[wordBreaks.Replace(schemaTerm(text))]; ok {
		return radar.Bool(inStock)
	}
	return c.stock(nonEmpty(text))
}
