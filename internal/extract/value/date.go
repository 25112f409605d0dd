package value

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Years outside these bounds are placeholders such as 0001, or not years at all.
const minYear, maxYear = 1800, 2199

// span is a moment and the stretch of time that its wording leaves open.
// Both ends are zero for a moment given to the minute with its year.
type span struct{ at, from, to time.Time }

// Date reads the date in a text, in zone unless the text names its own. Relative
// and yearless dates are resolved against now. at is in UTC and whole seconds;
// loose is zero for a date given to the minute with its year.
func Date(text string, now time.Time, zone *time.Location, l Locale) (at time.Time, loose radar.LooseDate, ok bool) {
	if zone == nil {
		zone = time.UTC
	}
	text = strings.TrimSpace(text)
	found, ok := machineDate(text, zone)
	if !ok {
		r := newDateReader(text, now.In(zone).Truncate(time.Second), l)
		found, ok = r.read()
		ok = ok && !r.unknownZone
		if loose.Relative = r.relative; r.relative || r.yearless {
			loose.Wording = text
		}
	}
	if !ok || found.at.Year() < minYear || found.at.Year() > maxYear {
		return time.Time{}, radar.LooseDate{}, false
	}
	if !found.to.IsZero() {
		loose.From, loose.To = found.from.UTC(), found.to.UTC()
	}
	return found.at.UTC().Truncate(time.Second), loose, true
}

// AmbiguousDate reports whether a text is a date such as 05/03/2026, which only a locale can settle.
func AmbiguousDate(text string) bool {
	r := newDateReader(text, time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC), Locale{})
	_, ok := r.read()
	return !ok && r.ambiguous
}

// feedDate is what dateparse reads reliably. It takes a zone name that it does
// not know for UTC, and cannot skip words or tell how precise a date was.
var feedDate = lazy.Regexp(`^[A-Z][a-z]{2}, \d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d (?:[+-]\d{4}|GMT|UTC)$`)

// dotNetDate is how ASP.NET writes a moment in JSON: Unix milliseconds, whatever offset follows.
var dotNetDate = lazy.Regexp(`^/Date\((\d{12,13})(?:[+-]\d{4})?\)/$`)

// machineDate reads a text that is nothing but a time stamp as programs write it.
func machineDate(text string, zone *time.Location) (span, bool) {
	if m := dotNetDate().FindStringSubmatch(text); m != nil {
		milliseconds, err := strconv.ParseInt(m[1], 10, 64)
		return span{at: time.UnixMilli(milliseconds)}, err == nil
	}
	digits := countDigits(text)
	switch {
	case len(text) > 40:
		return span{}, false
	case digits == 4 || digits == 8 && len(text) > 8:
		for _, layout := range [...]string{time.RFC3339, "20060102T150405Z0700", "20060102T150405"} {
			if t, err := time.ParseInLocation(layout, text, zone); err == nil {
				return span{at: t}, true
			}
		}
		return span{}, false
	case digits == 10 && len(text) > 11 && text[10] == '.' && countDigits(text[11:]) == len(text)-11:
		text = text[:10]
	case digits == 12 && len(text) == 12:
		text += "00"
	case digits == len(text) && digits >= 10:
	case digits > 0 || !feedDate().MatchString(text):
		return span{}, false
	}
	if strings.HasSuffix(text, "T") || strings.HasSuffix(text, "C") {
		zone = time.UTC
	}
	t, err := dateparse.ParseIn(text, zone)
	return span{at: t}, err == nil
}

// dateReader finds a date among the words of one text.
type dateReader struct {
	// s is in lower case; cased is the same text, offset for offset, as it was written.
	s, cased string
	// now is in the zone of dates that name none.
	now   time.Time
	order dateOrder
	// largeFirst says that short dates such as 26/03/05 and 03/05 end with the day, as among Chinese words.
	largeFirst bool

	relative, yearless, ambiguous bool
	// unknownZone leaves the date unread, which is better than hours wrong.
	unknownZone bool
}

