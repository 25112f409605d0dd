package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// AnyLabel is the selector by which a stock field reads all of a shop's tile. Most tiles
// say nothing until they sell out, so there is no element to name beforehand.
const AnyLabel = "*"

// saysSoldOut reports whether a tile's class, or a label that it shows, says that it cannot be had.
func (rd *reading) saysSoldOut(tile *html.Node) bool {
	return page.WordsOf(attribute(tile, "class")).Has(page.WordSoldOut) || rd.showsSoldOut(tile)
}

func (rd *reading) showsSoldOut(n *html.Node) bool {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode && rd.isSoldOutLabel(child.Data):
			return true
		case child.Type != html.ElementNode || child.DataAtom == atom.Select || page.NeverShown(child) || page.Hidden(child):
		case rd.showsSoldOut(child) && !page.WordsOf(attribute(child, "class")).Has(page.WordHidden|page.WordOption):
			return true
		}
	}
	return false
}

func (rd *reading) isSoldOutLabel(text string) bool {
	const widest = 40
	text = strings.TrimSpace(text)
	// A bare number would read as a count of stock.
	if page.Width(text) > widest || !strings.ContainsFunc(text, unicode.IsLetter) {
		return false
	}
	soldOut, seen := rd.soldOutLabels[text]
	if !seen {
		inStock, known := value.Stock(text, rd.stockPhrases)
		soldOut = known && !inStock && !value.IsAboutOption(text)
		if rd.soldOutLabels == nil {
			rd.soldOutLabels = map[string]bool{}
		}
		rd.soldOutLabels[text] = soldOut
	}
	return soldOut
}
