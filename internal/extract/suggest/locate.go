package suggest

import (
	"fmt"
	"slices"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
)

// locate returns the selector that, starting from each row, most often finds the
// element wanted there, and how often. Unless exact, a wrapper with the same text will do.
func (o *outline) locate(rows, wanted []*node, exact bool) (selector string, hits int) {
	var options []string
	known := filter(indexes(rows), func(i int) bool { return wanted[i] != nil })
	for _, i := range sample(known, 6) {
		options = append(options, pathsTo(rows[i], wanted[i], exact)...)
	}
	best, all := 0, len(known)
	for _, option := range distinct(options) {
		find, right, wrong := extract.Finder(option), 0, 0
		for i, row := range rows {
			switch found, want := o.of[find(row.Node)], wanted[i]; {
			case found == nil:
			case found == want, !exact && want != nil && found.width == want.width && (found.holds(want) || want.holds(found)):
				right++
			default:
				wrong++
			}
		}
		if score := 3*right - wrong; score > best {
			if best, selector, hits = score, option, right; score == 3*all {
				break
			}
		}
	}
	return selector, hits
}

// pathsTo returns selectors that may lead from a row to an element in it, or in the row's neighbour.
func pathsTo(row, n *node, exact bool) []string {
	if n == row {
		return []string{"."}
	}
	same := []*node{n}
	for at := n; !exact && at.up != row && at.up != row.up && at.up.width == n.width; at = at.up {
		same = append(same, at.up)
	}
	if !row.holds(n) {
		return neighbourPaths(row, same)
	}
	var paths []string
	for _, n := range head(same, 3) {
		paths = append(paths, n.labels()...)
	}
	tag, top := n.tag(), n
	for level := 0; top.up != row; level++ {
		if top = top.up; level < 3 && (top.heading() || top.classes != nil || top.DataAtom == atom.Dt) {
			paths = append(paths, top.step()+" "+tag)
		}
	}
	paths = append(paths, tag, n.up.step()+" > "+tag, "> "+tag, tag+"[title]", tag+":not([class])", tag+"[target]", tag+":last-of-type")
	if n.place < maxPosition {
		paths = append(paths, n.nth(), n.up.step()+" > "+n.nth(), "> "+n.nth())
	}
	if top != n && top.place < maxPosition {
		paths = append(paths, top.nth()+" "+tag, "> "+top.nth()+" "+tag, "> "+top.nth()+" "+tag+":last-of-type")
		if !exact && top.width == n.width {
			paths = append(paths, top.nth(), "> "+top.nth())
		}
	}
	return paths
}

func neighbourPaths(row *node, same []*node) (paths []string) {
	axis, neighbour := "following", row.sibling(1)
	if same[0].order < row.order {
		axis, neighbour = "preceding", row.sibling(-1)
	}
	start := fmt.Sprintf("./%s-sibling::%s[1]", axis, neighbour.Data)
	if slices.Contains(same, neighbour) {
		return []string{start}
	}
	for _, n := range same {
		for _, class := range n.classes {
			paths = append(paths, fmt.Sprintf("%s//%s[@class='%s']", start, n.Data, class), fmt.Sprintf("%s//%s[contains(@class,'%s')]", start, n.Data, class))
		}
	}
	n := same[len(same)-1]
	return append(paths, start+"//"+n.Data, fmt.Sprintf("%s//%s[%d]", start, n.Data, n.position()))
}
