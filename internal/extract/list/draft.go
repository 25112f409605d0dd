package list

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Reader reads a field from the first rows of a list, in markup or in JSON.
type Reader func(extract.Field) []radar.Value

// Draft is the rules for a list while they are worked out.
type Draft struct {
	items extract.Items
	// numbered rows have running numbers, heated ones a figure that is called heat or the like.
	numbered, heated, dated bool
	// ranking is settled from the rest.
	ranking bool
	// locale is set where the rows show how their dates are to be read.
	locale string
}

func (d *Draft) add(f extract.Field) { d.items.Fields = append(d.items.Fields, f) }

// Field returns the zero Field for a name that is not there.
func (d *Draft) Field(name string) extract.Field {
	return append(seq.Filter(d.items.Fields, func(f extract.Field) bool { return f.Name == name }), extract.Field{})[0]
}

func (d *Draft) has(name string) bool { return d.Field(name).Name != "" }

func (d *Draft) drop(name string) {
	d.items.Fields = seq.Filter(d.items.Fields, func(f extract.Field) bool { return f.Name != name })
}

func (d *Draft) replace(f extract.Field) {
	d.items.Fields[slices.IndexFunc(d.items.Fields, func(old extract.Field) bool { return old.Name == f.Name })] = f
}

// settle decides whether order matters, and what tells the rows apart.
func (d *Draft) settle(read Reader) {
	heat, dates := Present(read(d.Field(radar.FieldHot))), Present(read(d.Field(radar.FieldPublished)))
	hottestFirst := len(heat) >= 4 && descending(heat, func(a, b radar.Value) int {
		x, _ := a.Decimal()
		y, _ := b.Decimal()
		return x.Cmp(y)
	}) && !heat[0].Equal(heat[len(heat)-1])
	// An unnamed figure that falls may be the day of the month, or a serial number.
	if !d.heated && (d.dated || running(seq.Map(heat, func(v radar.Value) int { return -placeOf(v.String()) }))) {
		hottestFirst = false
	}
	// Notices are often numbered too, but they come newest first.
	byDate := d.dated && len(dates) == 0 || len(dates) >= 2 && newestFirst(dates)
	if byDate {
		d.ranking = d.numbered && hottestFirst
	} else {
		d.ranking = d.numbered || hottestFirst
	}
	if !d.ranking && !d.heated {
		d.drop(radar.FieldHot)
	}
	if d.has(radar.FieldURL) {
		d.settleLinks(read)
	}
}

// Present drops the null values.
func Present(values []radar.Value) []radar.Value {
	return seq.Filter(values, func(v radar.Value) bool { return !v.IsNull() })
}

func texts(values []radar.Value) []string { return seq.Map(values, radar.Value.String) }

// descending allows for a pinned row or an advert in every ten.
func descending(values []radar.Value, compare func(a, b radar.Value) int) bool {
	rises := seq.Count(seq.Indexes(values[1:]), func(i int) bool { return compare(values[i], values[i+1]) < 0 })
	return rises <= (len(values)+2)/10
}

// running reports whether numbers count up by one, but for a few ties and gaps.
func running(numbers []int) bool {
	if len(numbers) < 2 {
		return false
	}
	return seq.Most(seq.Count(seq.Indexes(numbers[1:]), func(i int) bool { return numbers[i+1] == numbers[i]+1 }), len(numbers)-1)
}

// isPosition reports whether values are the rows' places, counted from 0, 1 or the start of a later page.
func isPosition(values []string) bool {
	var places []int
	for _, text := range values {
		if place := placeOf(text); place > 0 || text == "0" {
			places = append(places, place)
		}
	}
	if !seq.Most(len(places), len(values)) || !running(places) {
		return false
	}
	startsLaterPage := places[0] < 500 && places[0]%5 == 1
	return places[0] <= 1 || startsLaterPage
}

func unique(values []string) bool {
	filled := seq.Count(values, func(v string) bool { return v != "" })
	return seq.Most(filled, len(values)) && 10*len(seq.Distinct(values)) >= 9*filled
}

