package store

import (
	"context"
	"math"
	"slices"

	"plfm-radar/internal/radar"
)

// MarkHandled gives an event a mark for each of some groups, in place of any earlier one. The empty group stands for all.
func (tx Tx) MarkHandled(ctx context.Context, event int64, groups []string, mark radar.Mark) error {
	for _, group := range groups {
		err := tx.run(ctx, `INSERT INTO handled (event_id, group_name, at, user_name, note) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (event_id, group_name) DO UPDATE SET at = excluded.at, user_name = excluded.user_name, note = excluded.note`,
			event, group, millis(mark.At), text(mark.By), text(mark.Note))
		if err != nil {
			return err
		}
	}
	return nil
}

// UnmarkHandled removes an event's marks for a user's groups, and returns those that had one.
func (tx Tx) UnmarkHandled(ctx context.Context, user radar.User, event int64) (groups []string, err error) {
	var c conditions
	c.ownOfEvent(user, event)
	return all(ctx, tx.statements, `DELETE FROM handled`+c.where()+` RETURNING group_name`, c.args, itself[string])
}

// marks returns, by event, the marks on the events from one id to another, oldest first.
func (r Reader) marks(ctx context.Context, first, last int64) (map[int64][]radar.Mark, error) {
	const query = `SELECT event_id, at, user_name, note FROM handled h WHERE event_id BETWEEN $1 AND $2 ORDER BY event_id, at`
	var event int64
	var mark radar.Mark
	marks := map[int64][]radar.Mark{}
	err := r.each(ctx, query, list(first, last), list(&event, moment(&mark.At), &mark.By, &mark.Note), func() error {
		mark.At = radar.Second(mark.At)
		if !slices.Contains(marks[event], mark) { // a member of two groups marks for both
			marks[event] = append(marks[event], mark)
		}
		return nil
	})
	return marks, err
}

// addMarks gives a page of events their marks, for a person's reader. What the radar sends out has none.
func (r Reader) addMarks(ctx context.Context, events []radar.Event) error {
	if r.whole == nil || len(events) == 0 {
		return nil
	}
	first, last := events[0].ID, events[len(events)-1].ID
	marks, err := r.marks(ctx, min(first, last), max(first, last))
	for i := range events {
		events[i].Handled = marks[events[i].ID]
	}
	return err
}

// MarkedEvents is Events with their marks.
func (r Reader) MarkedEvents(ctx context.Context, f Filter, visit func(radar.Event) error) error {
	marks, err := r.marks(ctx, 0, math.MaxInt64)
	if err != nil {
		return err
	}
	return r.Events(ctx, f, func(e radar.Event) error {
		e.Handled = marks[e.ID]
		return visit(e)
	})
}