func newDateReader(text string, now time.Time, l Locale) *dateReader {
	cased := arabicDigits(fold(text))
	largeFirst := l.order == yearFirst || l.order == unknownOrder && strings.ContainsFunc(cased, isHan)
	return &dateReader{s: lower(cased), cased: cased, now: now, order: l.order, largeFirst: largeFirst}
}

// read tries the forms from the most definite to the least.
func (r *dateReader) read() (span, bool) {
	d, found := r.findDay()
	if found && d.year != 0 {
		return r.place(d)
	}
	if when, ok := r.ago(); ok {
		r.relative = true
		return when, true
	}
	if found {
		return r.place(d)
	}
	if when, ok := r.namedDay(); ok {
		r.relative = true
		return when, true
	}
	if when, ok := r.month(); ok {
		return when, true
	}
	if d, found = r.findBareDay(); found {
		return r.place(d)
	}
	r.relative = true
	if when, ok := r.weekday(); ok {
		return when, true
	}
	return r.clockAlone()
}

// place turns a day, with the time of day beside it, into a moment.
func (r *dateReader) place(d day) (span, bool) {
	if d.ambiguous {
		r.ambiguous = true
		return span{}, false
	}
	if d.year == 0 {
		d = r.withYearAfter(d)
	}
	if d.year == 0 {
		r.yearless = true
		d.year = r.likelyYear(d)
	}
	if !d.exists() {
		return span{}, false
	}
	when := r.onDay(d)
	if !r.yearless && when.to.Sub(when.from) == time.Minute {
		return span{at: when.at}, true
	}
	return when, true
}

// withYearAfter takes the year of "03-25 2024" or "3月25日, 2024". Before other words, or far from now, such a number is a count.
func (r *dateReader) withYearAfter(d day) day {
	written := yearAtStart().FindString(r.s[d.end:])
	year, end := atoi(strings.TrimLeft(written, ", ")), d.end+len(written)
	if year < 2000 || year > r.now.Year()+1 {
		return d
	}
	if c, timed := r.clockAfter(end); end == len(r.s) || timed && c.start <= end+1 {
		d.year, d.end = year, end
	}
	return d
}

// likelyYear is the latest that has the day and puts it at most two months ahead.
func (r *dateReader) likelyYear(d day) int {
	limit := r.now.AddDate(0, 2, 0)
	// Leap days are at most eight years apart.
	for d.year = limit.Year(); d.year > limit.Year()-8; d.year-- {
		if d.exists() && !d.midnight(r.now.Location()).After(limit) {
			break
		}
	}
	return d.year
}

// onDay spans the time of day written beside d, or else the whole day.
func (r *dateReader) onDay(d day) span {
	if c, ok := r.clockBeside(d.start, d.end); ok {
		return c.on(d, r.zoneOf(c, d))
	}
	zone := r.zoneOf(clock{}, d)
	start := d.midnight(zone)
	d.day++
	return span{at: start, from: start, to: d.midnight(zone)}
}

// match is one match of a regexp in s.
type match struct {
	s       string
	offsets []int
}

func findAll(re *regexp.Regexp, s string) []match {
	var all []match
	for _, offsets := range re.FindAllStringSubmatchIndex(s, -1) {
		all = append(all, match{s, offsets})
	}
	return all
}

func (m match) start() int { return m.offsets[0] }
func (m match) end() int   { return m.offsets[1] }

func (m match) group(i int) string {
	if m.offsets[2*i] < 0 {
		return ""
	}
	return m.s[m.offsets[2*i]:m.offsets[2*i+1]]
}

// number is 0 for a group that did not match.
func (m match) number(i int) int { return atoi(m.group(i)) }

// atoi reads a few digits that a pattern has already vetted.
func atoi(digits string) int {
	if digits == "" {
		return 0
	}
	n, _ := strconv.Atoi(digits)
	return n
}
