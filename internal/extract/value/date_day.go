package value

import (
	"strings"
	"sync"
	"time"
	"unicode"

	"plfm-radar/internal/radar/lazy"
)

// day is a calendar day, and where in the text it stands.
type day struct {
	// year is 0 where the text gives none.
	year, month, day int
	start, end       int
	// ambiguous is true if day and month could be the other way round.
	ambiguous bool
}

func (d day) exists() bool {
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	return int(t.Month()) == d.month && t.Day() == d.day
}

func (d day) midnight(zone *time.Location) time.Time {
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, zone)
	if t.Hour() == 23 {
		return t.Add(time.Hour) // summer time skipped this midnight
	}
	return t
}

// monthNames has a line for each month. English names stand before the slash.
const monthNames = `january jan / januar jänner janvier janv enero ene gennaio gen januari janeiro stycznia января янв
february feb / februar février fevrier févr fév febrero febbraio februari fevereiro fev lutego февраля фев февр
march mar / märz maerz mär mrz mars marzo maart mrt março marca марта мар
april apr / avril avr abril abr aprile kwietnia апреля апр
may / mai mayo maggio mag mei maio maj maja мая
june jun / juni juin junio giugno giu junho czerwca июня июн
july jul / juli juillet juil julio luglio lug julho lipca июля июл
august aug / août aout agosto ago augustus augusti sierpnia августа авг
september sep sept / septembre septiembre settembre set setembro września сентября сен сент
october oct / oktober okt octobre octubre ottobre ott outubro out października октября окт
november nov / novembre noviembre novembro listopada ноября ноя нояб
december dec / dezember dez décembre déc diciembre dic dicembre dezembro grudnia декабря дек`

// Abbreviations that are English words too, and so count only with a year.
const wordlikeMonths wordList = "ago|out|set|gen|mag"

type monthName struct {
	month   int
	english bool
}

var months = sync.OnceValue(func() map[string]monthName {
	byName := map[string]monthName{}
	for i, line := range strings.Split(monthNames, "\n") {
		english := true
		for _, name := range strings.Fields(line) {
			english = english && name != "/"
			byName[name] = monthName{i + 1, english}
		}
	}
	return byName
})

const (
	fullYear  = `(?:1[89]|2[01])\d\d`
	monthWord = `[a-zà-žа-я]{3,12}`
	ordinal   = `(?:st|nd|rd|th|er|º|°)?`
)

var (
	hanDay     = lazy.Regexp(`(?:(\d{2,4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日号號일]?`)
	numericDay = lazy.Regexp(`(` + fullYear + `) ?[-–—/.年] ?(\d\d?) ?[-–—/.] ?(\d\d?)|(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(` + fullYear + `|\d\d)|` +
		`(` + fullYear + `)(\d\d)(\d\d)`)
	dayThenMonth = lazy.Regexp(`(\d\d?)` + ordinal + `[-/. ]{0,2}(?:de |of )?(` + monthWord + `)\.?` +
		`(?:[-/, ]{0,2}(?:del? )?(` + fullYear + `)|[-/ ]'?(\d\d))?`)
	monthThenDay = lazy.Regexp(`(?:(` + fullYear + `)[- ])?([a-z]{3,9})[-. ]{0,2}(\d\d?)` + ordinal +
		`(?:(?: ?[-–] ?\d\d?)?[-, ]{1,2}(` + fullYear + `)|,? '(\d\d))?`)
	// dayThenHanMonth is a feed's date from a server set to Chinese: 周三, 25 三月 2026.
	dayThenHanMonth = lazy.Regexp(`(\d\d?) (\d\d?)月 (` + fullYear + `)`)
	// calendarLeaf has the day in an element of its own, before or after the month.
	calendarLeaf = lazy.Regexp(`^(?:(\d\d?) ?(` + fullYear + `)[-/.](\d\d)|(` + fullYear + `)[-/.](\d\d) (\d\d?))$`)
	bareDay      = lazy.Regexp(`(\d\d?)([-/.])(\d\d?)(\.)?`)
	monthOfYear  = lazy.Regexp(`(` + fullYear + `)(?: ?年 ?(\d\d?) ?月|[-/.](\d\d)$)|^(` + monthWord + `)\.?,? (?:de )?(` + fullYear + `)$`)
	yearAtStart  = lazy.Regexp(`^,? ` + fullYear + `\b`)
)

