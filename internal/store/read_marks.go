package store

import (
	"context"
	"strings"

	"plfm-radar/internal/radar"
)

// An event is read once one of the person's marks has passed it, if that mark's filter selects it. The owner is user 0.
const unmarked = `NOT EXISTS (SELECT 1 FROM read_marks m WHERE m.user_id = ? AND m.target IN ('', t.name) AND m.up_to >= e.id
	AND (m.group_name = '' AND e.level >= m.level
		OR EXISTS (SELECT 1 FROM verdicts v WHERE v.event_id = e.id AND v.group_name = m.group_name AND v.level >= m.level)))`

// ReadScope selects the events to mark as read, as in an EventQuery. Zero fields narrow nothing.
type ReadScope struct {
	Target, Group string
	Level         radar.Level
}

// IsAll reports whether it selects every event.
func (s ReadScope) IsAll() bool { return s.Target == "" && s.Group == "" && s.Level <= radar.Low }

// ReadUpTo returns the id up to which the reader's person has read every event, or 0.
func (r Reader) ReadUpTo(ctx context.Context) (int64, error) { return r.readUpToIn(ctx, EventQuery{}) }

// readUpToIn returns an id up to which every event of a query is known to be read.
func (r Reader) readUpToIn(ctx context.Context, q EventQuery) (id int64, err error) {
	_, err = r.one(ctx, `SELECT MAX(up_to) FROM read_marks WHERE user_id = $1 AND target IN ('', $2)
		AND (group_name = $3 AND level <= $4 OR group_name = '' AND level = $5)`,
		list(r.user, text(q.onlyTarget()), text(q.Group), int(max(q.Level, radar.Low)), int(radar.Low)), optional(&id))
	return id, err
}

// IsUnread reports whether the reader's person has yet to mark an event as read.
func (r Reader) IsUnread(ctx context.Context, event int64) (bool, error) {
	return r.one(ctx, `SELECT 1`+fromEvents+` WHERE e.id = $1 AND `+strings.Replace(unmarked, "?", "$2", 1), list(event, r.user), new(int))
}

// MarkRead marks for a user the events of a scope, up to an id, as read. A mark never moves back, nor past the newest event.
func (tx Tx) MarkRead(ctx context.Context, user int64, scope ReadScope, upTo int64) error {
	last, err := tx.LastEventID(ctx)
	if err != nil {
		return err
	}
	upTo = min(upTo, last)
	if scope.IsAll() {
		if err := tx.run(ctx, `DELETE FROM read_marks WHERE user_id = $1 AND up_to <= $2`, user, upTo); err != nil {
			return err
		}
	}
	return tx.run(ctx, `INSERT INTO read_marks (user_id, target, group_name, level, up_to) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (user_id, target, group_name, level) DO UPDATE SET up_to = excluded.up_to WHERE read_marks.up_to < excluded.up_to`,
		user, text(scope.Target), text(scope.Group), int(max(scope.Level, radar.Low)), upTo)
}
