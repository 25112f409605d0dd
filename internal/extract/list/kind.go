package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
)

// KindFeatures say how surely the page is there for a list, and not for the text or the product beside it.
func (f *Finder) KindFeatures(g Group) (c rank.Features) {
	c.Flag("list", true)
	c.Add("+list: score", max(-3, min(g.Score/4, 3)))
	// The list's own model weighs these against other lists too; here they count against text and products alone.
	again := []string{"+rows", "+a pager follows", "+share of the text", "+share of the prices", "-prose before", "-share of prose outside"}
	for _, feature := range g.Features {
		if slices.Contains(again, feature.Name) {
			c.Add(feature.Name[:1]+"list: "+feature.Name[1:], feature.Value)
		}
	}
	return c
}

// pageFeatures say what the page claims to be. They are the same for all its candidates.
func (f *Finder) pageFeatures() (c rank.Features) {
	var article, collection, paged bool
	for _, n := range f.page.Unshown {
		switch {
		case n.DataAtom == atom.Meta:
			article = article || page.Attr(n.Node, "property") == "article:published_time"
		case n.DataAtom == atom.Link:
			paged = paged || page.Attr(n.Node, "rel") == "next" && pageNumber().MatchString(page.Attr(n.Node, "href"))
		case n.FirstChild != nil && page.Attr(n.Node, "type") == "application/ld+json":
			data := n.FirstChild.Data
			collection = collection || strings.Contains(data, `"CollectionPage"`) || strings.Contains(data, `"ItemList"`)
			article = article || strings.Contains(data, `Article"`) || strings.Contains(data, `"BlogPosting"`)
		}
	}
	c.Flag("-page: marked as an article", article && !collection)
	c.Flag("+page: marked as a collection", collection || paged)
	c.Flag("+page: has filters", slices.ContainsFunc(f.page.Blocks, func(b *page.Block) bool { return b.Says(page.WordFilter) }))
	if f.headline != nil {
		c.Add("-page: a long headline", share(f.headline.Width-20, 40))
		c.Flag("-page: a long headline over prose", f.headline.Width > 30 && f.between(f.headline.End, min(f.headline.End+60, len(f.page.Blocks))).prose > 300)
	}
	return c
}

var pageNumber = lazyPattern(`(?i)(?:page|\bp|start|offset)\w{0,6}[=/_-]?\d`)
