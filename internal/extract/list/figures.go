package list

import (
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	placeText = lazy.Regexp(`(?i)^(?:#|no\.? ?|top ?)?(\d{1,5})[.、)]?$`)
	monthText = lazy.Regexp(`^\d{4}[-/]\d\d$`)
	heatText  = lazy.Regexp(`(?i)points|votes|views|likes|stars|热度|阅读|浏览|点击|播放|赞|票|万`)
)

// placeOf returns the number of a text such as "3.", or 0.
func placeOf(text string) int {
	if m := placeText().FindStringSubmatch(text); m != nil {
		place, _ := strconv.Atoi(m[1])
		return place
	}
	return 0
}

// rankOf returns the selector of the rows' running numbers. Where the numbering
// skips rows, those are pinned or paid for, and it drops them.
func (f *Finder) rankOf(l *List) string {
	rows := seq.Head(l.Rows, Studied)
	numerals := seq.Map(rows, func(row *page.Block) *page.Block {
		parts := row.Parts(maxParts)
		first := slices.IndexFunc(parts, func(b *page.Block) bool { return b.OwnWidth > 0 })
		if first >= 0 && placeOf(parts[first].Own()) > 0 {
			return parts[first]
		}
		return nil
	})
	selector, hits := locate.Inside(rows, numerals, locate.SameText)
	if 2*hits < len(rows) {
		return ""
	}
	var numbered []*page.Block
	var places []int
	for i, numeral := range locate.Each(selector, l.Rows) {
		if numeral == nil {
			continue
		}
		if place := placeOf(textOf(numeral)); place > 0 {
			numbered, places = append(numbered, l.Rows[i]), append(places, place)
		}
	}
	if !running(places) {
		return ""
	}
	l.numbered = true
	if places[0] > 1 && numbered[0] != l.Rows[0] {
		return "" // the first places are drawn as medals, so the position has to do
	}
	l.Rows = numbered
	return selector
}

// figureFinder names the figures of a list's studied rows.
type figureFinder struct {
	*Finder
	list                *List
	rows, titles, ranks []*page.Block
}

// addFigures names the date, price and heat that most rows have.
func (f *Finder) addFigures(l *List, rows, titles []*page.Block) {
	figures := figureFinder{f, l, rows, titles, locate.Each(l.Field(radar.FieldRank).Select, rows)}
	figures.addDate()
	figures.addPrice()
	figures.addHeat()
}

// pick returns each row's figure with the highest score above zero.
func (f figureFinder) pick(figure page.Figure, score func(*page.Block) int) []*page.Block {
	picked := make([]*page.Block, len(f.rows))
	for i, row := range f.rows {
		top := 0
		for _, b := range f.list.WholeRow(row) {
			if !b.Is(figure) || b == f.titles[i] || f.ranks[i].Holds(b) {
				continue
			}
			if s := score(b); s > top {
				picked[i], top = b, s
			}
		}
	}
	return picked
}

// add makes a field of figures, if one selector finds most of them and they read as what the name promises.
func (f figureFinder) add(name string, wanted []*page.Block) bool {
	selector, hits := locate.Inside(f.rows, wanted, locate.SameText)
	// Shops leave out the price of what is sold out, or show it only in the cart.
	enough := func(count int) bool {
		return seq.Most(count, len(f.rows)) || name == radar.FieldPrice && 2*count >= len(f.rows)
	}
	if !enough(hits) {
		return false
	}
	field := extract.Field{Name: name, Select: selector}
	// A figure that is loose text beside the link is read without the link.
	if slices.ContainsFunc(seq.Indexes(f.rows), func(i int) bool { return wanted[i].Holds(f.titles[i]) }) {
		field.Exclude = seq.Distinct(f.titles)[0].Tag()
	}
	f.list.marks = append(f.list.marks, selector)
	values := f.Reader(f.rows)(field)
	if name == radar.FieldPublished {
		values = f.settleDayOrder(f.list, field, f.rows)
	}
	if !enough(seq.Count(values, readAs(name))) {
		return false
	}
	f.list.add(field)
	return true
}

