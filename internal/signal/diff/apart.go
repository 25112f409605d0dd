package diff

import (
	"time"

	"plfm-radar/internal/radar"
)

// Rows that a key or a link has paired may yet be two.

// partReused parts the rows whose key only counts their position: most titles have moved on to another row's key.
func (a *alignment) partReused() {
	const fewest = 3
	var retitled []int
	for i, j := range a.from {
		if j != absent && titleOf(&a.old[j]) != titleOf(&a.fresh[i]) {
			retitled = append(retitled, i)
		}
	}
	if len(retitled) < fewest || !isAddress(a.keyField) {
		return
	}
	displaced := make(map[string]int, len(retitled))
	for j, i := range a.to {
		if title := titleOf(&a.old[j]); title != "" && (i == absent || title != titleOf(&a.fresh[i])) {
			displaced[title] = j
		}
	}
	var moves []namesake
	for i, keyed := range a.from {
		title := titleOf(&a.fresh[i])
		if j, found := displaced[title]; found && (keyed == absent || title != titleOf(&a.old[keyed])) {
			delete(displaced, title)
			moves = append(moves, namesake{old: j, fresh: i})
		}
	}
	if len(moves) < fewest || !a.isMost(len(moves)) {
		return
	}
	for _, i := range retitled {
		a.part(i)
	}
	for _, move := range moves {
		a.pair(move.old, move.fresh)
	}
	a.wholesale = true
}

// noteRestamping finds out whether most rows got a new date at once, as when a feed stamps them with the time of its build.
func (a *alignment) noteRestamping() {
	var first, last time.Time
	renewed, slightly := 0, 0
	for i, j := range a.from {
		if j == absent || a.old[j].Fields.Get(radar.FieldPublished).Equal(a.fresh[i].Fields.Get(radar.FieldPublished)) {
			continue
		}
		was, now := dateOf(&a.old[j]), dateOf(&a.fresh[i])
		if !was.renewed(now) {
			continue
		}
		if renewed++; renewed == 1 || now.at.Before(first) {
			first = now.at
		}
		if now.at.After(last) {
			last = now.at
		}
		if now.at.Sub(was.at) < day {
			slightly++
		}
	}
	a.restamped = a.isMost(renewed) && (last.Sub(first) <= time.Hour || slightly == renewed)
}

const day = 24 * time.Hour

// partRepeats parts the rows that have an old one's title and a later date, unless they show to be that row, edited.
func (a *alignment) partRepeats(kind radar.Kind) {
	if a.restamped {
		return
	}
	var repeats []int
	var links map[string]int
	for i, j := range a.from {
		if j == absent {
			continue
		}
		old, fresh := &a.old[j], &a.fresh[i]
		sameDate := old.Fields.Get(radar.FieldPublished).Equal(fresh.Fields.Get(radar.FieldPublished))
		if sameDate || titleOf(old) != titleOf(fresh) || !dateOf(old).renewed(dateOf(fresh)) {
			continue
		}
		if links == nil {
			links = map[string]int{}
			for k := range a.fresh {
				links[linkOf(&a.fresh[k])]++
			}
		}
		id := fresh.Fields.Get(radar.FieldID)
		sameID := !id.IsNull() && id.Equal(old.Fields.Get(radar.FieldID))
		// An article with a page of its own is updated, a thread is bumped, and a date in a table is put off.
		ownPage := id.IsNull() && linkOf(fresh) != "" && links[linkOf(fresh)] == 1
		rewritten := !old.Fields.Get(radar.FieldContent).Equal(fresh.Fields.Get(radar.FieldContent))
		inPlace := kind != radar.KindFeed && a.keepsPlace(j, i)
		updated := ownPage && (rewritten || dateOf(fresh).loose.Relative)
		edited := sameID || id.IsNull() && inPlace || updated
		if !edited {
			repeats = append(repeats, i)
		}
	}
	for _, i := range repeats {
		if a.repeated == nil {
			a.repeated = map[int]bool{}
		}
		a.repeated[i] = true
		a.part(i)
	}
}
