package product

import (
	"slices"

	"plfm-radar/internal/extract/page"
)

// cheapestSeller returns the lowest price of the rows that are built like that of a tag and
// each have a button that buys, so that the order in which sellers are listed moves no price.
func (s *shop) cheapestSeller(first *tag, prices []Price) *tag {
	sells := func(b *page.Block) bool {
		return slices.ContainsFunc(s.buttons, func(buy button) bool { return buy.state == works && b.Holds(buy.block) })
	}
	row := first.block.Closest(nil, sells)
	if row == nil || !s.small(row, cardRuns) || row.Holds(s.headline) {
		return first
	}
	best := first
	for _, p := range prices {
		t := p.tag
		if t == nil || !t.mayBePaid() || !sameLook(t.block, first.block) || t.block.Depth != first.block.Depth {
			continue
		}
		other := t.block.Closest(nil, sells)
		isSibling := other != nil && other != row && other.Parent == row.Parent
		isRival := isSibling && sameLook(other, row) && other.Images == row.Images
		if isRival && t.Amount.LessThan(best.Amount) && isAlike(t.Amount, first.Amount) {
			best = t
		}
	}
	return best
}
