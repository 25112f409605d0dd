// Package trend sums up series: their range and change, and how entries fare in a ranking.
//
// A series is a step function. A point is stored only when the value changes,
// holds until the next one, and is null where the number or its item went away.
// Every function takes points oldest first, as store.Curve gives them.
package trend

import (
	"cmp"
	"math"
	"time"

	"plfm-radar/internal/radar"
)

// Summary is what a series did in a span. Its values are all null if the series had none then.
type Summary struct {
	// First and Last are the earliest and latest values that held in the span.
	First radar.Value `json:"first"`
	Last  radar.Value `json:"last"`
	Low   radar.Value `json:"low"`
	High  radar.Value `json:"high"`
	// LowAt and HighAt are the first moments of the span at which those held.
	LowAt  time.Time `json:"low_at,omitzero"`
	HighAt time.Time `json:"high_at,omitzero"`
}

// Summarise sums up the values that held from since up to but not including until.
func Summarise(points []radar.Point, since, until time.Time) (s Summary) {
	for i, p := range points {
		if !p.At.Before(until) {
			break
		}
		if p.Value.IsNull() || i+1 < len(points) && !points[i+1].At.After(since) {
			continue
		}
		if p.At.Before(since) {
			p.At = since
		}
		s.Add(p.At, p.Value)
	}
	return s
}

// Add extends the summary by a later number.
func (s *Summary) Add(at time.Time, v radar.Value) {
	if s.IsEmpty() {
		*s = Summary{First: v, Low: v, High: v, LowAt: at, HighAt: at}
	}
	if s.Last = v; compare(v, s.Low) < 0 {
		s.Low, s.LowAt = v, at
	}
	if compare(v, s.High) > 0 {
		s.High, s.HighAt = v, at
	}
}

// IsEmpty reports whether the series had no value in the span.
func (s Summary) IsEmpty() bool { return s.First.IsNull() }

// Change is Last less First, exactly.
func (s Summary) Change() radar.Value {
	if s.IsEmpty() {
		return radar.Value{}
	}
	first, _ := s.First.Decimal()
	last, _ := s.Last.Decimal()
	return radar.Number(last.Sub(first))
}

// Percent is the change as a percentage of First, unless that is 0.
func (s Summary) Percent() (percent float64, ok bool) {
	first, _ := s.First.Float()
	change, _ := s.Change().Float()
	percent = change / math.Abs(first) * 100
	if math.IsNaN(percent) || math.IsInf(percent, 0) {
		return 0, false
	}
	return percent, true
}

func compare(a, b radar.Value) int {
	// Rounding keeps the order, so the slow exact numbers are needed only for a tie.
	near, _ := a.Float()
	if other, _ := b.Float(); near != other {
		return cmp.Compare(near, other)
	}
	x, _ := a.Decimal()
	y, _ := b.Decimal()
	return x.Cmp(y)
}

// Stay is how an entry has fared in a ranking.
type Stay struct {
	FirstSeen time.Time
	// Peak is its best rank, first reached at PeakAt.
	Peak   radar.Value
	PeakAt time.Time
	// OnList leaves out the spells when it was off the list.
	OnList time.Duration
	// Rank is its latest, and null if it has left.
	Rank radar.Value
}

// StayOf sums up the whole series of an entry's rank, as of a moment.
func StayOf(ranks []radar.Point, until time.Time) Stay {
	whole := Summarise(ranks, time.Time{}, until)
	stay := Stay{Peak: whole.Low, PeakAt: whole.LowAt}
	for i, p := range ranks {
		if !p.At.Before(until) {
			break
		}
		if stay.Rank = p.Value; p.Value.IsNull() {
			continue
		}
		if stay.FirstSeen.IsZero() {
			stay.FirstSeen = p.At
		}
		end := until
		if i+1 < len(ranks) && ranks[i+1].At.Before(until) {
			end = ranks[i+1].At
		}
		stay.OnList += end.Sub(p.At)
	}
	return stay
}
