package suggest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

const maxColumns = 40

var (
	titleHeader  = regexp.MustCompile(`^(?:title|subject|headline|topic|.{0,4}标题|题目|主题|(?:公告|文件|信息)名称|关键词)$`)
	dateHeader   = regexp.MustCompile(`^(?:date|published|posted|(?:发布|发文|公告|公开|发表|披露)?(?:日期|时间))$`)
	rankHeader   = regexp.MustCompile(`^(?:rank|ranking|pos|position|place|排名|名次|排行)$`)
	heatHeader   = regexp.MustCompile(`^(?:hot|heat|热度值?|(?:搜索|热搜)指数)$`)
	countHeader  = regexp.MustCompile(`^(?:views|hits|replies|downloads)$|点击|浏览|阅读|回复|查看|人气`)
	amountText   = regexp.MustCompile(`^[+-]?(?:0|[1-9]\d{0,11}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)? ?[%万亿]?$`)
	defaultTyped = wordSet("price url published_at in_stock rank hot")
)

func cells(row *node) int { return len(row.kids) }

// headerOf returns the row that names the columns of these rows; nil if they are not a table of data.
func (o *outline) headerOf(rows []*node) *node {
	if rows[0].DataAtom != atom.Tr {
		return nil
	}
	rows = sample(rows, 16)
	columns := commonest(rows, cells)
	if columns < 2 || columns > maxColumns {
		return nil
	}
	body := filter(rows, func(row *node) bool { return cells(row) == columns })
	return headerIn(body[len(body)/2].up.up, columns, body)
}

func headerIn(table *node, columns int, body []*node) (header *node) {
	if table == nil {
		return nil
	}
	var top []*node
	for _, section := range head(table.kids, 4) {
		top = append(top, filter(head(section.kids, 3), func(n *node) bool { return n.DataAtom == atom.Tr && cells(n) == columns })...)
	}
	for _, row := range top {
		if row.up.DataAtom == atom.Thead || count(row.kids, func(n *node) bool { return n.DataAtom == atom.Th }) == columns {
			header = row
		}
	}
	if header != nil || len(top) < 2 {
		return header
	}
	// Older sites write the header with <td>: short words above a column of links or figures.
	data := func(cell *node) bool {
		return cell.headline > 0 || strings.ContainsAny(extract.Text(cell.Node), "0123456789")
	}
	first := top[0]
	if first.widest > 24 || first.width > 24*columns || slices.ContainsFunc(first.kids, data) || count(first.kids, func(n *node) bool { return n.width > 0 }) < 2 {
		return nil
	}
	body = filter(body, func(row *node) bool { return row != first && row.end-row.order < maxParts })
	for i := range columns {
		if most(count(body, func(row *node) bool { return data(row.kids[i]) }), len(body)) {
			return first
		}
	}
	return nil
}

// column is one column of a table, with its first cells.
type column struct {
	name, selector string
	cells          []*node
	values         []string
}

func (c column) mostly(test func(string) bool) bool {
	filled := filter(c.values, func(v string) bool { return strings.Trim(v, "-—–/ ") != "" })
	return len(filled) > 0 && 10*count(filled, test) >= 9*len(filled)
}

func (o *outline) tableListing(rows []*node) *listing {
	header := o.headerOf(rows)
	if header == nil {
		return nil
	}
	l := &listing{table: true, rows: o.bodyOf(header, rows)}
	if len(l.rows) == 0 {
		return nil
	}
	columns := o.columns(header, head(l.rows, studied))
	title := o.addTableTitle(l, columns)
	var others []column
	for i, c := range columns {
		switch {
		case i == title || len(distinct(c.values)) == 0:
		case isPosition(c.values) && (i == 0 && c.name != radar.FieldID || rankHeader.MatchString(c.name)), rankHeader.MatchString(c.name) && c.mostly(amountText.MatchString):
			// A serial number is a place in the table, not a standing.
			if l.numbered = l.numbered || rankHeader.MatchString(c.name) || c.name == "column_1"; !l.has(radar.FieldRank) {
				l.add(extract.Field{Name: radar.FieldRank, Select: c.selector})
			}
		case c.mostly(linkLabel.MatchString):
		default:
			c.name = l.addColumn(c, title >= 0)
			others = append(others, c)
		}
	}
	if title < 0 && !l.keyByColumn(others) {
		return nil
	}
	last := fmt.Sprintf(":nth-child(%d)", cells(header))
	l.marks = []string{"td" + last, l.field(radar.FieldURL).Select[:max(0, strings.IndexByte(l.field(radar.FieldURL).Select, '@'))], "td"}
	return l
}

// bodyOf returns the rows that a header applies to, in its own table and in others headed alike.
func (o *outline) bodyOf(header *node, rows []*node) []*node {
	names, body := extract.Text(header.Node), sample(filter(rows, func(row *node) bool { return cells(row) == cells(header) }), 16)
	headers := map[*node]*node{}
	return filter(rows, func(row *node) bool {
		own, known := headers[row.up.up]
		if !known {
			if own = headerIn(row.up.up, cells(header), body); own != nil && extract.Text(own.Node) != names {
				own = nil
			}
			headers[row.up.up] = own
		}
		return own != nil && row.order > own.order && cells(row) == cells(header) && row.up.DataAtom != atom.Tfoot
	})
}

