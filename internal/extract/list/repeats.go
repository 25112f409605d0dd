package list

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// maxGroups is how many repeated structures get a closer look.
const maxGroups = 60

// span stands for a set of rows: sets with the same ends and size are taken for the same.
type span struct{ first, last, count int }

func spanOf(rows []*page.Block) span { return span{rows[0].Order, rows[len(rows)-1].Order, len(rows)} }

// Repeats returns the largest sets of blocks that may be a list's rows, of those that are wanted.
func (f *Finder) Repeats(wanted func(rows []*page.Block) bool) [][]*page.Block {
	type proposal struct {
		rows []*page.Block
		size float64
	}
	var proposals []proposal
	seen := map[span]bool{}
	fresh := func(rows []*page.Block) bool {
		if len(rows) < 2 || seen[spanOf(rows)] {
			return false
		}
		seen[spanOf(rows)] = true
		return true
	}
	for _, rows := range slices.Concat(f.siblings(), f.namesakes()) {
		if rows = widen(rows); fresh(rows) && wanted(rows) {
			proposals = append(proposals, proposal{rows, roughSize(rows)})
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.size, a.size) })

	clear(seen)
	var sets [][]*page.Block
	for _, p := range seq.Head(proposals, maxGroups) {
		for _, rows := range f.readings(p.rows) {
			if rows = widen(rows); fresh(rows) {
				sets = append(sets, rows)
			}
		}
	}
	return sets
}

// roughSize only has to keep the main list among the first few dozen.
func roughSize(rows []*page.Block) float64 {
	picked := seq.Sample(rows, 16)
	size := 0.0
	for _, row := range picked {
		width := float64(min(max(row.Headline, row.Widest/3), 40) + min(row.Width-row.Headline, 20))
		if row.Hidden || row.Role().Has(page.Declared) {
			width /= 5
		}
		size += width * width
	}
	return size / float64(len(picked)) * float64(min(len(rows), 40))
}

// mayBeRow is false for the parts of a link or of a table's row. A cell is a row only in a grid of cards.
func mayBeRow(b *page.Block) bool {
	plainCell := b.DataAtom == atom.Td && len(b.Kids) == 0
	return b.Width > 0 && b.Parent.Link == nil && b.DataAtom != atom.Option && !plainCell
}

// bins gathers blocks by a key, and keeps the order in which the keys came.
type bins[K comparable] struct {
	index map[K]int
	sets  [][]*page.Block
}

func (s *bins[K]) add(key K, b *page.Block) {
	at, known := s.index[key]
	if !known {
		if s.index == nil {
			s.index = map[K]int{}
		}
		at = len(s.sets)
		s.index[key] = at
		s.sets = append(s.sets, nil)
	}
	s.sets[at] = append(s.sets[at], b)
}

// siblings gathers the children with one tag, and those with one class too: of each block,
// and of blocks that look alike all the way up.
func (f *Finder) siblings() [][]*page.Block {
	type key struct {
		// container is a block's order, or minus the number of a look.
		container int
		tag, name string
	}
	var found bins[key]
	numbers := map[key]int{}
	looks := make([]int, len(f.page.Blocks))
	for _, b := range f.page.Blocks[1:] {
		if len(b.Kids) > 0 {
			look := key{looks[b.Parent.Order], b.Data, lookOf(b)}
			if numbers[look] == 0 {
				numbers[look] = len(numbers) + 1
			}
			looks[b.Order] = numbers[look]
		}
		if !mayBeRow(b) {
			continue
		}
		names := namesOf(b)
		for _, container := range [...]int{b.Parent.Order, -1 - looks[b.Parent.Order]} {
			found.add(key{container, b.Data, ""}, b)
			for _, name := range names {
				found.add(key{container, b.Data, name}, b)
			}
		}
	}
	return found.sets
}

func namesOf(b *page.Block) []string {
	if labels := b.Labels(); labels != nil || b.Look() == b.Tag() {
		return labels
	}
	return []string{b.Look()}
}

// lookOf is equal for containers that are parts of one list.
func lookOf(b *page.Block) string {
	look := b.Look() + "#" + b.ID() + " " + b.Attr("width")
	if b.Hidden {
		look += " hidden"
	}
	return look
}

// namesakes gathers blocks that go by one name wherever they stand, which joins the blocks of a list and its featured rows.
// Each part of the page that holds some of them gives a set of its own.
func (f *Finder) namesakes() (sets [][]*page.Block) {
	var found bins[string]
	for _, b := range f.page.Blocks[1:] {
		// Only what leads to one place can be joined with confidence.
		if !mayBeRow(b) || b.Links == 0 || b.Hidden {
			continue
		}
		for _, label := range namesOf(b) {
			found.add(label, b)
		}
		switch {
		case b.IsHeading():
			found.add(b.Data, b)
			found.add("heading", b)
		case b.DataAtom == atom.Article:
			found.add(b.Data, b)
		case b.Look() == b.Tag() && b.Parent.Look() != b.Parent.Tag():
			found.add(b.Parent.Look()+" > "+b.Data, b)
		}
	}
	for _, set := range found.sets {
		sets = appendParts(sets, innermost(set))
	}
	return sets
}

