package suggest

import (
	"slices"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
)

// Tree returns a reply's tree exactly as selectors see it.
func Tree(doc radar.Document, encoding string) (*html.Node, error) {
	parsed, err := extract.ParseMarkup(doc, encoding)
	if err != nil {
		return nil, err
	}
	return parsed.Root(), nil
}

// ListAt returns the repeated structure that an element is in, with its fields named.
func ListAt(root, element *html.Node, now time.Time) (extract.Items, bool) {
	parsed := extract.OfTree(root)
	clicked := parsed.Page().Of(element)
	if clicked == nil {
		return extract.Items{}, false
	}
	finder := list.NewFinder(parsed, extract.Rules{}, now)
	// The click may be on a row, on its second half, or on the list around them.
	sets := finder.Repeats(func(rows []*page.Block) bool {
		around := clicked == rows[0].Parent || clicked == rows[0].Parent.Parent && clicked.DataAtom == atom.Table
		return around || slices.ContainsFunc(rows, func(row *page.Block) bool { return row.Holds(clicked) || continuesIn(row, clicked) })
	})
	for _, group := range seq.Head(finder.Rank(sets), 2*maxLists) {
		l := finder.Describe(group.Rows)
		if l == nil || !l.Uniform() {
			continue
		}
		if rules := l.Rules(""); parsed.CountItems(rules, now) > 0 {
			return *rules.Items, true
		}
	}
	return extract.Items{}, false
}

func continuesIn(row, other *page.Block) bool {
	next := row.Sibling(1)
	return next.Holds(other) && (next.DataAtom == atom.Dd || next.DataAtom == atom.Tr)
}
