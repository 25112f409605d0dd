package suggest

import (
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// formerList is how a list stood on its page when it could last be read.
// A sidebar often has some of the same headlines, so those alone do not tell where the list went.
type formerList struct {
	size int
	// aside is true if the list was itself beside the content, and minor if the ranker did not take it for the main one.
	aside, minor bool
	// others are the page's other lists.
	others map[listPrint]bool
}

// listPrint knows a list again by its markup and a row's text.
type listPrint struct{ container, row, text string }

func printsOf(rows []*page.Block) []listPrint {
	return seq.Map(seq.Head(rows, list.Studied), func(row *page.Block) listPrint {
		return listPrint{row.Parent.Step(), row.Step(), row.Text()}
	})
}

// formerList takes a list for the page's main one if the last reply cannot say otherwise.
func (o markupSite) formerList(items extract.Items, last *memory) formerList {
	former := formerList{size: len(last.items), others: map[listPrint]bool{}}
	parsed, err := extract.ParseMarkup(last.reply, o.base.Encoding)
	if err != nil {
		return former
	}
	rows := seq.Filter(seq.Map(parsed.Rows(items.Select), parsed.Page().Of), func(b *page.Block) bool { return b != nil && b.Parent != nil })
	if len(rows) == 0 {
		return former
	}
	finder := list.NewFinder(parsed, o.base, o.now)
	former.aside, former.minor = finder.IsAside(rows), true
	first, end := rows[0].Order, rows[len(rows)-1].End
	for _, g := range finder.Groups() {
		if g.Rows[0].Order < end && first < g.Rows[len(g.Rows)-1].End {
			former.minor = former.minor && g.Score <= 0
			continue
		}
		for _, row := range printsOf(g.Rows) {
			former.others[row] = true
		}
	}
	return former
}

// rulesOut reports whether a group of the new page, with so many of the last rows, is some other list.
func (f formerList) rulesOut(finder *list.Finder, g list.Group, survivors int) bool {
	prints := printsOf(g.Rows)
	stoodBeside := 2*seq.Count(prints, func(row listPrint) bool { return f.others[row] }) > len(prints)
	movedAside := !f.aside && finder.IsAside(g.Rows)
	unlikely := !f.minor && g.Score <= 0 && !seq.Most(survivors, f.size)
	return stoodBeside || movedAside || unlikely
}
