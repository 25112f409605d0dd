package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

const (
	selectDelivery = `SELECT d.id, e.id, e.type, e.at, t.name, d.channel, d.group_name, d.level, d.topic, d.status, d.hold, d.reminder, d.note, d.about`
	joinDeliveries = ` JOIN deliveries d ON d.event_id = e.id`
	fromWaiting    = fromEvents + joinDeliveries + ` WHERE d.channel = $1 AND d.status = 'waiting'`
)

func deliveryColumns(d *radar.Delivery) []any {
	return list(&d.ID, &d.Event, &d.Type, moment(&d.At), &d.Target, &d.Channel, &d.Group, &d.Level, &d.Topic, &d.Status,
		moment(&d.Hold), &d.Reminder, packed(&d.Note), &d.Story)
}

// AddDelivery puts an event on its way to a channel, or records why it is not. Original is the first copy of its item, or 0.
func (tx Tx) AddDelivery(ctx context.Context, d radar.Delivery, original int64) error {
	err := tx.run(ctx, `INSERT INTO deliveries (event_id, channel, group_name, story_id, level, topic, status, hold, reminder, note, about)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		d.Event, d.Channel, d.Group, idOrNull(original), int(d.Level), text(d.Topic),
		d.Status, millis(d.Hold), d.Reminder, phrase(d.Note), d.Story)
	if err != nil || d.Status != radar.DeliveryWaiting {
		return err
	}
	return tx.wake(ctx, d.Channel)
}

// Told returns the groups of the events by which a channel has heard of a story, or is about to, whatever the language model may say.
func (r Reader) Told(ctx context.Context, channel string, story int64) (groups []string, err error) {
	return all(ctx, r.statements, `SELECT DISTINCT v.group_name FROM deliveries d CROSS JOIN verdicts v
		WHERE d.story_id = $1 AND d.story_id IS NOT NULL AND d.channel = $2 AND d.status <> 'skipped'
		AND NOT (`+inQuestion+`) AND v.event_id = d.event_id`, list(story, channel), itself[string])
}

// HeardOf returns the first event by which an alert to a channel told of any item of a story.
func (r Reader) HeardOf(ctx context.Context, channel string, story int64) (first radar.Event, heard bool, err error) {
	heard, err = r.one(ctx, selectEvent+fromEvents+` WHERE e.id = (SELECT MIN(event_id + 0) FROM deliveries
		WHERE story_id IN (SELECT id FROM items WHERE story_id = $1 UNION SELECT CAST($1 AS BIGINT))
		AND story_id IS NOT NULL AND channel = $2 AND status = 'taken')`, list(story, channel), eventColumns(&first)...)
	return first, heard, err
}

// Waiting returns the deliveries that no alert has taken yet, oldest first.
func (r Reader) Waiting(ctx context.Context, channel string) ([]radar.Delivery, error) {
	return all(ctx, r.statements, selectDelivery+fromWaiting+` ORDER BY d.id`, list(channel), deliveryColumns)
}

// Reminded returns, by id, the Health and Paused of the targets that a channel is due to be reminded of.
func (r Reader) Reminded(ctx context.Context, channel string, now time.Time) (map[string]radar.Status, error) {
	statuses := map[string]radar.Status{}
	var s radar.Status
	err := r.each(ctx, `SELECT t.name, t.health, t.paused`+fromWaiting+` AND d.reminder AND d.hold <= $2`, list(channel, millis(now)),
		list(&s.Target, &s.Health, &s.Paused), func() error { statuses[s.Target] = s; return nil })
	return statuses, err
}

// SettleDelivery stores a waiting delivery's new status and note, and the alert that took it, or 0.
func (tx Tx) SettleDelivery(ctx context.Context, d radar.Delivery, alert int64) error {
	return tx.run(ctx, `UPDATE deliveries SET status = $2, note = $3, alert_id = $4 WHERE id = $1`, d.ID, d.Status, phrase(d.Note), idOrNull(alert))
}

// AlertEvents returns the events that an alert carries, oldest first.
func (r Reader) AlertEvents(ctx context.Context, alert int64) ([]radar.Event, error) {
	var events []radar.Event
	err := stream(ctx, r.statements, selectJudged+fromEvents+joinVerdicts+joinDeliveries+` AND d.group_name = v.group_name
		WHERE d.alert_id = $1 AND d.alert_id IS NOT NULL ORDER BY e.id`, list(alert), judgedColumns,
		func(j Judged) error { events = append(events, j.Event); return nil })
	return events, err
}

// Fate is a delivery with the alert that took it, if one has.
type Fate struct {
	radar.Delivery
	AlertID     string
	AlertStatus radar.AlertStatus
	AlertError  radar.Phrase
	SentAt      time.Time
}

// Fates says what became of an event on each channel.
func (r Reader) Fates(ctx context.Context, event int64) ([]Fate, error) {
	if r.ofSomeGroups() {
		return r.sharedFates(ctx, event)
	}
	return r.fates(ctx, event)
}

func (r Reader) fates(ctx context.Context, event int64) ([]Fate, error) {
	return all(ctx, r.statements, selectDelivery+`, a.uid, a.status, a.error, a.sent_at`+fromEvents+joinDeliveries+
		` LEFT JOIN alerts a ON a.id = d.alert_id WHERE e.id = $1 AND NOT d.reminder ORDER BY d.id`, list(event),
		func(f *Fate) []any {
			return append(deliveryColumns(&f.Delivery), optional(&f.AlertID), optional(&f.AlertStatus), packed(&f.AlertError), moment(&f.SentAt))
		})
}
