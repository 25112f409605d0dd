package store

import (
	"context"
	"math"
	"time"
)

// EventRange is the events with an id above After, and up to Last.
type EventRange struct{ After, Last int64 }

// EventsAfter returns the range of the events that follow the one with an id.
func (r Reader) EventsAfter(ctx context.Context, id int64) (EventRange, error) {
	last, err := r.LastEventID(ctx)
	return EventRange{id, max(last, id)}, err
}

// EventsDuring returns a range that holds every event of a span. It holds others too, from the hours at its ends and around a change of the clock.
// A zero until leaves the span open.
func (r Reader) EventsDuring(ctx context.Context, since, until time.Time) (events EventRange, err error) {
	lastHour := int64(math.MaxInt64)
	if !until.IsZero() {
		lastHour = eventHour(until)
	}
	_, err = r.one(ctx, `SELECT MIN(first_id) - 1, MAX(last_id) FROM event_hours WHERE hour >= $1 AND hour <= $2`, list(eventHour(since), lastHour),
		optional(&events.After), optional(&events.Last))
	return events, err
}

// LastEventID returns the id of the newest event, or 0. It is a bound, and the same for every reader.
func (r Reader) LastEventID(ctx context.Context) (id int64, err error) {
	_, err = r.unnarrowed().one(ctx, `SELECT MAX(id) FROM events`, nil, optional(&id))
	return id, err
}
