package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// Feedback is something that a reader did with an event.
type Feedback string

// The kinds of feedback: followed its link, said "not interesting", or chose "ignore this field".
const (
	Opened    Feedback = "opened"
	Dismissed Feedback = "dismissed"
	Noise     Feedback = "noise"
)

// AddFeedback records what a reader did with an event, for those of their groups that judged it and have no such record.
func (tx Tx) AddFeedback(ctx context.Context, user radar.User, event int64, kind Feedback, at time.Time) error {
	c := conditions{args: list(kind, millis(at))}
	c.ownOfEvent(user, event)
	return tx.run(ctx, `INSERT INTO feedback (event_id, group_name, kind, at)
		SELECT event_id, group_name, CAST($1 AS TEXT), CAST($2 AS BIGINT) FROM verdicts`+c.where()+` ON CONFLICT DO NOTHING`, c.args...)
}

// DropFeedback takes back, for a reader's groups, one thing that was done with an event.
func (tx Tx) DropFeedback(ctx context.Context, user radar.User, event int64, kind Feedback) error {
	var c conditions
	c.add(true, "kind = ?", kind)
	c.ownOfEvent(user, event)
	return tx.run(ctx, `DELETE FROM feedback`+c.where(), c.args...)
}

// ownOfEvent picks those of an event's rows that are of a user's groups.
func (c *conditions) ownOfEvent(user radar.User, event int64) {
	c.add(true, "event_id = ?", event)
	if !user.AllGroups {
		c.clauses = append(c.clauses, "group_name IN "+c.texts(user.Groups))
	}
}

// CountFeedback counts the events since a moment that have a kind of feedback, whether or not an alert carried them.
func (r Reader) CountFeedback(ctx context.Context, kind Feedback, since time.Time) (count int, err error) {
	_, err = r.one(ctx, `SELECT COUNT(DISTINCT e.id) FROM feedback f CROSS JOIN events e
		WHERE f.kind = $1 AND e.id = f.event_id AND e.at >= $2`,
		list(kind, millis(since)), &count)
	return count, err
}

// Feedback returns what readers did with an event.
func (r Reader) Feedback(ctx context.Context, event int64) ([]Feedback, error) {
	return all(ctx, r.statements, `SELECT kind FROM feedback WHERE event_id = $1 GROUP BY kind ORDER BY MIN(at)`,
		list(event), itself[Feedback])
}
