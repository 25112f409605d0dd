package noise

import (
	"slices"
	"strconv"
	"time"

	"plfm-radar/internal/radar/lazy"
)

// Some marks change only because time passes, though no word beside them says "ago" or "updated".

var (
	countdownLead = lazy.Regexp(`(?i)(?:\b(?:ends?|closes?|starts?|opens?|begins?|expires?) in|time (?:left|remaining)|` +
		`还有|還有|还剩|仅剩|剩余|倒计时)[ :：]*(?:\d+ ?\pL+,? ?)*$`)
	countdownTail = lazy.Regexp(`(?i)^(?: ?\pL+,? \d+)* ?\pL* (?:left|remaining|to go)\b`)
	daysUnit      = lazy.Regexp(`^\d+ ?(?:d\b|days?\b|天)`)
)

// countsDown reports whether a mark is the time left until something. Days that fall by more than one may tell of a new date.
func countsDown(old, fresh line, i int) bool {
	now := fresh.marks[i]
	text := fresh.of(now)
	spelled := text + fresh.after(now)
	isTime := timeUnit().MatchString(spelled) || clocks().FindString(text) == text
	if !isTime || !countdownLead().MatchString(fresh.before(now)) && !countdownTail().MatchString(fresh.after(now)) {
		return false
	}
	if !daysUnit().MatchString(spelled) {
		return true
	}
	before, wasErr := strconv.Atoi(old.of(old.marks[i]))
	after, nowErr := strconv.Atoi(text)
	return wasErr == nil && nowErr == nil && after == before-1
}

var (
	briefAge     = lazy.Regexp(`^\d\d?[smhdw]$`)
	endsInBullet = lazy.Regexp(`[·•] ?$`)
)

// agedBriefly reports whether the "5m" that ends a byline such as "Ann · 5m" grew older.
func (s sight) agedBriefly(old, fresh line, i int) bool {
	was, now := old.of(old.marks[i]), fresh.of(fresh.marks[i])
	endsByline := fresh.after(fresh.marks[i]) == "" && endsInBullet().MatchString(fresh.before(fresh.marks[i]))
	if !endsByline || !briefAge().MatchString(was) || !briefAge().MatchString(now) {
		return false
	}
	before, wasDate := s.date(was)
	after, isDate := s.date(now)
	return wasDate && isDate && after.Before(before)
}

// turnsCalendar reports whether a line is nothing but the day's date, and was that of a day just before.
func (s sight) turnsCalendar(old, fresh line) bool {
	const today, lately = 36 * time.Hour, 4 * 24 * time.Hour
	was, now := old.marks[0], fresh.marks[0]
	isDay := now.form == moment && fresh.label == "" && fresh.isAll(now) && !clocks().MatchString(fresh.of(now))
	if !isDay {
		return false
	}
	before, wasDate := s.date(old.of(was))
	after, isDate := s.date(fresh.of(now))
	// Today begins up to 14 hours before the day of UTC does.
	hasBegun := after.Sub(s.now) <= 14*time.Hour
	isToday := isDate && hasBegun && s.now.Sub(after) < today
	wasJustBefore := wasDate && after.After(before) && after.Sub(before) <= lately
	return isToday && wasJustBefore
}

// isTiming reports whether a figure is how long the reply took to make.
func (l line) isTiming(m mark) bool {
	return timeUnit().MatchString(l.of(m)+l.after(m)) && l.says(m, timingWords) || l.isAll(m) && timingWords.in(l.label)
}

var fractionOfASecond = lazy.Regexp(`^0\.\d+ ?(?:s|秒)|^[\d.]+ ?(?:ms\b|毫秒)`)

// isServerNote is true of "Processed in 0.03 seconds, 12 queries", in which the clock and every figure are the server's own.
func (l line) isServerNote() bool {
	const longest = 120
	isBrief := func(m mark) bool { return fractionOfASecond().MatchString(l.of(m)+l.after(m)) && l.isTiming(m) }
	return len(l.marks) > 1 && len(l.text) <= longest && slices.ContainsFunc(l.marks, isBrief) && serverWords.in(l.text)
}
