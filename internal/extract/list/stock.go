package list

import (
	"slices"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// addStock names what says whether a shop's tiles can be bought: a label or a button that most
// of them have, or a badge that only those that are sold out have.
func (f *Finder) addStock(l *List, rows, titles []*page.Block) {
	if !l.has(radar.FieldPrice) {
		return
	}
	labels, soldOut := make([]*page.Block, len(rows)), make([]*page.Block, len(rows))
	for i, row := range rows {
		for _, b := range row.Parts(maxParts) {
			// A bare number would read as a count of stock.
			isLabel := b.Width <= 40 && hasLetter(b.Own()) && !b.IsFigure() && !titles[i].Holds(b)
			if !isLabel || b.Hidden || WordsAround(b, row).Has(page.WordHidden) {
				continue
			}
			inStock, known := value.Stock(b.Own(), value.StockPhrases{})
			if known && !inStock && soldOut[i] == nil {
				labels[i], soldOut[i] = b, b
			}
			if known && (labels[i] == nil || soldOut[i] == nil && value.IsBuyLabel(labels[i].Own())) {
				labels[i] = b
			}
		}
	}
	// Themes put "Sold out" in every tile, and leave it to a style sheet to show.
	if !slices.Contains(soldOut, nil) {
		return
	}
	selector, _ := locate.Inside(rows, labels, locate.SameText)
	field := extract.Field{Name: radar.FieldInStock, Select: selector}
	if f.readsStock(field, rows, soldOut) {
		l.add(field)
		return
	}
	// Without its badge a tile is in stock, which only XPath can say.
	if badges := seq.Distinct(soldOut); len(badges) > 0 {
		field.Select = locate.Lacking(badges[0].Own())
		if f.readsStock(field, rows, soldOut) {
			l.add(field)
		}
	}
}

// readsStock reports whether a field gives a state for most rows, and "sold out" for just those that are.
func (f *Finder) readsStock(field extract.Field, rows, soldOut []*page.Block) bool {
	states := f.Reader(rows)(field)
	for i, state := range states {
		if state.Equal(radar.Bool(false)) != (soldOut[i] != nil) {
			return false
		}
	}
	return seq.Most(len(Present(states)), len(rows))
}
