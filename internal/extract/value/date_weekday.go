package value

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar/lazy"
)

// weekdayNames start with Monday, as the weeks of 上周五 do.
var weekdayNames = [...]wordList{
	"一|monday|mon", "二|tuesday|tue|tues", "三|wednesday|wed", "四|thursday|thu|thur|thurs",
	"五|friday|fri", "六|saturday|sat", "日|天|sunday|sun",
}

// wordlikeWeekdays are English words too, and so count only with a capital or a time.
const wordlikeWeekdays wordList = "sun|sat|wed"

var weekdayPattern = lazy.Regexp(`(?:(上上|上|本|这|這)[个個]?)?(?:星期|礼拜|禮拜|[周週])([一二三四五六日天])|` +
	`\b(last )?((?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)`)

// weekday reads 周五 or "Monday 12:30" as the most recent such day. Only labels may
// stand beside it, since other words make it a name, a habit or a day to come.
func (r *dateReader) weekday() (span, bool) {
	m := match{r.s, weekdayPattern().FindStringSubmatchIndex(r.s)}
	if m.offsets == nil {
		return span{}, false
	}
	name := m.group(2) + m.group(4)
	named := slices.IndexFunc(weekdayNames[:], func(names wordList) bool { return names.has(name) })
	c, timed := r.clockBeside(m.start(), m.end())
	rest := r.s[:m.start()] + strings.Repeat(" ", m.end()-m.start()) + r.s[m.end():]
	if timed {
		rest = rest[:c.start] + " " + rest[c.end:]
	}
	if named < 0 || !onlyLabels(rest) || !timed && wordlikeWeekdays.has(r.cased[m.start():m.end()]) {
		return span{}, false
	}

	today := r.now.In(r.zoneOf(c, dayOf(r.now)))
	shift := named - (int(today.Weekday())+6)%7
	switch {
	case m.group(1) != "":
		shift -= 7 * strings.Count(m.group(1), "上")
	case shift > 0, shift == 0 && (m.group(3) != "" || timed && c.on(dayOf(today), today.Location()).at.After(r.now.Add(clockLead))):
		shift -= 7
	}
	d := dayOf(time.Date(today.Year(), today.Month(), today.Day()+shift, 0, 0, 0, 0, time.UTC))
	d.start, d.end = m.start(), m.end()
	return r.onDay(d), true
}
