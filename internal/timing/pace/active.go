package pace

import "time"

// Active is the hours in which a target is scanned. The zero value is always.
type Active struct {
	// From and To are minutes after midnight. A span that passes midnight belongs to the day it begins on; equal ones are the whole day.
	From, To int
	// Days has bit 0 for Sunday; none set is every day.
	Days uint8
	Zone *time.Location
}

// next returns t if it is active, and otherwise the next start.
func (a Active) next(t time.Time) time.Time {
	if a.From == a.To && a.Days == 0 {
		return t
	}
	year, month, today := t.In(a.Zone).Date()
	for day := today - 1; ; day++ {
		start, end := time.Date(year, month, day, 0, a.From, 0, 0, a.Zone), time.Date(year, month, day, 0, a.To, 0, 0, a.Zone)
		if a.To <= a.From {
			end = time.Date(year, month, day+1, 0, a.To, 0, 0, a.Zone)
		}
		switch weekday := time.Date(year, month, day, 12, 0, 0, 0, a.Zone).Weekday(); {
		case a.Days != 0 && a.Days&(1<<weekday) == 0, !t.Before(end):
		case t.Before(start):
			return start
		default:
			return t
		}
	}
}
