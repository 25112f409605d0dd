package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// An event is read if the one marker for all has passed it, or the mark of a filter that selects it.
const unmarked = `NOT EXISTS (SELECT 1 FROM read_marks m WHERE m.target IN ('', t.name) AND m.up_to >= e.id
	AND (m.group_name = '' AND e.level >= m.level
		OR EXISTS (SELECT 1 FROM verdicts v WHERE v.event_id = e.id AND v.group_name = m.group_name AND v.level >= m.level)))`

// ReadScope selects the events to mark as read, as in an EventQuery. Zero fields narrow nothing.
type ReadScope struct {
	Target, Group string
	Level         radar.Level
}

// IsAll reports whether it selects every event.
func (s ReadScope) IsAll() bool { return s.Target == "" && s.Group == "" && s.Level <= radar.Low }

// ReadUpTo returns the id up to which every event is read, or 0.
func (r Reader) ReadUpTo(ctx context.Context) (id int64, err error) {
	_, err = r.one(ctx, `SELECT value FROM counters WHERE name = 'read'`, nil, &id)
	return id, err
}

// readUpToIn returns an id up to which every event of a query is known to be read.
func (r Reader) readUpToIn(ctx context.Context, q EventQuery) (id int64, err error) {
	var target string
	if len(q.Targets) == 1 {
		target = q.Targets[0]
	}
	_, err = r.one(ctx, `SELECT MAX(up_to) FROM (SELECT value AS up_to FROM counters WHERE name = 'read'
		UNION ALL SELECT up_to FROM read_marks WHERE target IN ('', $1) AND group_name = $2 AND level <= $3) marks`,
		list(text(target), text(q.Group), int(max(q.Level, radar.Low))), optional(&id))
	return id, err
}

// IsUnread reports whether an event has yet to be marked as read.
func (r Reader) IsUnread(ctx context.Context, event int64) (bool, error) {
	return r.one(ctx, `SELECT 1`+fromEvents+` WHERE e.id = $1 AND e.id > (SELECT value FROM counters WHERE name = 'read') AND `+unmarked,
		list(event), new(int))
}

// MarkRead marks the events up to an id as read. The marker never moves back, nor past the newest event.
func (tx Tx) MarkRead(ctx context.Context, upTo int64) error {
	last, err := tx.LastEventID(ctx)
	if err != nil {
		return err
	}
	if err := tx.run(ctx, `DELETE FROM read_marks WHERE up_to <= $1`, upTo); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE counters SET value = $1 WHERE name = 'read' AND value < $1`, min(upTo, last))
}

// MarkReadIn is MarkRead for some of the events.
func (tx Tx) MarkReadIn(ctx context.Context, scope ReadScope, upTo int64) error {
	last, err := tx.LastEventID(ctx)
	if err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO read_marks (target, group_name, level, up_to) VALUES ($1, $2, $3, $4)
		ON CONFLICT (target, group_name, level) DO UPDATE SET up_to = excluded.up_to WHERE read_marks.up_to < excluded.up_to`,
		text(scope.Target), text(scope.Group), int(max(scope.Level, radar.Low)), min(upTo, last))
}
