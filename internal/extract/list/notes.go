package list

import (
	"slices"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
)

// ArticleWidth is the least prose that is worth watching for itself: a few sentences.
const ArticleWidth = 160

// Notes returns a field for the paragraphs around a table or a standing list, so that watching the rows does not lose them.
// What surrounds a shop's tiles or a list with a pager is the site's own, and gets none. Nor do the other stories around news.
func (f *Finder) Notes(l *List) []extract.Field {
	isStream := !l.Table && l.has(radar.FieldPrice) || f.pagerAfter(l.Rows) != nil
	if isStream || !locate.IsPlain(l.items.Select) {
		return nil
	}
	var rows amounts
	for _, row := range l.Rows {
		rows = rows.plus(f.inside(row))
	}
	var notes *page.Block
	most := ArticleWidth - 1
	for around := l.Rows[0].Parent.Shared(l.Rows[len(l.Rows)-1]); around.Depth >= 2; around = around.Parent {
		rest := f.inside(around).minus(rows)
		isNews := !l.Table && l.dated && (rest.headlines > 0 || !around.Landmark)
		if rest.prose > most && seq.Most(rest.prose, around.Width-rows.text) && !isNews {
			notes, most = around, rest.prose
		}
		// One short line over a timetable can call all of it off.
		mayBeTimetable := l.Table && !l.ranking && rest.headlines == 0
		if notes == nil && mayBeTimetable && slices.ContainsFunc(around.Kids, isRemark) {
			notes = around
		}
	}
	if notes == nil {
		return nil
	}
	return []extract.Field{{Name: "notes", Select: locate.Element(notes), Exclude: l.items.Select}}
}

func isRemark(b *page.Block) bool { return b.DataAtom == atom.P && b.Width > b.LinkWidth }
