package batch

import "time"

// Hours is a daily span of local time, which may pass midnight. From and To are
// minutes after midnight; if they are equal, the span is empty.
type Hours struct {
	From, To int
	Zone     *time.Location
}

// End returns when the span that now lies in ends; zero if now is outside it.
func (h Hours) End(now time.Time) time.Time {
	local := now.In(h.Zone)
	const day = 24 * 60
	minute := local.Hour()*60 + local.Minute()
	if (minute-h.From+day)%day >= (h.To-h.From+day)%day {
		return time.Time{}
	}
	year, month, date := local.Date()
	if minute >= h.To {
		date++
	}
	end := time.Date(year, month, date, 0, h.To, 0, 0, h.Zone)
	if !end.After(now) {
		return time.Time{} // the hour that clocks repeat in autumn
	}
	return end
}
