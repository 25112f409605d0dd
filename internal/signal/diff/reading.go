package diff

import (
	"maps"
	"slices"

	"plfm-radar/internal/radar"
)

// EditOfReading adds to the rules' edit whatever differs between two readings of one reply.
// The sample may have only some of the rows. It is taken over, as by Compare.
func EditOfReading(old, sample radar.Snapshot, rules Rules) Edit {
	edit := rules.Edit
	edit.fields, edit.itemFields = map[string]bool{}, map[string]bool{}
	maps.Copy(edit.fields, rules.Edit.fields)
	maps.Copy(edit.itemFields, rules.Edit.itemFields)
	for _, e := range Compare(old, sample, rules).Events {
		switch {
		case e.IsWholeItem():
			edit.rows = edit.rows || e.Type == radar.Added
		case e.Item == "":
			edit.fields[TopField(e.Field)] = true
		default:
			edit.itemFields[TopField(e.Field)] = true
		}
	}
	return edit
}

// Since keeps the events, and finds the steps and rows anew from the snapshot that the history stands at.
// It is for a result whose old side was not that snapshot.
func (r Result) Since(stored radar.Snapshot, rules Rules) Result {
	next := r.Next
	next.Items, rules.Edit = slices.Clone(next.Items), Baseline()
	moved := Compare(stored, next, rules)
	r.Steps, r.Arrived, r.Edited, r.Left = moved.Steps, moved.Arrived, moved.Edited, moved.Left
	if r.Overrun != nil {
		r.Overrun.stored = &stored
	}
	r.Changed, r.Dirty = r.Changed || moved.Changed, r.Dirty || moved.Dirty
	return r
}
