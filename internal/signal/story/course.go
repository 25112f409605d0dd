package story

import "time"

// ClimbSpan is the time within which a climb must happen to be sharp.
const ClimbSpan = time.Hour

// Ranking is a ranking's length, by which moves on it are judged.
type Ranking int

// stride is both a move that matters and the extent of the top: a fifth of the list, from 3 to 10 places.
func (r Ranking) stride() float64 { return float64(min(max(r/5, 3), 10)) }

// IsTop reports whether a rank is among the first few.
func (r Ranking) IsTop(rank float64) bool { return rank <= r.stride() }

// FarAbove reports whether one rank is a stride better than another, and half of it at most.
// The second condition leaves out the shuffling at the foot of a long list.
func (r Ranking) FarAbove(better, worse float64) bool {
	return worse-better >= r.stride() && 2*better <= worse
}
