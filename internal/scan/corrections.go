package scan

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// findCorrections notes the series that start anew because the rules now read another thing, as when a price
// was wrong. One goes on after a repair, and if the rules read the last stored reply as it was read then.
func (r *run) findCorrections(ctx context.Context, stored radar.State, steps []diff.Step, rules diff.Rules, upgraded bool) error {
	moved := stored.Source != r.Target.Source
	repaired := r.before.Health == radar.HealthBroken || moved && r.before.Failures > 0
	if r.accepting || repaired || r.before.ReadAt.IsZero() {
		return nil
	}
	edited := func(step diff.Step) bool { return !upgraded && rules.Edit.Rereads(step) }
	var again map[store.SeriesID]radar.Value
	for _, step := range steps {
		// The numbers of a row that leaves, or of a field that is dropped, just end.
		_, stillRead := rules.Shape.Fields[step.Field]
		ends := step.New.IsNull() && (step.Item != "" || !stillRead)
		if ends || !edited(step) && (!upgraded || step.Quiet) {
			continue
		}
		if again == nil {
			again = r.lastNumbers(ctx, stored.Snapshot, rules)
		}
		id := store.SeriesID{Target: r.Target.ID, Item: step.Item, Field: step.Field}
		// Without a second reading to go by, only the page's own numbers are suspected.
		value, at, suspected := step.New, r.at, edited(step) && step.Item == ""
		if then, known := again[id]; known && !moved {
			value, at, suspected = then, r.last.At, true
		}
		if !suspected {
			continue
		}
		held, err := r.numberAt(ctx, id, at)
		if err != nil {
			return err
		}
		if !held.IsNull() && !held.Equal(value) {
			r.restarts = append(r.restarts, radar.Point{Item: step.Item, Field: step.Field, At: r.at})
		}
	}
	return r.last.err
}

// lastNumbers reads the last stored reply under the present rules.
func (r *run) lastNumbers(ctx context.Context, stored radar.Snapshot, rules diff.Rules) map[store.SeriesID]radar.Value {
	numbers := map[store.SeriesID]radar.Value{}
	reply := r.lastReply(ctx)
	_ = panics.Catch(func() error { // a reply that cannot be read has no numbers
		keyed := diff.Compare(stored, r.Target.Extractor.Extract(reply, r.last.At).Snapshot, rules).Next
		rules.Edit = diff.Baseline()
		for _, step := range diff.Compare(radar.Snapshot{}, keyed, rules).Steps {
			numbers[store.SeriesID{Target: r.Target.ID, Item: step.Item, Field: step.Field}] = step.New
		}
		return nil
	})
	return numbers
}

// numberAt returns the number that a series had at a moment, or last had before a gap.
func (r *run) numberAt(ctx context.Context, id store.SeriesID, at time.Time) (radar.Value, error) {
	points, err := r.Store.PointsBefore(ctx, id, at.Add(time.Millisecond), 2)
	for _, p := range slices.Backward(points) {
		if !p.Value.IsNull() {
			return p.Value, err
		}
	}
	return radar.Value{}, err
}
