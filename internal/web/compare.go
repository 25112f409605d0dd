package web

import (
	"slices"
	"time"

	"plfm-radar/internal/diff"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const maxDifferences = 300

type comparePage struct {
	header
	Period period
	// Began is set if the earlier moment lies before the history, whose start then stands in for it.
	Began time.Time
	// Known is false if there is no snapshot by the later moment.
	Known bool
	Rows  []row
	More  int
}

func (v *visit) compare() (err error) {
	var page comparePage
	if page.header, err = v.header("/compare"); err != nil {
		return err
	}
	if page.Period, err = v.period("24h", longLengths); err != nil {
		return err
	}
	since := page.Period.Since
	began, err := v.Store.FirstSnapshotAt(v.ctx, page.Status.Row)
	if err != nil {
		return err
	}
	if since.Before(began) {
		since, page.Began = began, began
	}
	var old, fresh store.Snapshot
	if old, _, err = v.Store.SnapshotAt(v.ctx, page.ID, since); err != nil {
		return err
	}
	if fresh, page.Known, err = v.Store.SnapshotAt(v.ctx, page.ID, page.Period.Until); err != nil {
		return err
	}
	if page.Known {
		events := differences(old.Snapshot, fresh.Snapshot, diff.Rules{Shape: page.Extractor.Shape(), Ignore: page.Ignore})
		page.More = max(len(events)-maxDifferences, 0)
		for _, e := range events[:len(events)-page.More] {
			e.Target = page.ID
			page.Rows = append(page.Rows, v.briefRow(e, allPassages))
		}
	}
	return v.render("compare", page)
}

// differences returns the events between two snapshots, and then the moves of
// quiet numbers, which make no event in a scan but are what a reader comparing a ranking looks for.
func differences(old, fresh radar.Snapshot, rules diff.Rules) []radar.Event {
	result := diff.Compare(old, fresh, rules)
	titles := map[string]string{}
	for _, item := range result.Next.Items {
		titles[item.Key] = titleOf(item.Key, item.Fields)
	}
	events := slices.Clone(result.Events)
	for _, step := range result.Steps {
		if step.Quiet && !step.Old.IsNull() && !step.New.IsNull() {
			events = append(events, radar.Event{
				Type: radar.Modified, Item: step.Item, Title: titles[step.Item], Field: step.Field, FieldType: radar.TypeNumber, Old: step.Old, New: step.New,
			})
		}
	}
	return events
}
