package suggest

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/product"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// Meaning is what the user says that a clicked value is. The empty one leaves that to the radar.
type Meaning string

// The meanings.
const (
	AsPrice  Meaning = "price"
	AsStock  Meaning = "stock"
	AsTitle  Meaning = "title"
	AsText   Meaning = "text"
	AsNumber Meaning = "number"
)

// Apply gives a field the name and the type that go with a meaning.
func (m Meaning) Apply(f extract.Field) extract.Field {
	switch m {
	case AsPrice:
		f.Name, f.Type = radar.FieldPrice, radar.TypePrice
	case AsStock:
		f.Name, f.Type = radar.FieldInStock, radar.TypeStock
	case AsTitle:
		f.Name, f.Type = radar.FieldTitle, ""
	case AsText, AsNumber:
		if f.Name == radar.FieldTitle || list.IsTypedName(f.Name) {
			f.Name = "value"
		}
		f.Type = radar.FieldType(m)
	}
	return f
}

// Pick is what a click comes to.
type Pick struct {
	// Field has a selector that matches Element first. That is the clicked one, or that which has the whole of a clicked price.
	extract.Field
	Element *html.Node
	// Unaided is true for a price that no selector reads right, and that a product target finds by itself.
	Unaided bool
}

var unreadableAs = map[Meaning]radar.Phrase{
	AsPrice:  radar.Say("There is no price there. Click on the amount itself.", "那里没有价格，请直接点击金额。"),
	AsNumber: radar.Say("There is no number there. Click on the number itself.", "那里没有数字，请直接点击数字。"),
	AsStock: radar.Say("The radar cannot tell from those words whether it is in stock. Watch them as other text, or add them to `stock_phrases`.",
		"雷达无法从这些文字判断是否有货。可以作为其他文字监测，或把它们加入 `stock_phrases`。"),
}

// FieldAt makes a field of a clicked element, under the conventions of a target's rules.
func FieldAt(root, element *html.Node, meaning Meaning, rules extract.Rules, now time.Time) (Pick, error) {
	s := newMarkupSite(extract.OfTree(root), rules, now)
	clicked := s.page.Of(element)
	if clicked == nil || clicked.Parent == nil {
		return Pick{}, radar.Say("There is nothing to read there. Click on the text itself.", "那里没有可读取的内容，请直接点击文字。").Err()
	}
	price, isPrice := s.product().PriceAt(clicked)
	isHeadline := clicked.DataAtom == atom.H1 || clicked == s.product().TitleBlock
	onlyMentioned := isHeadline || price.InSentence && !clicked.Is(page.Price)
	if isPrice && (meaning == AsPrice || meaning == "" && !onlyMentioned) {
		return s.pickPrice(price, clicked), nil
	}
	f := extract.Field{Name: wordFor(clicked)}
	if meaning == "" {
		f = s.guessField(clicked, isHeadline)
	}
	f = meaning.Apply(f)
	if why, typed := unreadableAs[meaning]; typed && s.read(f, clicked).IsNull() {
		return Pick{}, why.Err()
	}
	f.Select = locate.Element(clicked)
	return Pick{Field: f, Element: element}, nil
}

func (o markupSite) pickPrice(price product.Sighting, clicked *page.Block) Pick {
	f := AsPrice.Apply(extract.Field{})
	exact := o.holderOf(f, price)
	holder := cmp.Or(exact, clicked)
	f.Select = locate.Element(holder)
	return Pick{Field: f, Element: holder.Node, Unaided: exact == nil && o.product().Price.Equal(radar.Number(price.Amount))}
}

// holderOf returns the block from which a field reads a price as the page means it; nil if there is none.
func (o markupSite) holderOf(f extract.Field, price product.Sighting) *page.Block {
	for _, b := range price.Blocks {
		if b.Parent != nil && o.read(f, b).Equal(radar.Number(price.Amount)) {
			return b
		}
	}
	return nil
}

// guessField names and types what is no price.
func (o markupSite) guessField(n *page.Block, isHeadline bool) extract.Field {
	switch {
	case isHeadline:
		return extract.Field{Name: radar.FieldTitle}
	case n.Is(page.Date):
		return extract.Field{Name: radar.FieldPublished, Type: radar.TypeDate}
	case o.tellsStock(n):
		return AsStock.Apply(extract.Field{})
	case n.IsHeading() || n.Says(page.WordName) && !n.Says(page.WordSummary|page.WordByline):
		return extract.Field{Name: radar.FieldTitle}
	case n.DataAtom == atom.Img:
		return extract.Field{Name: "image", Type: radar.TypeURL}
	}
	f := extract.Field{Name: wordFor(n)}
	switch {
	case n.Is(page.Number) && len(n.Kids) == 0:
		return AsNumber.Apply(f)
	case list.IsTypedName(f.Name):
		return AsText.Apply(f)
	default:
		return f
	}
}

// tellsStock reports whether a block says in words if something is in stock. Any number would pass for a count of what is left.
func (o markupSite) tellsStock(n *page.Block) bool {
	if n.Width >= page.ParagraphWidth {
		return false
	}
	text := n.Text()
	_, known := value.Stock(text, o.base.StockPhrases)
	return known && strings.ContainsFunc(text, unicode.IsLetter)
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
