package diff

import (
	"slices"

	"plfm-radar/internal/radar"
)

// absent marks a row with no partner in the other snapshot.
const absent = -1

// alignment pairs rows: from[i] is the old index of fresh row i, and to is the reverse.
type alignment struct {
	old, fresh []radar.Item
	from, to   []int
}

func (c *comparison) items(old []radar.Item) {
	if len(old)+len(c.Next.Items) == 0 {
		return
	}
	rows := align(old, c.Next.Items)
	if !c.Edit.all && !c.Edit.rows {
		rows.adoptRekeyed(c.Shape.KeyFields)
	}
	if c.Shape.Kind == radar.KindRank {
		c.Steps = slices.Grow(c.Steps, 2*len(rows.fresh))
	}
	for i, j := range rows.from {
		if j == absent {
			c.Arrived = append(c.Arrived, i)
			c.wholeItem(radar.Added, &rows.fresh[i])
			continue
		}
		c.Dirty = c.Dirty || i != j
		if c.survivor(&old[j], &rows.fresh[i]) {
			c.Edited = append(c.Edited, i)
		}
	}
	expired := func(int) bool { return false }
	if c.Shape.Kind != radar.KindRank && len(c.Arrived) > 0 {
		expired = rows.expiry(c.Arrived)
	}
	for j, i := range rows.to {
		if i != absent {
			continue
		}
		c.Left = append(c.Left, old[j].Key)
		if expired(j) {
			c.wholeItem(radar.Expired, &old[j])
		} else {
			c.wholeItem(radar.Removed, &old[j])
		}
	}
}

// survivor compares a row with its old self, and reports whether it was edited.
func (c *comparison) survivor(old, fresh *radar.Item) bool {
	fresh.Outlasted = old.Outlasted
	before := c.differences
	c.record(&old.Record, &fresh.Record, place{item: fresh, traits: c.Shape.ItemFields, edited: c.Edit.itemFields, silent: c.Edit.rows})
	return c.differences > before
}

func (c *comparison) wholeItem(what radar.EventType, item *radar.Item) {
	c.Changed = true
	event := radar.Event{Type: what, Currency: item.Notes[radar.FieldPrice].Currency}
	at := place{item: item, traits: c.Shape.ItemFields, uncounted: true}
	if what == radar.Added {
		event.New = radar.Object(item.Fields)
		c.record(&radar.Record{}, &item.Record, at)
	} else {
		event.Old = radar.Object(item.Fields)
		c.record(&item.Record, &radar.Record{}, at)
	}
	if !c.Edit.all && !c.Edit.rows {
		c.emit(event, item)
	}
}

func align(old, fresh []radar.Item) alignment {
	a := alignment{old, fresh, make([]int, len(fresh)), slices.Repeat([]int{absent}, len(old))}
	byKey := make(map[string]int, len(old))
	for j := range old {
		byKey[old[j].Key] = j
	}
	for i := range fresh {
		j, found := byKey[fresh[i].Key]
		if !found {
			a.from[i] = absent
			continue
		}
		a.from[i], a.to[j] = j, i
	}
	return a
}

// adoptRekeyed pairs rows that are the same under another key, and gives them
// their old key back. Some feeds renew the GUID with the headline, and a key
// gains or loses a suffix when a second row comes to share it.
func (a alignment) adoptRekeyed(keyFields []string) {
	if len(keyFields) == 0 || !slices.Contains(a.from, absent) || !slices.Contains(a.to, absent) {
		return
	}
	if keyFields[0] == radar.FieldID {
		for _, i := range a.adoptBy(radar.FieldURL) {
			if id := a.old[a.from[i]].Fields.Get(radar.FieldID); !id.IsNull() {
				a.fresh[i].Fields.Set(radar.FieldID, id)
			}
		}
	}
	a.adoptBy(keyFields[0], radar.FieldURL, radar.FieldTitle)
}

// adoptBy pairs the unpaired rows that alone, on each side, have their values of the named fields.
// It returns their indexes in fresh.
func (a alignment) adoptBy(names ...string) (adopted []int) {
	was := soleHolders(a.old, names)
	for identity, i := range soleHolders(a.fresh, names) {
		j, found := was[identity]
		if !found || i == absent || j == absent || a.from[i] != absent || a.to[j] != absent {
			continue
		}
		a.from[i], a.to[j] = j, i
		a.fresh[i].Key = a.old[j].Key
		adopted = append(adopted, i)
	}
	return adopted
}

// soleHolders maps each combination of values to its row, or to absent if several rows have it.
func soleHolders(items []radar.Item, names []string) map[[3]string]int {
	holders := make(map[[3]string]int, len(items))
	for i := range items {
		var identity [3]string
		for n, name := range names {
			identity[n] = items[i].Fields.Get(name).String()
		}
		if _, shared := holders[identity]; shared || identity == [3]string{} {
			holders[identity] = absent
		} else {
			holders[identity] = i
		}
	}
	return holders
}
