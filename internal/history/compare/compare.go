// Package compare finds what differs between two moments of a target's history, for the dashboard and the API.
package compare

import (
	"cmp"
	"context"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// Result is one comparison.
type Result struct {
	// Began is set if the earlier moment lies before the history, whose start then stands in for it.
	Began time.Time
	// Known is false if there is no snapshot by the later moment.
	Known bool
	// Differences are neither recorded nor judged, so they have no id, time or level.
	Differences []radar.Event
}

// Moments compares what a target held at since with what it held at until.
func Moments(ctx context.Context, s store.Reader, t *config.Target, since, until time.Time) (r Result, err error) {
	status, _, err := s.Status(ctx, t.ID)
	if err != nil {
		return r, err
	}
	began, err := s.FirstSnapshotAt(ctx, status.Row)
	if err != nil {
		return r, err
	}
	if since.Before(began) {
		since, r.Began = began, began
	}
	var old, fresh store.Snapshot
	if old, _, err = s.SnapshotAt(ctx, t.ID, since); err != nil {
		return r, err
	}
	if fresh, r.Known, err = s.SnapshotAt(ctx, t.ID, until); err != nil || !r.Known {
		return r, err
	}
	r.Differences = differences(old.Snapshot, fresh.Snapshot, diff.Rules{Shape: t.Extractor.Shape(), Ignore: t.Ignore})
	for i := range r.Differences {
		r.Differences[i].Target = t.ID
	}
	return r, nil
}

// differences returns the events between two snapshots, and then the moves of
// quiet numbers, which make no event in a scan but are what a reader comparing a ranking looks for.
func differences(old, fresh radar.Snapshot, rules diff.Rules) []radar.Event {
	result := diff.Compare(old, fresh, rules)
	titles := map[string]string{}
	for _, item := range result.Next.Items {
		titles[item.Key] = describe.Clip(cmp.Or(item.Fields.Get(radar.FieldTitle).String(), item.Key), 200)
	}
	events := result.Events
	for _, step := range result.Steps {
		if step.Quiet && !step.Old.IsNull() && !step.New.IsNull() {
			events = append(events, radar.Event{
				Type: radar.Modified, Item: step.Item, Title: titles[step.Item], Field: step.Field, FieldType: radar.TypeNumber, Old: step.Old, New: step.New,
			})
		}
	}
	return events
}
