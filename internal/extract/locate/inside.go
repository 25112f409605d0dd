// Package locate writes selectors for the blocks of a page, from names that are likely to last.
package locate

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// Each returns what a selector finds first from each row; nil where it finds nothing.
func Each(selector string, rows []*page.Block) []*page.Block {
	find := extract.Finder(selector)
	return seq.Map(rows, func(row *page.Block) *page.Block { return row.Page().Of(find(row.Node)) })
}

// First returns what a selector finds first in a page, or nil.
func First(p *page.Page, selector string) *page.Block { return Each(selector, p.Blocks[:1])[0] }

// WithAttribute makes a selector read an attribute.
func WithAttribute(selector, name string) string {
	if selector == "." {
		return "@" + name
	}
	return selector + "@" + name
}

// SameText accepts a block, or a wrapper with no other text.
func SameText(found, wanted *page.Block) bool {
	return found.Width == wanted.Width && (found.Holds(wanted) || wanted.Holds(found))
}

// Inside returns the selector that, starting from each row, most often finds the block wanted there, and how often.
// Wanted blocks may be nil. Where rows are built in two ways, as featured ones are, it joins a selector for each.
func Inside(rows, wanted []*page.Block, same func(found, wanted *page.Block) bool) (selector string, hits int) {
	known := seq.Filter(seq.Indexes(rows), func(i int) bool { return wanted[i] != nil })
	best := 0
	var missed []int
	try := func(join string, from []int) {
		var options []string
		for _, i := range seq.Sample(from, 6) {
			options = append(options, Paths(rows[i], wanted[i], false)...)
		}
		for _, option := range seq.Distinct(options) {
			if best == 3*len(known) || join != "" && !IsPlain(option) {
				continue
			}
			found := Each(join+option, rows)
			wrong := seq.Filter(known, func(i int) bool { return found[i] == nil || !same(found[i], wanted[i]) })
			right := len(known) - len(wrong)
			strays := seq.Count(found, func(b *page.Block) bool { return b != nil }) - right
			if score := 3*right - strays; score > best {
				best, selector, hits = score, join+option, right
				missed = seq.Filter(wrong, func(i int) bool { return found[i] == nil })
			}
		}
	}
	try("", known)
	if len(missed) > 0 && IsPlain(selector) {
		try(selector+", ", missed)
	}
	return selector, hits
}

// IsPlain reports whether a selector from a row is CSS that can be joined with more.
func IsPlain(selector string) bool {
	return selector != "" && selector[0] != '.' && selector[0] != '>' && selector[0] != '@'
}

// Paths returns selectors that may lead from a row to a block in it, or in the row's neighbour.
// Unless exact, they may end at a wrapper with the same text.
func Paths(row, b *page.Block, exact bool) []string {
	if b == row {
		return []string{"."}
	}
	same := []*page.Block{b}
	for at := b; !exact && at.Parent != row && at.Parent != row.Parent && at.Parent.Width == b.Width; at = at.Parent {
		same = append(same, at.Parent)
	}
	if !row.Holds(b) {
		return neighbourPaths(row, same)
	}
	var paths []string
	for _, wrapper := range seq.Head(same, 3) {
		paths = append(paths, wrapper.Labels()...)
	}
	tag, top := b.Tag(), b
	for level := 0; top.Parent != row; level++ {
		top = top.Parent
		if level < 3 && (top.IsHeading() || len(top.Classes()) > 0 || top.DataAtom == atom.Dt) {
			paths = append(paths, top.Step()+" "+tag)
		}
	}
	child := b.Parent.Step() + " > "
	paths = append(paths, tag, child+tag, "> "+tag, tag+"[title]", tag+":not([class])", tag+"[target]", tag+":last-of-type")
	paths = append(paths, b.Marks()...)
	if b.Parent != row && row.Holds(b.Parent) {
		paths = append(paths, seq.Map(b.Parent.Marks(), func(mark string) string { return mark + " > " + tag })...)
	}
	if b.Place < maxPosition {
		paths = append(paths, nth(b), child+nth(b), "> "+nth(b))
	}
	if top != b && top.Place < maxPosition {
		paths = append(paths, nth(top)+" "+tag, "> "+nth(top)+" "+tag, "> "+nth(top)+" "+tag+":last-of-type")
		if !exact && top.Width == b.Width {
			paths = append(paths, nth(top), "> "+nth(top))
		}
	}
	if b.Depth-row.Depth <= 6 {
		paths = append(paths, strings.TrimSpace(spelledOut(row, b)))
	}
	return paths
}

func neighbourPaths(row *page.Block, same []*page.Block) (paths []string) {
	axis, neighbour := "following", row.Sibling(1)
	if same[0].Order < row.Order {
		axis, neighbour = "preceding", row.Sibling(-1)
	}
	start := fmt.Sprintf("./%s-sibling::%s[1]", axis, neighbour.Data)
	if slices.Contains(same, neighbour) {
		return []string{start}
	}
	for _, b := range same {
		for _, class := range b.Classes() {
			paths = append(paths, fmt.Sprintf("%s//%s[@class='%s']", start, b.Data, class))
			paths = append(paths, fmt.Sprintf("%s//%s[contains(@class,'%s')]", start, b.Data, class))
		}
	}
	b := same[len(same)-1]
	return append(paths, start+"//"+b.Data, fmt.Sprintf("%s//%s[%d]", start, b.Data, position(b)))
}
