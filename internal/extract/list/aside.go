package list

import (
	"plfm-radar/internal/extract/page"
)

// IsAside reports whether rows stand beside a page's content, in its furniture or under a heading such as "Most read".
func (f *Finder) IsAside(rows []*page.Block) bool {
	return rows[0].Role().Has(page.Furniture) || f.introducedAsOthers(rows[0])
}
