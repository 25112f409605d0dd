package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"
)

// Pulse returns a short text that differs once an event is recorded, an alert
// is made or tried, or a target is scanned for the first time or changes health.
func (r Reader) Pulse(ctx context.Context) (string, error) {
	var event, alert, unsent, tries, unwell int64
	newest := `(SELECT MAX(id) FROM events), (SELECT MAX(id) FROM alerts)`
	if r.ofSomeGroups() { // whose newest may lie far back; a waiting delivery ends with each new alert
		newest = `(SELECT MAX(event_id) FROM verdicts), (SELECT COUNT(*) FROM deliveries WHERE status = 'waiting')`
	}
	_, err := r.one(ctx, `SELECT `+newest+`, COUNT(*), CAST(SUM(attempts) AS BIGINT),
		(SELECT COUNT(*) FROM targets WHERE health <> 'ok') FROM alerts WHERE status <> 'sent'`, nil,
		optional(&event), optional(&alert), &unsent, optional(&tries), &unwell)
	return fmt.Sprint(event, alert, unsent, tries, unwell), err
}

// CountFailedAlerts counts the alerts that were given up on.
func (r Reader) CountFailedAlerts(ctx context.Context) (count int, err error) {
	_, err = r.one(ctx, `SELECT COUNT(*) FROM alerts WHERE `+failed, nil, &count)
	return count, err
}

// NumbersOf names the fields of an item, or with no item of the page, that have a series, oldest series first.
// A limit of 0 means all.
func (r Reader) NumbersOf(ctx context.Context, target, item string, limit int) ([]string, error) {
	key, err := r.storedKey(ctx, target, item)
	if err != nil {
		return nil, err
	}
	return all(ctx, r.statements, `SELECT field FROM series WHERE target_id = (SELECT id FROM targets WHERE name = $1) AND key_hash = $2 ORDER BY id LIMIT $3`,
		list(text(target), hash(key), cmp.Or(limit, math.MaxInt32)), itself[string])
}

// FirstSnapshotAt returns when a target's history begins; zero if it has none.
func (r Reader) FirstSnapshotAt(ctx context.Context, target int64) (at time.Time, err error) {
	_, err = r.one(ctx, `SELECT MIN(at) FROM snapshots WHERE target_id = $1`, list(target), moment(&at))
	return at, err
}
