package suggest

import (
	"slices"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// Tree returns a reply's tree exactly as selectors see it.
func Tree(doc radar.Document, encoding string) (*html.Node, error) {
	parsed, err := extract.ParseMarkup(doc, encoding)
	if err != nil {
		return nil, err
	}
	return parsed.Root(), nil
}

// FieldAt returns a field whose selector matches an element first, with a guessed name and type.
// It is zero for an element that is not in the tree or is never shown, such as a script.
func FieldAt(root, element *html.Node) extract.Field {
	n := page.New(root).Of(element)
	if n == nil || n.Parent == nil {
		return extract.Field{}
	}
	f := extract.Field{Select: locate.Element(n)}
	text := extract.Text(element)
	short := n.Width <= 40
	_, isStock := value.Stock(text, value.StockPhrases{})
	_, isAmount := value.Price(text, value.Locale{})
	switch {
	case n.DataAtom == atom.H1:
		f.Name = radar.FieldTitle
	case n.Is(page.Date):
		f.Name, f.Type = radar.FieldPublished, radar.TypeDate
	case n.Is(page.Price), short && isAmount && (n.Says(page.WordPrice) || !n.IsHeading() && page.MentionsPrice(text)):
		f.Name, f.Type = radar.FieldPrice, radar.TypePrice
	case short && isStock:
		f.Name, f.Type = radar.FieldInStock, radar.TypeStock
	case n.IsHeading() || n.Says(page.WordName) && !n.Says(page.WordSummary|page.WordByline):
		f.Name = radar.FieldTitle
	case n.DataAtom == atom.Img:
		f.Name, f.Type = "image", radar.TypeURL
	default:
		if f.Name = wordFor(n); n.Is(page.Number) && len(n.Kids) == 0 {
			f.Type = radar.TypeNumber
		} else if list.IsTypedName(f.Name) {
			f.Type = radar.TypeText
		}
	}
	return f
}

// wordFor names an element after the last word of its class or id, or of its parent's.
func wordFor(n *page.Block) string {
	for _, name := range slices.Concat(n.Classes(), []string{n.ID()}, n.Parent.Classes(), []string{n.Parent.ID()}) {
		if parts := page.SplitName(name); len(parts) > 0 && !page.IsLayout(name) {
			return list.FieldName(parts[len(parts)-1])
		}
	}
	return "value"
}

// ListAt returns the repeated structure that an element is in, with its fields named.
func ListAt(root, element *html.Node, now time.Time) (extract.Items, bool) {
	parsed := extract.OfTree(root)
	clicked := parsed.Page().Of(element)
	if clicked == nil {
		return extract.Items{}, false
	}
	finder := list.NewFinder(parsed, extract.Rules{}, now)
	// The click may be on a row, on its second half, or on the list around them.
	sets := finder.Repeats(func(rows []*page.Block) bool {
		around := clicked == rows[0].Parent || clicked == rows[0].Parent.Parent && clicked.DataAtom == atom.Table
		return around || slices.ContainsFunc(rows, func(row *page.Block) bool { return row.Holds(clicked) || continuesIn(row, clicked) })
	})
	for _, group := range seq.Head(finder.Rank(sets), 2*maxLists) {
		l := finder.Describe(group.Rows)
		if l == nil || !l.Uniform() {
			continue
		}
		if rules := l.Rules(""); parsed.CountItems(rules, now) > 0 {
			return *rules.Items, true
		}
	}
	return extract.Items{}, false
}

func continuesIn(row, other *page.Block) bool {
	next := row.Sibling(1)
	return next.Holds(other) && (next.DataAtom == atom.Dd || next.DataAtom == atom.Tr)
}