func (o *outline) columns(header *node, rows []*node) []column {
	return mapped(indexes(header.kids), func(i int) column {
		c := column{name: fieldName(extract.Text(header.kids[i].Node)), cells: mapped(rows, func(row *node) *node { return row.kids[i] })}
		if c.name == "" {
			c.name = fmt.Sprintf("column_%d", i+1)
		}
		c.values = mapped(c.cells, func(n *node) string { return extract.Text(n.Node) })
		c.selector = fmt.Sprintf("%s:nth-child(%d)", c.cells[0].Data, i+1)
		if !slices.Equal(o.findAll(c.selector, rows), c.cells) {
			c.selector = fmt.Sprintf("> :nth-child(%d)", i+1)
		}
		return c
	})
}

// fieldName makes a header or a class fit for field paths and conditions.
func fieldName(text string) string {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.Join(parts, "_")
	if len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return width(part) != 2 || len(part) == 2 }) {
		name = strings.Join(parts, "") // single characters, spaced out for looks
	}
	if name == "key" {
		return "key_name"
	}
	return string(head([]rune(name), 40))
}

// addTableTitle names the column that is clearly the title, and the link; it returns that column, or -1.
func (o *outline) addTableTitle(l *listing, columns []column) int {
	linkWidth := func(c column) (total int) {
		if most(count(c.cells, func(n *node) bool { return o.mainLink(n) != nil }), len(c.cells)) {
			for _, cell := range c.cells {
				total += 1 + cell.headline
			}
		}
		return total
	}
	widths := mapped(columns, linkWidth)
	link := slices.Index(widths, slices.Max(widths))
	title := slices.IndexFunc(columns, func(c column) bool { return titleHeader.MatchString(c.name) })
	if c := columns[link]; title < 0 && widths[link] >= 12*len(c.cells) && most(len(distinct(c.values)), len(c.values)) {
		title = link
	}
	if title >= 0 && widths[title] > 0 {
		link = title
	}
	rows := head(l.rows, studied)
	links, linkSelector := mapped(columns[link].cells, o.mainLink), columns[link].selector+" a"
	if !slices.Equal(o.findAll(linkSelector, rows), links) {
		linkSelector, _ = o.locate(rows, links, true)
	}
	l.linked = widths[link] > 0 && linkSelector != ""
	if title >= 0 {
		f := extract.Field{Name: radar.FieldTitle, Select: columns[title].selector}
		if l.linked && title == link && len(distinct(links)) == len(rows) {
			if f.Select = linkSelector; fullerTitles(links, links) {
				f.Select += "@title"
			}
		}
		l.add(f)
	}
	if l.linked {
		l.add(extract.Field{Name: radar.FieldURL, Select: linkSelector + "@href"})
	}
	return title
}

// addColumn adds a field for a column, and returns its name.
func (l *listing) addColumn(c column, titled bool) string {
	f := extract.Field{Name: c.name, Select: c.selector}
	amounts := c.mostly(amountText.MatchString)
	switch {
	case titled && dateHeader.MatchString(c.name) && c.mostly(dateText.MatchString) && !l.has(radar.FieldPublished):
		f.Name, l.dated = radar.FieldPublished, true
	case heatHeader.MatchString(c.name) && c.mostly(numberText.MatchString) && !l.has(radar.FieldHot):
		f.Name, l.heated = radar.FieldHot, true
	case c.mostly(func(v string) bool { return width(v) <= 16 && priceText.MatchString(v) }), amounts && c.name == radar.FieldPrice:
		if c.name != radar.FieldPrice {
			f.Type = radar.TypePrice
		}
	case amounts && c.name != radar.FieldID:
		if f.Type = radar.TypeNumber; countHeader.MatchString(c.name) {
			f.Quiet = new(true)
		}
	case defaultTyped[c.name]:
		f.Type = radar.TypeText
	}
	// The names that make keys and ranks are not given to a column by accident.
	taken := func(name string) bool {
		return l.has(name) || name == radar.FieldRank || name == radar.FieldID && (!unique(c.values) || isPosition(c.values))
	}
	for n, name := 2, f.Name; taken(f.Name); n++ {
		f.Name = fmt.Sprintf("%s_%d", name, n)
	}
	l.add(f)
	return f.Name
}

// keyByColumn chooses what names a row: a column of words before one of figures, which are what changes.
func (l *listing) keyByColumn(columns []column) bool {
	if l.has(radar.FieldID) {
		return true
	}
	if len(columns) == 0 {
		return false
	}
	names := filter(columns, func(c column) bool { return l.field(c.name).Type == "" && !defaultTyped[c.name] })
	for _, c := range names {
		if len(distinct(c.values)) == len(c.values) {
			l.items.Key = c.name
			return true
		}
	}
	if len(names) < 2 || len(distinct(columns[0].values)) == len(columns[0].values) {
		names = columns
	}
	var parts []string
	joined := make([]string, len(names[0].values))
	for _, c := range names {
		parts = append(parts, "{"+c.name+"}")
		for i, v := range c.values {
			joined[i] += v + "\x00"
		}
		if len(distinct(joined)) == len(joined) {
			break
		}
	}
	if len(parts) == 1 {
		l.items.Key = names[0].name
	} else {
		l.add(extract.Field{Name: radar.FieldID, Template: strings.Join(parts, " / ")})
	}
	return true
}
