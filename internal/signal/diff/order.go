package diff

import (
	"math"
	"slices"
	"strconv"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// maxPinned is the most rows believed to be pinned at either end of a list.
	maxPinned = 3
	// backdating is how long ago a new notice may be dated.
	backdating = 30 * day
)

// timeline sees two aligned lists from the end at which new rows enter, so that deeper is older.
// It tells an arrival from an old row that surfaced, and a withdrawal from an expiry.
type timeline struct {
	*alignment
	fromTop bool
	// byDates is the end that the rows' dates point to; empty if they have none that tell.
	byDates radar.End
	// first and last are the depths, in the fresh list, of the first arrival and the deepest survivor.
	first, last int
	survivors   int
	// surfaced is true if the arrivals beyond the last survivor are old rows, as far as isOld says.
	surfaced bool
	// edge is the date of the deepest old row.
	edge date
	// expiredFrom is the depth in the old list from which rows that left were pushed out.
	expiredFrom int
}

// inTime reads a list that has arrivals. Entry is where its new rows have been seen to arrive.
func (a *alignment) inTime(entry radar.End, kind radar.Kind, now time.Time) *timeline {
	t := &timeline{alignment: a, survivors: a.paired(), expiredFrom: len(a.old)}
	if !a.restamped {
		t.byDates = endByDates(a.fresh)
	}
	// Nearly all feeds are newest first. That is enough to tell a withdrawal, but not to call a row old.
	likely := entry == "" && kind == radar.KindFeed
	if likely && t.withdrawn() > 0 && countsDown(a.fresh) {
		entry = radar.Top
	}
	switch t.byDates {
	case radar.Top, radar.Bottom:
		t.face(t.byDates == radar.Top)
		t.surfaced = t.datesShowOldRows(now)
	default:
		t.face(likely || entry == radar.Top || a.arrivesAtTop())
		t.surfaced = t.byDates == "" && t.placesShowOldRows(entry)
	}
	t.findExpiry()
	return t
}

func (t *timeline) face(fromTop bool) {
	t.fromTop, t.first, t.last = fromTop, absent, absent
	for d := range t.fresh {
		if t.from[t.freshAt(d)] != absent {
			t.last = d
		} else if t.first == absent {
			t.first = d
		}
	}
}

// oldAt and freshAt turn a depth into an index, and back.
func (t *timeline) oldAt(depth int) int   { return t.turn(depth, len(t.old)) }
func (t *timeline) freshAt(depth int) int { return t.turn(depth, len(t.fresh)) }

func (t *timeline) turn(i, length int) int {
	if t.fromTop {
		return i
	}
	return length - 1 - i
}

// beyond counts the arrivals behind the last survivor.
func (t *timeline) beyond() int { return len(t.fresh) - 1 - t.last }

// withdrawn counts the rows that left from between survivors.
func (t *timeline) withdrawn() (count int) {
	gap, inside := 0, false
	for _, i := range t.to {
		switch {
		case i != absent:
			count, gap, inside = count+gap, 0, true
		case inside:
			gap++
		}
	}
	return count
}

// countsDown reports whether the last number in each row's key is less than that of the row above, as where the newest is first.
func countsDown(rows []radar.Item) bool {
	above := uint64(math.MaxUint64)
	for i := range rows {
		numbers := numbersIn(sourceKey(&rows[i]))
		if len(numbers) == 0 {
			return false
		}
		own, err := strconv.ParseUint(numbers[len(numbers)-1], 10, 64)
		if err != nil || own >= above {
			return false
		}
		above = own
	}
	return true
}

