package page

import (
	"slices"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/seq"
)

var mountPoints = seq.Set("app root __next __nuxt react-root app-root application")

// HasScripts reports whether the page has any.
func (p *Page) HasScripts() bool {
	return slices.ContainsFunc(p.Unshown, func(n Unshown) bool { return n.DataAtom == atom.Script })
}

// HasEmptyMount reports whether the element that an application draws in has no text yet.
func (p *Page) HasEmptyMount() bool {
	return slices.ContainsFunc(p.Blocks, func(b *Block) bool {
		return b.Width == 0 && (mountPoints[b.Attr("id")] || b.Data == "app-root")
	})
}
