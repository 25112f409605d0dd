package pace

import (
	"math"
	"time"

	"plfm-radar/internal/radar"
)

// A source's rate of change is followed over two spans: one for bursts, and one for its usual pace.
const (
	burstSpan = 15 * time.Minute
	usualSpan = 48 * time.Hour
	// A redesign's hundreds of events say no more about the next minutes than a few do.
	maxCounted = 5
)

// Adaptive bounds an interval that follows the source's own rhythm.
type Adaptive struct{ Min, Max time.Duration }

// Observe adds a good scan, which found some changes after a time, to a rhythm.
func Observe(r radar.Rhythm, elapsed time.Duration, changes int) radar.Rhythm {
	hours, found := max(elapsed, 0).Hours(), float64(min(changes, maxCounted))
	burst, usual := math.Exp(-hours/burstSpan.Hours()), math.Exp(-hours/usualSpan.Hours())
	return radar.Rhythm{Recent: r.Recent*burst + found, Changes: r.Changes*usual + found, Hours: r.Hours*usual + hours}
}

// interval grows with the square root of the time between changes. For a given
// number of requests, that split among sources gives the least mean delay.
func (a Adaptive) interval(r radar.Rhythm, first time.Duration) time.Duration {
	if r.Hours == 0 {
		return min(max(first, a.Min), a.Max)
	}
	// Half a change is assumed, so that a short quiet history is not taken for silence.
	perHour := (r.Recent/burstSpan.Hours() + 2*(r.Changes+0.5)/r.Hours) / 3
	return min(max(time.Duration(math.Sqrt(a.Min.Hours()/perHour)*float64(time.Hour)), a.Min), a.Max)
}
