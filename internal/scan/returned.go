package scan

import (
	"context"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// completeRows finds what one page cannot show of a list: the rows that went past it, and how those that are back have changed.
func (r *run) completeRows(ctx context.Context) error {
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	return r.compareReturned(ctx)
}

// compareReturned adds the edits that rows had while they were away.
func (r *run) compareReturned(ctx context.Context) error {
	if len(r.diff.Events) == 0 || len(r.diff.Arrived) == 0 {
		return nil
	}
	arrived := make(map[string]radar.Item, len(r.diff.Arrived))
	for _, i := range r.diff.Arrived {
		arrived[r.diff.Next.Items[i].Key] = r.diff.Next.Items[i]
	}
	for _, p := range r.state.Pending {
		delete(arrived, p.Event.Item) // its departure is not confirmed yet, and it is compared with that
	}
	rules := diff.Rules{Shape: r.state.Shape, Ignore: r.Target.Ignore}
	var edits []radar.Event
	for n, e := range r.diff.Events {
		item, isArrival := arrived[e.Item]
		if !isArrival || e.Type != radar.Added || !e.IsWholeItem() {
			continue
		}
		stored, known, err := r.Store.ItemByKey(ctx, r.Target.ID, e.Item)
		if err != nil {
			return err
		}
		if !known {
			continue
		}
		changes, repeated := diff.Returned(stored.Fields, item, r.diff.Next.Habits, rules)
		if r.Target.FullText { // what is stored is the text behind the link
			changes = slices.DeleteFunc(changes, func(e radar.Event) bool { return e.Field == radar.FieldContent || e.Field == radar.FieldSummary })
		}
		r.diff.Events[n].Repeated = e.Repeated || repeated
		edits = append(edits, changes...)
	}
	r.diff.Events = append(r.diff.Events, edits...)
	return nil
}
