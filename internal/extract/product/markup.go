package product

import (
	"cmp"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

func isLinkedData(n *html.Node) bool {
	return strings.Contains(strings.ToLower(page.Attr(n, "type")), "ld+json")
}

// linkedData decodes the page's JSON-LD scripts.
func (s *shop) linkedData() (roots []any) {
	for _, n := range s.page.Unshown {
		if n.DataAtom != atom.Script || n.FirstChild == nil || !isLinkedData(n.Node) {
			continue
		}
		root, err := decodeJSON(n.FirstChild.Data)
		if err != nil {
			root, err = decodeJSON(mendJSON(n.FirstChild.Data))
		}
		if err == nil {
			roots = append(roots, root)
		}
	}
	return roots
}

func decodeJSON(text string) (root any, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&root)
	return root, err
}

var (
	scriptOpening = lazy.Regexp(`^(?:\s|<!--|<!\[CDATA\[|//|/\*|\*/)+`)
	trailingComma = lazy.Regexp(`,\s*([}\]])`)
	backslashed   = lazy.Regexp(`\\.`)
)

// mendJSON undoes what shop templates commonly get wrong: raw line breaks in
// strings, trailing commas, needless escapes and a comment around it all.
func mendJSON(text string) string {
	text = strings.Map(func(r rune) rune { return max(r, ' ') }, scriptOpening().ReplaceAllString(text, ""))
	text = backslashed().ReplaceAllStringFunc(text, func(escape string) string {
		if strings.ContainsAny(escape[1:], `"\/bfnrtu`) {
			return escape
		}
		return escape[1:]
	})
	return trailingComma().ReplaceAllString(text, "$1")
}

// microdata returns the page's items, and those of RDFa, in the form of JSON-LD, with the properties that offers need.
func (s *shop) microdata() (roots []any) {
	var walk func(parent *html.Node, owner map[string]any)
	walk = func(parent *html.Node, owner map[string]any) {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			if n.Type != html.ElementNode || n.DataAtom == atom.Del || n.DataAtom == atom.S || n.DataAtom == atom.Strike {
				continue
			}
			item, properties := itemOf(n)
			if item != nil && (properties == "" || owner == nil) {
				roots = append(roots, item)
			}
			for property := range strings.FieldsSeq(properties) {
				switch {
				case owner == nil:
				case item != nil:
					owner[property] = append(asList(owner[property]), item)
				case owner[property] == nil:
					owner[property] = s.microdataValue(n, strings.ToLower(property))
				}
			}
			if item == nil {
				item = owner
			}
			walk(n, item)
		}
	}
	walk(s.page.Root().Node, nil)
	return roots
}

// itemOf returns the item that an element starts, if any, and the properties that it is of the item around it.
func itemOf(n *html.Node) (item map[string]any, properties string) {
	var isItem bool
	var kind string
	for _, a := range n.Attr {
		switch a.Key {
		case "itemscope":
			isItem = true
		case "itemtype":
			kind = a.Val
		case "typeof":
			isItem, kind = true, cmp.Or(kind, a.Val)
		case "itemprop":
			properties = a.Val
		case "property":
			properties = cmp.Or(properties, strings.TrimPrefix(a.Val, "schema:"))
		}
	}
	if isItem {
		item = map[string]any{"@type": strings.TrimSpace(kind)}
	}
	return item, properties
}

// microdataValue is nil for a property that is empty or of no use to an offer.
func (s *shop) microdataValue(n *html.Node, property string) any {
	text := cmp.Or(page.Attr(n, "content"), page.Attr(n, "value"))
	switch property {
	case "price", "lowprice", "minprice", "highprice":
		if text == "" {
			text = s.microdataPrice(n)
		}
	case "availability", "url", "pricetype", "itemcondition":
		text = cmp.Or(text, page.Attr(n, "href"), page.Text(n))
	case "name", "pricecurrency", "sku", "size", "color", "gtin", "gtin8", "gtin12", "gtin13", "gtin14", "isbn":
		text = cmp.Or(text, page.Text(n))
	default:
		return nil
	}
	if text == "" {
		return nil
	}
	return text
}

// microdataPrice reads an element's text as people do, to whom 1.299 may be over a thousand and raised digits are cents.
func (s *shop) microdataPrice(n *html.Node) string {
	text := page.Text(n)
	if n.FirstChild != n.LastChild {
		if b := s.page.Of(n); b != nil {
			text = cmp.Or(s.firstAmount(b), text)
		}
	}
	if money, ok := value.Price(text, s.Locale); ok && machineNumber().MatchString(text) {
		return money.Amount.String()
	}
	return text
}

// firstAmount is the first number of a block that is not struck out.
func (s *shop) firstAmount(b *page.Block) string {
	// The headline is not known yet, so the places that this works out are not kept.
	defer clear(s.places)
	for i := b.FirstRun; i < b.EndRun; i++ {
		if hasDigit(s.runs[i].Text) && !s.struck(s.runs[i].Block) {
			return s.assemble(i, b.FirstRun).text
		}
	}
	return ""
}

// meta returns the first content of each OpenGraph property, without "og:".
func (s *shop) meta() map[string]string {
	meta := map[string]string{}
	for _, n := range s.page.Unshown {
		if n.DataAtom != atom.Meta {
			continue
		}
		name := strings.ToLower(cmp.Or(page.Attr(n.Node, "property"), page.Attr(n.Node, "name")))
		if name == "price" {
			continue // without og: it has no agreed meaning
		}
		name = strings.TrimPrefix(name, "og:")
		if _, seen := meta[name]; !seen && name != "" {
			meta[name] = oneLine(page.Attr(n.Node, "content"))
		}
	}
	s.isProductType = strings.Contains(meta["type"], "product")
	s.summary = meta["description"] + " " + meta["title"] + " " + s.pageTitle()
	return meta
}

func (s *shop) openGraph(meta map[string]string) []listing {
	var o offer
	for _, price := range [...]string{"product:sale_price", "product:price", "price"} {
		currency := cmp.Or(meta[price+":currency"], meta["product:price:currency"])
		o = o.or(s.statedPrice(cmp.Or(meta[price+":amount"], meta[price]), currency))
	}
	for _, n := range [...]string{"1", "2"} {
		if strings.EqualFold(meta["twitter:label"+n], "price") {
			o = o.or(s.statedPrice(meta["twitter:data"+n], ""))
		}
	}
	o = o.or(s.statedStock(cmp.Or(meta["product:availability"], meta["availability"])))
	if !o.offered() {
		return nil
	}
	return []listing{{source: OpenGraph, name: meta["title"], offers: []offer{o}}}
}
