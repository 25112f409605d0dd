package suggest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

var (
	placeText = regexp.MustCompile(`(?i)^(?:#|no\.? ?|top ?)?(\d{1,5})[.、)]?$`)
	monthText = regexp.MustCompile(`^\d{4}[-/]\d\d$`)
	heatText  = regexp.MustCompile(`(?i)points|votes|views|likes|stars|热度|阅读|浏览|点击|播放|赞|票|万`)
)

// placeOf returns the number of a text such as "3.", or 0.
func placeOf(text string) int {
	if m := placeText.FindStringSubmatch(text); m != nil {
		place, _ := strconv.Atoi(m[1])
		return place
	}
	return 0
}

// wholeRow returns the parts of a row and of its second half.
func (o *outline) wholeRow(l *listing, row *node) []*node {
	if half := row.sibling(l.beside); l.beside != 0 && half != nil {
		return slices.Concat(o.parts(row), o.parts(half))
	}
	return o.parts(row)
}

// rankOf returns the selector of the rows' running numbers. Where the numbering
// skips rows, those are pinned or paid for, and it drops them.
func (o *outline) rankOf(l *listing) string {
	rows := head(l.rows, studied)
	selector, hits := o.locate(rows, mapped(rows, func(row *node) *node {
		parts := o.parts(row)
		if i := slices.IndexFunc(parts, func(n *node) bool { return n.own != "" }); i >= 0 && placeOf(parts[i].own) > 0 {
			return parts[i]
		}
		return nil
	}), false)
	if 2*hits < len(rows) {
		return ""
	}
	find := extract.Finder(selector)
	var numbered []*node
	var places []int
	for _, row := range l.rows {
		if n := find(row.Node); n != nil {
			if place := placeOf(extract.Text(n)); place > 0 {
				numbered, places = append(numbered, row), append(places, place)
			}
		}
	}
	if !running(places) {
		return ""
	}
	l.numbered = true
	if places[0] > 1 && numbered[0] != l.rows[0] {
		return "" // the first places are drawn as medals, so the position has to do
	}
	l.rows = numbered
	return selector
}

// addFigures names the date, price and heat that most rows have.
func (o *outline) addFigures(l *listing, rows, titles []*node) {
	ranks := o.findAll(l.field(radar.FieldRank).Select, rows)
	pick := func(kind figure, score func(*node) int) []*node {
		return mapped(indexes(rows), func(i int) (best *node) {
			top := 0
			for _, n := range o.wholeRow(l, rows[i]) {
				if n.is(kind) && n != titles[i] && (ranks[i] == nil || !ranks[i].holds(n)) {
					if s := score(n); s > top {
						best, top = n, s
					}
				}
			}
			return best
		})
	}
	add := func(f extract.Field, wanted []*node) bool {
		var hits int
		f.Select, hits = o.locate(rows, wanted, false)
		if !most(hits, len(rows)) {
			return false
		}
		// A figure that is loose text beside the link is read without the link.
		if count(indexes(rows), func(i int) bool { return wanted[i] != nil && titles[i] != nil && wanted[i].holds(titles[i]) }) > 0 {
			f.Exclude = distinct(titles)[0].tag()
		}
		l.marks = append(l.marks, f.Select)
		if !most(count(o.reader(rows)(f), readAs(f.Name)), len(rows)) {
			return false
		}
		l.add(f)
		return true
	}

	dates := pick(dateFigure, func(n *node) int { return 100 - width(n.own) + 2*width(dateText.FindString(n.own)) })
	l.dated = most(len(distinct(dates)), len(rows))
	// A calendar leaf has the day apart from the month, and the month alone would be a wrong date.
	if !slices.ContainsFunc(distinct(dates), func(n *node) bool { return monthText.MatchString(n.own) }) {
		add(extract.Field{Name: radar.FieldPublished}, dates)
	}

	prices := pick(priceFigure, func(n *node) int {
		if n.notPaid() {
			return 0
		}
		return 1
	})
	add(extract.Field{Name: radar.FieldPrice}, mapped(prices, func(n *node) *node {
		if n != nil && n.up.width <= n.width+4 && !slices.Contains(rows, n.up) && !slices.Contains(rows, n) {
			return n.up // with its sign and its cents
		}
		return n
	}))

	called := func(n *node) bool {
		return n != nil && (n.says(heatWords) || n.up.says(heatWords) || heatText.MatchString(n.own))
	}
	heats := pick(numberFigure, func(n *node) int {
		switch {
		case called(n):
			return 2
		case l.numbered && placeOf(n.own) > 0 && placeOf(n.own) <= len(l.rows):
			return 0
		default:
			return 1
		}
	})
	l.heated = add(extract.Field{Name: radar.FieldHot}, heats) && most(count(heats, called), len(rows))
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

var numberedTitle = regexp.MustCompile(`^(\d{1,3})[.、)] ?\D`)

// trimTitle keeps figures out of the title, where they would change it on every scan.
func (o *outline) trimTitle(l *listing, rows, titles []*node) {
	var inside []string
	others := mapped(l.items.Fields[1:], func(f extract.Field) []*node { return o.findAll(f.Select, rows) })
	for i, title := range titles {
		if title == nil {
			continue
		}
		for _, kid := range head(title.kids, maxPosition) {
			isField := slices.ContainsFunc(others, func(found []*node) bool { return found[i] != nil && kid.holds(found[i]) && kid.width > 0 })
			if isField && kid.link != kid || kid.is(dateFigure) && kid.link != kid {
				inside = append(inside, kid.step())
			}
		}
	}
	field := &l.items.Fields[0]
	field.Exclude = strings.Join(head(distinct(inside), 3), ", ")

	var places []int
	first := head(l.rows, studied)
	for _, v := range o.reader(first)(*field) {
		if m := numberedTitle.FindStringSubmatch(v.String()); m != nil {
			places = append(places, placeOf(m[1]))
		}
	}
	if most(len(places), len(first)) && running(places) {
		field.Regex, l.numbered = `^(?:\d+[.、)] ?)?(.+)`, true
	}
}
