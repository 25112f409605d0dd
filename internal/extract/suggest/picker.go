package suggest

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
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
	o := newOutline(extract.OfTree(root), extract.Rules{}, time.Time{})
	n := o.of[element]
	if n == nil || n.up == nil {
		return extract.Field{}
	}
	f := extract.Field{Select: o.elementSelector(n)}
	text := extract.Text(element)
	short := n.width <= 40
	_, isStock := value.Stock(text, value.StockPhrases{})
	_, isAmount := value.Price(text, value.Locale{})
	switch {
	case n.DataAtom == atom.H1:
		f.Name = radar.FieldTitle
	case n.is(dateFigure):
		f.Name, f.Type = radar.FieldPublished, radar.TypeDate
	case n.is(priceFigure), short && isAmount && (n.says(priceWords) || !n.heading() && priceText.MatchString(text)):
		f.Name, f.Type = radar.FieldPrice, radar.TypePrice
	case short && isStock:
		f.Name, f.Type = radar.FieldInStock, radar.TypeStock
	case n.heading() || n.says(titleWords) && !n.says(minorWords):
		f.Name = radar.FieldTitle
	case n.DataAtom == atom.Img:
		f.Name, f.Type = "image", radar.TypeURL
	default:
		if f.Name = n.word(); n.is(numberFigure) && len(n.kids) == 0 {
			f.Type = radar.TypeNumber
		} else if defaultTyped[f.Name] {
			f.Type = radar.TypeText
		}
	}
	return f
}

// word names an element after the last word of its class or id, or of its parent's.
func (n *node) word() string {
	for _, name := range slices.Concat(n.names(), n.up.names()) {
		if parts := words(name); len(parts) > 0 && !layoutName.MatchString(name) {
			return fieldName(parts[len(parts)-1])
		}
	}
	return "value"
}

// ListAt returns the repeated structure that an element is in, with its fields named.
func ListAt(root, element *html.Node, now time.Time) (extract.Items, bool) {
	o := newOutline(extract.OfTree(root), extract.Rules{}, now)
	n := o.of[element]
	if n == nil {
		return extract.Items{}, false
	}
	var groups []group
	for _, rows := range o.repeats() {
		// The click may be on a row, on its second half, or on the list around them.
		around := n == rows[0].up || n == rows[0].up.up && n.DataAtom == atom.Table
		if around || slices.ContainsFunc(rows, func(row *node) bool { return row.holds(n) || row.continuesIn(n) }) {
			groups = append(groups, group{rows, o.score(rows, true)})
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.score, a.score) })
	for _, g := range head(groups, 2*maxLists) {
		if o.isLayout(g.rows) {
			continue
		}
		if l := o.describe(g.rows); l != nil {
			rules := l.rules("")
			if o.parsed.CountItems(rules, now) > 0 {
				return *rules.Items, true
			}
		}
	}
	return extract.Items{}, false
}

func (n *node) continuesIn(other *node) bool {
	next := n.sibling(1)
	return next != nil && next.holds(other) && (next.DataAtom == atom.Dd || next.DataAtom == atom.Tr)
}
