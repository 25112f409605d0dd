package suggest

import (
	"slices"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// articleWidth is the least prose that makes a page an article: a few sentences.
const articleWidth = 160

// total sums a measure over a list's rows and their second halves.
func (l *listing) total(measure func(*node) int) (sum int) {
	for _, row := range l.rows {
		if sum += measure(row); l.beside != 0 && row.sibling(l.beside) != nil {
			sum += measure(row.sibling(l.beside))
		}
	}
	return sum
}

func (l *listing) width() int { return l.total(func(n *node) int { return n.width }) }

// isContent tells a list from a menu, and from paragraphs.
func (o *outline) isContent(l *listing) bool {
	switch figures := l.dated || l.has(radar.FieldPrice) || l.ranking && (l.linked || l.has(radar.FieldHot)); {
	case l.table, figures && (l.linked || len(l.rows) >= 3):
		return true
	case len(l.rows) < 3 && !l.linked, l.total(func(n *node) int { return n.prose }) > 400*len(l.rows):
		return false
	case l.linked && l.titleWidth >= 14 && len(l.rows) >= 3:
		return l.rows[0].DataAtom != atom.P || 2*l.total(func(n *node) int { return n.headline }) > l.width()
	default:
		// With nothing else on the page, there is nothing for it to be the menu of.
		return (l.linked && l.rows[0].DataAtom != atom.P || l.rows[0].DataAtom == atom.Li) && l.rows[0].margin == inContent && most(l.width(), o.root().width)
	}
}

// proseOutside measures the paragraphs that are neither in the margins nor in lists.
func (o *outline) proseOutside(lists []*listing) int {
	prose := o.root().prose
	for _, n := range o.nodes[1:] {
		if n.margin == inMargin && n.up.margin != inMargin && !n.hidden {
			prose -= n.prose
		}
	}
	for _, l := range lists {
		if l.rows[0].margin != inMargin && !l.rows[0].hidden {
			prose -= l.total(func(n *node) int { return n.prose })
		}
	}
	return prose
}

// isMain reports whether a page is there for a list, and not for the text beside it.
func (o *outline) isMain(l *listing, prose int) bool {
	row := l.rows[len(l.rows)/2]
	if row.margin == inMargin || row.hidden && o.root().width > 2*l.width() {
		return false
	}
	if l.dated || l.table {
		prose -= min(prose, notesAfter(l.rows[len(l.rows)-1])) * 3 / 4
	}
	if prose < articleWidth {
		return true
	}
	// How much prose a list outweighs, for each unit of its own text.
	weight := 0.5
	switch {
	case o.paged(l.rows):
		weight = 4
	case l.table || l.ranking || l.dated || l.has(radar.FieldPrice):
		weight = 1
	}
	if row.margin == maybeMargin {
		weight /= 3
	}
	if len(l.rows) >= 15 {
		weight *= 2
	}
	return float64(prose) < weight*float64(l.width())
}

// notesAfter measures the prose that follows a list with no heading of its own, as disclaimers do and articles do not.
func notesAfter(last *node) (prose int) {
	for at := last; at.up != nil; at = at.up {
		for _, n := range at.up.kids[at.place+1:] {
			if n.landmark || n.DataAtom == atom.Article || slices.ContainsFunc(n.kids, (*node).heading) {
				return prose
			}
			if n.margin != inMargin && !n.hidden {
				prose += n.prose
			}
		}
	}
	return prose
}

// mainText offers the part that a page marks as its content, so that its sidebars make no events.
func (o *outline) mainText() []Choice {
	for _, tag := range []string{"article", "main"} {
		if found := o.byTag[tag]; len(found) == 1 && !found[0].hidden && found[0].width < o.root().width && most(found[0].prose, o.proseOutside(nil)) {
			return []Choice{{Rules: extract.Rules{Kind: radar.KindPage, Select: tag}, Why: radar.Say("the page's main text", "页面的正文")}}
		}
	}
	return nil
}