// findDay returns the first day that has a year, or else the first whose month is named.
func (r *dateReader) findDay() (best day, found bool) {
	for _, form := range [...]struct {
		matches []match
		read    func(match) (day, bool)
	}{
		{findAll(numericDay(), r.s), r.readNumericDay},
		{findAll(calendarLeaf(), r.s), readCalendarLeaf},
		{findAll(dayThenHanMonth(), r.s), readDayThenHanMonth},
		{findAll(hanDay(), r.s), readHanDay},
		{findAll(dayThenMonth(), r.s), r.readDayThenMonth},
		{findAll(monthThenDay(), r.s), r.readMonthThenDay},
	} {
		for _, m := range form.matches {
			d, ok := form.read(m)
			if !ok || !r.standsApart(d) || d.month < 1 || d.month > 12 {
				continue
			}
			// Of two readings that overlap, as in the French "mar. 5 avr.", the earlier form wins.
			if !found || d.year != 0 && best.year == 0 || (d.year != 0) == (best.year != 0) && d.end <= best.start {
				best, found = d, true
			}
		}
	}
	return best, found
}

// standsApart reports whether d is not cut out of a longer number, a version or a time of day.
func (r *dateReader) standsApart(d day) bool {
	before, after := r.s[:d.start], r.s[d.end:]
	if isDigit(firstRune(r.s[d.start:])) {
		if strings.HasSuffix(before, ":") && len(r.s) > d.start+2 && countDigits(r.s[d.start:]) <= 2 || strings.HasSuffix(before, ".") {
			before = before[:len(before)-1]
		}
		if isDigit(lastRune(before)) {
			return false
		}
	}
	if !isDigit(lastRune(r.s[:d.end])) {
		return true
	}
	if isDigit(firstRune(after)) {
		// Neighbouring elements run together: 2026-03-0508:30.
		return countDigits(after) == 2 && strings.HasPrefix(after[2:], ":")
	}
	continues := len(after) > 1 && (after[0] == '.' || after[0] == ':') && isDigit(rune(after[1]))
	return !continues || countDigits(r.s[max(0, d.end-4):d.end]) == 4
}

