package judge

import (
	"slices"

	"plfm-radar/internal/radar"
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
	for _, e := range fresh {
		if i, arriving := index[subject{e.Item, ""}]; arriving && e.Field != "" && still[i].Event.Type == radar.Added {
			// The item has not been announced, so it is announced as it is now.
			fields := slices.Clone(still[i].Event.New.Object())
			fields.Set(e.Field, e.New)
			still[i].Event.New, still[i].Event.Title = radar.Object(fields), e.Title
			continue
		}
		next := radar.Pending{Event: radar.StoredEvent(e), Since: e.At, Seen: 1}
		i, found := index[subject{e.Item, e.Field}]
		if !found {
			still = append(still, next)
			continue
		}
		first := still[i].Event
		next.Event.Old, next.Event.Last = first.Old, first.Last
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
	for _, p := range still {
		if p.Seen >= max(scans, 1) {
			p.Event.At = p.Since
			confirmed = append(confirmed, radar.Event(p.Event))
		}
	}
	return confirmed, slices.DeleteFunc(still, func(p radar.Pending) bool { return p.Seen == 0 || p.Seen >= scans })
}
