package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
)

// maxPosition is the furthest that a selector counts among siblings.
const maxPosition = 30

// nth names an element by its place among the siblings with its tag.
func (n *node) nth() string {
	return fmt.Sprintf("%s:nth-of-type(%d)", n.tag(), n.position())
}

func (n *node) position() int {
	return 1 + count(n.up.kids[:n.place], func(other *node) bool { return other.Data == n.Data })
}

// elementsBefore counts scripts and the like too, as selectors do.
func (n *node) elementsBefore() (before int) {
	for s := n.PrevSibling; s != nil; s = s.PrevSibling {
		if s.Type == html.ElementNode {
			before++
		}
	}
	return before
}

// matching returns the elements with a tag that a CSS selector matches.
func (o *outline) matching(selector, tag string) []*node {
	matcher, err := cascadia.Parse(selector)
	if err != nil {
		return nil
	}
	return filter(o.byTag[tag], func(n *node) bool { return matcher.Match(n.Node) })
}

// contexts returns the beginnings of selectors for an element, such as "ul.news > ", the sturdiest first.
func (n *node) contexts() (named, positional []string) {
	path := "" // the tags between an ancestor and n
	for at, level := n.up, 0; at != nil && at.up != nil && level < 12; at, level = at.up, level+1 {
		anchors := head(at.anchors(), 3)
		switch w := attr(at.Node, "width"); {
		case at.DataAtom == atom.Main || at.DataAtom == atom.Article || at.DataAtom == atom.Body && level < 3:
			anchors = append(anchors, at.tag())
		case anchors == nil && tableWidth.MatchString(w):
			anchors = []string{fmt.Sprintf("%s[width=%q]", at.tag(), w)}
		}
		for _, anchor := range anchors {
			if level > 0 {
				if n.up.classes != nil {
					named = append(named, anchor+" "+n.up.step()+" > ")
				}
				named = append(named, anchor+" ")
			}
			if level < 4 {
				named = append(named, anchor+" > "+path)
			}
		}
		if at.up.up != nil && len(at.up.kids) > 1 && at.place < maxPosition && level < 8 {
			for _, step := range []string{at.nth(), append(at.up.anchors(), at.up.tag())[0] + " > " + at.nth()} {
				positional = append(positional, step+" ")
				if level < 4 {
					positional = append(positional, step+" > "+path)
				}
			}
		}
		path = at.tag() + " > " + path
	}
	return head(named, 20), head(positional, 20)
}

var tableWidth = regexp.MustCompile(`^\d{1,4}%?$`)

// selectors returns ways to select an element and its like, the sturdiest first.
func (n *node) selectors(labels []string) []string {
	named, positional := n.contexts()
	steps := append(head(slices.Clone(labels), 2), n.tag())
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
	if n.up.up != nil {
		add(n.up.tag() + " > ")
	}
	add("")
	add(positional...)
	return distinct(all)
}

// elementSelector returns a selector whose first match is the element; its only match, where that is possible.
func (o *outline) elementSelector(n *node) string {
	options := n.selectors(n.anchors())
	if n.DataAtom == atom.H1 || n.DataAtom == atom.Main || n.DataAtom == atom.Article {
		options = slices.Insert(options, len(n.anchors()), n.tag())
	}
	if n.place < maxPosition && n.up.up != nil {
		named, positional := n.contexts()
		for _, context := range slices.Concat(named, []string{n.up.tag() + " > "}, positional) {
			options = append(options, context+n.nth())
		}
	}
	first := ""
	for _, option := range options {
		if first != "" && strings.Contains(option, ":nth") {
			break
		}
		switch found := o.matching(option, n.Data); {
		case len(found) == 0 || found[0] != n:
		case len(found) == 1 && o.first(option) == n:
			return option
		case first == "" && o.first(option) == n:
			first = option
		}
	}
	if first != "" {
		return first
	}
	// Nothing else tells it from its like, so the path is spelled out. XPath walks
	// it from the top, where CSS would count the siblings of every element.
	path := ""
	for at := n; at.up != nil; at = at.up {
		step := fmt.Sprintf("/%s[%d]", at.Data, at.position())
		if at.DataAtom == 0 || at.Namespace != "" {
			step = fmt.Sprintf("/*[%d]", at.elementsBefore()+1)
		}
		path = step + path
	}
	return path
}

