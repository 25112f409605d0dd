package dashboard

import (
	"cmp"
	"net/url"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// period is the stretch of time that a page's curves cover.
type period struct {
	Since, Until time.Time
	Choices      []choice
	// From and To fill the form for any other period, which is open if Custom, and carries on the parameters in Kept.
	From, To string
	Custom   bool
	Kept     url.Values
}

// length is a period that ends now.
type length struct {
	value string
	name  radar.Phrase
}

var (
	shortLengths = []length{{"6h", radar.Say("6 h", "6 小时")}, {"24h", radar.Say("24 h", "24 小时")}, {"7d", radar.Say("7 d", "7 天")}}
	longLengths  = []length{shortLengths[0], shortLengths[1], shortLengths[2], {"30d", radar.Say("30 d", "30 天")}, {"365d", radar.Say("1 y", "1 年")}}
)

const formMoment = "2006-01-02T15:04"

// period reads "range", a length of time up to now, or else "from" and "to".
func (v *visit) period(usual string, lengths []length) (p period, err error) {
	chosen := cmp.Or(v.param("range"), usual)
	back, err := config.ParseDuration(chosen)
	if err != nil || back <= 0 {
		return p, mistake{radar.Say("%q is not a length of time. Write it like 6h or 7d.", "%q 不是时长，请写成 6h 或 7d 的形式。", chosen)}
	}
	if p.Until, err = v.moment("to", v.now); err != nil {
		return p, err
	}
	if p.Since, err = v.moment("from", p.Until.Add(-back)); err != nil {
		return p, err
	}
	if p.Until.Before(p.Since) {
		p.Since, p.Until = p.Until, p.Since
	}
	p.From, p.To = p.Since.In(v.Zone).Format(formMoment), p.Until.In(v.Zone).Format(formMoment)
	if v.param("to") != "" && v.param("to") == p.To {
		p.Until = p.Until.Add(time.Minute - time.Millisecond) // the minute named is part of it
	}
	if p.Until.After(v.now) {
		p.Until = v.now
	}
	p.Custom, p.Kept = v.param("from")+v.param("to") != "", v.query("range", "from", "to")
	for _, l := range lengths {
		p.Choices = append(p.Choices, choice{l.name.In(v.Language), v.with("range", l.value, "from", "to"), !p.Custom && l.value == chosen})
	}
	return p, nil
}

// moment reads a parameter as a form's date and time, in the reader's zone, or as RFC 3339.
func (v *visit) moment(name string, otherwise time.Time) (time.Time, error) {
	text := v.param(name)
	if text == "" {
		return otherwise, nil
	}
	for _, layout := range []string{formMoment, time.DateOnly, time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, v.Zone); err == nil {
			return t, nil
		}
	}
	return otherwise, mistake{radar.Say("%q is not a moment. Write it like 2026-01-05T09:30.", "%q 不是时间，请写成 2026-01-05T09:30 的形式。", text)}
}
