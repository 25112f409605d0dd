package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

const (
	keepTimers = 31 * day
	// tidyStep bounds the rows of one transaction, so that scans are not kept waiting.
	tidyStep = 2000
)

// step does a little of some work, and says how many rows that was.
type step func(context.Context, Tx) (int64, error)

// Tidy applies the retention but for the archive's part, drops whatever has fallen
// out of its window, and gives the space back. Old scans are totalled by the days of zone.
func (s *Store) Tidy(ctx context.Context, now time.Time, zone *time.Location, keep Retention) error {
	deleting := func(query string, args ...any) step {
		return func(ctx context.Context, tx Tx) (int64, error) { return tx.exec(ctx, query, args...) }
	}
	if err := s.thinSeries(ctx, now, keep); err != nil {
		return err
	}
	steps := []step{
		func(ctx context.Context, tx Tx) (int64, error) {
			return tx.totalScans(ctx, cutoff(now, keep.Scans), cutoff(now, keep.FailedScans), zone)
		},
		func(ctx context.Context, tx Tx) (int64, error) { return tx.dropEvents(ctx, cutoff(now, keep.Events)) },
		func(ctx context.Context, tx Tx) (int64, error) { return tx.dropAlerts(ctx, cutoff(now, keep.Alerts)) },
		// The last one before the cutoff stays, since it is how the page stood then.
		// A target's go in order, since the earlier rest on the later.
		deleting(`DELETE FROM snapshots WHERE id IN (SELECT old.id FROM targets t CROSS JOIN snapshots old WHERE old.target_id = t.id AND old.at < $1
			AND EXISTS (SELECT 1 FROM snapshots newer WHERE newer.target_id = t.id AND newer.at > old.at AND newer.at < $1)
			ORDER BY t.id, old.at, old.id LIMIT $2)`, cutoff(now, keep.Snapshots), tidyStep),
		deleting(`DELETE FROM story_keys WHERE (week, print, item_id) IN (SELECT week, print, item_id FROM story_keys WHERE week < $1 LIMIT $2)`,
			weekOf(now.Add(-week)), tidyStep),
		deleting(`DELETE FROM headlines WHERE item_id IN (SELECT item_id FROM headlines WHERE at < $1 LIMIT $2)`, millis(now.Add(-day)), tidyStep),
		deleting(`DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < $1 LIMIT $2)`, cutoff(now, keep.Audit), tidyStep),
		deleting(`UPDATE audit SET undo = '' WHERE at < $1 AND undo <> ''`, cutoff(now, KeepUndo)),
		deleting(`DELETE FROM scores WHERE hour < $1`, hourOf(now.Add(-week))),
		deleting(`DELETE FROM receipts WHERE at < $1`, millis(now.Add(-keepReceipts))),
		deleting(`DELETE FROM robots WHERE expires < $1`, millis(now.Add(-week))),
		deleting(`DELETE FROM timers WHERE since < $1`, millis(now.Add(-keepTimers))),
	}
	if s.writer.engine.name == sqlite.name {
		steps = append(steps, func(ctx context.Context, tx Tx) (int64, error) { return tx.giveBack(ctx) })
	}
	for _, next := range steps {
		if err := s.inSteps(ctx, next); err != nil {
			return err
		}
	}
	return nil
}

// inSteps repeats a step, each time in a transaction of its own, until it finds little to do.
func (s *Store) inSteps(ctx context.Context, next step) (err error) {
	for done := int64(tidyStep); err == nil && done >= tidyStep; {
		err = s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) (err error) {
			done, err = next(ctx, tx)
			return err
		})
	}
	return err
}

func (tx Tx) totalScans(ctx context.Context, good, bad int64, zone *time.Location) (rows int64, err error) {
	type key struct{ target, day int64 }
	type total struct{ scans, failures, ms, bytes int64 }
	totals := map[key]total{}
	var target, ms, bytes int64
	var at time.Time
	var outcome radar.Outcome
	err = tx.each(ctx, `DELETE FROM scans WHERE id IN (SELECT id FROM scans WHERE at < $4
		AND (outcome = 'ok' AND at < $1 OR outcome <> 'ok' AND at < $2) LIMIT $3)
		RETURNING target_id, at, outcome, duration_ms, bytes`,
		list(good, bad, tidyStep, max(good, bad)), list(&target, moment(&at), &outcome, &ms, &bytes),
		func() error {
			k := key{target, tallyDay(at, zone)}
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