func innermost(set []*page.Block) []*page.Block {
	var kept []*page.Block
	for i, b := range set {
		if i+1 == len(set) || !b.Holds(set[i+1]) {
			kept = append(kept, b)
		}
	}
	return kept
}

// appendParts appends a set, and then its share of each branch of the smallest block around it.
func appendParts(sets [][]*page.Block, set []*page.Block) [][]*page.Block {
	if len(set) < 3 {
		return sets
	}
	sets = append(sets, set)
	around := container(set)
	for len(set) > 0 {
		branch := set[0].Closest(nil, func(b *page.Block) bool { return b.Parent == around })
		count := 1
		for count < len(set) && branch.Holds(set[count]) {
			count++
		}
		sets = appendParts(sets, set[:count:count])
		set = set[count:]
	}
	return sets
}

// container is the smallest block around some rows.
func container(rows []*page.Block) *page.Block { return rows[0].Parent.Shared(rows[len(rows)-1]) }

// widen replaces rows by the largest blocks that hold one each, so that the parts of a row are not taken for rows.
func widen(rows []*page.Block) []*page.Block {
	for len(rows) >= 2 && rows[0].DataAtom != atom.Tr || len(rows) >= 2 && ownTables(rows) {
		for i, row := range rows {
			shared := i > 0 && (row.Parent.Holds(rows[i-1]) || rows[i-1].Parent.Holds(row))
			if shared || row.Parent.Data != rows[0].Parent.Data || !row.Parent.Landmark != !rows[0].Parent.Landmark {
				return rows
			}
		}
		rows = seq.Map(rows, func(row *page.Block) *page.Block { return row.Parent })
	}
	return rows
}

// ownTables reports whether table rows are each in a table of their own, as old layouts have them.
func ownTables(rows []*page.Block) bool { return rows[0].Parent.Parent != rows[1].Parent.Parent }

// readings returns the ways to take a set as a list: without its headers, pagers
// and captions, and by every other row where a headline and its byline take turns.
func (f *Finder) readings(rows []*page.Block) [][]*page.Block {
	if header := headerOf(rows); header != nil {
		return [][]*page.Block{bodyOf(header, rows)}
	}
	linked := 2*seq.Count(rows, func(row *page.Block) bool { return row.Links > 0 }) >= len(rows)
	rows = seq.Filter(rows, func(row *page.Block) bool { return !isPager(row) && (row.Links > 0 || !linked) })
	if len(rows) < 2 {
		return nil
	}
	rows = firstHalves(rows)
	if linked && len(rows) <= 500 {
		return f.byAddress(rows)
	}
	return [][]*page.Block{rows}
}

// byAddress drops the few rows that neither look nor lead like the rest, as adverts do.
// A second reading has only those that lead alike, if a selector can tell them by their address.
func (f *Finder) byAddress(rows []*page.Block) [][]*page.Block {
	links := seq.Distinct(seq.Map(rows, f.MainLink))
	shape, look := seq.Commonest(links, addressShape), seq.Commonest(links, lookOfLink)
	leadsAlike := func(row *page.Block) bool { return addressShape(f.MainLink(row)) == shape }
	belonging := seq.Filter(rows, func(row *page.Block) bool {
		link := f.MainLink(row)
		return leadsAlike(row) || link != nil && (lookOfLink(link) == look || showsFigure(row, 0, page.Date))
	})
	if 5*len(belonging) >= 4*len(rows) {
		rows = belonging
	}
	alike := seq.Filter(rows, leadsAlike)
	if 2*len(alike) < len(rows) || linkMark(seq.Map(alike, f.MainLink)) == "" {
		return [][]*page.Block{rows}
	}
	return [][]*page.Block{rows, alike}
}

func isPager(row *page.Block) bool {
	if row.Headlines > 0 && row.Headline >= 2*page.HeadlineWidth {
		return false
	}
	numeral := row.Width <= 4 && row.Headline == row.Width && strings.Trim(textOf(row), "0123456789.…<>«»‹› ") == ""
	return numeral || slices.ContainsFunc(row.Parts(40), isPagerWord)
}

func firstHalves(rows []*page.Block) []*page.Block {
	leads := func(i int) bool {
		return i+1 < len(rows) && 2*rows[i].Headline > 3*rows[i+1].Headline && rows[i].Sibling(1) == rows[i+1]
	}
	for parity := range 2 {
		half := seq.Filter(seq.Indexes(rows), func(i int) bool { return i%2 == parity })
		if len(half) >= 4 && 10*seq.Count(half, leads) >= 9*(len(half)-parity) {
			return seq.Map(half, func(i int) *page.Block { return rows[i] })
		}
	}
	return rows
}
