package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// How long the working data is kept. Events, items, snapshots and series are never deleted.
const (
	keepGoodScans = 48 * time.Hour
	keepBadScans  = 30 * 24 * time.Hour
	keepReplies   = 30 * 24 * time.Hour
	keepTimers    = 31 * 24 * time.Hour
	// tidyStep bounds the rows of one transaction, so that scans are not kept waiting.
	tidyStep = 2000
)

// Tidy turns old scan rows into daily totals, by the days of zone, and drops
// old raw replies and whatever has fallen out of the repost and score windows.
func (s *Store) Tidy(ctx context.Context, now time.Time, zone *time.Location) error {
	deleting := func(query string, args ...any) func(context.Context, Tx) (int64, error) {
		return func(ctx context.Context, tx Tx) (int64, error) { return tx.exec(ctx, query, args...) }
	}
	for _, step := range []func(context.Context, Tx) (int64, error){
		func(ctx context.Context, tx Tx) (int64, error) { return tx.totalScans(ctx, now, zone) },
		deleting(`DELETE FROM replies WHERE id IN (SELECT id FROM replies old WHERE at < $1 AND EXISTS (SELECT 1 FROM replies newer
			WHERE newer.target_id = old.target_id AND newer.id > old.id AND newer.snapshot_id IS NOT NULL) LIMIT $2)`, millis(now.Add(-keepReplies)), tidyStep),
		deleting(`DELETE FROM story_keys WHERE (week, print, item_id) IN (SELECT week, print, item_id FROM story_keys WHERE week < $1 LIMIT $2)`,
			weekOf(now.Add(-week)), tidyStep),
		deleting(`DELETE FROM scores WHERE hour < $1`, hourOf(now.Add(-week))),
		deleting(`DELETE FROM receipts WHERE at < $1`, millis(now.Add(-keepReceipts))),
		deleting(`DELETE FROM robots WHERE expires < $1`, millis(now.Add(-week))),
		deleting(`DELETE FROM timers WHERE since < $1`, millis(now.Add(-keepTimers))),
	} {
		for done := int64(tidyStep); done >= tidyStep; {
			err := s.Write(ctx, func(ctx context.Context, tx Tx) (err error) {
				done, err = step(ctx, tx)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (tx Tx) totalScans(ctx context.Context, now time.Time, zone *time.Location) (rows int64, err error) {
	type key struct{ target, day int64 }
	type total struct{ scans, failures, ms, bytes int64 }
	totals := map[key]total{}
	var target, ms, bytes int64
	var at time.Time
	var outcome radar.Outcome
	err = tx.each(ctx, `DELETE FROM scans WHERE id IN (SELECT id FROM scans WHERE at < $1 AND (outcome = 'ok' OR at < $2) LIMIT $3)
		RETURNING target_id, at, outcome, duration_ms, bytes`,
		list(millis(now.Add(-keepGoodScans)), millis(now.Add(-keepBadScans)), tidyStep), list(&target, moment(&at), &outcome, &ms, &bytes),
		func() error {
			year, month, day := at.In(zone).Date()
			k := key{target, millis(time.Date(year, month, day, 0, 0, 0, 0, zone))}
			sum := totals[k]
			if outcome != radar.ScanOK {
				sum.failures++
			}
			totals[k] = total{sum.scans + 1, sum.failures, sum.ms + ms, sum.bytes + bytes}
			rows++
			return nil
		})
	if err != nil {
		return 0, err
	}
	for k, sum := range totals {
		if err := tx.run(ctx, `INSERT INTO scan_days (target_id, day, scans, failures, duration_ms, bytes) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (target_id, day) DO UPDATE SET scans = scan_days.scans + excluded.scans, failures = scan_days.failures + excluded.failures,
			duration_ms = scan_days.duration_ms + excluded.duration_ms, bytes = scan_days.bytes + excluded.bytes`,
			k.target, k.day, sum.scans, sum.failures, sum.ms, sum.bytes); err != nil {
			return 0, err
		}
	}
	return rows, nil
}
