package list

import (
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var slashedDate = lazy.Regexp(`(?:^|[^\d/-])(\d\d?)[/-](\d\d?)[/-](?:\d\d){1,2}\b`)

// settleDayOrder reads a column of dates. If they are like 14/03/2026, it gives the list a locale
// with the order of day and month that its rows show, which then holds for 05/04/2026 too.
func (f *Finder) settleDayOrder(l *List, field extract.Field, rows []*page.Block) []radar.Value {
	dates := f.Reader(rows)(field)
	written := f.Reader(rows)(extract.Field{Name: "text", Select: field.Select, Exclude: field.Exclude})
	dayFirst, monthFirst, slashed := false, false, 0
	for _, text := range texts(written) {
		if m := slashedDate().FindStringSubmatch(text); m != nil && (strings.Contains(m[0], "/") || len(m[0]) > 9) {
			first, _ := strconv.Atoi(m[1])
			second, _ := strconv.Atoi(m[2])
			dayFirst, monthFirst = dayFirst || first > 12, monthFirst || second > 12
			slashed++
		}
	}
	if f.base.Locale != "" || slashed == 0 || dayFirst && monthFirst {
		return dates
	}
	var fitting [][]radar.Value
	for _, locale := range f.localesFor(dayFirst, monthFirst) {
		conventions := f.base
		conventions.Locale = locale
		read := f.readerUnder(conventions, rows)(field)
		if dayFirst || monthFirst || f.couldBeNews(read) {
			fitting = append(fitting, read)
			if len(fitting) == 1 {
				l.locale = locale
			}
		}
	}
	differs := func(read []radar.Value) bool { return !slices.EqualFunc(read, fitting[0], radar.Value.Equal) }
	if len(fitting) == 0 || l.locale != f.language() && slices.ContainsFunc(fitting, differs) {
		l.locale = ""
		return dates
	}
	return fitting[0]
}

// localesFor returns the locales that the rows leave possible: the page's own first, as it also knows the decimal mark.
func (f *Finder) localesFor(dayFirst, monthFirst bool) []string {
	return seq.Filter(seq.Distinct([]string{f.language(), "en-GB", "en-US"}), func(tag string) bool {
		locale, _ := value.ParseLocale(tag) // an unknown one settles nothing
		at, _, ok := value.Date("01/02/2026", f.now, nil, locale)
		if !ok {
			return false
		}
		return at.Day() == 1 && !monthFirst || at.Day() == 2 && !dayFirst
	})
}

func (f *Finder) language() string {
	if top := f.page.Tagged("html"); len(top) > 0 {
		return top[0].Attr("lang")
	}
	return ""
}

// couldBeNews reports whether dates run from the newest to the oldest, and none is far ahead.
func (f *Finder) couldBeNews(dates []radar.Value) bool {
	dates = seq.Filter(dates, readAs(radar.FieldPublished))
	ahead := slices.ContainsFunc(dates, func(v radar.Value) bool {
		at, _ := v.Time()
		return at.After(f.now.AddDate(0, 0, 2))
	})
	return len(dates) >= 2 && !ahead && newestFirst(dates)
}

func newestFirst(dates []radar.Value) bool {
	return descending(dates, func(a, b radar.Value) int { return strings.Compare(a.String(), b.String()) })
}
