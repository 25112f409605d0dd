package suggest

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// openedAddress finds the address in a handler such as window.open('/n/1.html'), unless the script goes on to add to it.
const openedAddress = `(?:open\(|location(?:\.href)? ?= ?)['"]([^'"]+)['"] ?(?:[,);]|$)`

// scriptedLink finds the address of rows that a script opens, in place of a link.
func (o *outline) scriptedLink(rows, titles, links []*node) (extract.Field, bool) {
	leads := func(n *node) bool {
		href := attr(n.Node, "href")
		return href != "" && !strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "javascript:")
	}
	if slices.ContainsFunc(distinct(links), leads) {
		return extract.Field{}, false
	}
	for _, source := range []struct{ attribute, regex string }{{"data-href", ""}, {"data-url", ""}, {"onclick", openedAddress}} {
		holders := mapped(indexes(rows), func(i int) *node {
			for n := titles[i]; n != nil && rows[i].holds(n); n = n.up {
				if attr(n.Node, source.attribute) != "" {
					return n
				}
			}
			return nil
		})
		if !most(len(distinct(holders)), len(rows)) {
			continue
		}
		selector, _ := o.locate(rows, holders, false)
		f := extract.Field{Name: radar.FieldURL, Select: withAttribute(selector, source.attribute), Regex: source.regex}
		if selector != "" && most(count(o.reader(rows)(f), readAs(f.Name)), len(rows)) {
			return f, true
		}
	}
	return extract.Field{}, false
}

// rowsInScript reports whether a page carries its list as XML records for a
// script to show, as many Chinese government sites do.
func (o *outline) rowsInScript() bool {
	for n := range o.parsed.Root().Descendants() {
		if n.DataAtom == atom.Script && n.FirstChild != nil && attr(n, "type") == "text/xml" && strings.Count(n.FirstChild.Data, "<record>") > 1 {
			return true
		}
	}
	return false
}
