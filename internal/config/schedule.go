package config

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/netresearch/go-cron"

	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/timing/pace"
)

// pace checks a target's schedule, and sets its Pace and Interval.
func (c *compiler) pace(check checker, spec scheduleSpec, t *Target) {
	var problems radar.Problems
	defer func() { check.report(problems) }()
	p := &t.Pace
	p.Key, p.Priority, p.Active = t.RequestKey, cmp.Or(spec.Priority, pace.Normal), pace.Active(spec.ActiveHours)
	p.Active.Zone = c.plan.Zone
	usual := cmp.Or(preset.Interval(textOf(check.node, "preset")), defaultIntervals[t.kind])
	p.Interval = spec.Interval.or(p.Priority.Default(usual))
	p.HeedTTL = spec.Interval == nil && p.Priority != pace.High
	if t.Interval = p.Interval; p.Interval < time.Second {
		problems.Add(radar.At("interval"), "interval must be 1s at least", "检查间隔（interval）不能短于 1 秒")
	}
	warnOfSeconds(check, p.Interval)
	if spec.Adaptive != nil {
		p.Adaptive = &pace.Adaptive{Min: time.Duration(spec.Adaptive.Min), Max: time.Duration(spec.Adaptive.Max)}
		if p.Adaptive.Min < time.Second || p.Adaptive.Max < p.Adaptive.Min || spec.Cron != "" {
			problems.Add(radar.At("adaptive"), "adaptive takes a min of 1s at least and a max above it, such as {min: 1m, max: 2h}, and does not go with cron",
				"adaptive 的 min 至少为 1s，max 要比它大，如 {min: 1m, max: 2h}；且不能与 cron 同时使用")
		}
	}
	if spec.Cron == "" {
		return
	}
	schedule, err := cron.MustNewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.Descriptor).Parse(spec.Cron)
	if err != nil {
		problems.Add(radar.At("cron"), `cron %q is not valid (%v); write minute, hour, day, month and weekday, such as "0 9 * * mon-fri"`,
			`cron %q 的写法有误（%v）；请依次写分、时、日、月、星期，如 "0 9 * * mon-fri"`, spec.Cron, err)
		return
	}
	zone := c.plan.Zone
	p.Cron = func(after time.Time) time.Time { return schedule.Next(after.In(zone)) }
	first := p.Cron(time.Now())
	if first.IsZero() {
		problems.Add(radar.At("cron"), "cron %q names a date that never comes", "cron %q 指定的日期永远不会到来", spec.Cron)
		return
	}
	t.Interval = max(p.Cron(first).Sub(first), time.Second)
}

// active is days, hours or both, as in "mon-fri 09:00-18:00".
type active pace.Active

func (a *active) UnmarshalText(text []byte) error {
	rest := strings.NewReplacer("~", "-", "–", "-", "至", "-").Replace(typed(string(text)))
	days := rest
	var span hours
	var err error
	if digit := strings.IndexAny(rest, "0123456789"); digit >= 0 {
		days, err = rest[:digit], span.UnmarshalText([]byte(rest[digit:]))
	}
	a.From, a.To = span.from, span.to
	for part := range strings.FieldsFuncSeq(days, func(r rune) bool { return r == ',' || r == ' ' || r == '、' }) {
		from, to, _ := strings.Cut(part, "-")
		first, known := weekday(from)
		last, knownToo := weekday(cmp.Or(to, from))
		if !known || !knownToo {
			err = errors.ErrUnsupported
		}
		for day := first; ; day = (day + 1) % 7 {
			if a.Days |= 1 << day; day == last {
				break
			}
		}
	}
	if err != nil {
		return radar.Say(`%q is not a span of the week: write it like 09:00-18:00, mon-fri or "mon-fri 09:00-18:00"`,
			`%q 不是有效的时段，请写成 09:00-18:00、mon-fri 或 "mon-fri 09:00-18:00"`, text).Err()
	}
	return nil
}

// weekday reads mon, monday or 周一.
func weekday(word string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if word == "周"+string([]rune("日一二三四五六")[day]) || len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return day, true
		}
	}
	return 0, false
}
