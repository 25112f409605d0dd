package diff

import (
	"slices"

	"plfm-radar/internal/radar"
)

// Overrun is a list whose new rows fill it to its far end, so that more of them may have passed unseen.
type Overrun struct {
	// NewestFirst is true if those would be on the next pages, and Dated if the rows' dates show the order.
	NewestFirst, Dated bool
	// Before counts the rows that the list had.
	Before int

	old   radar.Snapshot
	rules Rules
	// stored is the snapshot that the history stands at, if that is not old.
	stored *radar.Snapshot
}

// Meets finds where rows from further down the list reach the old ones: at a row that is known, or older than a known one.
// Rows before the index from are not considered.
func (o *Overrun) Meets(rows []radar.Item, from int) (index int, met bool) {
	c := comparison{Rules: o.rules}
	c.Next.Habits = o.old.Habits
	aligned := c.align(o.old.Items, rows)
	newest := aligned.newestGone()
	for i := from; i < len(rows); i++ {
		if aligned.from[i] != absent || o.Dated && dateOf(&rows[i]).renewed(newest) {
			return i, true
		}
	}
	return len(rows), false
}

// Extended compares again, with the rows of further pages from the given index on. They are not expected in the next scan.
func (o *Overrun) Extended(fresh radar.Snapshot, from int) Result {
	fresh.Items = slices.Clone(fresh.Items)
	for i := from; i < len(fresh.Items); i++ {
		fresh.Items[i].Overflow = true
	}
	result := Compare(o.old, fresh, o.rules)
	if o.stored != nil {
		return result.Since(*o.stored, o.rules)
	}
	return result
}

func usualRows(rows []radar.Item) (count int) {
	for i := range rows {
		if !rows[i].Overflow {
			count++
		}
	}
	return count
}
