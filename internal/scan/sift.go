package scan

import (
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
)

// sift turns the differences into the changes to judge: confirmed, and marked where they are noise.
func (r *run) sift() {
	r.changes = r.diff.Events
	for i := range r.changes {
		r.changes[i].At = r.at
	}
	r.changes = append(r.changes, judge.EditsWhileAway(r.state.Pending, r.changes, diff.Rules{Shape: r.state.Shape, Ignore: r.Target.Ignore})...)
	if len(r.changes) > 0 && r.Target.LearnNoise {
		r.state.Churn = judge.Learn(r.state.Churn, r.status.Memory.Reads, r.state.Shape, r.changes)
	}
	if r.Target.Confirm > 1 && len(r.changes) > 0 || len(r.state.Pending) > 0 {
		r.unannounced = map[string]bool{}
		for _, p := range r.state.Pending {
			r.unannounced[p.Event.Item] = r.unannounced[p.Event.Item] || p.Event.Type == radar.Added && p.Event.Field == ""
		}
		r.changes, r.state.Pending = judge.Confirm(r.state.Pending, r.changes, r.Target.Confirm)
		r.saveState = true
	}
	r.status.Memory.Unconfirmed = len(r.state.Pending) > 0
	if r.saveState && r.state.Shape.WholePage {
		r.measureDrift()
	}
}

// measureDrift says how far a whole page has moved from its last reported text.
func (r *run) measureDrift() {
	tolerance := r.Target.Judging.Tolerance
	i := slices.IndexFunc(r.changes, func(e radar.Event) bool { return e.Type == radar.Modified })
	if tolerance == nil || i < 0 {
		if tolerance == nil || len(r.state.Pending) == 0 && r.diff.Changed && len(r.diff.Events) == 0 {
			r.state.Reported = nil // it is taken from the next change's old text
		}
		return
	}
	e := &r.changes[i]
	if r.state.Reported == nil {
		r.state.Reported = new(uint64(diff.Sketch(e.Old.String())))
	}
	sketch := diff.Sketch(e.New.String())
	if e.Distance = new(sketch.Distance(diff.SimHash(*r.state.Reported))); *e.Distance > *tolerance {
		r.state.Reported = new(uint64(sketch))
	}
}
