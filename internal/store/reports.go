package store

import (
	"context"
	"time"
)

// ReportID names the daily or the weekly reports of a group.
type ReportID struct{ Group, Period string }

// ReportCursor is where a series of reports has got to.
type ReportCursor struct {
	// Event is the last one covered, and At when that was; at first, when the group was first seen.
	Event int64
	At    time.Time
}

// ReportCursors returns them all.
func (r Reader) ReportCursors(ctx context.Context) (map[ReportID]ReportCursor, error) {
	cursors := map[ReportID]ReportCursor{}
	var id ReportID
	var cursor ReportCursor
	err := r.each(ctx, `SELECT group_name, period, event_id, at FROM report_cursors`, nil,
		list(&id.Group, &id.Period, &cursor.Event, moment(&cursor.At)), func() error { cursors[id] = cursor; return nil })
	return cursors, err
}

// MoveReportCursor sets a cursor, or returns ErrConflict if it is no longer at from. A new one is at the zero cursor.
func (tx Tx) MoveReportCursor(ctx context.Context, id ReportID, from, to ReportCursor) error {
	changed, err := tx.exec(ctx, `INSERT INTO report_cursors (group_name, period, event_id, at) VALUES ($1, $2, $3, $4) ON CONFLICT (group_name, period)
		DO UPDATE SET event_id = excluded.event_id, at = excluded.at WHERE report_cursors.event_id = $5 AND report_cursors.at = $6`,
		id.Group, id.Period, to.Event, millis(to.At), from.Event, millis(from.At))
	if err == nil && changed == 0 {
		return ErrConflict
	}
	return err
}

// EventRange is the events with an id above After, and up to Last.
type EventRange struct{ After, Last int64 }

// Pages cuts a range into short ones, so that a long read neither holds a connection nor fills the memory.
func (e EventRange) Pages(yield func(EventRange) bool) {
	const size = 500
	for after := e.After; after < e.Last; after += size {
		if !yield(EventRange{after, min(after+size, e.Last)}) {
			return
		}
	}
}

// EventsAfter returns the range of the events that follow the one with an id.
func (r Reader) EventsAfter(ctx context.Context, id int64) (EventRange, error) {
	events := EventRange{After: id}
	_, err := r.one(ctx, `SELECT MAX(id) FROM events`, nil, optional(&events.Last))
	events.Last = max(events.Last, id)
	return events, err
}

// EventsDuring returns a range that holds every event of a span. It holds others too, from the hours at its ends and around a change of the clock.
func (r Reader) EventsDuring(ctx context.Context, since, until time.Time) (events EventRange, err error) {
	_, err = r.one(ctx, `SELECT MIN(first_id) - 1, MAX(last_id) FROM event_hours WHERE hour >= $1 AND hour <= $2`, list(eventHour(since), eventHour(until)),
		optional(&events.After), optional(&events.Last))
	return events, err
}

// GroupPage returns the start of a range, up to where it holds some number of a group's events.
func (r Reader) GroupPage(ctx context.Context, group string, events EventRange, size int) (EventRange, error) {
	_, err := r.one(ctx, `SELECT event_id FROM verdicts WHERE group_name = $3 AND event_id > $1 AND event_id <= $2 ORDER BY event_id LIMIT 1 OFFSET $4`,
		list(events.After, events.Last, group, size-1), &events.Last)
	return events, err
}

// GroupEvents streams the events in a range that a group judged, as it sees them, oldest first.
func (r Reader) GroupEvents(ctx context.Context, group string, events EventRange, visit func(Judged) error) error {
	return stream(ctx, r.statements, selectJudged+fromEvents+joinVerdicts+` WHERE v.event_id > $1 AND v.event_id <= $2 AND v.group_name = $3 ORDER BY v.event_id`,
		list(events.After, events.Last, group), judgedColumns, visit)
}