// settleLinks keeps the link as the key only if it stays with its row.
func (d *Draft) settleLinks(read Reader) {
	field := d.Field(radar.FieldURL)
	links, titles := texts(read(field)), texts(read(d.Field(radar.FieldTitle)))
	usable := seq.Filter(links, func(link string) bool { return link != "" && !strings.HasPrefix(strings.ToLower(link), "javascript:") })
	if 2*len(usable) < len(links) || len(seq.Distinct(usable)) < 2 {
		d.drop(radar.FieldURL)
		return
	}
	byTitle := !seq.Most(len(seq.Distinct(usable)), len(links))
	if name := positionParameter(links); name != "" {
		field.Regex = `^(.*?)(?:[?&]` + regexp.QuoteMeta(name) + `=|$)`
		if unique(texts(read(field))) {
			d.replace(field)
			byTitle = byTitle || d.ranking
		} else if d.ranking && d.has(radar.FieldTitle) {
			d.drop(radar.FieldURL)
			byTitle = true
		}
	}
	if d.ranking {
		// A search for the title comes with parameters that change as the row moves.
		searches := seq.Count(seq.Indexes(links), func(i int) bool {
			query, _ := url.QueryUnescape(links[i])
			return titles[i] != "" && strings.Contains(query, titles[i])
		})
		byTitle = byTitle || seq.Most(searches, len(links)) || isPosition(seq.Map(links, lastNumber().FindString))
	}
	if byTitle && d.has(radar.FieldTitle) && d.items.Key == "" && !d.has(radar.FieldID) {
		d.items.Key = radar.FieldTitle
	}
}

var lastNumber = lazy.Regexp(`\d+$`)

// positionParameter returns the query parameter that carries each row's place, if one does.
func positionParameter(links []string) string {
	queries := seq.Map(links, func(link string) url.Values {
		_, query, _ := strings.Cut(link, "?")
		values, _ := url.ParseQuery(query) // the parameters that parse are enough
		return values
	})
	var names []string
	for name, values := range queries[len(queries)/2] {
		if _, err := strconv.Atoi(values[0]); err == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		if isPosition(seq.Map(queries, func(q url.Values) string { return q.Get(name) })) {
			return name
		}
	}
	return ""
}

// Rules finishes the draft as a list or a ranking; with no kind, as what it looks like.
func (d *Draft) Rules(kind radar.Kind) extract.Rules {
	done := Draft{items: d.items}
	done.items.Fields = slices.Clone(d.items.Fields)
	if kind == radar.KindRank || kind == "" && d.ranking {
		return extract.Rules{Kind: radar.KindRank, Items: &done.items, Locale: d.locale}
	}
	// In a list every new row would renumber the others, and counters would drown the news.
	done.drop(radar.FieldRank)
	if hot := done.Field(radar.FieldHot); hot.Name != "" {
		hot.Quiet = new(true)
		done.replace(hot)
	}
	return extract.Rules{Kind: radar.KindList, Items: &done.items, Locale: d.locale}
}

// Why describes the items that the rules gave.
func (d *Draft) Why(kind radar.Kind, items int) radar.Phrase {
	what := radar.Count(items, "entry", "entries", "个条目")
	if d.has(radar.FieldURL) {
		what = radar.Count(items, "link", "links", "个链接")
	}
	switch {
	case kind == radar.KindRank && d.has(radar.FieldHot):
		return radar.Say("a ranking of %s with heat figures", "含 %s的榜单，带热度", what)
	case kind == radar.KindRank:
		return radar.Say("a ranking of %s", "含 %s的榜单", what)
	case d.has(radar.FieldPrice):
		return radar.Say("a list of %s with prices", "含 %s的列表，带价格", what)
	case d.has(radar.FieldPublished):
		return radar.Say("a list of %s with dates", "含 %s的列表，带日期", what)
	default:
		return radar.Say("a list of %s", "含 %s的列表", what)
	}
}
