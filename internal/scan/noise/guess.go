package noise

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Two beliefs are only guesses: that the order of a table or a plain text means nothing, and that a random
// string without a label does. They hold for a place that keeps changing, and not for one that has stood still.

const (
	// standingScans is how many scans without a change end a guess.
	standingScans = 6
	// standingTime must pass too for a string, which a cache may keep for hours.
	standingTime = 12 * time.Hour
)

// guess returns the belief about a part of an event that needs evidence, if there is one.
func (s *Sieve) guess(e radar.Event, p part) (belief radar.Belief, found bool) {
	switch {
	case p.news || e.Item != "":
	case slices.Contains(p.kinds, radar.BeliefToken) && !isLabelledToken(p.place):
		return radar.Belief{Kind: radar.BeliefToken, Place: p.place}, true
	case slices.Contains(p.kinds, radar.BeliefOrder) && s.Shape.WholePage && s.isTabular(p):
		return radar.Belief{Kind: radar.BeliefOrder, Place: p.place}, true
	}
	return radar.Belief{}, false
}

var blankParameter = lazy.Regexp(`[?&;][\w-]+=` + blank)

func isLabelledToken(place string) bool {
	return tokenWords.in(place) || blankParameter().MatchString(place)
}

// isTabular reports whether a part is rows of a table, or lines of plain text.
func (s *Sieve) isTabular(p part) bool {
	if s.New == nil || s.New().spots == nil {
		return true
	}
	return slices.ContainsFunc(p.fresh, func(line string) bool {
		tag, _, _ := strings.Cut(s.New().look(line), ".")
		return tag == "tr" || tag == "td" || tag == "th"
	})
}

// testGuess makes news of a part that is noise only by a guess, if its place had stood still.
// The change is evidence for the next one.
func (s *Sieve) testGuess(e radar.Event, p *part) {
	belief, found := s.guess(e, *p)
	if found && s.hasStood(belief) && !slices.Contains(s.fleeting(), guessKey(belief)) {
		p.kinds, p.news = nil, true
		s.hold(belief)
	}
}

func (s *Sieve) hasStood(belief radar.Belief) bool {
	i := slices.IndexFunc(s.held, func(h radar.Held) bool { return h.Belief == belief })
	if i < 0 {
		// A full list has forgotten what is older than its first entry.
		if len(s.held) < maxHeld {
			return s.Read > standingScans
		}
		i = 0
	}
	last := s.held[i]
	isLongAgo := belief.Kind == radar.BeliefOrder || s.At.Sub(last.At) >= standingTime
	return s.Read-last.Read > standingScans && isLongAgo
}

func guessKey(belief radar.Belief) string { return string(belief.Kind) + "\x00" + belief.Place }
