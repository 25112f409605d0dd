package suggest

import (
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// NextLink returns the absolute address of an HTML page's plain link to its next page; "" if there is none.
func NextLink(doc radar.Document, encoding string) string {
	address, _ := extract.Study(doc, encoding, func(parsed *extract.Parsed) string { // an unreadable page has no link
		_, href := list.NextAmong(parsed.Page(), parsed.Page().Blocks)
		if href == "" {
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

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}
