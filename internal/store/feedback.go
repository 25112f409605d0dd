package store

import (
	"context"
	"time"
)

// Feedback is something that a reader did with an event.
type Feedback string

// The kinds of feedback: followed its link, said "not interesting", or chose "ignore this field".
const (
	Opened    Feedback = "opened"
	Dismissed Feedback = "dismissed"
	Noise     Feedback = "noise"
)

// AddFeedback records what a reader did with an event, if the event exists and it is not yet recorded.
func (tx Tx) AddFeedback(ctx context.Context, event int64, kind Feedback, at time.Time) error {
	return tx.run(ctx, `INSERT INTO feedback (event_id, kind, at) SELECT id, CAST($2 AS TEXT), CAST($3 AS BIGINT) FROM events WHERE id = $1 ON CONFLICT DO NOTHING`, event, kind, millis(at))
}

// DropFeedback takes back one thing that a reader did with an event.
func (tx Tx) DropFeedback(ctx context.Context, event int64, kind Feedback) error {
	return tx.run(ctx, `DELETE FROM feedback WHERE event_id = $1 AND kind = $2`, event, kind)
}

// CountFeedback counts the events since a moment that have a kind of feedback, whether or not an alert carried them.
func (r Reader) CountFeedback(ctx context.Context, kind Feedback, since time.Time) (count int, err error) {
	_, err = r.one(ctx, `SELECT COUNT(*) FROM feedback f CROSS JOIN events e WHERE f.kind = $1 AND e.id = f.event_id AND e.at >= $2`,
		list(kind, millis(since)), &count)
	return count, err
}

// Feedback returns what readers did with an event.
func (r Reader) Feedback(ctx context.Context, event int64) ([]Feedback, error) {
	return all(ctx, r.statements, `SELECT kind FROM feedback WHERE event_id = $1 ORDER BY at`, list(event), itself[Feedback])
}
