// Package same judges whether a reply is still the page that a target was made for. What is
// not, such as a wall, an error or another product, is a matter of health and never a change.
package same

import (
	"cmp"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
)

// The codes of the defects that are found by comparing. They are stored.
const (
	codeLost       = "lost"
	codeEmptied    = "emptied"
	codeRedirected = "redirected"
	codeFormat     = "format"
)

// Reply is a new reply beside the last good one. The functions are costly, and are called only where they can decide.
type Reply struct {
	radar.Document
	Old, Fresh radar.Snapshot
	Rules      diff.Rules
	// Picked is true if the user chose which of a page's text is watched, so that any amount of it may go.
	Picked bool
	// Pushed is true for a document that was sent to the radar, and need not be like the one before.
	Pushed bool
	// Moved is true if a redirect led somewhere that the last good reply did not come from.
	// Wanders is true if that one came by a redirect too, as from an address that always leads to the latest.
	Moved, Wanders bool
	Obstacle       func() extract.Defect
	Layout         func() noise.Layout
	// Last returns the last good reply.
	Last func() radar.Document
}

// Judge says why a reply is not the page, given what its extraction found. An accepted defect is no fault
// while it lasts: it is returned as excused.
func (r Reply) Judge(found extract.Defect, accepted string) (defect extract.Defect, excused string) {
	switch {
	case !found.IsZero():
		found = r.cause(found)
	case accepted != "" || r.Rules.Edit.IsBaseline() || r.text() != r.oldText() || !r.Rules.Shape.WholePage:
		found = r.wall()
	}
	if !found.IsZero() && found.Code != accepted {
		return found, accepted
	}
	if defect := r.compare(); !defect.IsZero() {
		return defect, accepted
	}
	return extract.Defect{}, found.Code
}

// compare finds what only the last good reply gives away.
func (r Reply) compare() extract.Defect {
	if r.Rules.Edit.IsBaseline() || r.Pushed {
		return extract.Defect{}
	}
	if failure := r.errorObject(); !failure.IsZero() {
		return failure
	}
	if failure := r.errorRow(); !failure.IsZero() {
		return failure
	}
	if defect, settled := r.otherFormat(); settled {
		return defect
	}
	if r.Moved && !r.isSameThing() {
		return r.redirected()
	}
	if gone := r.productGone(); !gone.IsZero() {
		return cmp.Or(r.Obstacle(), gone)
	}
	if emptied := r.emptied(); !emptied.IsZero() {
		return emptied
	}
	if lost := diff.Lost(r.Old, r.Fresh, r.Rules); !lost.IsZero() {
		return r.cause(extract.Defect{Code: codeLost, Phrase: lost})
	}
	return extract.Defect{}
}

// errorRow finds a list that gave way to one new row about an error, as services that make feeds out of pages send.
func (r Reply) errorRow() extract.Defect {
	const fewest = 3
	if len(r.Old.Items) < fewest || len(r.Fresh.Items) != 1 || r.keepsRows() {
		return extract.Defect{}
	}
	title := r.Fresh.Items[0].Fields.Get(radar.FieldTitle).String()
	if !suggest.TellsOfOutage(title) {
		return extract.Defect{}
	}
	return suggest.OutageSaying(describe.Clip(title, 120))
}

// cause looks for what lies behind a reply that the rules cannot read.
func (r Reply) cause(defect extract.Defect) extract.Defect {
	if wall := r.Obstacle(); !wall.IsZero() {
		return wall
	}
	if failure := r.errorObject(); !failure.IsZero() {
		return failure
	}
	if r.Moved && !r.Rules.Edit.IsBaseline() && isFrontPage(r.URL) {
		return r.redirected()
	}
	if gone := r.productGone(); !gone.IsZero() {
		return gone
	}
	return defect
}

// wall looks for an obstacle in a reply that the rules can read: it has text like any page, and no rows like an empty list.
func (r Reply) wall() extract.Defect {
	switch {
	case len(r.Old.Items) > 0 && len(r.Fresh.Items) == 0:
		return r.Obstacle()
	case !r.Rules.Shape.WholePage || len(r.text()) > suggest.MaxWallText:
		return extract.Defect{}
	}
	wall := r.Obstacle()
	// A status page may say "service unavailable" among what it always says.
	if wall.Code == suggest.Outage && !r.Rules.Edit.IsBaseline() && r.text() != r.oldText() && r.measure().kept > 0 {
		return extract.Defect{}
	}
	return wall
}

// MayPass reports whether a defect is of a kind that is often gone a minute later.
func MayPass(defect extract.Defect) bool {
	return defect.Code == suggest.Outage || defect.Code == codeEmptied || defect.Code == codeRedirected || defect.Code == codeFormat
}

// IsRepairable reports whether other selectors could mend a defect. They cannot if the reply is another page, or unreadable.
func IsRepairable(defect extract.Defect) bool {
	return defect.Code != extract.CodeUnreadable && !MayPass(defect) && !suggest.IsWall(defect)
}
