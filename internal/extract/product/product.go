// Package product reads what a shop's page says of its main product. Every source on the page proposes
// candidates with named features, and the weights under weights/ choose among them.
package product

import (
	"cmp"
	_ "embed" // for the weights
	"net/url"
	"slices"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

var (
	//go:embed weights/headline.txt
	headlineTable string
	//go:embed weights/price.txt
	priceTable string
	//go:embed weights/stock.txt
	stockTable string
)

// The rankers, which tools/reading fits.
var (
	HeadlineModel = rank.Load(headlineTable)
	PriceModel    = rank.Load(priceTable)
	StockModel    = rank.Load(stockTable)
)

// Options are what a target's settings say about its site. All may be left out.
type Options struct {
	Address      *url.URL
	Locale       value.Locale
	Currency     string
	StockPhrases value.StockPhrases
}

// Product is a page's main product. What the page does not say convincingly is empty or null.
type Product struct {
	Title    string
	Price    radar.Value
	Currency string
	InStock  radar.Value
	// Promo is the promotions beside the price, in alphabetical order.
	Promo string
	// Specs are the rows of the specifications, ordered by name.
	Specs radar.Fields
	// Variants are set if the page has several and the address names none.
	Variants []Variant
	// GTIN is as in radar.Quote.
	GTIN string

	// StatedName is the name that markup gives the product, if any.
	StatedName string
	// These are the blocks that show the values; nil for one that only markup or a script states.
	TitleBlock, PriceBlock, StockBlock *page.Block
	// Headlines, Prices and Stocks are all that was considered, the likeliest first.
	Headlines []Headline
	Prices    []Price
	Stocks    []Stock
	// Evidence is what speaks for the page being about one product, for a ranker of kinds.
	Evidence rank.Features

	shop *shop
}

// Claim is a candidate as it was ranked.
type Claim struct {
	rank.Candidate
	// Confidence is the chance that its answer is right, from 0 to 1.
	Confidence float64
	Source     Source
	// Block is nil unless the source is Shown.
	Block *page.Block
}

// Headline is a block that may show the product's name.
type Headline struct {
	Claim
	Text string
}

// Price is an amount that may be the price to pay.
type Price struct {
	Claim
	Amount decimal.Decimal

	tag      *tag
	currency string
}

// Stock is something that says whether the product can be had.
type Stock struct {
	Claim
	InStock bool
}

// Source is a part of a page that can say something of a product.
type Source string

// The sources. Held is an attribute or a menu that keeps an amount for a script to show.
const (
	Shown     Source = "the page"
	JSONLD    Source = "JSON-LD"
	Microdata Source = "microdata"
	OpenGraph Source = "OpenGraph"
	Script    Source = "a script"
	Held      Source = "an attribute"
)

// Read finds the main product of a page.
func Read(p *page.Page, options Options) *Product {
	s := newShop(p, options)
	found := &Product{shop: s}

	meta := s.meta()
	things := [...][]listing{s.schemaListings(JSONLD, s.linkedData()), s.schemaListings(Microdata, s.microdata())}
	s.callItself(s.pageTitle(), meta["title"], onlyName(things[0]), onlyName(things[1]))
	found.Headlines = s.findHeadline()
	s.survey()

	for _, listings := range things {
		s.keepMain(listings)
	}
	s.keepMain(s.openGraph(meta))
	s.keepMain(s.scriptListings())

	found.StatedName = s.statedName(JSONLD, Microdata)
	if s.headline != nil {
		found.Title, found.TitleBlock = s.headline.Text(), s.headline
	}
	// The name in markup has no badge or brand set into it.
	found.Title = cmp.Or(found.StatedName, found.Title, s.statedName(Script), meta["title"], s.pageTitle())
	found.Prices = s.prices()
	s.choosePrice(found)
	found.Stocks = s.stocks(found)
	if len(found.Stocks) > 0 && found.Stocks[0].Confidence > even {
		found.InStock, found.StockBlock = radar.Bool(found.Stocks[0].InStock), found.Stocks[0].Block
	}
	found.Variants = s.variants(found)
	found.Promo = s.promo(found.PriceBlock)
	found.Specs = s.specs()
	found.GTIN = s.gtin(found, meta)
	found.Evidence = s.evidence(found)
	return found
}

// even is the confidence above which an answer is likelier right than wrong.
const even = 0.5

func (s *shop) statedName(sources ...Source) string {
	for _, l := range s.listings {
		if !l.doubtful && l.name != "" && slices.Contains(sources, l.source) {
			return l.name
		}
	}
	return ""
}

// ranked orders things by the rank of their claims, and gives each claim its confidence.
func ranked[T any](model *rank.Model, things []T, claim func(*T) *Claim) []T {
	candidates := make([]rank.Candidate, len(things))
	for i := range things {
		candidates[i] = claim(&things[i]).Candidate
	}
	ordered := make([]T, len(things))
	for i, choice := range model.Rank(candidates).Choices {
		ordered[i] = things[choice.Index]
		claim(&ordered[i]).Confidence = choice.Confidence
	}
	return ordered
}
