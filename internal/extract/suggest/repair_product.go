package suggest

import (
	"slices"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
)

// productBlocks returns the blocks in which the product reader finds a title, a price or a stock state, the likeliest first.
func (o markupSite) productBlocks(f extract.Field, t radar.FieldType, last radar.Value) (blocks []*page.Block) {
	switch amount, isNumber := last.Decimal(); {
	case f.Name == radar.FieldPrice && isNumber:
		for _, price := range o.product().PricesAfter(amount) {
			blocks = append(blocks, o.holderOf(f, price))
		}
	case t == radar.TypeStock:
		blocks = o.stockBlocks(f)
	case f.Name == radar.FieldTitle:
		if title := o.product().TitleBlock; title != nil && likeness(last, o.read(f, title), t) > 0 {
			blocks = append(blocks, title)
		}
	}
	return slices.DeleteFunc(blocks, func(b *page.Block) bool { return b == nil || b.Parent == nil })
}

// stockBlocks returns those that read as the product's stock state. Notices come first, since a button often goes when stock does.
func (o markupSite) stockBlocks(f extract.Field) []*page.Block {
	var notices, buttons []*page.Block
	found := o.product()
	for _, stock := range found.Stocks {
		b := stock.Block
		switch {
		case b == nil || found.InStock.IsNull() || !o.read(f, b).Equal(found.InStock):
		case b.Data == "button" || b.Says(page.WordBuy|page.WordButton):
			buttons = append(buttons, b)
		default:
			notices = append(notices, b)
		}
	}
	return append(notices, buttons...)
}
