// Package noise holds the beliefs about which changes are no news. Some noise is known on sight, and some
// is learned from how a place behaves. A belief only ever lowers a level, and lapses with its evidence.
// The package does no I/O and reads no clock.
package noise

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

const (
	// maxBeliefs bounds those that one event names, and maxHeld those that a target shows.
	maxBeliefs, maxHeld = 20, 30
	// shownFor is how long a target shows noise that is known on sight, after it last changed.
	shownFor = 7 * 24 * time.Hour
)

// Sieve marks the noise among the changes of one good scan.
type Sieve struct {
	// State is the target's, and takes what is learned.
	State *radar.State
	Shape radar.Shape
	// Read is the scan's number among the good ones.
	Read int
	At   time.Time
	// Old and New give the layouts of a whole page's two replies. Either may be nil.
	Old, New func() Layout
	// Region is true if the user chose the part of the page, so that none of it is the site's furniture.
	Region bool
	// Confirming is true if `confirm` deals with what flaps.
	Confirming bool
	Overruled  radar.Overruled
	// LookAgain, if set, fetches the page once more and returns what Fleeting finds.
	// It is called when a place changes in two scans running, or a guess has no other evidence.
	LookAgain func() []string

	// held is what was believed before this scan.
	held                []radar.Held
	differing           []string
	rebuilt, widespread map[string]bool
}

// Sift marks the events, and learns from them.
func (s *Sieve) Sift(events []radar.Event) {
	s.forget()
	s.held = slices.Clone(s.State.Noise)
	s.rebuilt = rebuiltDates(events, len(s.State.Snapshot.Items), s.At)
	s.widespread = widespread(events, len(s.State.Snapshot.Items))
	for i := range events {
		e := &events[i]
		parts := s.parts(*e)
		for n := range parts {
			s.learn(e, &parts[n])
			s.testGuess(*e, &parts[n])
		}
		s.mark(e, parts)
		e.Steadied = s.steadied(parts)
	}
}

// Review marks events anew that were put together from those of several scans.
func (s *Sieve) Review(events []radar.Event) {
	for i := range events {
		parts := s.parts(events[i])
		for n := range parts {
			// A guess that failed its test left no belief on the event.
			if belief, found := s.guess(events[i], parts[n]); found && !events[i].Believes(belief.Kind, nil) {
				parts[n].kinds, parts[n].news = nil, true
			}
		}
		s.mark(&events[i], parts)
		events[i].Steadied = s.steadied(parts)
	}
}

// maxTextLines bounds the memory that looking for noise in a text takes.
const maxTextLines = 200_000

// parts returns the differences within an event; none if it cannot be noise.
func (s *Sieve) parts(e radar.Event) []part {
	switch {
	case e.IsWholeItem():
		return s.flicker(e)
	case e.Field == "", slices.Contains(e.Beliefs, radar.Belief{Kind: radar.SameRow, Place: e.Field}): // a new id is explained already
		return nil
	case !s.Shape.WholePage:
		return []part{s.fieldPart(e)}
	case s.Shape.Fields[radar.FieldText].Named: // the user's filters have picked every line
		return nil
	}
	if max(strings.Count(e.Old.String(), "\n"), strings.Count(e.New.String(), "\n")) > maxTextLines {
		return nil
	}
	old, fresh := newSide("", e.Old.String(), s.Old), newSide("", e.New.String(), s.New)
	if s.Region {
		old.layout, fresh.layout = nil, nil
	}
	// A page of one short line is there to say that.
	picked := len(fresh.entries) == 1 && len(e.New.String()) <= reach
	parts := sight{now: s.At, named: picked, layout: s.New}.textParts(old, fresh)
	for i := range parts {
		parts[i].place = clip(parts[i].place)
		parts[i].learnable = parts[i].learnable && !picked
	}
	return parts
}

