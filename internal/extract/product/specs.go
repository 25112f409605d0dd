package product

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// maxSpecs is the most rows of specifications that are kept.
const maxSpecs = 200

// specs reads the rows of the blocks that a class, a heading or their form marks as specifications, in a closed tab too.
func (s *shop) specs() (specs radar.Fields) {
	rows := map[string][]string{}
	taken := 0
	for _, b := range s.page.Blocks {
		if b.Order < taken || b.Width == 0 {
			continue
		}
		table := s.specsAt(b)
		if table == nil || table.Holds(s.headline) || s.isOfOthers(table) {
			continue
		}
		if readRows(table, rows) > 0 {
			taken = table.End
		}
	}
	names := slices.Sorted(maps.Keys(rows))
	for _, name := range names[:min(len(names), maxSpecs)] {
		values := slices.Compact(slices.Sorted(slices.Values(rows[name])))
		specs = append(specs, radar.Field{Name: name, Value: radar.Text(strings.Join(values, "; "))})
	}
	return specs
}

// specsAt returns the block of specifications that b is, or is the heading of; nil if there is none.
func (s *shop) specsAt(b *page.Block) *page.Block {
	const headingWidth = 40
	isHeading := b.Heading() > 1 || b.DataAtom == atom.Summary || b.DataAtom == atom.Caption || isCaptionLike(b)
	switch {
	case isHeading && b.Width <= headingWidth && value.IntroducesSpecs(b.Text()):
		if b.DataAtom == atom.Caption {
			return b.Parent
		}
		for b.Sibling(1) == nil && b.Parent != nil && b.Parent.Width <= headingWidth {
			b = b.Parent
		}
		if lead := b.Sibling(1); lead != nil && lead.DataAtom == atom.P && len(lead.Kids) == 0 && opensRows(lead.Sibling(1)) {
			b = lead
		}
		return b.Sibling(1)
	case b.End-b.Order > 2 && b.Says(page.WordSpecs), b.DataAtom == atom.Tbody && namesItsRows(b) && s.byHeadline(b.FirstRun):
		return b
	}
	return nil
}

// namesItsRows reports whether a table has several rows, each of a heading and one cell.
func namesItsRows(body *page.Block) bool {
	isOther := func(row *page.Block) bool {
		return len(row.Kids) != 2 || row.Kids[0].DataAtom != atom.Th || row.Kids[1].DataAtom != atom.Td
	}
	return len(body.Kids) > 1 && !slices.ContainsFunc(body.Kids, isOther)
}

func opensRows(b *page.Block) bool {
	return b != nil && (b.DataAtom == atom.Table || b.DataAtom == atom.Dl || b.DataAtom == atom.Ul)
}

// isCaptionLike reports whether a block is a few words directly over rows, as a heading without its tag is.
func isCaptionLike(b *page.Block) bool {
	return b.Links == 0 && b.Widest == b.Width && opensRows(b.Sibling(1))
}

func (s *shop) isOfOthers(b *page.Block) bool {
	return s.place(b)&(amongOthers|inTile|inFurniture) != 0
}

// readRows adds the pairs of a name and a value that a block has, and counts them.
func readRows(table *page.Block, rows map[string][]string) (count int) {
	const nameWidth, valueWidth = 60, 400
	add := func(name, text string) {
		name = strings.TrimRight(strings.Map(dropMarks, name), " :：")
		text = strings.TrimSpace(strings.Map(dropMarks, text))
		fits := page.Width(name) <= nameWidth && page.Width(text) <= valueWidth
		isFilled := fits && page.HasLetter(name) && text != ""
		if isFilled && !value.IsFleeting(name) && !value.IntroducesSpecs(name) {
			rows[name] = append(rows[name], text)
			count++
		}
	}
	taken := 0
	for _, b := range table.Parts(20 * maxSpecs) {
		if b.Order < taken || b.Width > nameWidth+valueWidth {
			continue
		}
		switch next := b.Sibling(1); {
		case b.DataAtom == atom.Dt && next != nil && next.DataAtom == atom.Dd && !holdsTable(next):
			for ; next != nil && next.DataAtom == atom.Dd; next = next.Sibling(1) {
				add(b.Text(), valueOf(next))
				taken = next.End
			}
		case isPair(b):
			add(b.Kids[0].Text(), valueOf(b.Kids[1]))
			taken = b.End
		case b.DataAtom == atom.Tr && len(b.Kids) == 4 && b.Kids[0].DataAtom == atom.Th && b.Kids[1].DataAtom == atom.Td:
			add(b.Kids[0].Text(), valueOf(b.Kids[1]))
			add(b.Kids[2].Text(), valueOf(b.Kids[3]))
			taken = b.End
		case (b.DataAtom == atom.Li || b.DataAtom == atom.P) && !holdsTable(b):
			name, text, _ := strings.Cut(strings.Replace(b.Text(), "：", ":", 1), ":")
			add(name, text)
			taken = b.End
		}
	}
	return count
}

// isPair reports whether a block is a row of a name and a value.
func isPair(b *page.Block) bool {
	if len(b.Kids) != 2 || b.OwnWidth > 1 || holdsTable(b.Kids[0]) || holdsTable(b.Kids[1]) {
		return false
	}
	name, text := b.Kids[0], b.Kids[1]
	if b.DataAtom == atom.Tr {
		return text.DataAtom == atom.Td
	}
	isEntry := name.DataAtom == atom.Li || name.DataAtom == atom.Tr || name.DataAtom == atom.Dt
	if isEntry || name.Heading() != 0 || name.Links != 0 {
		return false
	}
	isOneText := name.Widest == name.Width && name.Width > 0
	return isOneText && !isPair(name) && !isSection(text) && hasTwin(b)
}

// isSection reports whether a block has several lines that are not just the entries of a list.
func isSection(b *page.Block) bool {
	lines := 0
	for _, part := range b.Parts(100) {
		if part.OwnWidth > 0 && part.Closest(b, func(b *page.Block) bool { return b.DataAtom == atom.Li }) == nil {
			lines++
		}
	}
	return lines > 2 || isPair(b)
}

func hasTwin(b *page.Block) bool {
	return slices.ContainsFunc([]*page.Block{b.Sibling(-1), b.Sibling(1)}, func(twin *page.Block) bool {
		return twin != nil && twin.Data == b.Data && len(twin.Kids) == len(b.Kids)
	})
}

func holdsTable(b *page.Block) bool {
	return slices.ContainsFunc(b.Parts(8), func(b *page.Block) bool { return b.DataAtom == atom.Table || b.DataAtom == atom.Dl })
}

// valueOf sorts the entries of a list, whose order is no news.
func valueOf(b *page.Block) string {
	var entries []string
	for _, part := range b.Parts(100) {
		if part.DataAtom == atom.Li && part.Width > 0 {
			entries = append(entries, part.Text())
		}
	}
	if entries == nil {
		return b.Text()
	}
	slices.Sort(entries)
	return strings.Join(entries, "; ")
}

// dropMarks removes the invisible marks of direction that some shops set around each value.
func dropMarks(r rune) rune {
	if r == '\u200e' || r == '\u200f' || r == '\u200b' {
		return -1
	}
	return r
}
