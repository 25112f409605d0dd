package list

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const maxColumns = 40

var (
	titleHeader = lazy.Regexp(`^(?:title|subject|headline|topic|.{0,4}(?:标题|標題)|主旨|题目|主题|(?:公告|文件|信息)名称|关键词)$`)
	dateHeader  = lazy.Regexp(`^(?:(?:date_)?(?:date|published|posted)(?:_on|_date)?|publication_date|datum|fecha|data|` +
		`(?:发布|發[布佈]|发文|公告|公开|发表|披露)?(?:日期|时间|時間))$`)
	rankHeader   = lazy.Regexp(`^(?:rank|ranking|pos|position|place|排名|名次|排行)$`)
	heatHeader   = lazy.Regexp(`^(?:hot|heat|热度值?|(?:搜索|热搜)指数)$`)
	countHeader  = lazy.Regexp(`^(?:views|hits|replies|downloads)$|点击|浏览|阅读|回复|查看|人气`)
	amountText   = lazy.Regexp(`^[+-]?(?:0|[1-9]\d{0,11}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)? ?[%万亿]?$`)
	reference    = lazy.Regexp(`^(?:[A-Z]{1,5} )?[#\w./-]*\d[\w./-]*$|^\p{Han}{1,8}[〔\[（(]\d{4}[〕\]）)]第?\d+号$`)
	defaultTyped = seq.Set("price url published_at in_stock rank hot")
)

func hasDate(text string) bool { return page.DateIn(text) != "" }

// IsTypedName reports whether a field gets a type from its name alone.
func IsTypedName(name string) bool { return defaultTyped[name] }

func cells(row *page.Block) int { return len(row.Kids) }

// headerOf returns the row that names the columns of these rows; nil if they are not a table of data.
func headerOf(rows []*page.Block) *page.Block {
	if rows[0].DataAtom != atom.Tr {
		return nil
	}
	rows = seq.Sample(rows, 16)
	columns := seq.Commonest(rows, cells)
	if columns < 2 || columns > maxColumns {
		return nil
	}
	body := seq.Filter(rows, func(row *page.Block) bool { return cells(row) == columns })
	return headerIn(body[len(body)/2].Parent.Parent, columns, body)
}

func headerIn(table *page.Block, columns int, body []*page.Block) (header *page.Block) {
	if table == nil {
		return nil
	}
	var top []*page.Block
	for _, section := range seq.Head(table.Kids, 4) {
		top = append(top, seq.Filter(seq.Head(section.Kids, 3), func(n *page.Block) bool { return n.DataAtom == atom.Tr && cells(n) == columns })...)
	}
	for _, row := range top {
		if row.Parent.DataAtom == atom.Thead || seq.Count(row.Kids, func(n *page.Block) bool { return n.DataAtom == atom.Th }) == columns {
			header = row
		}
	}
	if header != nil || len(top) < 2 {
		return header
	}
	// Older sites write the header with <td>: short words above a column of links or figures.
	data := func(cell *page.Block) bool {
		return cell.Headline > 0 || strings.ContainsAny(extract.Text(cell.Node), "0123456789")
	}
	first := top[0]
	hasText := func(cell *page.Block) bool { return cell.Width > 0 }
	isWordy := first.Widest > 24 || first.Width > 24*columns
	if isWordy || slices.ContainsFunc(first.Kids, data) || seq.Count(first.Kids, hasText) < 2 {
		return nil
	}
	body = seq.Filter(body, func(row *page.Block) bool { return row != first && row.End-row.Order < maxParts })
	for i := range columns {
		if seq.Most(seq.Count(body, func(row *page.Block) bool { return data(row.Kids[i]) }), len(body)) {
			return first
		}
	}
	return nil
}

// column is one column of a table, with its first cells.
type column struct {
	name, selector string
	cells          []*page.Block
	values         []string
}

func (c column) mostly(test func(string) bool) bool {
	filled := seq.Filter(c.values, func(v string) bool { return strings.Trim(v, "-—–/ ") != "" })
	return len(filled) > 0 && 10*seq.Count(filled, test) >= 9*len(filled)
}

