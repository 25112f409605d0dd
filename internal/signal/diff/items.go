package diff

import (
	"maps"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	sameRow  = radar.Belief{Kind: radar.SameRow}
	sameLink = radar.Belief{Kind: radar.SameLink}
	oldRow   = radar.Belief{Kind: radar.OldRow}
)

// newID is the belief that a field changed only because the row was given another id.
func newID(field string) radar.Belief { return radar.Belief{Kind: radar.SameRow, Place: field} }

func (c *comparison) items(old []radar.Item) {
	if len(old)+len(c.Next.Items) == 0 {
		return
	}
	rows := c.align(old, c.Next.Items)
	// What this scan is the first to see varying still makes events, which say what was decided.
	c.known = slices.DeleteFunc(slices.Clone(c.Next.Habits.Varying), func(name string) bool { return !rows.varying.has(name) })
	c.Next.Habits.Varying = rows.varying
	c.Next.Habits.Former = rows.settleKeys(c.Next.Habits.Former)
	if c.Shape.Kind == radar.KindRank {
		c.Steps = slices.Grow(c.Steps, 2*len(rows.fresh))
	}
	for i, j := range rows.from {
		if j != absent {
			rows.fresh[i].Outlasted = old[j].Outlasted
		}
	}
	c.reserveEvents(rows)
	order := c.timeline(rows)
	for i, j := range rows.from {
		if j != absent {
			c.survivor(rows, i)
			continue
		}
		c.Arrived = append(c.Arrived, i)
		arrival := radar.Event{Type: radar.Added, Repeated: rows.repeated[i]}
		if order != nil && order.isOld(i) {
			arrival.Beliefs = []radar.Belief{oldRow}
		}
		c.wholeItem(arrival, &rows.fresh[i])
	}
	superseded := rows.superseded()
	for j, i := range rows.to {
		if i != absent {
			continue
		}
		c.Left = append(c.Left, old[j].Key)
		departure := radar.Event{Type: radar.Removed}
		if old[j].Overflow || superseded[titleOf(&old[j])] || order != nil && order.isExpired(j) {
			departure.Type = radar.Expired
		}
		c.wholeItem(departure, &old[j])
	}
}

// align pairs the rows of two lists.
func (c *comparison) align(old, fresh []radar.Item) *alignment {
	// A snapshot from the history has its keys settled already.
	settled := slices.ContainsFunc(fresh, func(row radar.Item) bool { return row.Alias != "" })
	if c.Edit.all || settled {
		return alignByKey(old, fresh, ownKey)
	}
	rows := alignByKey(old, fresh, sourceKey)
	rows.varying, rows.keysOnly = c.Next.Habits.Varying, c.Overruled.Covers(sameRow)
	if c.Edit.rows || c.Pushed || len(c.Shape.KeyFields) == 0 {
		return rows
	}
	rows.keyField, rows.headline = c.Shape.KeyFields[0], c.Headline
	rows.amongSharers()
	if !rows.keysOnly {
		rows.partReused()
	}
	rows.noteRestamping()
	rows.byEvidence()
	if len(rows.rekeyed) > 0 {
		rows.noteRestamping()
	}
	if c.Shape.Kind != radar.KindRank {
		rows.partRepeats(c.Shape.Kind)
	}
	rows.learnFields()
	return rows
}

// superseded holds the titles under which a later row took an old one's place.
func (a *alignment) superseded() (titles map[string]bool) {
	for i := range a.repeated {
		if titles == nil {
			titles = map[string]bool{}
		}
		titles[titleOf(&a.fresh[i])] = true
	}
	return titles
}

// timeline reads the order of a list that has arrivals, and learns from it. It is nil where rows do not follow each other in time.
func (c *comparison) timeline(rows *alignment) *timeline {
	flows := c.Shape.Kind != radar.KindRank && c.Shape.Kind != radar.KindProduct && !c.Pushed
	isEdited := c.Edit.all || c.Edit.rows
	if !flows || isEdited || len(rows.old) == 0 || !slices.Contains(rows.from, absent) {
		return nil
	}
	habits := &c.Next.Habits
	order := rows.inTime(habits.Entry, c.Shape.Kind, c.Now)
	switch seen := order.entry(); {
	case seen == "":
	case habits.Entry == radar.Anywhere && seen != radar.Anywhere:
		habits.Entry = "" // once may be chance
	default:
		habits.Entry = seen
	}
	dated := order.byDates != ""
	if order.overrun() && (dated || habits.Entry != radar.Anywhere) {
		c.Overrun = &Overrun{NewestFirst: order.fromTop, Dated: dated, Before: usualRows(rows.old), rules: c.Rules}
	} else {
		habits.Behind = false
	}
	return order
}

