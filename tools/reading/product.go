package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/product"
	"plfm-radar/internal/testkit/shops"
	"plfm-radar/tools/reading/fit"
)

const productWeights = "internal/extract/product/weights/"

var (
	headlinePart = &part{
		name: "headline", model: product.HeadlineModel, table: productWeights + "headline.txt",
		penalty: 0.15, signed: 1, ask: askHeadline,
	}
	pricePart = &part{
		name: "price", model: product.PriceModel, table: productWeights + "price.txt",
		penalty: 0.15, signed: 2, sure: true, ask: askPrice,
	}
	stockPart = &part{
		name: "stock", model: product.StockModel, table: productWeights + "stock.txt",
		penalty: 0.15, signed: 2, sure: true, ask: askStock,
	}
)

type productLabels struct {
	Title   string  `json:"title"`
	Price   amounts `json:"price"`
	InStock *bool   `json:"in_stock"`
}

// amounts are the right prices: null, one, or a list.
type amounts []decimal.Decimal

func (a *amounts) UnmarshalJSON(text []byte) error {
	if text[0] != '[' && string(text) != "null" {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]decimal.Decimal)(a))
}

// writtenShops are the project's own pages.
func writtenShops() (pages []*labelled) {
	for _, p := range shops.Pages() {
		terms := strings.Fields(strings.ReplaceAll(p.Terms, "-", "null"))
		line := fmt.Appendf(nil, `{"title": %q, "price": %s, "in_stock": %s}`, p.Title, terms[0], terms[2])
		keys := map[string]json.RawMessage{"price": []byte(terms[0])}
		pages = append(pages, &labelled{File: p.Name, HTML: p.HTML, Written: true, line: line, keys: keys})
	}
	return pages
}

// productPage is a labelled page, read as it is and as if it had no markup or scripts. The second
// reading teaches the weights to read what is shown, which markup alone would let them neglect.
type productPage struct {
	productLabels
	whole, bare *product.Product
}

// readProduct returns nil for a page that is not labelled as a product's.
func readProduct(l *labelled) (*productPage, error) {
	if !l.has("price") {
		return nil, nil
	}
	p := &productPage{}
	if err := l.labels(&p.productLabels); err != nil {
		return nil, err
	}
	doc, err := l.document()
	if err != nil {
		return nil, err
	}
	parsed, err := extract.ParseMarkup(doc, "")
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(doc.URL)
	if err != nil {
		return nil, err
	}
	p.whole = product.Read(page.New(parsed.Root()), product.Options{Address: address})
	if !l.Written {
		removeMarkup(parsed.Root())
		p.bare = product.Read(page.New(parsed.Root()), product.Options{Address: address})
	}
	return p, nil
}

func removeMarkup(root *html.Node) {
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Script && n.FirstChild != nil:
			n.FirstChild.Data = ""
		case n.DataAtom == atom.Meta && page.Attr(n, "property") != "og:title":
			n.Attr = nil
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			return strings.HasPrefix(a.Key, "item") || a.Key == "typeof" || strings.HasPrefix(a.Val, `{"`)
		})
	}
}

// askHeadline takes the name in a page's markup for its title, unless it has a label. The markup is then hidden.
func askHeadline(l *labelled) ([]question, error) {
	p, err := readProduct(l)
	if p == nil {
		return nil, err
	}
	title, headlines := p.Title, p.whole.Headlines
	if title == "" {
		title, headlines = p.whole.StatedName, p.bare.Headlines
	}
	q := question{describe: func(i int) string { return "<" + headlines[i].Block.Data + "> " + headlines[i].Text }}
	for _, h := range headlines {
		q.Candidates = append(q.Candidates, h.Candidate)
		q.Right = append(q.Right, product.Likeness(h.Text, title) > 0.7)
	}
	if !slices.Contains(q.Right, true) && p.Title == "" {
		return nil, nil // the markup has no name, or another than the page shows
	}
	return []question{q}, nil
}

func askPrice(l *labelled) ([]question, error) {
	p, err := readProduct(l)
	if p == nil {
		return nil, err
	}
	ask := func(found *product.Product) question {
		q := question{describe: func(i int) string { return describeClaim(found.Prices[i].Claim) }}
		for _, price := range found.Prices {
			q.Candidates = append(q.Candidates, price.Candidate)
			q.Right = append(q.Right, slices.ContainsFunc(p.Price, price.Amount.Equal))
		}
		q.unoffered = len(p.Price) > 0 && !slices.Contains(q.Right, true)
		return q
	}
	whole := ask(p.whole)
	if l.Written {
		return []question{whole}, nil
	}
	bare := ask(p.bare)
	bare.group = "without markup and scripts"
	if bare.unoffered {
		bare.unoffered, bare.drill = false, true
	}
	return []question{whole, bare, withoutRight(bare)}, nil
}

// withoutRight is a page whose price is gone, as when it sells out: no other amount may take its place.
func withoutRight(q question) question {
	var rest fit.Example
	for i, c := range q.Candidates {
		if !q.Right[i] {
			rest.Candidates, rest.Right = append(rest.Candidates, c), append(rest.Right, false)
		}
	}
	return question{Example: rest, drill: true}
}

// askStock passes over a real page whose state is not labelled. A written one says that there is none to read.
func askStock(l *labelled) ([]question, error) {
	p, err := readProduct(l)
	if p == nil || p.InStock == nil && !l.Written {
		return nil, err
	}
	ask := func(found *product.Product) question {
		q := question{describe: func(i int) string { return describeClaim(found.Stocks[i].Claim) }}
		for _, stock := range found.Stocks {
			q.Candidates = append(q.Candidates, stock.Candidate)
			q.Right = append(q.Right, p.InStock != nil && stock.InStock == *p.InStock)
		}
		q.unoffered = p.InStock != nil && !slices.Contains(q.Right, true)
		return q
	}
	if l.Written {
		return []question{ask(p.whole)}, nil
	}
	bare := ask(p.bare)
	bare.drill = true
	return []question{ask(p.whole), bare}, nil
}

func describeClaim(c product.Claim) string {
	if c.Block == nil {
		return c.Answer + " in " + string(c.Source)
	}
	around := cmp.Or(c.Block.Parent, c.Block)
	return fmt.Sprintf("%s in <%s class=%.50q> of %.90q", c.Answer, c.Block.Data, c.Block.Attr("class"), around.Text())
}
