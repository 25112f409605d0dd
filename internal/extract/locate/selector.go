package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// maxPosition is the furthest that a selector counts among siblings.
const maxPosition = 30

// nth names an element by its place among the siblings with its tag.
func nth(n *page.Block) string {
	return fmt.Sprintf("%s:nth-of-type(%d)", n.Tag(), position(n))
}

func position(n *page.Block) int {
	return 1 + seq.Count(n.Parent.Kids[:n.Place], func(other *page.Block) bool { return other.Data == n.Data })
}

// elementsBefore counts scripts and the like too, as selectors do.
func elementsBefore(n *page.Block) (before int) {
	for s := n.PrevSibling; s != nil; s = s.PrevSibling {
		if s.Type == html.ElementNode {
			before++
		}
	}
	return before
}

// spelledOut is every step from a block down to one inside it, such as " > div:nth-of-type(2) > ul".
func spelledOut(from, to *page.Block) (path string) {
	for at := to; at != from; at = at.Parent {
		step := at.Tag()
		hasLike := slices.ContainsFunc(seq.Head(at.Parent.Kids, maxPosition), func(other *page.Block) bool {
			return other != at && other.Data == at.Data
		})
		if hasLike && at.Place < maxPosition {
			step = nth(at)
		}
		path = " > " + step + path
	}
	return path
}

// tagsBetween is the tags from a block down to one inside it, such as " > div > ul".
func tagsBetween(from, to *page.Block) (path string) {
	for at := to; at != from; at = at.Parent {
		path = " > " + at.Tag() + path
	}
	return path
}

// matching returns the elements with a tag that a CSS selector matches.
func matching(p *page.Page, selector, tag string) []*page.Block {
	matcher, err := cascadia.Parse(selector)
	if err != nil {
		return nil
	}
	return seq.Filter(p.Tagged(tag), func(n *page.Block) bool { return matcher.Match(n.Node) })
}

// contexts returns the beginnings of selectors for an element, such as "ul.news > ", the sturdiest first.
func contexts(n *page.Block) (named, positional []string) {
	path := "" // the tags between an ancestor and n
	for at, level := n.Parent, 0; at != nil && at.Parent != nil && level < 12; at, level = at.Parent, level+1 {
		anchors := seq.Head(at.Anchors(), 3)
		switch w := at.Attr("width"); {
		case at.DataAtom == atom.Main || at.DataAtom == atom.Article || at.DataAtom == atom.Body && level < 3:
			anchors = append(anchors, at.Tag())
		case anchors == nil && isSize(w):
			anchors = []string{fmt.Sprintf("%s[width=%q]", at.Tag(), w)}
		}
		for _, anchor := range anchors {
			if level > 0 {
				if len(n.Parent.Classes()) > 0 {
					named = append(named, anchor+" "+n.Parent.Step()+" > ")
				}
				named = append(named, anchor+" ")
			}
			if level < 4 {
				named = append(named, anchor+" > "+path)
			}
		}
		if at.Parent.Parent != nil && len(at.Parent.Kids) > 1 && at.Place < maxPosition && level < 8 {
			for _, step := range []string{nth(at), append(at.Parent.Anchors(), at.Parent.Tag())[0] + " > " + nth(at)} {
				positional = append(positional, step+" ")
				if level < 4 {
					positional = append(positional, step+" > "+path)
				}
			}
		}
		path = at.Tag() + " > " + path
	}
	return seq.Head(named, 20), seq.Head(positional, 20)
}

func isSize(width string) bool { return width != "" && strings.Trim(width, "0123456789%") == "" }

// selectors returns ways to select an element and its like, the sturdiest first.
func selectors(n *page.Block, labels []string) []string {
	named, positional := contexts(n)
	steps := append(seq.Head(slices.Clone(labels), 2), n.Tag())
	var all []string
	add := func(contexts ...string) {
		for _, context := range contexts {
			for _, step := range steps {
				all = append(all, context+step)
			}
		}
	}
	all = append(all, labels...)
	add(named...)
	if n.Parent.Parent != nil {
		add(n.Parent.Tag() + " > ")
	}
	add("")
	add(positional...)
	return seq.Distinct(all)
}

// Element returns a selector whose first match is the element; its only match, where that is possible.
func Element(n *page.Block) string {
	options := selectors(n, n.Anchors())
	if n.DataAtom == atom.H1 || n.DataAtom == atom.Main || n.DataAtom == atom.Article {
		options = slices.Insert(options, len(n.Anchors()), n.Tag())
	}
	if n.Place < maxPosition && n.Parent.Parent != nil {
		named, positional := contexts(n)
		for _, context := range slices.Concat(named, []string{n.Parent.Tag() + " > "}, positional) {
			options = append(options, context+nth(n))
		}
	}
	first := ""
	for _, option := range options {
		if first != "" && strings.Contains(option, ":nth") {
			break
		}
		switch found := matching(n.Page(), option, n.Data); {
		case len(found) == 0 || found[0] != n:
		case len(found) == 1 && First(n.Page(), option) == n:
			return option
		case first == "" && First(n.Page(), option) == n:
			first = option
		}
	}
	if first != "" {
		return first
	}
	// Nothing else tells it from its like, so the path is spelled out. XPath walks
	// it from the top, where CSS would count the siblings of every element.
	path := ""
	for at := n; at.Parent != nil; at = at.Parent {
		step := fmt.Sprintf("/%s[%d]", at.Data, position(at))
		if at.DataAtom == 0 || at.Namespace != "" {
			step = fmt.Sprintf("/*[%d]", elementsBefore(at)+1)
		}
		path = step + path
	}
	return path
}
