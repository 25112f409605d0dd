package list

import (
	"slices"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// maxFeatured is the most entries that a page sets apart above its list. More are a list of their own.
const maxFeatured = 6

// withFeatured puts before some rows the entries that stand just above them in a larger form. The newest are often there.
func (f *Finder) withFeatured(rows []*page.Block) []*page.Block {
	if len(rows) < 4 || len(rows) > maxParts {
		return rows
	}
	links := seq.Distinct(seq.Map(rows, f.MainLink))
	if seq.Agreement(links, addressShape) < 0.7 {
		return rows
	}
	shape, listed := seq.Commonest(links, addressShape), seq.Map(links, address)
	all := rows
	for row := f.entryAbove(all[0]); row != nil; row = f.entryAbove(all[0]) {
		link := f.MainLink(row)
		if addressShape(link) != shape || slices.Contains(listed, address(link)) || !f.isFeatured(row) {
			break
		}
		all = slices.Concat([]*page.Block{row}, all)
		listed = append(listed, address(link))
		if featured := len(all) - len(rows); featured > maxFeatured || featured >= len(rows) {
			return rows
		}
	}
	return all
}

// entryAbove is the largest block around the last headline before a row that has no other entry; nil if none is near.
func (f *Finder) entryAbove(row *page.Block) *page.Block {
	const reach = 60
	for _, link := range slices.Backward(f.page.Blocks[max(0, row.Order-reach):row.Order]) {
		if link == f.headline {
			return nil
		}
		if link.Link != link || link.Headlines == 0 || link.Hidden || link.Holds(row) {
			continue
		}
		leadsElsewhere := func(b *page.Block) bool { return b.Link == b && b.Headlines > 0 && address(b) != address(link) }
		entry := link
		for around := link.Parent; !around.Holds(row) && !around.Landmark && !holds(around, leadsElsewhere); around = around.Parent {
			entry = around
		}
		return entry
	}
	return nil
}

// isFeatured reports whether an entry has a heading for its link, and stands among the page's content.
func (f *Finder) isFeatured(row *page.Block) bool {
	link := f.MainLink(row)
	inSlider := link.Closest(nil, func(b *page.Block) bool { return b.Says(page.WordSlider) && !b.Landmark }) != nil
	isAside := link.Role().Has(page.Furniture) || f.inMenus[address(link)] || f.introducedAsOthers(row)
	return (inHeading(link, row) || holds(link, (*page.Block).IsHeading)) && !inSlider && !isAside
}