func (f *Finder) tableList(rows []*page.Block) *List {
	header := headerOf(rows)
	if header == nil {
		return nil
	}
	l := &List{Table: true, Rows: bodyOf(header, rows)}
	if len(l.Rows) == 0 {
		return nil
	}
	studied := seq.Head(l.Rows, Studied)
	columns := columnsOf(header, studied)
	selectByPlace(columns, studied)
	title := f.addTableTitle(l, columns)
	var others []column
	for i, c := range columns {
		switch {
		case i == title || len(seq.Distinct(c.values)) == 0:
		case c.givesPlaces(i == 0):
			// A serial number is a place in the table, not a standing.
			if l.numbered = l.numbered || rankHeader().MatchString(c.name) || c.name == "column_1"; !l.has(radar.FieldRank) {
				l.add(extract.Field{Name: radar.FieldRank, Select: c.selector})
			}
		case c.mostly(linkLabel().MatchString):
		default:
			c.name = l.addColumn(c, title >= 0)
			others = append(others, c)
		}
	}
	if title < 0 && !l.keyByColumn(others) {
		return nil
	}
	if date := l.Field(radar.FieldPublished); date.Name != "" {
		f.settleDayOrder(l, date, seq.Head(l.Rows, Studied))
	}
	last := fmt.Sprintf(":nth-child(%d)", cells(header))
	l.marks = []string{"td" + last, l.Field(radar.FieldURL).Select[:max(0, strings.IndexByte(l.Field(radar.FieldURL).Select, '@'))], "td"}
	return l
}

// bodyOf returns the rows that a header applies to, in its own table and in others headed alike.
func bodyOf(header *page.Block, rows []*page.Block) []*page.Block {
	names, body := extract.Text(header.Node), seq.Sample(seq.Filter(rows, func(row *page.Block) bool { return cells(row) == cells(header) }), 16)
	headers := map[*page.Block]*page.Block{}
	return seq.Filter(rows, func(row *page.Block) bool {
		own, known := headers[row.Parent.Parent]
		if !known {
			if own = headerIn(row.Parent.Parent, cells(header), body); own != nil && extract.Text(own.Node) != names {
				own = nil
			}
			headers[row.Parent.Parent] = own
		}
		return own != nil && row.Order > own.Order && cells(row) == cells(header) && row.Parent.DataAtom != atom.Tfoot
	})
}

func columnsOf(header *page.Block, rows []*page.Block) []column {
	return seq.Map(seq.Indexes(header.Kids), func(i int) column {
		c := column{name: FieldName(extract.Text(header.Kids[i].Node))}
		c.cells = seq.Map(rows, func(row *page.Block) *page.Block { return row.Kids[i] })
		if c.name == "" {
			c.name = fmt.Sprintf("column_%d", i+1)
		}
		c.values = seq.Map(c.cells, func(n *page.Block) string { return extract.Text(n.Node) })
		return c
	})
}

// selectByPlace gives each column of a page's table its selector. A sheet's go by their headers.
func selectByPlace(columns []column, rows []*page.Block) {
	for i := range columns {
		c := &columns[i]
		c.selector = fmt.Sprintf("%s:nth-child(%d)", c.cells[0].Data, i+1)
		if !slices.Equal(locate.Each(c.selector, rows), c.cells) {
			c.selector = fmt.Sprintf("> :nth-child(%d)", i+1)
		}
	}
}

// givesPlaces reports whether a column numbers or ranks the rows.
func (c column) givesPlaces(isFirst bool) bool {
	if rankHeader().MatchString(c.name) {
		return isPosition(c.values) || c.mostly(amountText().MatchString)
	}
	return isFirst && c.name != radar.FieldID && isPosition(c.values)
}

// FieldName makes a header or a class fit for field paths and conditions.
func FieldName(text string) string {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.Join(parts, "_")
	if len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return page.Width(part) != 2 || len(part) == 2 }) {
		name = strings.Join(parts, "") // single characters, spaced out for looks
	}
	if name == "key" {
		return "key_name"
	}
	return string(seq.Head([]rune(name), 40))
}

// addTableTitle names the column that is clearly the title, and the link; it returns that column, or -1.
func (f *Finder) addTableTitle(l *List, columns []column) int {
	linkWidth := func(c column) (total int) {
		if seq.Most(seq.Count(c.cells, func(n *page.Block) bool { return f.MainLink(n) != nil }), len(c.cells)) {
			for _, cell := range c.cells {
				total += 1 + cell.Headline
			}
		}
		return total
	}
	widths := seq.Map(columns, linkWidth)
	link := slices.Index(widths, slices.Max(widths))
	title := slices.IndexFunc(columns, func(c column) bool { return titleHeader().MatchString(c.name) })
	if c := columns[link]; title < 0 && widths[link] >= 12*len(c.cells) && seq.Most(len(seq.Distinct(c.values)), len(c.values)) {
		title = link
	}
	if c := columns[link]; widths[link] > 0 && (title < 0 || title == link && c.mostly(reference().MatchString)) {
		title = subjectBeside(columns, link, title)
	}
	if title >= 0 && widths[title] > 0 {
		link = title
	}
	rows := seq.Head(l.Rows, Studied)
	links, linkSelector := seq.Map(columns[link].cells, f.MainLink), columns[link].selector+" a"
	if !slices.Equal(locate.Each(linkSelector, rows), links) {
		linkSelector, _ = locate.Inside(rows, links, sameAddress)
	}
	linked := widths[link] > 0 && linkSelector != ""
	if title >= 0 {
		field := extract.Field{Name: radar.FieldTitle, Select: columns[title].selector}
		if linked && title == link && len(seq.Distinct(links)) == len(rows) {
			field.Select = linkSelector
			if fullerTitles(links, links) {
				field.Select += "@title"
			}
		}
		l.add(field)
	}
	if linked {
		l.add(extract.Field{Name: radar.FieldURL, Select: linkSelector + "@href"})
	}
	return title
}