// mark sums the parts up in the event. It records beliefs that are overruled too, so that a backtest can try either way.
func (s *Sieve) mark(e *radar.Event, parts []part) {
	e.Noisy, e.NoisyLines = len(parts) > 0, nil
	told := map[string]bool{}
	var muted []string
	for _, p := range parts {
		isTold := p.news
		e.Noisy = e.Noisy && !p.news
		for _, belief := range p.beliefs() {
			isTold = isTold || s.Overruled.Covers(belief)
			s.note(e, belief)
		}
		for _, text := range slices.Concat(p.old, p.fresh) {
			if isTold {
				told[text] = true
			} else {
				muted = append(muted, text)
			}
		}
	}
	if len(told) == 0 || len(muted) > maxLines {
		return
	}
	for _, text := range muted {
		if !told[text] {
			e.NoisyLines = append(e.NoisyLines, diff.LineHash(text))
		}
	}
	slices.Sort(e.NoisyLines)
	e.NoisyLines = slices.Compact(e.NoisyLines)
}

// steadied gathers the old lines of real changes, respelled without their noise.
func (s *Sieve) steadied(parts []part) (lines map[uint32]string) {
	for _, p := range parts {
		isOverruled := func(kind radar.BeliefKind) bool { return s.Overruled.Covers(radar.Belief{Kind: kind, Place: p.place}) }
		if !p.news || slices.ContainsFunc(p.kinds, isOverruled) {
			continue
		}
		for _, pair := range p.respelled[:min(len(p.respelled), maxBeliefs-len(lines))] {
			if lines == nil {
				lines = map[uint32]string{}
			}
			lines[diff.LineHash(pair[0])] = pair[1]
		}
	}
	return lines
}

func (p part) beliefs() (beliefs []radar.Belief) {
	if p.news {
		return nil
	}
	for _, kind := range p.kinds {
		beliefs = append(beliefs, radar.Belief{Kind: kind, Place: p.place})
	}
	return beliefs
}

// note records a belief on the event and the target. Past the limit, an event still names each kind and all that is overruled.
func (s *Sieve) note(e *radar.Event, belief radar.Belief) {
	ofItsKind := func(b radar.Belief) bool { return b.Kind == belief.Kind }
	isNeeded := !slices.ContainsFunc(e.Beliefs, ofItsKind) || s.Overruled.Covers(belief) && !slices.ContainsFunc(e.Beliefs, s.Overruled.Covers)
	if !slices.Contains(e.Beliefs, belief) && (isNeeded || len(e.Beliefs) < maxBeliefs) {
		e.Beliefs = append(e.Beliefs, belief)
	}
	s.hold(belief)
}

func (s *Sieve) hold(belief radar.Belief) {
	held := slices.DeleteFunc(s.State.Noise, func(h radar.Held) bool { return h.Belief == belief })
	held = append(held, radar.Held{Belief: belief, Read: s.Read, At: s.At})
	s.State.Noise = held[max(len(held)-maxHeld, 0):]
}

// Held lists what is taken for noise after good scan number read.
func Held(state radar.State, read int, now time.Time, overruled radar.Overruled) (beliefs []radar.Belief) {
	for _, held := range state.Noise {
		lapsed := now.Sub(held.At) > shownFor
		switch held.Kind {
		case radar.BeliefRestless:
			lapsed = read-held.Read > window-restlessFrom
		case radar.BeliefFlapping:
			lapsed = read-held.Read >= settledAfter
		default:
		}
		if !lapsed && !overruled.Covers(held.Belief) {
			beliefs = append(beliefs, held.Belief)
		}
	}
	return beliefs
}

// LineKinds names the kinds of line that a change of text is about, leaving out its noise:
// each is a line with "…" for its figures, dates and ages. Changes of one kind can be met with one rule.
func LineKinds(e radar.Event) (kinds []string) {
	for _, hunk := range diff.Lines(diff.News(e)) {
		for _, text := range slices.Concat(hunk.Old, hunk.New) {
			if len(kinds) == maxBeliefs {
				return kinds
			}
			if kind := readLine("", text).pattern(); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// OnlyLines reports whether a change of text is about lines of some kinds, and no others.
func OnlyLines(e radar.Event, kinds []string) bool {
	changed := LineKinds(e)
	isOther := func(kind string) bool { return !slices.Contains(kinds, kind) }
	return len(changed) > 0 && len(changed) < maxBeliefs && !slices.ContainsFunc(changed, isOther)
}

// AboutGoods reports whether a short line tells of a price or of stock.
func AboutGoods(line string) bool { return len(line) <= 2*shortLine && aboutGoods(line) }
