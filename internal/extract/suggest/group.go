package suggest

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxGroups is how many repeated structures get a closer look.
const maxGroups = 60

// group is elements that repeat, and so may be the rows of a list.
type group struct {
	rows  []*node
	score float64
}

// groups returns the page's repeated structures, those most like a main list first.
func (o *outline) groups() []group {
	groups := mapped(o.repeats(), func(rows []*node) group { return group{rows, o.score(rows, false)} })
	byScore := func(a, b group) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(groups, byScore)
	groups = head(groups, maxGroups)
	for i := range groups {
		groups[i].score = o.score(groups[i].rows, true)
	}
	slices.SortStableFunc(groups, byScore)
	return groups
}

// repeats gathers siblings with one tag, siblings with one class too, and both
// again across containers that look alike all the way up.
func (o *outline) repeats() [][]*node {
	type key struct {
		// container is an element's order, or minus the number of a look.
		container  int
		tag, class string
	}
	numbers, looks := map[key]int{}, make([]int, len(o.nodes))
	index := map[key]int{}
	var sets [][]*node
	for _, n := range o.nodes[1:] {
		if len(n.kids) > 0 {
			look := key{looks[n.up.order], n.Data, n.look()}
			if numbers[look] == 0 {
				numbers[look] = len(numbers) + 1
			}
			looks[n.order] = numbers[look]
		}
		// A cell is a row only in a grid of cards.
		if n.width == 0 || n.up.link != nil || n.DataAtom == atom.Option || n.DataAtom == atom.Td && len(n.kids) == 0 {
			continue
		}
		containers := []int{-1 - looks[n.up.order], n.up.order}
		if len(n.up.kids) == 1 {
			containers = containers[:1]
		}
		for _, container := range containers {
			for i := -1; i < len(n.classes); i++ {
				k := key{container: container, tag: n.Data}
				if i >= 0 {
					k.class = n.classes[i]
				}
				at, ok := index[k]
				if !ok {
					at, index[k], sets = len(sets), len(sets), append(sets, nil)
				}
				sets[at] = append(sets[at], n)
			}
		}
	}
	seen := map[[3]int]bool{}
	return filter(sets, func(rows []*node) bool {
		span := [3]int{rows[0].order, rows[len(rows)-1].order, len(rows)}
		if len(rows) < 2 || seen[span] {
			return false
		}
		seen[span] = true
		// With one in each container, it is the containers that repeat.
		containers := count(indexes(rows), func(i int) bool { return i == 0 || rows[i].up != rows[i-1].up })
		return 2*len(rows) >= 3*containers
	})
}

// look is equal for containers that are parts of one list.
func (n *node) look() string {
	classes := n.classes
	if n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Dl {
		classes = head(classes, 1)
	}
	look := strings.Join(classes, " ")
	if n.hidden {
		look += " ?"
	}
	switch n.DataAtom {
	case atom.Nav, atom.Aside, atom.Table, atom.Td:
		look += attr(n.Node, "width")
	}
	return look + n.id
}

// score grows with the number of rows that read like headlines. Looking closely counts dates and other figures too.
func (o *outline) score(rows []*node, closely bool) float64 {
	picked := sample(rows, 16)
	tabular := closely && o.headerOf(rows) != nil
	var quality, weighted float64
	for _, row := range picked {
		q, bonus := row.quality(), 1.0
		if closely {
			bonus = o.figureBonus(row)
		}
		switch {
		case tabular:
			q = max(q, 0.7)
		case bonus >= 2 && row.headlines == 0:
			q = max(q, 0.3, 0.8*byWidth(row.widest))
		case bonus > 1:
			q = max(q, 0.3)
		}
		if row.headlines > 4 {
			q /= 5 // a box of links, not a row
		}
		quality += q
		weighted += q * bonus * [...]float64{inContent: 1, maybeMargin: 0.5, inMargin: 0.1}[row.margin]
	}
	mean := quality / float64(len(picked))
	// Past a page's worth, more rows are as likely a menu of every category.
	size := min(float64(len(rows)), 50+math.Sqrt(float64(len(rows))))
	score := math.Pow(mean*size, 0.7) * math.Sqrt(mean) * weighted / quality
	if tabular {
		score *= 1.5
	}
	if rows[0].hidden {
		score /= 10
	}
	if closely && o.paged(rows) {
		score *= 2
	}
	return score
}

// byWidth rises from the width of a menu entry to that of a headline.
func byWidth(w int) float64 {
	share := min(max(float64(w-4)/24, 0.1), 1)
	return share * math.Sqrt(share)
}

func (n *node) quality() float64 {
	if n.DataAtom == atom.Tr && len(n.kids) > 1 {
		return max(byWidth(n.headline), 0.15)
	}
	return max(byWidth(n.headline), 0.2*byWidth(n.widest))
}

// figureBonus favours rows that have a date, a price or a count beside their words, which navigation does not.
func (o *outline) figureBonus(row *node) float64 {
	bonus := 1.0
	parts := head(o.parts(row), 60)
	if next := row.sibling(1); next != nil && next.headlines == 0 && row.headline > next.headline && next.step() != row.step() && row.DataAtom != atom.Td && row.DataAtom != atom.A {
		parts = slices.Concat(parts, head(o.parts(next), 30))
	}
	for _, n := range parts {
		switch {
		case n.own == "" || row.holds(n) && row.width < width(n.own)+3:
		case n.is(dateFigure):
			return 2.5
		case n.is(priceFigure):
			bonus = 2
		case n.is(numberFigure):
			bonus = max(bonus, 1.4)
		}
	}
	return bonus
}

var pagerText = regexp.MustCompile(`(?i)^[\pP\pS ]*(?:[上下前后]一?页|[尾末]页|加载更多|共 ?\d+ ?[页条].*|(?:next|prev|previous|older|newer)(?: page| posts| entries)?|load more)[\pP\pS ]*$`)

func (n *node) pagerWord() bool {
	return n.own != "" && len(n.own) < 80 && pagerText.MatchString(n.own)
}

// paged reports whether a pager follows the rows, as it does the main list only.
func (o *outline) paged(rows []*node) bool {
	last := rows[len(rows)-1]
	for _, n := range head(o.nodes[last.order:], last.end-last.order+30) {
		if n.order >= last.end && n.link == n && n.headlines > 0 && !n.pagerWord() {
			return false
		}
		if n.order >= last.end-30 && n.pagerWord() {
			return true
		}
	}
	return false
}

// isLayout is true for the header, columns and footer of a page, which repeat too but are nothing alike.
func (o *outline) isLayout(rows []*node) bool {
	if tag := rows[0].DataAtom; len(rows) > 12 || tag == atom.Li || tag == atom.Tr && o.headerOf(rows) != nil {
		return false
	}
	form := func(row *node) string {
		if len(row.kids) == 0 {
			return ""
		}
		return row.kids[0].step()
	}
	label, start := commonest(rows, (*node).step), commonest(rows, form)
	named := 2*count(rows, func(row *node) bool { return row.step() == label }) > len(rows)
	return !named && 2*count(rows, func(row *node) bool { return form(row) == start }) <= len(rows) ||
		2*count(rows, func(row *node) bool { return row.margin != rows[len(rows)/2].margin }) >= len(rows)
}