// subjectBeside finds the column that says what a row is about, where its link is only a reference number or a word like "View".
func subjectBeside(columns []column, link, otherwise int) int {
	if !columns[link].mostly(reference().MatchString) && len(seq.Distinct(columns[link].values)) > 1 {
		return otherwise
	}
	subject := slices.IndexFunc(columns, func(c column) bool {
		isWordy := func(v string) bool {
			return page.Width(v) >= page.HeadlineWidth && !reference().MatchString(v) && !hasDate(v)
		}
		return seq.Most(seq.Count(c.values, isWordy), len(c.values)) && seq.Most(len(seq.Distinct(c.values)), len(c.values))
	})
	if subject < 0 {
		return otherwise
	}
	return subject
}

// addColumn adds a field for a column, and returns its name.
func (l *List) addColumn(c column, titled bool) string {
	f := extract.Field{Name: c.name, Select: c.selector}
	amounts := c.mostly(amountText().MatchString)
	switch {
	case titled && dateHeader().MatchString(c.name) && c.mostly(hasDate) && !l.has(radar.FieldPublished):
		f.Name, l.dated = radar.FieldPublished, true
	case heatHeader().MatchString(c.name) && c.mostly(page.IsCount) && !l.has(radar.FieldHot):
		f.Name, l.heated = radar.FieldHot, true
	case c.mostly(func(v string) bool { return page.Width(v) <= 16 && page.MentionsPrice(v) }), amounts && c.name == radar.FieldPrice:
		if c.name != radar.FieldPrice {
			f.Type = radar.TypePrice
		}
	case amounts && c.name != radar.FieldID:
		if f.Type = radar.TypeNumber; countHeader().MatchString(c.name) {
			f.Quiet = new(true)
		}
	case defaultTyped[c.name]:
		f.Type = radar.TypeText
	}
	// The names that make keys and ranks are not given to a column by accident.
	taken := func(name string) bool {
		if l.has(name) || name == radar.FieldRank {
			return true
		}
		return name == radar.FieldID && (!unique(c.values) || isPosition(c.values))
	}
	for n, name := 2, f.Name; taken(f.Name); n++ {
		f.Name = fmt.Sprintf("%s_%d", name, n)
	}
	l.add(f)
	return f.Name
}

// keyByColumn chooses what names a row: a column of words before one of figures, which are what changes.
func (l *List) keyByColumn(columns []column) bool {
	if l.has(radar.FieldID) {
		return true
	}
	if len(columns) == 0 {
		return false
	}
	if keys := l.keyColumns(columns); len(keys) == 1 {
		l.items.Key = keys[0].name
	} else {
		holes := seq.Map(keys, func(c column) string { return "{" + c.name + "}" })
		l.add(extract.Field{Name: radar.FieldID, Template: strings.Join(holes, " / ")})
	}
	return true
}

// keyColumns returns one column of words that tells all rows apart, or else as few columns as do so together.
func (l *List) keyColumns(columns []column) (keys []column) {
	names := seq.Filter(columns, func(c column) bool { return l.Field(c.name).Type == "" && !defaultTyped[c.name] })
	if i := slices.IndexFunc(names, column.isDistinct); i >= 0 {
		return names[i : i+1]
	}
	if len(names) < 2 || columns[0].isDistinct() {
		names = nil
	}
	joined, most := make([]string, len(columns[0].values)), 0
	for _, c := range slices.Concat(names, columns) {
		longer := seq.Map(seq.Indexes(joined), func(i int) string { return joined[i] + "\x00" + c.values[i] })
		if count := len(seq.Distinct(longer)); count > most {
			keys, joined, most = append(keys, c), longer, count
		}
		if most == len(joined) {
			break
		}
	}
	return keys
}

func (c column) isDistinct() bool { return len(seq.Distinct(c.values)) == len(c.values) }