// endByDates finds the end at which the newest rows stand, allowing for a few pinned ones.
func endByDates(rows []radar.Item) radar.End {
	falling, rising := 0, 0
	// Where the dates rise for the last time, and how often they have fallen by then.
	lastRise, fallenBefore := 0, 0
	var above date
	for i := range rows {
		below := dateOf(&rows[i])
		switch {
		case !below.known():
			continue
		case !above.known():
		case below.at.Before(above.at):
			falling++
		case below.at.After(above.at):
			rising++
			lastRise, fallenBefore = i, falling
		}
		above = below
	}
	// Rises near the top alone are the steps from pinned rows to the newest. On a busy board, the rest may all be of one day.
	onlyPinnedRise := rising > 0 && 2*lastRise < len(rows)
	switch {
	case falling > 2*rising, onlyPinnedRise && falling > fallenBefore:
		return radar.Top
	case onlyPinnedRise:
		return ""
	case rising > 2*falling:
		return radar.Bottom
	case min(falling, rising) > 1:
		return radar.Anywhere
	}
	return ""
}

// arrivesAtTop finds the end that new rows enter by: the survivors that moved stand on the other side.
func (a *alignment) arrivesAtTop() bool {
	head, tail := 0, 0
	for head < len(a.from) && a.from[head] == head {
		head++
	}
	for head+tail < len(a.from) && tail < len(a.old) && a.from[len(a.from)-1-tail] == len(a.old)-1-tail {
		tail++
	}
	first, last := slices.Index(a.from, absent), len(a.from)-1
	for a.from[last] != absent {
		last--
	}
	above, below := 0, 0
	for i := head; i < len(a.from)-tail; i++ {
		if a.from[i] == absent {
			continue
		}
		if i < last {
			above++
		}
		if i > first {
			below++
		}
	}
	if above != below {
		return below > above
	}
	// Nothing moved. Newest first is the rule, unless most of the list stands above the arrivals.
	return 2*head <= len(a.from) && (head <= maxPinned || slices.Contains(a.to, absent))
}

// datesShowOldRows reports whether the far end of a dated list has rows that are older than all that it had.
func (t *timeline) datesShowOldRows(now time.Time) bool {
	if t.beyond() == 0 || len(t.old) == 0 {
		return false
	}
	// Dates that lie ahead say when something will happen, and not when it was announced.
	upcoming := func(row radar.Item) bool { return dateOf(&row).at.After(now.Add(day)) }
	if !now.IsZero() && slices.ContainsFunc(t.fresh, upcoming) {
		return false
	}
	t.edge = dateOf(&t.old[t.oldAt(len(t.old)-1)])
	deepest := t.freshAt(len(t.fresh) - 1)
	// One recent row for which nothing made room is rather new, and dated back.
	backdated := t.beyond() == 1 && t.survivors == len(t.old) && now.Sub(dateOf(&t.fresh[deepest]).at) < backdating
	return !backdated && t.isDatedOld(deepest)
}

func (t *timeline) isDatedOld(i int) bool {
	own := dateOf(&t.fresh[i])
	edgeStays := t.to[t.oldAt(len(t.old)-1)] != absent
	if !own.known() || !t.edge.known() {
		return false
	}
	return own.at.Before(t.edge.at) || edgeStays && own.at.Equal(t.edge.at)
}

// placesShowOldRows reports whether the rows at the bottom of a newest-first list fill the room of withdrawn ones, or lengthen it.
// A list that could as well be in another order has new rows there.
func (t *timeline) placesShowOldRows(entry radar.End) bool {
	if !t.fromTop || t.beyond() == 0 || t.survivors < 2 {
		return false
	}
	if t.entry() == radar.Anywhere || t.hasOtherOrder() {
		return false
	}
	newestFirst := entry == radar.Top || entry == "" && t.first == 0
	fillsRoom := t.beyond() <= t.withdrawn() && len(t.fresh) == len(t.old)
	lengthened := t.beyond() > 1 && t.to[len(t.old)-1] != absent && (t.first < t.last || t.survivors == len(t.old))
	return newestFirst && (fillsRoom || lengthened)
}

// hasOtherOrder reports whether the rows are goods, or stand in the order of the alphabet.
func (t *timeline) hasOtherOrder() bool {
	alphabetical := true
	for i := range t.fresh {
		if !t.fresh[i].Fields.Get(radar.FieldPrice).IsNull() {
			return true
		}
		alphabetical = alphabetical && (i == 0 || titleOf(&t.fresh[i-1]) < titleOf(&t.fresh[i]))
	}
	return alphabetical
}

