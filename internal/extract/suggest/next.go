package suggest

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// NextLink returns the absolute address of an HTML page's plain link to its next page, which has
// the given number; "" if there is none.
func NextLink(doc radar.Document, encoding string, number int) string {
	address, _ := extract.Study(doc, encoding, func(parsed *extract.Parsed) string { // an unreadable page has no link
		_, href := list.NextAmong(parsed.Page(), parsed.Page().Blocks)
		if href = cmp.Or(href, numberedLink(parsed.Page(), number), scriptedLink(parsed.Page())); href == "" {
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

// pagerCall is how TRS WCM, behind many Chinese government sites, draws a pager: pages, this one from 0, and the files' name and ending.
var pagerCall = lazy.Regexp(`createPageHTML\(\s*(\d+),\s*(\d+),\s*["']([\w-]+)["'],\s*["'](\w+)["']`)

// scriptedLink finds the next page of a pager that a script would have drawn.
func scriptedLink(p *page.Page) string {
	for _, n := range p.Unshown {
		if n.DataAtom != atom.Script || n.FirstChild == nil {
			continue
		}
		call := pagerCall().FindStringSubmatch(n.FirstChild.Data)
		if call == nil {
			continue
		}
		pages, _ := strconv.Atoi(call[1]) // too long a number leads nowhere
		current, _ := strconv.Atoi(call[2])
		if current < pages-1 {
			return fmt.Sprintf("%s_%d.%s", call[3], current+1, call[4])
		}
	}
	return ""
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
