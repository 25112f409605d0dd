package store

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// inPage follows a column of ids, in a query whose first argument is one of pagesOf.
const inPage = ` IN (SELECT CAST(key AS BIGINT) FROM json_each($1))`

// pagesOf returns the ids of some targets' rows in a table, above one id and up to another, as sets in rising order.
// They are short, so that a long read neither holds a connection nor fills the memory.
func (r Reader) pagesOf(ctx context.Context, table string, targets []string, after, last int64) (pages []string, err error) {
	const size = 500
	rows, err := r.rowsOfTargets(ctx, targets)
	if err != nil {
		return nil, err
	}
	query := `SELECT o.id FROM json_each($1) k CROSS JOIN ` + table + ` o WHERE o.target_id = CAST(k.key AS BIGINT) AND o.id > $2 AND o.id <= $3`
	ids, err := all(ctx, r.statements, query, list(numberSet(rows), after, last), itself[int64])
	slices.Sort(ids)
	for page := range slices.Chunk(ids, size) {
		pages = append(pages, numberSet(page))
	}
	return pages, err
}

// EventsOf streams the events of some targets in a range, oldest first, each with where it went. Visit may query.
func (r Reader) EventsOf(ctx context.Context, targets []string, during EventRange, visit func(radar.Event, []Routing) error) error {
	pages, err := r.pagesOf(ctx, "events", targets, during.After, during.Last)
	if err != nil {
		return err
	}
	for _, page := range pages {
		events, err := all(ctx, r.statements, selectEvent+fromEvents+` WHERE e.id`+inPage+` ORDER BY e.id`, list(page), eventColumns)
		if err != nil {
			return err
		}
		routings, err := r.routings(ctx, page)
		if err != nil {
			return err
		}
		for _, e := range events {
			if err := visit(e, routings[e.ID]); err != nil {
				return err
			}
		}
	}
	return nil
}

// ItemsOf streams the items of some targets that were first seen in a span, in the order they were stored. Visit may query.
func (r Reader) ItemsOf(ctx context.Context, targets []string, since, until time.Time, visit func(Item) error) error {
	var after, last int64
	_, err := r.one(ctx, `SELECT MIN(id) - 1, MAX(id) FROM items WHERE first_seen >= $1 AND first_seen < $2`, list(millis(since), millis(until)), optional(&after), optional(&last))
	if err != nil {
		return err
	}
	pages, err := r.pagesOf(ctx, "items", targets, after, last)
	if err != nil {
		return err
	}
	for _, page := range pages {
		const query = `SELECT t.name, i.fields, i.id, i.first_seen, i.repost_of` + fromItems + ` WHERE i.id` + inPage + ` ORDER BY i.id`
		items, err := all(ctx, r.statements, query, list(page), func(i *Item) []any {
			return list(&i.Target, packed(&i.Fields), &i.ID, moment(&i.FirstSeen), optional(&i.RepostOf))
		})
		if err != nil {
			return err
		}
		for _, item := range items {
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

// routings returns the deliveries of each event of a page, but for those that were skipped.
func (r Reader) routings(ctx context.Context, page string) (map[int64][]Routing, error) {
	const query = `SELECT event_id, channel, group_name, alert_id, reminder FROM deliveries WHERE status <> 'skipped' AND event_id` + inPage
	byEvent := map[int64][]Routing{}
	var x Routing
	err := r.each(ctx, query, list(page), list(&x.Event, &x.Channel, &x.Group, optional(&x.Alert), &x.Reminder), func() error {
		byEvent[x.Event] = append(byEvent[x.Event], x)
		return nil
	})
	return byEvent, err
}

// Tellings returns the deliveries by which a channel heard of a story, or is about to.
func (r Reader) Tellings(ctx context.Context, channel string, story int64) ([]radar.Delivery, error) {
	return all(ctx, r.statements, selectDelivery+fromEvents+joinDeliveries+` WHERE d.story_id = $1 AND d.story_id IS NOT NULL AND d.channel = $2 AND d.status <> 'skipped'`,
		list(story, channel), deliveryColumns)
}
