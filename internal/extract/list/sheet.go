package list

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	// commaAmount is written as in 1.299,50. clearCommaAmount cannot be read in another way.
	commaAmount      = lazy.Regexp(`^[+-]?(?:\d+|\d{1,3}(?:[. \x{a0}\x{202f}]\d{3})+)(?:,\d+)? ?%?$`)
	clearCommaAmount = lazy.Regexp(`^[^,]*\d,(?:\d\d?|\d{4,})\D*$|\d\.\d{3},\d`)
	codeHeader       = lazy.Regexp(`(?:^|_)(?:sku|code|id|no|nr|ean|gtin|upc|isbn)$|(?:[编編货貨型]|代|条形?)[号號码碼]$`)
	noValue          = lazy.Regexp(`(?i)^(?:n/a|nan|null|#n/a|#[a-z/0]+[!?]|无|暂无)$`)
	toPointAmount    = strings.NewReplacer(".", "", " ", "", "\u00a0", "", "\u202f", "", ",", ".")
)

// Sheet works out the rules for a table that a workbook or CSV became, whose rows the selector matches; nil if it has none.
// Unlike a page's table it is data through and through, so all its rows are studied and all its columns kept.
func (f *Finder) Sheet(table *page.Block, selector string) *List {
	if len(table.Kids) < 2 || len(table.Kids[1].Kids) == 0 {
		return nil
	}
	header := table.Kids[0].Kids[0]
	l := &List{Table: true, Rows: table.Kids[1].Kids}
	l.items.Select = selector
	columns, titles := columnsOf(header, l.Rows), map[string]string{}
	hasCommaAmounts := slices.ContainsFunc(columns, func(c column) bool {
		return slices.ContainsFunc(c.values, clearCommaAmount().MatchString) && (c.mostly(commaAmount().MatchString) || c.mostly(page.MentionsPrice))
	})
	var named []column
	for i, c := range columns {
		title := c.cells[0].Attr("headers")
		c.selector = fmt.Sprintf(`td[headers="%s"]`, title)
		c.values = seq.Map(c.values, plainCell)
		if hasCommaAmounts && c.mostly(commaAmount().MatchString) {
			c.values = seq.Map(c.values, toPointAmount.Replace)
		}
		if c.givesPlaces(i == 0) && !rankHeader().MatchString(c.name) && len(columns) > 1 {
			continue // sorting the rows would renumber them
		}
		c.name = l.addSheetColumn(c)
		named, titles[c.name] = append(named, c), title
	}
	if date := l.Field(radar.FieldPublished); date.Name != "" {
		f.settleDayOrder(l, date, seq.Head(l.Rows, Studied))
	}
	if hasCommaAmounts {
		l.locale = "de"
	}
	if i := slices.IndexFunc(named, column.namesRows); i >= 0 {
		named = named[i : i+1]
	}
	switch keys := l.keyColumns(named); {
	case l.has(radar.FieldID):
	case len(keys) == 1 && !slices.Contains(keys[0].values, ""):
		l.items.Key = keys[0].name
	default:
		// A template would lose the rows with an empty cell. Each path goes back to the row, since the one before leaves it.
		cells := seq.Map(keys, func(c column) string { return fmt.Sprintf(`ancestor-or-self::tr/td[@headers="%s"]`, titles[c.name]) })
		l.add(extract.Field{Name: radar.FieldID, Select: `concat(` + strings.Join(cells, `, " / ", `) + `, "")`})
	}
	return l
}

// namesRows reports whether a column gives each row a code, which outlasts an edit of the columns before it.
func (c column) namesRows() bool {
	return codeHeader().MatchString(c.name) && c.isDistinct() && !slices.Contains(c.values, "") && !isPosition(c.values)
}

func (l *List) addSheetColumn(c column) string {
	switch {
	case titleHeader().MatchString(c.name) && !l.has(radar.FieldTitle):
		c.name = radar.FieldTitle
	case c.mostly(isAddress) && !l.has(radar.FieldURL) && c.isDistinct():
		c.name = radar.FieldURL
		l.add(extract.Field{Name: c.name, Select: c.selector})
		return c.name
	case c.name == radar.FieldID && !c.isDistinct():
		c.name = "id_2"
	}
	name := l.addColumn(c, l.has(radar.FieldTitle))
	// One code with leading zeros shows that the figures beside it are codes too.
	isCode := codeHeader().MatchString(name) || slices.ContainsFunc(c.values, hasLeadingZero)
	if isCode && l.Field(name).Type == radar.TypeNumber {
		l.replace(extract.Field{Name: name, Select: c.selector})
	}
	return name
}

// plainCell is a value as it counts towards its column's type: a formula's error says nothing against numbers.
func plainCell(text string) string {
	if noValue().MatchString(text) {
		return "-"
	}
	return width.Fold.String(text)
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}

func hasLeadingZero(text string) bool {
	return len(text) > 1 && text[0] == '0' && '0' <= text[1] && text[1] <= '9'
}