// century completes a two-digit year as package time does.
func century(year int) int {
	switch {
	case year < 69:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}

func readCalendarLeaf(m match) (day, bool) {
	return day{year: m.number(2) + m.number(4), month: m.number(3) + m.number(5), day: m.number(1) + m.number(6), start: m.start(), end: m.end()}, true
}

func readDayThenHanMonth(m match) (day, bool) {
	return day{year: m.number(3), month: m.number(2), day: m.number(1), start: m.start(), end: m.end()}, true
}

func readHanDay(m match) (day, bool) {
	d := day{month: m.number(2), day: m.number(3), start: m.start(), end: m.end()}
	switch len(m.group(1)) {
	case 0:
	case 3:
		d.year = m.number(1) + 1911 // Taiwan counts from the Republic
	default:
		d.year = century(m.number(1))
	}
	return d, true
}

func (r *dateReader) readNumericDay(m match) (day, bool) {
	d := day{start: m.start(), end: m.end()}
	for _, i := range [...]int{1, 8} {
		if m.group(i) != "" {
			d.year, d.month, d.day = m.number(i), m.number(i+1), m.number(i+2)
			return d, true
		}
	}
	sep := m.group(5)
	if len(m.group(7)) == 2 {
		padded := len(m.group(4)) == 2 && len(m.group(6)) == 2
		if sep == "." && !padded && r.order != dayFirst {
			return d, false // a version
		}
		if len(m.group(4)) == 2 && m.number(6) <= 12 && (r.largeFirst || r.order == unknownOrder && sep == "-") {
			d.year, d.month, d.day = century(m.number(4)), m.number(6), m.number(7)
			return d, true
		}
	}
	d.year = century(m.number(7))
	r.settle(&d, m.number(4), m.number(6), sep)
	return d, true
}

// settle decides which of two numbers is the month.
func (r *dateReader) settle(d *day, a, b int, sep string) {
	d.month, d.day = a, b
	switch {
	case b > 12 || a == b:
	case a <= 12 && d.year == 0 && r.largeFirst:
	case a > 12, r.order == dayFirst, sep == "." && r.order == unknownOrder:
		d.month, d.day = b, a
	case r.order == unknownOrder:
		// Without a year, 03-05 is the tail of an ISO date.
		d.ambiguous = a > 0 && b > 0 && (sep == "/" || d.year != 0)
	}
}

func (r *dateReader) readDayThenMonth(m match) (day, bool) {
	d := day{year: m.number(3), month: months()[m.group(2)].month, day: m.number(1), start: m.start(), end: m.end()}
	if m.group(4) != "" {
		// Two digits are a year only before the end or a time: not in "5 Mar 08:30" or "5 Mar 12 comments".
		c, timed := r.clockAfter(d.end)
		if d.end == len(r.s) || timed && c.start <= d.end+2 && r.s[d.end] != ':' {
			d.year = century(m.number(4))
		} else {
			d.end = m.offsets[5]
		}
	}
	return d, d.year != 0 || !wordlikeMonths.has(m.group(2))
}

func (r *dateReader) readMonthThenDay(m match) (day, bool) {
	name := months()[m.group(2)]
	d := day{year: m.number(4), month: name.month, day: m.number(3), start: m.offsets[4], end: m.end()}
	if !name.english || splitsWord(r.s, d.start) {
		return d, false
	}
	switch {
	case d.year != 0:
	case m.group(5) != "":
		d.year = century(m.number(5))
	case m.group(1) != "":
		d.year = m.number(1)
	default:
		// Unix, and the APIs of Twitter and Weibo, put the year after the time.
		if c, ok := r.clockAfter(d.end); ok {
			d.year = atoi(strings.TrimLeft(yearAtStart().FindString(r.s[c.end:]), ", "))
		}
	}
	return d, true
}

// findBareDay finds 03-05 or 5.3., where it cannot be a range, a score or a fraction.
func (r *dateReader) findBareDay() (day, bool) {
	for _, m := range findAll(bareDay(), r.s) {
		d := day{start: m.start(), end: m.end()}
		before, after, sep := r.s[:d.start], r.s[d.end:], m.group(2)
		if isDigit(lastRune(strings.TrimRight(before, "-/"))) || isDigit(firstRune(strings.TrimLeft(after, "-/"))) && after[0] < '0' ||
			m.group(4) != "" && isDigit(firstRune(after)) || isAlpha(lastRune(before)) || !r.standsApart(d) {
			continue
		}
		_, timed := r.clockBeside(d.start, d.end)
		alone := !strings.ContainsFunc(before+after, func(r rune) bool { return !unicode.IsPunct(r) && r != ' ' || r == '%' })
		padded := len(m.group(1)) == 2 && len(m.group(3)) == 2
		counted := unicode.IsLetter(firstRune(after)) || isAlpha(firstRune(skipSpace(after))) || firstRune(after) == '%'
		plausible := timed || alone || padded && !counted
		if sep == "." {
			plausible = timed || alone && (m.group(4) != "" || padded && r.s[d.start] == '0')
		}
		if r.settle(&d, m.number(1), m.number(3), sep); plausible && d.month <= 12 {
			return d, true
		}
	}
	return day{}, false
}

// month reads a date without a day: 2026年3月, March 2026.
func (r *dateReader) month() (span, bool) {
	for _, m := range findAll(monthOfYear(), r.s) {
		d := day{year: m.number(1) + m.number(5), month: m.number(2) + m.number(3) + months()[m.group(4)].month, day: 1}
		if d.exists() && !isDigit(lastRune(r.s[:m.start()])) && !isDigit(firstRune(r.s[m.end():])) {
			start := d.midnight(r.now.Location())
			d.month++
			return span{at: start, from: start, to: d.midnight(r.now.Location())}, true
		}
	}
	return span{}, false
}
