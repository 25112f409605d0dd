package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Copies estimates how many elements and attributes html.Parse would add to those that a page has.
// It opens each unclosed <b> or <font> again in every later block, which can make gigabytes of a small page.
func Copies(page string) (copies int) {
	var open unclosed
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken || kind == html.CommentToken {
			continue
		}
		t := tokens.Token()
		isEnd, traits := kind == html.EndTagToken, traitsOf(t.DataAtom)
		switch {
		case traits.is(formatting) && isEnd:
			open.close(t.DataAtom)
		case traits.is(formatting):
			open.add(t)
		case t.DataAtom == atom.Table && !isEnd:
			open.tables = append(open.tables, len(open.tags))
		case t.DataAtom == atom.Table, traits.is(cell):
			open.endCell(t.DataAtom == atom.Table)
		case !isEnd:
			for _, tag := range open.tags {
				copies += 1 + len(tag.Attr)
			}
		}
	}
	return copies
}

// unclosed are the formatting tags whose end tags have not come.
type unclosed struct {
	tags []html.Token
	// tables has, for each open table, how many of the tags came before it.
	tables []int
}

func (u *unclosed) add(t html.Token) {
	if t.DataAtom == atom.A {
		u.close(atom.A)
	}
	alike := 0
	for _, other := range u.tags {
		if other.DataAtom == t.DataAtom && slices.Equal(other.Attr, t.Attr) {
			alike++
		}
	}
	if alike < mostAlike && len(u.tags) < maxOpen {
		u.tags = append(u.tags, t)
	}
}

func (u *unclosed) close(tag atom.Atom) {
	for i, t := range slices.Backward(u.tags) {
		if t.DataAtom == tag {
			u.tags = slices.Delete(u.tags, i, i+1)
			return
		}
	}
}

func (u *unclosed) endCell(endsTable bool) {
	last := len(u.tables) - 1
	if last < 0 {
		return
	}
	u.tags = u.tags[:min(len(u.tags), u.tables[last])]
	if endsTable {
		u.tables = u.tables[:last]
	}
}
