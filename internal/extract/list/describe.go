package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// List is a repeated structure with its rules.
type List struct {
	Draft
	Rows []*page.Block
	// Table is true for rows whose header names their fields.
	Table bool
	// beside is where each row has its second half: 1 in the next sibling, -1 in the one before, 0 nowhere.
	beside int
	// marks are selectors for what rows hold and other elements may lack.
	marks []string
}

// WholeRow returns the parts of a row and of its second half.
func (l *List) WholeRow(row *page.Block) []*page.Block {
	if half := row.Sibling(l.beside); l.beside != 0 && half != nil {
		return slices.Concat(row.Parts(maxParts), half.Parts(maxParts))
	}
	return row.Parts(maxParts)
}

// Uniform is false for the header, columns and footer of a page, which repeat too but are nothing alike.
func (l *List) Uniform() bool {
	rows := seq.Sample(l.Rows, Studied)
	return l.Table || rows[0].DataAtom == atom.Li || seq.Agreement(rows, (*page.Block).Step) >= 0.5
}

// Informative is false for a menu, whose rows are a few words with no date, price or count.
func (l *List) Informative() bool {
	rows := seq.Sample(l.Rows, Studied)
	headlines := seq.Count(rows, func(row *page.Block) bool { return row.Headlines > 0 && !holdsList(row) })
	figures := l.dated || l.ranking || l.has(radar.FieldPrice)
	return l.Table || len(l.Rows) >= 3 && (figures || seq.Most(headlines, len(rows)))
}

// Describe works out the rules for some rows; nil if they have nothing to tell them apart.
func (f *Finder) Describe(rows []*page.Block) *List {
	l := f.tableList(rows)
	if l == nil {
		l = f.plainList(rows)
	}
	if l == nil {
		return nil
	}
	l.settle(f.Reader(seq.Head(l.Rows, Studied)))
	var keys []*extract.Probe
	for _, field := range l.items.Fields {
		if !slices.Contains([]string{l.items.Key, radar.FieldID, radar.FieldURL, radar.FieldTitle}, field.Name) {
			continue
		}
		if probe := f.parsed.Probe(field, f.base, f.now); probe != nil {
			keys = append(keys, probe)
		}
	}
	givesItem := func(b *page.Block) bool {
		return keys == nil || slices.ContainsFunc(keys, func(p *extract.Probe) bool { return !p.Markup(b.Node).IsNull() })
	}
	l.items.Select = locate.Rows(l.Rows, givesItem, l.marks)
	return l
}

// Reader reads fields from some rows.
func (f *Finder) Reader(rows []*page.Block) Reader { return f.readerUnder(f.base, rows) }

func (f *Finder) readerUnder(conventions extract.Rules, rows []*page.Block) Reader {
	return func(field extract.Field) []radar.Value {
		probe := f.parsed.Probe(field, conventions, f.now)
		if probe == nil {
			return make([]radar.Value, len(rows))
		}
		return seq.Map(rows, func(row *page.Block) radar.Value { return probe.Markup(row.Node) })
	}
}

func (f *Finder) plainList(rows []*page.Block) *List {
	if len(rows) < 2 {
		return nil
	}
	l := &List{Rows: rows, beside: besideOf(rows)}
	place := f.rankOf(l)
	rows = seq.Sample(l.Rows, Studied)

	link, links := "", seq.Map(rows, f.MainLink)
	if 2*len(seq.Distinct(links)) >= len(rows) {
		link, _ = locate.Inside(rows, links, sameAddress)
	}
	links = locate.Each(link, rows)
	titles := f.titles(rows, links)
	title, _ := locate.Inside(rows, titles, locate.SameText)
	if title == "" {
		return nil
	}
	titles = locate.Each(title, rows)
	l.add(extract.Field{Name: radar.FieldTitle, Select: title})
	if field, ok := f.scriptedLink(rows, titles, links); ok {
		l.add(field)
	} else if link != "" {
		l.add(extract.Field{Name: radar.FieldURL, Select: locate.WithAttribute(link, "href")})
	}
	if place != "" {
		l.add(extract.Field{Name: radar.FieldRank, Select: place})
		l.marks = append(l.marks, place)
	}
	f.addFigures(l, rows, titles)
	f.addStock(l, rows)
	f.addStatus(l, rows, titles)
	switch {
	case fullerTitles(titles, titles):
		l.items.Fields[0].Select = locate.WithAttribute(title, "title")
	case fullerTitles(links, titles):
		l.items.Fields[0].Select = locate.WithAttribute(link, "title")
	default:
		f.trimTitle(l, rows, titles)
	}
	l.marks = append(l.marks, title, link, linkMark(links))
	return l
}

func sameAddress(found, wanted *page.Block) bool {
	return found == wanted || found.Href() != "" && found.Href() == wanted.Href()
}

// besideOf finds rows that continue in a sibling, as a <dt> does in its <dd>.
func besideOf(rows []*page.Block) int {
	isRow := map[*page.Block]bool{}
	for _, row := range rows {
		isRow[row] = true
	}
	halves := func(distance int) int {
		return seq.Count(rows, func(row *page.Block) bool {
			half := row.Sibling(distance)
			return half != nil && half.Width > 0 && !isRow[half] && half.DataAtom != atom.Td
		})
	}
	switch after, before := halves(1), halves(-1); {
	case before > after && seq.Most(before, len(rows)):
		return -1
	case seq.Most(after, len(rows)):
		return 1
	default:
		return 0
	}
}

// fullerTitles reports whether title attributes hold the headlines that the page cuts short.
func fullerTitles(holders, titles []*page.Block) bool {
	agree, cut := 0, 0
	for i, holder := range holders {
		if holder == nil || titles[i] == nil {
			continue
		}
		full, shown := extract.Fold(holder.Attr("title")), textOf(titles[i])
		start := strings.TrimRight(shown, ".…。 ")
		if full == "" || !strings.HasPrefix(full, start) {
			continue
		}
		agree++
		if len(full) > len(start) && (strings.HasSuffix(shown, "..") || strings.HasSuffix(shown, "…")) {
			cut++
		}
	}
	titled := seq.Count(holders, func(b *page.Block) bool { return b != nil && b.Attr("title") != "" })
	return cut > 0 && seq.Most(agree, len(holders)) && titled == len(seq.Distinct(holders))
}

var linkFolder = lazy.Regexp(`[A-Za-z_]{3,20}[/?]|[A-Za-z_]{2,20}=|/[A-Za-z]{1,2}/`)

// linkMark selects links like these by their addresses, for pages that have no classes to go by.
func linkMark(links []*page.Block) string {
	links = seq.Distinct(links)
	if len(links) == 0 {
		return ""
	}
	for _, part := range slices.Backward(linkFolder().FindAllString(links[0].Attr("href"), 8)) {
		if seq.Count(links, func(link *page.Block) bool { return strings.Contains(link.Attr("href"), part) }) == len(links) {
			return `a[href*="` + part + `"]`
		}
	}
	return ""
}
