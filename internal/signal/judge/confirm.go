package judge

import (
	"cmp"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// Confirm lets a change through once the given number of scans in a row agree
// on it. It takes the changes still waiting and those of one more good scan.
// A confirmed event starts from the last value that was let through, and its
// time is when its new value was first seen.
func Confirm(waiting []radar.Pending, fresh []radar.Event, scans int) (confirmed []radar.Event, still []radar.Pending) {
	type subject struct{ item, field string }
	still = slices.Clone(waiting)
	index := map[subject]int{}
	for i := range still {
		still[i].Seen++
		index[subject{still[i].Event.Item, still[i].Event.Field}] = i
	}
	// whole returns an item's waiting arrival or departure.
	whole := func(item string) *radar.Pending {
		if i, found := index[subject{item, ""}]; found && still[i].Seen > 0 {
			return &still[i]
		}
		return nil
	}
	// While rows that had left come back, the list is flapping and not moving on.
	flaps := slices.ContainsFunc(fresh, func(e radar.Event) bool {
		return e.IsWholeItem() && e.Type == radar.Added && whole(e.Item) != nil
	})
	for _, e := range fresh {
		if row := whole(e.Item); row != nil && row.Event.Type == radar.Added && e.Field != "" && amend(&row.Event, e) {
			continue
		}
		next := radar.Pending{Event: radar.StoredEvent(e), Since: e.At, Seen: 1}
		i, found := index[subject{e.Item, e.Field}]
		// No scan can see a row again that newer ones have pushed out, so that confirms its arrival.
		passedThrough := found && !flaps && e.Type == radar.Expired && still[i].Event.Type == radar.Added
		if passedThrough {
			still[i].Seen = scans
		}
		if !found || passedThrough {
			index[subject{e.Item, e.Field}] = len(still)
			still = append(still, next)
			continue
		}
		first := still[i].Event
		next.Event.Old, next.Event.Last, next.Event.OldCurrency = first.Old, first.Last, ""
		if was := cmp.Or(first.OldCurrency, first.Currency); was != "" && was != e.Currency {
			next.Event.Last, next.Event.OldCurrency = radar.Value{}, was
		}
		switch {
		case e.IsWholeItem() || first.Old.Equal(e.New):
			next.Seen = 0 // it went back to how it was
		case first.Old.IsNull():
			next.Event.Type = radar.Added
		case !e.New.IsNull():
			next.Event.Type = radar.Modified
		}
		still[i] = next
	}
	// An edit is not seen again while its item is away, and is dropped once the item is gone for good.
	for i := range still {
		j, found := index[subject{still[i].Event.Item, ""}]
		if !found || still[i].Event.Field == "" || still[i].Seen == 0 || still[j].Event.Type == radar.Added {
			continue
		}
		if still[i].Seen--; still[j].Seen == 0 || still[j].Seen >= scans {
			still[i].Seen = 0
		}
	}
	for _, p := range still {
		if p.Seen >= max(scans, 1) {
			p.Event.At = p.Since
			confirmed = append(confirmed, radar.Event(p.Event))
		}
	}
	return confirmed, slices.DeleteFunc(still, func(p radar.Pending) bool { return p.Seen == 0 || p.Seen >= scans })
}

// amend makes an arrival that has not been announced show an edit of one of its fields.
// It reports false for an edit deeper inside a field, which waits by itself.
func amend(arrival *radar.StoredEvent, edit radar.Event) bool {
	name, fields := diff.TopField(edit.Field), slices.Clone(arrival.New.Object())
	if !fields.Get(name).Equal(edit.Old) {
		return false
	}
	fields.Set(name, edit.New)
	arrival.New, arrival.Title, arrival.URL = radar.Object(fields), edit.Title, edit.URL
	return true
}

// EditsWhileAway compares each item that is back, before its departure was confirmed, with how it left.
// Confirm cancels the departure and the return, so without these events, put after the fresh ones, an edit would be lost with them.
func EditsWhileAway(waiting []radar.Pending, fresh []radar.Event, rules diff.Rules) (edits []radar.Event) {
	left := map[string]radar.Event{}
	for _, p := range waiting {
		if e := radar.Event(p.Event); e.IsWholeItem() && e.Type != radar.Added {
			left[e.Item] = e
		}
	}
	alone := func(e radar.Event, fields radar.Value) radar.Snapshot {
		record := radar.Record{Fields: slices.Clone(fields.Object()), Notes: map[string]radar.Note{radar.FieldPrice: {Currency: e.Currency}}}
		return radar.Snapshot{Items: []radar.Item{{Key: e.Item, Record: record}}}
	}
	for _, back := range fresh {
		departure, away := left[back.Item]
		if !away || !back.IsWholeItem() {
			continue
		}
		for _, e := range diff.Compare(alone(departure, departure.Old), alone(back, back.New), rules).Events {
			// An event does not keep a date's wording, so one that only aged cannot be told from a new one.
			if e.At = back.At; e.FieldType != radar.TypeDate {
				edits = append(edits, e)
			}
		}
	}
	return edits
}
