package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar/lazy"
)

const nextWords = `[下后後]一?[页頁]|次へ|次のページ|다음|(?:next|older)(?: page| posts| entries)?|weiter|nächste(?: seite)?|` +
	`(?:page )?suivante?|siguiente|próxima|successiv[ao]|volgende|następna|далее|следующая|впер[её]д`

var (
	nextText  = lazy.Regexp(`(?i)^[\pP\pS ]*(?:` + nextWords + `)[\pP\pS ]*$`)
	pagerText = lazy.Regexp(`(?i)^[\pP\pS ]*(?:` + nextWords + `|[上前]一?[页頁]|最?[尾末][页頁]|加载更多|共 ?\d+ ?[页条頁筆].*|` +
		`(?:prev|previous|newer)(?: page| posts| entries)?|(?:load|show) more(?: \w+)?|page \d+ of \d+)[\pP\pS ]*$`)
)

func isPagerWord(b *page.Block) bool {
	return b.OwnWidth > 0 && b.OwnWidth < 40 && pagerText().MatchString(b.Own())
}

// pagerReach is how many blocks after a list its pager may start.
const pagerReach = 60

// pagerAfter returns the first sign of a pager that follows the rows, as one does the main list only; nil if there is none.
func (f *Finder) pagerAfter(rows []*page.Block) *page.Block {
	last := rows[len(rows)-1]
	for _, b := range seq.Head(f.page.Blocks[last.End:], pagerReach) {
		numbered := b.Link != nil && b.OwnWidth == 1 && b.Own() == "2"
		switch {
		case b.Hidden:
		case numbered, b.Says(page.WordPager) && b.End > b.Order+1, isPagerWord(b):
			return b
		case b.Link == b && b.Headlines > 0 && b.Width > 2*page.HeadlineWidth:
			return nil
		}
	}
	return nil
}

// Next returns a selector for the link to a list's next page, which holds on later pages too; "" if there is none.
func (f *Finder) Next(l *List) string {
	var blocks []*page.Block
	if pager := f.pagerAfter(l.Rows); pager != nil {
		blocks = seq.Head(f.page.Blocks[max(l.Rows[len(l.Rows)-1].End, pager.Order-5):], maxParts)
	}
	selector, _ := NextAmong(f.page, blocks)
	return selector
}

// NextAmong returns the link to the next page that the head declares, or else the first among some blocks.
func NextAmong(p *page.Page, blocks []*page.Block) (selector, href string) {
	for _, n := range p.Unshown {
		if n.DataAtom == atom.Link && page.Attr(n.Node, "rel") == "next" && page.Attr(n.Node, "href") != "" {
			return "link[rel=next]", page.Attr(n.Node, "href")
		}
	}
	tries := 0
	for _, link := range blocks {
		if link.Href() == "" || link.Hidden || tries > 10 {
			continue
		}
		for _, selector := range nextSelectors(link) {
			tries++
			if found := locate.First(p, selector); found != nil && found.Href() == link.Href() {
				return selector, link.Href()
			}
		}
	}
	return "", ""
}

// nextSelectors names a link by what says that it leads on, and never by its place, which changes from page to page.
func nextSelectors(link *page.Block) (selectors []string) {
	if slices.Contains(strings.Fields(link.Attr("rel")), "next") {
		selectors = append(selectors, "a[rel~=next]")
	}
	saysNext := func(label string) bool { return link.Width < 30 && slices.Contains(page.SplitName(label), "next") }
	selectors = append(selectors, seq.Filter(link.Labels(), saysNext)...)
	for _, label := range seq.Filter(link.Parent.Labels(), saysNext) {
		selectors = append(selectors, label+" > a")
	}
	for _, name := range []string{"aria-label", "title"} {
		if label := link.Attr(name); nextText().MatchString(label) && !strings.ContainsAny(label, `"\`) {
			selectors = append(selectors, "a["+name+`="`+label+`"]`)
		}
	}
	if text := textOf(link); nextText().MatchString(text) && !strings.Contains(text, "'") {
		selectors = append(selectors, "//a[normalize-space()='"+text+"']")
	}
	return selectors
}