func (f figureFinder) addDate() {
	dates := f.pick(page.Date, func(b *page.Block) int { return 100 - b.OwnWidth + 2*page.Width(page.DateIn(b.Own())) })
	f.list.dated = seq.Most(len(seq.Distinct(dates)), len(f.rows))
	// A calendar leaf has the day apart from the month, and the month alone would be a wrong date.
	if !slices.ContainsFunc(seq.Distinct(dates), func(b *page.Block) bool { return monthText().MatchString(b.Own()) }) {
		f.add(radar.FieldPublished, dates)
	}
}

func (f figureFinder) addPrice() {
	prices := f.pick(page.Price, func(b *page.Block) int {
		if b.Unpaid() {
			return 0
		}
		return 1
	})
	for i, price := range prices {
		hasSignOrCents := price != nil && price.Parent.Width <= price.Width+4
		if hasSignOrCents && price != f.rows[i] && price.Parent != f.rows[i] {
			prices[i] = price.Parent
		}
	}
	f.add(radar.FieldPrice, prices)
}

func (f figureFinder) addHeat() {
	called := func(b *page.Block) bool {
		return b != nil && (b.Says(page.WordHeat) || b.Parent.Says(page.WordHeat) || heatText().MatchString(b.Own()))
	}
	heats := f.pick(page.Number, func(b *page.Block) int {
		switch place := placeOf(b.Own()); {
		case WordsAround(b, nil).Has(page.WordDate) && !called(b):
			return 0
		case called(b):
			return 2
		case f.list.numbered && place > 0 && place <= len(f.list.Rows):
			return 0
		default:
			return 1
		}
	})
	f.list.heated = f.add(radar.FieldHot, heats) && seq.Most(seq.Count(heats, called), len(f.rows))
}

// readAs tests that a value is what a field's name promises.
func readAs(name string) func(radar.Value) bool {
	return func(v radar.Value) bool {
		if name == radar.FieldPublished {
			_, ok := v.Time()
			return ok
		}
		return !v.IsNull()
	}
}

var (
	numberedTitle = lazy.Regexp(`^(\d{1,3})[.、)] ?\D`)
	badgeText     = lazy.Regexp(`(?i)^[\pP\pS ]*(?:new|hot|top|sale|updated|pinned|sticky|neu|nouveau|nuevo|最?新|[热熱荐顶頂]|置[顶頂]|新着)[\pP\pS ]*$`)
)

// isBadge is true for a label that stands apart at an end of a title, and will go when the row ages.
func isBadge(b *page.Block) bool {
	if b.Width == 0 || b.Width > 16 || 2*b.Width > b.Parent.Width || b.Links > 0 {
		return false
	}
	runs := b.Parent.Runs()
	atEnd := len(runs) > 1 && (b.Holds(runs[0].Block) || b.Holds(runs[len(runs)-1].Block))
	return atEnd && (b.Says(page.WordBadge) || badgeText().MatchString(textOf(b)))
}

// trimTitle keeps figures and badges out of the title, where they would change it from scan to scan.
func (f *Finder) trimTitle(l *List, rows, titles []*page.Block) {
	var inside []string
	others := seq.Map(l.items.Fields[1:], func(field extract.Field) []*page.Block { return locate.Each(field.Select, rows) })
	for i, title := range titles {
		if title == nil {
			continue
		}
		for _, part := range title.Parts(30)[1:] {
			isField := slices.ContainsFunc(others, func(found []*page.Block) bool { return part == found[i] })
			apart := part.Links == 0 && part.Width > 0 && part.Width < title.Width
			if apart && (isField || part.Is(page.Date) || isBadge(part)) {
				inside = append(inside, part.Step())
			}
		}
	}
	field := &l.items.Fields[0]
	trimmed := *field
	trimmed.Exclude = strings.Join(seq.Head(seq.Distinct(inside), 3), ", ")
	if read := f.Reader(rows); len(Present(read(trimmed))) == len(Present(read(*field))) {
		*field = trimmed
	}

	var places []int
	first := seq.Head(l.Rows, Studied)
	for _, v := range f.Reader(first)(*field) {
		if m := numberedTitle().FindStringSubmatch(v.String()); m != nil {
			places = append(places, placeOf(m[1]))
		}
	}
	if seq.Most(len(places), len(first)) && running(places) {
		field.Regex, l.numbered = `^(?:\d+[.、)] ?)?(.+)`, true
	}
}
