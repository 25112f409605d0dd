package noise

import (
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

const (
	// A place is restless once it has changed in restlessFrom of the last window good scans.
	restlessFrom, window = 6, 8
	// A place flaps once it has gone back flapsFrom times to one of its last fewStates, each within flipWithin scans.
	flapsFrom, fewStates, flipWithin = 2, 4, 3
	// A price or a stock state flaps only between two states, and after going back to one so often in as many scans.
	vitalFlapsFrom = 3
	// settledAfter is how many scans without a change end the flapping.
	settledAfter = 6
	// maxPlaces bounds each of the two kinds of evidence for one target.
	maxPlaces = 500
	// justEnough is the evidence that a second look gives: one scan without a change outweighs it.
	justEnough = 0b01111100
)

// forget drops the evidence that is too old to count.
func (s *Sieve) forget() {
	maps.DeleteFunc(s.State.Churn, func(_ string, c radar.Churn) bool { return s.Read-c.Read >= window })
	maps.DeleteFunc(s.State.Flaps, func(_ string, f radar.Flap) bool { return f.Last == nil && s.Read-f.Read > flipWithin })
}

// subject names one part among all of a target's: each row has evidence of its own.
func subject(e radar.Event, p part, shape radar.Shape) string {
	if shape.WholePage {
		return p.place
	}
	return strings.TrimSpace(e.Item + " " + e.Field)
}

// learn notes that a part changed, and takes it for noise if it has been doing so all along.
func (s *Sieve) learn(e *radar.Event, p *part) {
	if !p.news {
		return
	}
	key := subject(*e, *p, s.Shape)
	restless := !p.vital && s.isRestless(key, *p) && !s.isAnnounced(*p)
	switch flap := s.flip(key, *e, *p); {
	case flap == flippedAgain:
		p.kinds, p.news = []radar.BeliefKind{radar.BeliefFlapping}, false
	case flap == began && !restless:
		e.Flap = radar.FlapBegan
		s.note(e, radar.Belief{Kind: radar.BeliefFlapping, Place: p.place})
	case flap != newState && restless:
		p.kinds, p.news = []radar.BeliefKind{radar.BeliefRestless}, false
	}
}

// isAnnounced reports whether a part of a page is the figure that the page's heading names.
func (s *Sieve) isAnnounced(p part) bool {
	return s.Shape.WholePage && s.New != nil && len(p.fresh) == 1 && isUnderHeading(s.New().heading, p.place, p.fresh[0])
}

// churnKey tells a passage from one in its place with more lines, which may hold a real change too.
func churnKey(subject string, p part) string {
	if len(p.fresh) > 1 {
		return subject + " ×" + strconv.Itoa(len(p.fresh))
	}
	return subject
}

// isRestless records a change, and reports whether its place is restless. Words are so only if they are fleeting.
func (s *Sieve) isRestless(subject string, p part) bool {
	const twiceRunning = 0b11
	key := churnKey(subject, p)
	c, tracked := s.State.Churn[key]
	if !p.learnable || !tracked && len(s.State.Churn) >= maxPlaces {
		return false
	}
	if s.State.Churn == nil {
		s.State.Churn = map[string]radar.Churn{}
	}
	c.Bits = c.Bits<<min(max(s.Read-c.Read, 0), window) | 1
	c.Read = s.Read
	holds := func() bool { return bits.OnesCount8(c.Bits) >= restlessFrom && (c.Fleeting || !p.reworded) }
	if !holds() && c.Bits&twiceRunning == twiceRunning && slices.Contains(s.fleeting(), key) {
		c.Bits, c.Fleeting = justEnough<<1|1, true
	}
	s.State.Churn[key] = c
	return holds()
}

// fleeting takes the second look, once.
func (s *Sieve) fleeting() []string {
	if s.LookAgain != nil {
		s.differing, s.LookAgain = s.LookAgain(), nil
	}
	return s.differing
}

// flicker follows a row from its withdrawal on, since it flaps if it keeps coming and going.
func (s *Sieve) flicker(e radar.Event) []part {
	_, tracked := s.State.Flaps[e.Item]
	p := part{verdict: verdict{news: true, vital: s.Shape.Kind == radar.KindProduct}}
	switch {
	case s.Shape.Kind == radar.KindRank:
		return nil
	case e.Type == radar.Removed:
		p.states = [2]string{"listed", "gone"}
	case e.Type == radar.Added && tracked && !e.Repeated:
		p.states = [2]string{"gone", "listed"}
	default:
		return nil
	}
	return []part{p}
}

// step is what a change means for a place that may flap.
type step uint8

const (
	notFlapping step = iota
	began
	flippedAgain
	newState
)

func (s *Sieve) flip(key string, e radar.Event, p part) step {
	f, tracked := s.State.Flaps[key]
	overruled := s.Overruled.Covers(radar.Belief{Kind: radar.BeliefFlapping, Place: p.place})
	// Lines of one kind share a key, and are no flips of one another.
	twice := tracked && f.Read == s.Read
	isUnread := p.states[0] == p.states[1]
	hasNoRoom := !tracked && len(s.State.Flaps) >= maxPlaces
	cannotTrack := twice || isUnread || hasNoRoom
	if s.Confirming || overruled || cannotTrack {
		return notFlapping
	}
	was, now := diff.LineHash(p.states[0]), diff.LineHash(p.states[1])
	wasFlapping := f.Last != nil
	states, from := fewStates, flapsFrom
	if p.vital {
		states, from = 2, vitalFlapsFrom
	}
	pause := s.Read - f.Read
	hasRested := p.vital && (pause > flipWithin || pause > 1 && !wasFlapping)
	if len(f.States) == 0 || f.States[len(f.States)-1] != was || hasRested {
		f = radar.Flap{States: []uint32{was}, Last: f.Last}
	}
	known := slices.Contains(f.States, now)
	f.States = append(slices.DeleteFunc(f.States, func(state uint32) bool { return state == now }), now)
	f.States = f.States[max(len(f.States)-states, 0):]
	switch {
	case known:
		f.Returns = min(f.Returns+1, flapsFrom+1)
	case p.vital:
		f.Returns = 0
	default:
		f.Returns = max(f.Returns-1, 0)
	}
	f.Read, f.Last = s.Read, nil
	if f.Returns >= from || wasFlapping && f.Returns > 0 {
		f.Last = s.lastFlip(e, p)
	}
	if s.State.Flaps == nil {
		s.State.Flaps = map[string]radar.Flap{}
	}
	s.State.Flaps[key] = f
	switch {
	case wasFlapping && known:
		return flippedAgain
	case wasFlapping:
		return newState
	case f.Last != nil:
		return began
	default:
		return notFlapping
	}
}

// lastFlip is the event that will tell of the settling, should this flip be the last. Of a page it has only the lines.
func (s *Sieve) lastFlip(e radar.Event, p part) *radar.StoredEvent {
	if s.Shape.WholePage {
		e.Old, e.New = radar.Text(strings.Join(p.old, "\n")), radar.Text(strings.Join(p.fresh, "\n"))
	}
	e.Flap = radar.FlapSettled
	e.Beliefs = append(slices.Clone(e.Beliefs), radar.Belief{Kind: radar.BeliefFlapping, Place: p.place})
	return new(radar.StoredEvent(e))
}

// Settled returns an event for each place that has stopped flapping, and reports whether any still flaps.
func (s *Sieve) Settled() (events []radar.Event, flapping bool) {
	for _, key := range slices.Sorted(maps.Keys(s.State.Flaps)) {
		switch f := s.State.Flaps[key]; {
		case f.Last == nil:
		case s.Read-f.Read < settledAfter:
			flapping = true
		default:
			delete(s.State.Flaps, key)
			if s.stands(f.Last) {
				events = append(events, radar.Event(*f.Last))
			}
		}
	}
	return events, flapping
}

// stands reports whether the lines or the row of a flip are still there. If not, their going has been told.
func (s *Sieve) stands(flip *radar.StoredEvent) bool {
	if s.Shape.WholePage {
		// Noise within the lines may have moved on since.
		frames := map[string]bool{}
		for text := range strings.SplitSeq(s.State.Snapshot.Fields.Get(radar.FieldText).String(), "\n") {
			frames[withoutDigits(text)] = true
		}
		first, _, _ := strings.Cut(flip.New.String(), "\n")
		return first == "" || frames[withoutDigits(first)]
	}
	settledAsGone := flip.Type == radar.Removed && flip.Field == ""
	isItsRow := func(item radar.Item) bool { return item.Key == flip.Item }
	return flip.Item == "" || settledAsGone || slices.ContainsFunc(s.State.Snapshot.Items, isItsRow)
}

func withoutDigits(text string) string { return strings.Join(strings.FieldsFunc(text, isDigit), "") }

// Restless compares two looks taken moments apart, and returns the places that differ though they do not look like noise.
func Restless(first, second radar.Snapshot, shape radar.Shape, now time.Time) []string {
	places, _ := betweenLooks(first, second, shape, now)
	return places
}

// Fleeting is Restless with the guesses that the two looks bear out, for a Sieve's LookAgain.
func Fleeting(first, second radar.Snapshot, shape radar.Shape, now time.Time) []string {
	places, guesses := betweenLooks(first, second, shape, now)
	return append(places, guesses...)
}

func betweenLooks(first, second radar.Snapshot, shape radar.Shape, now time.Time) (places, guesses []string) {
	s := Sieve{State: &radar.State{}, Shape: shape, At: now}
	for _, e := range diff.Compare(first, second, diff.Rules{Shape: shape}).Events {
		if e.Believes(radar.SameRow, nil) { // its path has an id that no scan will see again
			continue
		}
		for _, p := range s.parts(e) {
			if p.news && p.learnable && !p.vital && len(places) < maxPlaces {
				places = append(places, churnKey(subject(e, p, shape), p))
			}
			if belief, found := s.guess(e, p); found && len(guesses) < maxPlaces {
				guesses = append(guesses, guessKey(belief))
			}
		}
	}
	return places, guesses
}

// Seed has places count as restless from the scan after number read, for as long as they change in every scan.
func Seed(state *radar.State, places []string, read int) {
	if state.Churn == nil {
		state.Churn = map[string]radar.Churn{}
	}
	for _, place := range places {
		state.Churn[place] = radar.Churn{Read: read, Bits: justEnough, Fleeting: true}
	}
}
