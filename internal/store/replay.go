package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// decodedIf reads a packed column only for the rows that are wanted, since decoding is most of a row's cost.
func decodedIf[T any](wanted func() bool, into *T) column[[]byte] {
	return func(data []byte) error {
		if !wanted() {
			return nil
		}
		return packed(into)(data)
	}
}

// EventsOf returns the events of the wanted targets in a range, oldest first.
func (r Reader) EventsOf(ctx context.Context, wanted func(target string) bool, events EventRange) (found []radar.Event, err error) {
	err = stream(ctx, r.statements, `SELECT t.name, e.body, e.id, e.at, e.type, e.item, e.field, e.level`+fromEvents+` WHERE e.id > $1 AND e.id <= $2 ORDER BY e.id`,
		list(events.After, events.Last),
		func(e *radar.Event) []any {
			body := bodyColumn{decodedIf(func() bool { return wanted(e.Target) }, (*radar.StoredEvent)(e)), e}
			return list(&e.Target, body, &e.ID, moment(&e.At), &e.Type, &e.Item, &e.Field, &e.Level)
		},
		func(e radar.Event) error {
			if wanted(e.Target) {
				found = append(found, e)
			}
			return nil
		})
	return found, err
}

// ItemsOf streams the items of the wanted targets that were first seen in a span, in the order they were stored. Visit may query.
func (r Reader) ItemsOf(ctx context.Context, wanted func(target string) bool, since, until time.Time, visit func(Item) error) error {
	var after, last int64
	_, err := r.one(ctx, `SELECT MIN(id) - 1, MAX(id) FROM items WHERE first_seen >= $1 AND first_seen < $2`, list(millis(since), millis(until)), optional(&after), optional(&last))
	if err != nil {
		return err
	}
	for page := range (EventRange{after, last}).Pages {
		const query = `SELECT t.name, i.fields, i.id, i.first_seen, i.repost_of` + fromItems + ` WHERE i.id > $1 AND i.id <= $2 ORDER BY i.id`
		items, err := all(ctx, r.statements, query, list(page.After, page.Last), func(i *Item) []any {
			fields := decodedIf(func() bool { return wanted(i.Target) }, &i.Fields)
			return list(&i.Target, fields, &i.ID, moment(&i.FirstSeen), optional(&i.RepostOf))
		})
		if err != nil {
			return err
		}
		for _, item := range items {
			if !wanted(item.Target) {
				continue
			}
			if err := visit(item); err != nil {
				return err
			}
		}
	}
	return nil
}

// Routing is where a stored event went.
type Routing struct {
	Event          int64
	Channel, Group string
	// Alert is the row of the alert that took it, or 0 while it waits.
	Alert    int64
	Reminder bool
}

// Routings returns the deliveries of the events in a range, but for those that were skipped.
func (r Reader) Routings(ctx context.Context, events EventRange) ([]Routing, error) {
	return all(ctx, r.statements, `SELECT event_id, channel, group_name, alert_id, reminder FROM deliveries
		WHERE event_id > $1 AND event_id <= $2 AND status <> 'skipped'`, list(events.After, events.Last),
		func(x *Routing) []any { return list(&x.Event, &x.Channel, &x.Group, optional(&x.Alert), &x.Reminder) })
}

// Tellings returns the deliveries by which a channel heard of a story, or is about to.
func (r Reader) Tellings(ctx context.Context, channel string, story int64) ([]radar.Delivery, error) {
	return all(ctx, r.statements, selectDelivery+fromEvents+joinDeliveries+` WHERE d.story_id = $1 AND d.story_id IS NOT NULL AND d.channel = $2 AND d.status <> 'skipped'`,
		list(story, channel), deliveryColumns)
}