func (o *outline) first(selector string) *node { return o.of[extract.Finder(selector)(o.root().Node)] }

// rowSelector returns the selector that comes closest to matching just the rows. Other
// elements do no harm unless they would give an item. Marks are selectors for what rows hold.
func (o *outline) rowSelector(rows []*node, givesItem func(*node) bool, marks []string) string {
	wanted, gives := map[*node]bool{}, map[*node]bool{}
	for _, row := range rows {
		wanted[row] = true
	}
	type attempt struct {
		selector string
		strays   []*node
		mistakes int
	}
	model := rows[len(rows)/2]
	try := func(selector string) attempt {
		a := attempt{selector: selector}
		missing := len(rows)
		for _, n := range o.matching(selector, model.Data) {
			if wanted[n] {
				missing--
				continue
			}
			if _, known := gives[n]; !known {
				gives[n] = givesItem(n)
			}
			if gives[n] {
				a.strays = append(a.strays, n)
			}
		}
		a.mistakes = 2*missing + len(a.strays)
		return a
	}
	refine := func(a attempt) attempt {
		for range 2 {
			start := a
			for _, test := range rowTests(start.strays, marks) {
				if next := try(start.selector + test); next.mistakes < a.mistakes {
					if a = next; a.mistakes == 0 {
						return a
					}
				}
			}
			if a.mistakes == start.mistakes {
				break
			}
		}
		return a
	}

	labels, step := model.labels(), model.step()
	if len(model.classes) > 0 && layoutName.MatchString(model.classes[0]) {
		step = model.tag()
	}
	options := model.selectors(labels)
	if anchors := model.up.anchors(); len(anchors) > 0 {
		options = slices.Insert(options, 0, anchors[0]+" > "+step)
	}
	best := attempt{mistakes: 3 * len(o.nodes)}
	// Counting siblings comes into it only if names and tests fall short.
	for _, positional := range []bool{false, true} {
		var attempts []attempt
		for _, option := range options {
			if strings.Contains(option, ":nth") == positional {
				if attempts = append(attempts, try(option)); attempts[len(attempts)-1].mistakes == 0 {
					return option
				}
			}
		}
		slices.SortStableFunc(attempts, func(a, b attempt) int { return a.mistakes - b.mistakes })
		for _, a := range head(attempts, 2) {
			if a = refine(a); a.mistakes < best.mistakes {
				if best = a; a.mistakes == 0 {
					return a.selector
				}
			}
		}
	}
	return best.selector
}

// rowTests returns endings for a selector that may shed its strays.
func rowTests(strays []*node, marks []string) []string {
	if len(strays) == 0 {
		return nil
	}
	var tests []string
	for _, stray := range sample(strays, 4) {
		for _, class := range head(stray.classes, 2) {
			tests = append(tests, ":not(."+class+")")
		}
		if stray.hidden {
			tests = append(tests, `:not([style*=none], [style*=none] *, [hidden], [hidden] *)`)
		}
	}
	for _, mark := range marks {
		// Only plain CSS can go inside :has.
		if mark != "" && !strings.ContainsAny(mark[:1], ".>@") {
			tests = append(tests, ":has("+mark+")")
		}
		if test, ok := strings.CutPrefix(mark, "a["); ok && strays[0].DataAtom == atom.A {
			tests = append(tests, "["+test)
		}
	}
	if strays[0].DataAtom == atom.Tr || strays[0].DataAtom == atom.Table {
		tests = append(tests, ":not(:has(table))", ":not(:has(th))", ":not(:has([colspan]))")
	}
	return distinct(append(tests, ":not(:first-child)", ":not(:last-child)"))
}
