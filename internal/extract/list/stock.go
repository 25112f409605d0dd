package list

import (
	"slices"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
)

// addStock has a shop's tiles read for a sign that they are sold out, whether or not one is today.
func (f *Finder) addStock(l *List, rows []*page.Block) {
	if !l.has(radar.FieldPrice) {
		return
	}
	field := extract.Field{Name: radar.FieldInStock, Select: extract.AnyLabel}
	// Themes put "Sold out" in every tile, and leave it to a style sheet to show.
	if slices.ContainsFunc(f.Reader(rows)(field), radar.Bool(true).Equal) {
		l.add(field)
	}
}
