package report

import (
	"time"

	"plfm-radar/internal/config"
)

func (p Period) schedule(g *config.Group) config.Schedule {
	if p == Weekly {
		return g.Weekly
	}
	return g.Daily
}

func (p Period) days() int {
	if p == Weekly {
		return 7
	}
	return 1
}

// next returns the first scheduled time after a moment. Each date has exactly
// one, even if the clocks skip or repeat its hour.
func next(s config.Schedule, zone *time.Location, after time.Time) time.Time {
	year, month, day := after.In(zone).Date()
	for ; ; day++ {
		wall := time.Date(year, month, day, 0, s.Minute, 0, 0, time.UTC)
		if s.Weekly && wall.Weekday() != s.Day {
			continue
		}
		at := time.Date(year, month, day, 0, s.Minute, 0, 0, zone)
		// A skipped time comes out on either side of the gap, and is due when the clocks jump.
		if _, offset := at.Zone(); at.Unix()+int64(offset) < wall.Unix() {
			_, at = at.ZoneBounds()
		} else if at.Unix()+int64(offset) > wall.Unix() {
			at, _ = at.ZoneBounds()
		}
		if at.After(after) {
			return at
		}
	}
}
