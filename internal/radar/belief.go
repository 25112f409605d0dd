package radar

import "slices"

// BeliefKind names one way in which the radar decides by itself that something is no news.
type BeliefKind string

// The beliefs about rows.
const (
	// SameRow is held of a row whose key changed, and that was known by its title, date, link or text.
	SameRow BeliefKind = "same_row"
	// SameLink is held of a row that kept its key, and whose new link is taken to lead to the same thing.
	SameLink BeliefKind = "same_link"
	// OldRow is held of a row that is seen for the first time, behind those that are newer.
	OldRow BeliefKind = "old_row"
)

// BeliefKinds lists the kinds that a target can overrule.
var BeliefKinds = []BeliefKind{
	SameRow, SameLink, OldRow,
	BeliefAge, BeliefClock, BeliefCounter, BeliefToken, BeliefBadge, BeliefOrder, BeliefFurniture, BeliefRestless, BeliefFlapping,
}

// Belief is one such decision. Place is the field or line that it is about, where it is about one.
type Belief struct {
	Kind  BeliefKind `json:"kind,omitempty"`
	Place string     `json:"place,omitempty"`
}

// Overruled are the beliefs that the user has rejected. An empty kind or place stands for any.
type Overruled []Belief

// Covers reports whether a belief is rejected.
func (o Overruled) Covers(b Belief) bool {
	return slices.ContainsFunc(o, func(rejected Belief) bool {
		return (rejected.Kind == "" || rejected.Kind == b.Kind) && (rejected.Place == "" || rejected.Place == b.Place)
	})
}

// Believes reports whether a belief of the kind was held about the event, and is not overruled.
func (e Event) Believes(kind BeliefKind, overruled Overruled) bool {
	return slices.ContainsFunc(e.Beliefs, func(b Belief) bool { return b.Kind == kind && !overruled.Covers(b) })
}