// survivor compares a row with its old self.
func (c *comparison) survivor(rows *alignment, i int) {
	old, fresh := &rows.old[rows.from[i]], &rows.fresh[i]
	c.Dirty = c.Dirty || i != rows.from[i] || old.Alias != fresh.Alias || old.Overflow != fresh.Overflow
	was, renewed := c.withRenewals(old, fresh)
	differences, told := c.differences, len(c.Events)
	c.record(&was, &fresh.Record, place{item: fresh, traits: c.Shape.ItemFields, edited: c.Edit.itemFields, silent: c.Edit.rows})
	switch {
	case c.differences > differences:
		c.Edited = append(c.Edited, i)
	case renewed:
		c.Renewed, c.Dirty = append(c.Renewed, i), true
	}
	for n := told; n < len(c.Events); n++ {
		e := &c.Events[n]
		rekeyed := rows.rekeyed[i] && !rows.keepsKeyField(rows.from[i], i)
		switch {
		case e.Field == radar.FieldID && rekeyed, rows.varying.has(e.Field) && namesID(e.Field):
			e.Beliefs = append(e.Beliefs, newID(e.Field))
		case rekeyed:
			e.Beliefs = append(e.Beliefs, sameRow)
		}
		if e.Field == radar.FieldURL && onlyRelinked(old, fresh) {
			e.Beliefs = append(e.Beliefs, sameLink)
		}
	}
}

// onlyRelinked reports whether a row's new link is taken to lead where the old one did.
func onlyRelinked(old, fresh *radar.Item) bool {
	was, now := linkOf(old), linkOf(fresh)
	if was == "" || now == "" {
		return false
	}
	return !otherFile(was, now) && !otherRelease(was, now) && allButAddress(fresh.Fields) != ""
}

var releaseFolder = lazy.Regexp(`[^/]/v?(\d{1,4}(?:\.\d{1,4})+)(?:/|$)`)

// otherRelease reports whether a link came to name another version in its path.
func otherRelease(was, now string) bool {
	before, after := releaseFolder().FindStringSubmatch(was), releaseFolder().FindStringSubmatch(now)
	return before != nil && after != nil && before[1] != after[1]
}

// withRenewals returns an old row with the fresh link and id, where those differ only in what was already known to vary.
func (c *comparison) withRenewals(old, fresh *radar.Item) (was radar.Record, renewed bool) {
	was = old.Record
	known := c.known
	if len(known) == 0 {
		return was, false
	}
	renew := func(name string) {
		if !renewed {
			was.Fields, renewed = slices.Clone(was.Fields), true
		}
		was.Fields.Set(name, fresh.Fields.Get(name))
	}
	before, after := linkOf(old), linkOf(fresh)
	varies := before != after && (known.has(radar.FieldURL) || known.plain(before) == known.plain(after))
	if varies && onlyRelinked(old, fresh) && !c.Overruled.Covers(sameLink) {
		renew(radar.FieldURL)
	}
	for _, id := range fresh.Fields {
		madeAnew := known.has(id.Name) && namesID(id.Name) && !c.Overruled.Covers(newID(id.Name))
		if madeAnew && !id.Value.IsNull() && !id.Value.Equal(old.Fields.Get(id.Name)) {
			renew(id.Name)
		}
	}
	return was, renewed
}

// wholeItem records a row's arrival or departure.
func (c *comparison) wholeItem(event radar.Event, item *radar.Item) {
	c.Changed = true
	event.Currency = item.Notes[radar.FieldPrice].Currency
	at := place{item: item, traits: c.Shape.ItemFields, uncounted: true}
	if event.Type == radar.Added {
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

// Returned compares a row that is back with its fields as they last were. Repeated is true if it has its title and a later date.
func Returned(last radar.Fields, back radar.Item, habits radar.Habits, rules Rules) (edits []radar.Event, repeated bool) {
	old := radar.Item{Key: back.Key, Record: radar.Record{Fields: last}}
	back.Fields = slices.Clone(back.Fields)
	back.Notes = maps.Clone(back.Notes)
	restamped := varying(habits.Varying).has(radar.FieldPublished)
	was, now := dateOf(&old), dateOf(&back)
	if now.loose.Wording != "" {
		was.at = was.at.Add(day) // it was read from a wording as rough, which is not kept
	}
	if !restamped && titleOf(&old) == titleOf(&back) && was.renewed(now) {
		return nil, true
	}
	c := comparison{Rules: rules}
	c.record(&old.Record, &back.Record, place{item: &back, traits: rules.Shape.ItemFields})
	return slices.DeleteFunc(c.Events, func(e radar.Event) bool {
		// The rules may have gained or lost fields meanwhile, and a date's wording is not kept.
		_, isRead := rules.Shape.ItemFields[TopField(e.Field)]
		newlyRead := e.Type == radar.Added && e.FieldType != radar.TypePrice && e.FieldType != radar.TypeStock
		readdressed := e.Field == radar.FieldID || namesID(e.Field) && varying(habits.Varying).has(e.Field) ||
			e.Field == radar.FieldURL && onlyRelinked(&old, &back)
		return !isRead || newlyRead || readdressed || e.FieldType == radar.TypeDate
	}), false
}
