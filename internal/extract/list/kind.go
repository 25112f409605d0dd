package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/radar/lazy"
)

// KindFeatures say how surely the page is there for a list, and not for the text or the product beside it.
func (f *Finder) KindFeatures(g Group) (c rank.Features) {
	c.Flag("list", true)
	// The score is against text. Even a list that is sure on those terms may be the other products under a product.
	c.Add("+list: score", max(-12, min(g.Score, 4))/4)
	// The list's own model weighs these against other lists too; here they count against text and products alone.
	again := []string{"+rows", "+a pager follows", "-share of prose outside"}
	for _, feature := range g.Features {
		if slices.Contains(again, feature.Name) {
			c.Add(feature.Name[:1]+"list: "+feature.Name[1:], feature.Value)
		}
	}
	return c
}

// pageFeatures say what the page claims to be. They are the same for all its candidates.
func (f *Finder) pageFeatures() (c rank.Features) {
	article, collection := claims(f.page)
	c.Flag("-page: marked as an article", article)
	c.Flag("+page: marked as a collection", collection)
	c.Flag("+page: has filters", slices.ContainsFunc(f.page.Blocks, func(b *page.Block) bool { return b.Says(page.WordFilter) }))
	if f.headline == nil {
		return c
	}
	below := f.between(f.headline.End, min(f.headline.End+60, len(f.page.Blocks)))
	c.Add("-page: a long headline", share(f.headline.Width-20, 40))
	c.Flag("-page: a long headline over prose", f.headline.Width > 30 && below.prose > 300)
	return c
}

// TextFeatures say how much the page is an article, which counts against its being a product.
func (f *Finder) TextFeatures() (c rank.Features) {
	article, _ := claims(f.page)
	c.Flag("-product: marked as an article", article)
	if len(f.longTexts) > 0 {
		c.Add("-product: a long text", share(f.longTexts[0].prose-1000, 3000))
	}
	return c
}

func claims(p *page.Page) (article, collection bool) {
	paged := false
	for _, n := range p.Unshown {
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
	return article && !collection, collection || paged
}

var pageNumber = lazy.Regexp(`(?i)(?:page|\bp|start|offset)\w{0,6}[=/_-]?\d`)
