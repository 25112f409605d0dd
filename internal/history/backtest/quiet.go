package backtest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// pointsAtOnce is how long a stretch of one target's series is held in memory.
const pointsAtOnce = 6 * time.Hour

// withoutSpikes hides a number's recent steps. Its spikes are stored already, and looking again would take a query a step.
type withoutSpikes struct{ judge.Past }

func (withoutSpikes) Recent(string, string, time.Time, int) []radar.Point { return nil }

// crossing has verdicts if the step from e.Old to e.New makes a `when` rule come true.
func (r *replay) crossing(t *config.Target, past judge.Past, e radar.Event, record radar.Fields) ruling {
	court := r.court(t, withoutSpikes{past})
	e, verdicts := court.Quiet(stepOf(e), record, e)
	r.noteFaults(court)
	return ruling{e, verdicts}
}

// quietAsOf returns the staged record of an event, with its quiet numbers as they stood after that scan.
func (r *replay) quietAsOf(ctx context.Context, t *config.Target, e radar.Event,
	valueBefore func(context.Context, store.SeriesID, time.Time) (radar.Value, error),
) (record radar.Fields, err error) {
	record = r.scene.records[e.Item]
	for name, trait := range traits(t, e.Item) {
		if !trait.Quiet || t.Ignore.Covers(name) {
			continue
		}
		record = diff.WithNumbers(record, diff.FieldPath(name), func(series string) radar.Value {
			value, failure := valueBefore(ctx, store.SeriesID{Target: t.ID, Item: e.Item, Field: series}, e.At.Add(time.Millisecond))
			err = cmp.Or(err, failure)
			return value
		})
	}
	return record, err
}

// findCrossings replays the steps of quiet numbers, which mostly left no event, wherever a rule could make one.
func (r *replay) findCrossings(ctx context.Context) error {
	first, err := r.reader.FirstScan(ctx)
	if err != nil || first.IsZero() {
		return err
	}
	if first.Before(r.start) {
		first = r.start
	}
	for _, t := range r.plan.Targets() {
		w := walk{replay: r, target: t, values: map[store.SeriesID]radar.Value{}}
		if shape := t.Judging.Shape; !r.wanted(t.ID) || !hasRules(t) || len(w.quietFields(shape.Fields))+len(w.quietFields(shape.ItemFields)) == 0 {
			continue
		}
		if err := w.run(ctx, first); err != nil {
			return err
		}
	}
	slices.SortStableFunc(r.crossings, func(a, b ruling) int { return a.At.Compare(b.At) })
	return nil
}

// walk follows the quiet numbers of one target.
type walk struct {
	*replay
	target *config.Target
	// values holds the latest of each series met so far, while it has one.
	values map[store.SeriesID]radar.Value
	// stored marks the steps that did make an event, which is judged in its own turn.
	stored map[moment]bool
}

type moment struct {
	item, field string
	at          int64
}

func (w *walk) quietFields(fields map[string]radar.Trait) (names []string) {
	for name, trait := range fields {
		if trait.Quiet && !w.target.Ignore.Covers(name) {
			names = append(names, name)
		}
	}
	return names
}

func (w *walk) isQuiet(item, field string) bool {
	return traits(w.target, item)[diff.TopField(field)].Quiet && !w.target.Ignore.CoversPath(field)
}

func (w *walk) run(ctx context.Context, since time.Time) error {
	w.stored = map[moment]bool{}
	err := w.reader.Events(ctx, store.Filter{Target: w.target.ID, Since: since, Until: w.end}, func(e radar.Event) error {
		if w.isQuiet(e.Item, e.Field) {
			w.stored[moment{e.Item, e.Field, e.At.UnixMilli()}] = true
		}
		return nil
	})
	for ; err == nil && since.Before(w.end); since = since.Add(pointsAtOnce) {
		var points []store.Point
		err = w.reader.Points(ctx, store.Filter{Target: w.target.ID, Since: since, Until: since.Add(pointsAtOnce)}, func(p store.Point) error {
			if w.isQuiet(p.Item, p.Field) && p.At.Before(w.end) {
				points = append(points, p)
			}
			return nil
		})
		for _, scanned := range radar.GroupBy(points, func(p store.Point) int64 { return p.At.UnixMilli() }) {
			if err == nil {
				err = w.scan(ctx, scanned)
			}
		}
	}
	return err
}

// value returns what a series held before a scan, or after it once the scan's points are in.
func (w *walk) value(ctx context.Context, id store.SeriesID, before time.Time) (v radar.Value, err error) {
	v, known := w.values[id]
	if !known {
		if v, err = w.valueBefore(ctx, id, before); !v.IsNull() {
			w.values[id] = v
		}
	}
	return v, err
}

// scan judges the steps of one scan, once all of them have been applied.
func (w *walk) scan(ctx context.Context, points []store.Point) error {
	at := points[0].At
	var steps []radar.Event
	for _, p := range points {
		id := store.SeriesID{Target: p.Target, Item: p.Item, Field: p.Field}
		old, err := w.value(ctx, id, at)
		if err != nil {
			return err
		}
		if w.values[id] = p.Value; p.Value.IsNull() {
			delete(w.values, id)
		} else if !old.IsNull() && !old.Equal(p.Value) && !w.stored[moment{p.Item, p.Field, at.UnixMilli()}] {
			steps = append(steps, radar.Event{At: at, Target: p.Target, Item: p.Item, Field: p.Field, Old: old, New: p.Value})
		}
	}
	past := scan.NewPast(ctx, w.reader, w.target.ID)
	for _, e := range steps {
		if err := w.stage(ctx, e.Target, at); err != nil {
			return err
		}
		record, err := w.quietAsOf(ctx, w.target, e, w.value)
		if err != nil {
			return err
		}
		if found := w.crossing(w.target, past, e, record); len(found.verdicts) > 0 {
			w.crossings = append(w.crossings, found)
		}
	}
	return past.Err
}
