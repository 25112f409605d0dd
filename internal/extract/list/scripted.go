package list

import (
	"slices"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
)

// openedAddress finds the address in a handler such as window.open('/n/1.html'), unless the script goes on to add to it.
const openedAddress = `(?:open\(|location(?:\.href)? ?= ?)['"]([^'"]+)['"] ?(?:[,);]|$)`

// scriptedLink finds the address of rows that a script opens, in place of a link.
func (f *Finder) scriptedLink(rows, titles, links []*page.Block) (extract.Field, bool) {
	leads := func(n *page.Block) bool {
		href := n.Attr("href")
		return href != "" && !strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "javascript:")
	}
	if slices.ContainsFunc(seq.Distinct(links), leads) {
		return extract.Field{}, false
	}
	for _, source := range []struct{ attribute, regex string }{{"data-href", ""}, {"data-url", ""}, {"onclick", openedAddress}} {
		holders := seq.Map(seq.Indexes(rows), func(i int) *page.Block {
			for n := titles[i]; n != nil && rows[i].Holds(n); n = n.Parent {
				if n.Attr(source.attribute) != "" {
					return n
				}
			}
			return nil
		})
		if !seq.Most(len(seq.Distinct(holders)), len(rows)) {
			continue
		}
		selector, _ := locate.Inside(rows, holders, locate.SameText)
		field := extract.Field{Name: radar.FieldURL, Select: locate.WithAttribute(selector, source.attribute), Regex: source.regex}
		if selector != "" && seq.Most(seq.Count(f.Reader(rows)(field), readAs(field.Name)), len(rows)) {
			return field, true
		}
	}
	return extract.Field{}, false
}
