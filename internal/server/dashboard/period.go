package dashboard

import (
	"cmp"
	"net/url"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// period is the stretch of time that a page covers.
type period struct {
	Since, Until time.Time
	// AfterStart is the end of the minute that Since names, as Until is of its own.
	AfterStart time.Time
	// Chosen is false for the page's usual period.
	Chosen  bool
	Choices []choice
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
	to, err := v.moment("to", v.now)
	if err != nil {
		return p, err
	}
	from, err := v.moment("from", to.start.Add(-back))
	if err != nil {
		return p, err
	}
	if to.start.Before(from.start) {
		from, to = to, from
	}
	p.Since, p.AfterStart, p.Until = v.byNow(from.start), v.byNow(from.end), v.byNow(to.end)
	p.From, p.To = from.start.In(v.Zone).Format(formMoment), to.start.In(v.Zone).Format(formMoment)
	p.Custom = v.param("from")+v.param("to") != ""
	p.Chosen = p.Custom || v.param("range") != ""
	p.Kept = v.query("range", "from", "to", "before")
	for _, l := range lengths {
		p.Choices = append(p.Choices, choice{l.name.In(v.Language), v.with("range", l.value, "from", "to", "before"), !p.Custom && l.value == chosen})
	}
	return p, nil
}

func (v *visit) byNow(t time.Time) time.Time {
	if t.After(v.now) {
		return v.now
	}
	return t
}

// narrow keeps a query to a period that the reader chose. The usual one hides no event.
func (p period) narrow(q store.EventQuery) store.EventQuery {
	if p.Chosen {
		q.Since, q.Until = p.Since, p.Until.Add(time.Millisecond)
	}
	return q
}

// moment is an instant, or the whole minute that a form names.
type moment struct{ start, end time.Time }

// moment reads a parameter as a form's date and time, in the reader's zone, or as RFC 3339.
func (v *visit) moment(name string, otherwise time.Time) (moment, error) {
	text := v.param(name)
	if text == "" {
		return moment{otherwise, otherwise}, nil
	}
	if t, err := time.ParseInLocation(formMoment, text, v.Zone); err == nil {
		return moment{t, t.Add(time.Minute - time.Millisecond)}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, v.Zone); err == nil {
			return moment{t, t}, nil
		}
	}
	return moment{}, mistake{radar.Say("%q is not a moment. Write it like 2026-01-05T09:30.", "%q 不是时间，请写成 2026-01-05T09:30 的形式。", text)}
}
