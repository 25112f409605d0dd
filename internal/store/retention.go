package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// Retention is how long each part of the history is kept. Zero is for ever.
type Retention struct {
	Events, Snapshots, Series, Alerts, Audit time.Duration
	// Scans and FailedScans then become daily totals.
	Scans, FailedScans time.Duration
	// Items count from when they left the page. They and Replies then go to the archive.
	Items, Replies time.Duration
	// ThinAfter is the age from which dense series keep only their hourly extremes.
	ThinAfter time.Duration
	// IsPrice picks the series that are never thinned.
	IsPrice func(SeriesID) bool
}

// cutoff is the moment before which rows go; 0, which no row is before, if they are kept for ever.
func cutoff(now time.Time, keep time.Duration) int64 {
	if keep == 0 {
		return 0
	}
	return millis(now.Add(-keep))
}

// dropEvents deletes old events with all that hangs on them, but none that still has to be sent.
func (tx Tx) dropEvents(ctx context.Context, before int64) (int64, error) {
	ids, err := all(ctx, tx.statements, `SELECT id FROM events e WHERE at < $1 AND NOT EXISTS (SELECT 1 FROM deliveries d LEFT JOIN alerts a ON a.id = d.alert_id
		WHERE d.event_id = e.id AND (d.status = 'waiting' OR a.status IN ('pending', 'failed'))) LIMIT $2`,
		list(before, tidyStep), itself[int64])
	if err != nil {
		return 0, err
	}
	if err := tx.dropEventWords(ctx, ids...); err != nil {
		return 0, err
	}
	return tx.dropEach(ctx, ids, `DELETE FROM deliveries WHERE event_id = $1`, `DELETE FROM verdicts WHERE event_id = $1`,
		`DELETE FROM feedback WHERE event_id = $1`, `DELETE FROM handled WHERE event_id = $1`, `DELETE FROM events WHERE id = $1`)
}

// dropAlerts deletes old alerts that were sent or dismissed; failed ones stay for resending.
func (tx Tx) dropAlerts(ctx context.Context, before int64) (int64, error) {
	ids, err := all(ctx, tx.statements, `SELECT id FROM alerts WHERE channel IN (SELECT name FROM channels)
		AND created_at < $1 AND status IN ('sent', 'dismissed') LIMIT $2`,
		list(before, tidyStep), itself[int64])
	if err != nil {
		return 0, err
	}
	return tx.dropEach(ctx, ids, `UPDATE deliveries SET alert_id = NULL WHERE alert_id = $1 AND alert_id IS NOT NULL`,
		`DELETE FROM letters WHERE alert_id = $1`, `DELETE FROM alerts WHERE id = $1`)
}

func (tx Tx) dropEach(ctx context.Context, ids []int64, statements ...string) (int64, error) {
	for _, statement := range statements {
		for _, id := range ids {
			if err := tx.run(ctx, statement, id); err != nil {
				return 0, err
			}
		}
	}
	return int64(len(ids)), nil
}

// OldItems returns some of the items that left their page before a moment, with their source rows.
// A story's items wait for the last of them, or a later one would pass for its first.
func (r Reader) OldItems(ctx context.Context, before time.Time, limit int) ([]Item, error) {
	const (
		story  = `COALESCE(i.story_id, i.id)`
		stays  = ` AND (other.left_at = 0 OR other.left_at >= $1))`
		allOld = ` AND NOT EXISTS (SELECT 1 FROM items other WHERE other.id = i.story_id` + stays +
			` AND NOT EXISTS (SELECT 1 FROM items other WHERE other.story_id = ` + story + stays
	)
	return all(ctx, r.statements, selectItem+`, i.raw`+fromItems+` WHERE i.left_at > 0 AND i.left_at < $1`+allOld+` ORDER BY i.left_at, i.id LIMIT $2`,
		list(millis(before), limit), func(i *Item) []any { return append(itemColumns(i), compressed(&i.Raw)) })
}

// DropItems deletes items, unless they have returned meanwhile. Their tombstones stay.
func (tx Tx) DropItems(ctx context.Context, ids []int64) error {
	const isGone = ` AND NOT EXISTS (SELECT 1 FROM items WHERE id = $1)`
	_, err := tx.dropEach(ctx, ids, `DELETE FROM items WHERE id = $1 AND left_at > 0`, `DELETE FROM spreads WHERE story_id = $1`+isGone)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := tx.changeIndex(ctx, `DELETE FROM item_words WHERE rowid = $1`+isGone, id); err != nil {
			return err
		}
	}
	return nil
}

// OldReply is a raw reply that is due for the archive.
type OldReply struct {
	radar.Document
	ID, Snapshot int64
	Target       string
	At           time.Time
}

// OldReplies returns the ids of some raw replies from before a moment. That of a target's latest snapshot is never among them.
func (r Reader) OldReplies(ctx context.Context, before time.Time, limit int) ([]int64, error) {
	return all(ctx, r.statements, `SELECT id FROM replies old WHERE at < $1 AND EXISTS (SELECT 1 FROM replies newer
		WHERE newer.target_id = old.target_id AND newer.id > old.id AND newer.snapshot_id IS NOT NULL) ORDER BY at, id LIMIT $2`, list(millis(before), limit), itself[int64])
}

// OldReply returns one of OldReplies. They are read one at a time, since each can be large.
// With ErrDamaged, all but the body is there.
func (r Reader) OldReply(ctx context.Context, id int64) (reply OldReply, found bool, err error) {
	var v version
	columns := append(versionColumns(&v), optional(&reply.Snapshot), &reply.Target, moment(&reply.At), &reply.URL, &reply.ContentType)
	found, err = r.one(ctx, selectVersion+`, v.snapshot_id, t.name, v.at, v.url, v.content_type
		FROM replies v JOIN targets t ON t.id = v.target_id WHERE v.id = $1`, list(id), columns...)
	if err != nil || !found {
		return reply, false, err
	}
	reply.ID = id
	reply.Body, found, err = r.content(ctx, replies, v)
	return reply, found, err
}

// DropReplies deletes the raw replies that OldReplies returned, on which no other rests.
func (tx Tx) DropReplies(ctx context.Context, ids []int64) error {
	_, err := tx.dropEach(ctx, ids, `DELETE FROM replies WHERE id = $1`)
	return err
}

// giveBack returns free pages of a SQLite file to the disk, and says how many it did.
func (tx Tx) giveBack(ctx context.Context) (int64, error) {
	var before, after int64
	if _, err := tx.one(ctx, `PRAGMA freelist_count`, nil, &before); err != nil {
		return 0, err
	}
	// It frees a page for each row that is read.
	if err := tx.each(ctx, `PRAGMA incremental_vacuum(2000)`, nil, nil, func() error { return nil }); err != nil {
		return 0, err
	}
	_, err := tx.one(ctx, `PRAGMA freelist_count`, nil, &after)
	return before - after, err
}
