package value

import (
	"strings"
	"time"
	"unicode"

	"plfm-radar/internal/radar/lazy"
)

// clock is a time of day, and where in the text it stands.
type clock struct {
	hour, minute, second int
	// precision is an hour for 3pm, and otherwise a minute.
	precision time.Duration
	// zoneName is in lower case. offset is in seconds, and counts if hasOffset.
	zoneName   string
	offset     int
	hasOffset  bool
	place      *time.Location
	start, end int
}

const (
	morningWords   wordList = "am|a.m.|a.m|上午|早上|早晨|清晨|凌晨|午前|오전"
	afternoonWords wordList = "pm|p.m.|p.m|下午|午後|오후"
	eveningWords   wordList = "傍晚|晚上|晚间|晚間|晚"

	// clockLabels may stand beside a time of today. Other words might name another day.
	clockLabels wordList = "at|on|posted|published|updated|last|um|à|发布|发布于|发表于|更新|更新于|时间|发布时间|更新时间|" +
		"發布於|發佈於|更新於|時間|北京时间"

	// notHours count clicks and likes, though they begin like 点, o'clock.
	notHours wordList = "点击|点赞|点评|點擊|點閱|點讚"

	// maxGap is how many bytes, such as those of a weekday, may part a day from its time.
	maxGap = 20

	// clockLead is how far a site's clock may run ahead of ours.
	clockLead = 10 * time.Minute
)

var (
	clockPattern = lazy.Regexp(`(?:(上午|早上|早晨|清晨|凌晨|午前|오전|中午|下午|午後|오후|傍晚|晚上|晚间|晚間|晚) ?)?(\d\d?)` +
		`(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?| ?[时時点點시] ?(?:(半)|(\d\d?) ?[分분]?(?:(\d\d?) ?秒)?)?| ?h ?(\d\d)|\.(\d\d)(?: uhr| ?([ap]m)))?` +
		`(?: ?([ap]\.m\.?|[ap]m\b|uhr\b))?`)
	zonePattern = lazy.Regexp(`^ ?\(?(?:([a-z]{1,4})\b)?(?: ?([+-])(\d\d?)(?:(:?)(\d\d))?\b)?`)
)

// clockAfter reads the time of day that the first digits after s[i] begin, if they are near.
func (r *dateReader) clockAfter(i int) (clock, bool) {
	offsets := clockPattern().FindStringSubmatchIndex(r.s[i:min(len(r.s), i+4*maxGap)])
	if offsets == nil || offsets[0] > maxGap {
		return clock{}, false
	}
	for k := range offsets {
		if offsets[k] >= 0 {
			offsets[k] += i
		}
	}
	return r.readClock(match{r.s, offsets})
}

// clockBeside reads the time of day after s[start:end], or else the one before.
func (r *dateReader) clockBeside(start, end int) (clock, bool) {
	// 晚 may be both the end of 昨晚 and the start of the time.
	if strings.HasSuffix(r.s[:end], "晚") {
		end -= len("晚")
	}
	if c, ok := r.clockAfter(end); ok {
		return c, true
	}
	all := findAll(clockPattern(), r.s[:start])
	for i := len(all) - 1; i >= 0 && start-all[i].end() <= maxGap; i-- {
		if c, ok := r.readClock(all[i]); ok {
			return c, true
		}
	}
	return clock{}, false
}

func (r *dateReader) readClock(m match) (clock, bool) {
	c := clock{hour: m.number(2), second: m.number(4) + m.number(7), precision: time.Hour, start: m.start(), end: m.end()}
	if minute := m.group(3) + m.group(6) + m.group(8) + m.group(9); minute != "" {
		c.minute, c.precision = atoi(minute), time.Minute
	} else if m.group(5) != "" {
		c.minute, c.precision = 30, time.Minute
	}
	period := m.group(1) + m.group(10) + m.group(11)
	switch {
	case morningWords.has(period) && c.hour == 12:
		c.hour = 0
	case afternoonWords.has(period) && c.hour < 12, eveningWords.has(period) && c.hour > 4 && c.hour <= 12, period == "中午" && c.hour < 4:
		c.hour += 12
	}
	bareNumber := m.end() == m.offsets[5]
	clicks := notHours.starts(skipSpace(r.s[m.offsets[5]:]))
	if bareNumber || clicks || isDigit(firstRune(r.s[c.end:])) || c.minute > 59 || c.second > 60 || c.hour*60+c.minute > 24*60 {
		return clock{}, false
	}
	r.readZone(&c, m.group(4) != "" || strings.HasSuffix(r.s[:c.start], "t"))
	return c, true
}

// readZone adds the zone that follows c. stamp says that a program wrote the time.
func (r *dateReader) readZone(c *clock, stamp bool) {
	if r.readPlace(c) {
		return
	}
	m := match{r.s[c.end:], zonePattern().FindStringSubmatchIndex(r.s[c.end:])}
	name := m.group(1)
	universal := universalZones.has(name)
	if name != "" {
		// In small letters, est and et are French.
		written := r.cased[c.end+m.offsets[2] : c.end+m.offsets[3]]
		if !universal && (written != strings.ToUpper(name) || !knownZone(name)) {
			return
		}
		c.zoneName = name
	}
	// Without more evidence, the -10:00 of 08:30-10:00 ends a range.
	evident := stamp || name != "" || m.group(5) != "" && (m.group(2) == "+" || m.group(4) == "" || m.s[0] == ' ')
	if m.group(2) == "" || !evident || m.number(3) > 14 || m.number(5) > 59 || strings.HasPrefix(m.s[m.end():], ":") {
		if name != "" {
			c.end += m.offsets[3]
		}
		return
	}
	c.offset, c.hasOffset = m.number(3)*3600+m.number(5)*60, true
	if m.group(2) == "-" {
		c.offset = -c.offset
	}
	c.end += m.end()
}

func (c clock) on(d day, zone *time.Location) span {
	from := time.Date(d.year, time.Month(d.month), d.day, c.hour, c.minute, 0, 0, zone)
	return span{at: from.Add(time.Duration(min(c.second, 59)) * time.Second), from: from, to: from.Add(c.precision)}
}

// clockAlone reads 12:30 as the last time that the clock showed it.
func (r *dateReader) clockAlone() (span, bool) {
	c, ok := r.clockAfter(0)
	if !ok || !onlyLabels(r.s[:c.start]+" "+r.s[c.end:]) {
		return span{}, false
	}
	zone := r.zoneOf(c, dayOf(r.now))
	d := dayOf(r.now.In(zone))
	if c.on(d, zone).at.After(r.now.Add(clockLead)) {
		d.day--
	}
	return c.on(d, zone), true
}

func onlyLabels(s string) bool {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ' ' || unicode.IsPunct(r) }) {
		if !clockLabels.has(word) {
			return false
		}
	}
	return true
}

func dayOf(t time.Time) day { return day{year: t.Year(), month: int(t.Month()), day: t.Day()} }
