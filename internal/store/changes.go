package store

import "context"

// The counters whose steps are noted in the table of changes.
const (
	planCounter     = "plan"
	scheduleCounter = "schedule"
)

// Only so many steps are kept, and only those about so many definitions. Whoever misses one rereads everything.
const keptSteps, largestStep = 10_000, 1000

// Changes is what has happened to the plan or the schedule since some generation.
type Changes struct {
	Generation int64
	// Known is false if too much has happened to be listed.
	Known bool
	// Definitions are as they are now, each once. One that is not stored has only its kind and name.
	Definitions []Definition
}

// PlanChanges returns the definitions that were stored or removed after a generation.
func (r Reader) PlanChanges(ctx context.Context, since int64) (Changes, error) {
	return r.changes(ctx, planCounter, since)
}

// ScheduleChanges is PlanChanges for the schedule, which also counts pauses and requests to scan now.
// It may name a search's term.
func (r Reader) ScheduleChanges(ctx context.Context, since int64) (Changes, error) {
	return r.changes(ctx, scheduleCounter, since)
}

// changes makes one query, so that all of its answer is of one moment.
func (r Reader) changes(ctx context.Context, counter string, since int64) (changes Changes, err error) {
	const query = `SELECT n.value, c.generation, c.kind, c.name, d.origin, d.position, d.body FROM counters n
		LEFT JOIN changes c ON c.counter = n.name AND c.generation > $2
		LEFT JOIN definitions d ON d.kind = c.kind AND d.name = c.name
		WHERE n.name = $1`
	var step int64
	var d Definition
	columns := list(&changes.Generation, optional(&step), optional(&d.Kind), optional(&d.Name),
		optional(&d.Origin), optional(&d.Position), optional(&d.Body))
	steps, listed := map[int64]bool{}, map[Definition]bool{}
	err = r.each(ctx, query, list(counter, since), columns, func() error {
		if step > 0 {
			steps[step] = true
		}
		if step > 0 && !listed[d] {
			listed[d] = true
			changes.Definitions = append(changes.Definitions, d)
		}
		return nil
	})
	changes.Known = int64(len(steps)) == changes.Generation-since
	return changes, err
}

// step raises a counter, and notes what about.
func (tx Tx) step(ctx context.Context, counter string, about ...Definition) error {
	var generation int64
	_, err := tx.one(ctx, `UPDATE counters SET value = value + 1 WHERE name = $1 RETURNING value`, list(counter), &generation)
	if err != nil {
		return err
	}
	for _, d := range about {
		err := tx.run(ctx, `INSERT INTO changes (counter, generation, kind, name) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			counter, generation, d.Kind, d.Name)
		if err != nil {
			return err
		}
	}
	return tx.run(ctx, `DELETE FROM changes WHERE counter = $1 AND generation <= $2`, counter, generation-keptSteps)
}