// isOld reports whether a fresh row that arrived is an old one that surfaced.
func (t *timeline) isOld(i int) bool {
	return t.surfaced && t.freshAt(i) > t.last && (t.byDates == "" || t.isDatedOld(i))
}

// entry says where this scan's new rows arrived; it is empty if that cannot be told.
func (t *timeline) entry() radar.End {
	ahead, between := 0, false
	for d := range t.last {
		if t.from[t.freshAt(d)] != absent {
			ahead++
		} else if ahead > min(t.first, maxPinned) {
			between = true
		}
	}
	switch {
	case between:
		return radar.Anywhere
	case t.first > t.last && (t.surfaced || t.survivors <= maxPinned && t.survivors < len(t.old)):
		return ""
	case t.first > t.last == t.fromTop:
		return radar.Bottom
	}
	return radar.Top
}

// pinnedTail counts the rows that kept their places at the far end.
func (t *timeline) pinnedTail() (tail int) {
	for tail < min(len(t.old), len(t.fresh)) && t.to[t.oldAt(len(t.old)-1-tail)] == t.freshAt(len(t.fresh)-1-tail) {
		tail++
	}
	return tail
}

// findExpiry finds the depth beyond which no row survived. Pinned rows do not count, and are noted on the fresh ones.
func (t *timeline) findExpiry() {
	pushed := t.first < t.last || t.survivors <= maxPinned
	if t.surfaced || !pushed {
		return
	}
	tail := t.pinnedTail()
	inner := len(t.old) - tail
	var neighbour *radar.Item // the row just inside the tail, if it left
	if inner > 0 && t.to[t.oldAt(inner-1)] == absent {
		neighbour = &t.old[t.oldAt(inner-1)]
	}
	t.expiredFrom = 0
	for d := range t.old {
		i := t.to[t.oldAt(d)]
		if i == absent || t.freshAt(i) < t.first && t.first < t.last {
			continue // gone, or standing ahead of the arrivals as a pinned row does
		}
		row := &t.fresh[i]
		if d < inner {
			row.Outlasted = 0
		} else if neighbour != nil {
			row.Outlasted++
			if tail <= maxPinned && (row.Outlasted > 1 || dateOf(neighbour).renewed(dateOf(row))) {
				continue
			}
		}
		t.expiredFrom = d + 1
	}
}

func (t *timeline) isExpired(j int) bool { return t.oldAt(j) >= t.expiredFrom || t.isUnpinned(j) }

// isUnpinned reports whether a row that left had stood ahead of its date, whose place is beyond the end of the list.
func (t *timeline) isUnpinned(j int) bool {
	if t.byDates != radar.Top || len(t.fresh) < len(t.old) || 2*j >= len(t.old) {
		return false
	}
	own := dateOf(&t.old[j])
	return own.renewed(dateOf(&t.old[len(t.old)-1])) && own.renewed(dateOf(&t.fresh[len(t.fresh)-1]))
}

// overrun reports whether new rows fill the list to its far end, so that more of them may lie beyond it.
func (t *timeline) overrun() bool {
	tail := t.pinnedTail()
	mostAreNew := 2*t.survivors < len(t.fresh)
	hasNoFarEnd := tail > maxPinned || tail == len(t.old)
	if t.surfaced || t.byDates == radar.Anywhere || !mostAreNew || hasNoFarEnd {
		return false
	}
	deepest := t.freshAt(len(t.fresh) - 1 - tail)
	if t.from[deepest] != absent || t.to[t.oldAt(len(t.old)-1-tail)] != absent {
		return false
	}
	// No time lies between the lists if a fresh row is older than one that left.
	return t.restamped || !dateOf(&t.fresh[deepest]).renewed(t.newestGone())
}

// newestGone is the latest date among the old rows that found no partner.
func (a *alignment) newestGone() (newest date) {
	for j, i := range a.to {
		if own := dateOf(&a.old[j]); i == absent && own.at.After(newest.at) {
			newest = own
		}
	}
	return newest
}
