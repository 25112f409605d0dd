package suggest

import (
	"cmp"
	"strconv"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// NextLink returns the absolute address of an HTML page's plain link to its next page, which has
// the given number; "" if there is none.
func NextLink(doc radar.Document, encoding string, number int) string {
	address, _ := extract.Study(doc, encoding, func(parsed *extract.Parsed) string { // an unreadable page has no link
		_, href := list.NextAmong(parsed.Page(), parsed.Page().Blocks)
		if href = cmp.Or(href, numberedLink(parsed.Page(), number)); href == "" {
			return ""
		}
		address, _ := value.URL(href, parsed.Base(), nil)
		return address
	})
	if !isWebAddress(address) {
		return ""
	}
	return address
}

// numberedLink finds a page in a pager that has only numbers.
func numberedLink(p *page.Page, number int) string {
	label := strconv.Itoa(number)
	isPager := func(b *page.Block) bool { return b.Says(page.WordPager) }
	for _, b := range p.Blocks {
		if b.Href() != "" && b.Width == len(label) && extract.Text(b.Node) == label && b.Closest(nil, isPager) != nil {
			return b.Href()
		}
	}
	return ""
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
