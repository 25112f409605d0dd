package store

import (
	"context"
	"encoding/json"
	"time"

	"plfm-radar/internal/radar"
)

const selectStatus = `SELECT id, revision, name, health, failures, error, scanned_at, read_at, changed_at, due_at, not_before, snoozed_until, paused, warning`

func statusColumns(s *radar.Status) []any {
	return list(&s.Row, &s.Revision, &s.Target, &s.Health, &s.Failures, packed(&s.Error), moment(&s.ScannedAt),
		moment(&s.ReadAt), moment(&s.ChangedAt), moment(&s.DueAt), moment(&s.NotBefore), moment(&s.SnoozedUntil), &s.Paused, packed(&s.Warning))
}

// Status returns the standing of a target that is, or once was, in the plan.
func (r Reader) Status(ctx context.Context, target string) (status radar.Status, found bool, err error) {
	found, err = r.one(ctx, selectStatus+`, memory FROM targets WHERE name = $1`, list(target), append(statusColumns(&status), packed(&status.Memory))...)
	return status, found, err
}

// HasRow reports whether a target with an id is, or once was, in the plan.
func (r Reader) HasRow(ctx context.Context, target string) (bool, error) {
	return r.one(ctx, `SELECT 1 FROM targets WHERE name = $1`, list(target), new(int))
}

// Statuses returns the standing of every target by its id, without the Memory.
func (r Reader) Statuses(ctx context.Context) (map[string]radar.Status, error) {
	statuses := map[string]radar.Status{}
	err := stream(ctx, r.statements, selectStatus+` FROM targets`, nil, statusColumns, func(s radar.Status) error {
		statuses[s.Target] = s
		return nil
	})
	return statuses, err
}

// StatusesWithGuesses is Statuses, with the Memory of those whose rules were a weak guess.
func (r Reader) StatusesWithGuesses(ctx context.Context) (map[string]radar.Status, error) {
	statuses, err := r.Statuses(ctx)
	if err != nil {
		return nil, err
	}
	const guessed = selectStatus + `, memory FROM targets WHERE memory LIKE '%"guessed":%'`
	columns := func(s *radar.Status) []any { return append(statusColumns(s), packed(&s.Memory)) }
	err = stream(ctx, r.statements, guessed, nil, columns, func(s radar.Status) error {
		statuses[s.Target] = s
		return nil
	})
	return statuses, err
}

// Status holds the target's row first, since scans that found nothing are recorded beside the writer.
func (tx Tx) Status(ctx context.Context, target string) (radar.Status, bool, error) {
	if tx.pipeline != nil {
		if err := tx.run(ctx, `SELECT 1 FROM targets WHERE name = $1 FOR NO KEY UPDATE`, target); err != nil {
			return radar.Status{}, false, err
		}
	}
	return tx.Reader.Status(ctx, target)
}

const updateStatus = `UPDATE targets SET revision = revision + 1, health = $3, failures = $4, error = $5, scanned_at = $6,
	read_at = $7, changed_at = $8, due_at = $9, not_before = $10, memory = $11, warning = $12 WHERE id = $1 AND revision = $2`

func statusValues(s radar.Status, memory string) []any {
	return list(s.Row, s.Revision, s.Health, s.Failures, phrase(s.Error), millis(s.ScannedAt),
		millis(s.ReadAt), millis(s.ChangedAt), millis(s.DueAt), millis(s.NotBefore), memory, phrase(s.Warning))
}

// SaveStatus stores what a scan made of the status that it read, or returns ErrConflict if that is out of date.
func (tx Tx) SaveStatus(ctx context.Context, s radar.Status) error {
	memory, err := json.Marshal(s.Memory)
	if err != nil {
		return err
	}
	changed, err := tx.exec(ctx, updateStatus, statusValues(s, string(memory))...)
	if err == nil && changed == 0 {
		return ErrConflict
	}
	return err
}

func (tx Tx) reschedule(ctx context.Context, query, target string, args ...any) error {
	if err := tx.run(ctx, query, append(list(target), args...)...); err != nil {
		return err
	}
	return tx.step(ctx, scheduleCounter, Definition{Kind: KindTarget, Name: target})
}

// Pause stops or resumes the scheduled scans of a target.
func (tx Tx) Pause(ctx context.Context, target string, paused bool) error {
	return tx.reschedule(ctx, `UPDATE targets SET paused = $2 WHERE name = $1`, target, paused)
}

// ScanNow makes a target due, and gives it a row if it has none.
func (tx Tx) ScanNow(ctx context.Context, target string) error {
	return tx.reschedule(ctx, `INSERT INTO targets (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET due_at = 0, not_before = 0`, target)
}

// Snooze holds a target's alerts until a moment; the zero time ends that.
func (tx Tx) Snooze(ctx context.Context, target string, until time.Time) error {
	if err := tx.run(ctx, `UPDATE targets SET snoozed_until = $2 WHERE name = $1`, target, millis(until)); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE channels SET revision = revision + 1`)
}

// Snoozes returns when each snoozed target wakes.
func (r Reader) Snoozes(ctx context.Context, now time.Time) (map[string]time.Time, error) {
	snoozes := map[string]time.Time{}
	var name string
	var until time.Time
	err := r.each(ctx, `SELECT name, snoozed_until FROM targets WHERE snoozed_until > 0 AND snoozed_until > $1`, list(millis(now)),
		list(&name, moment(&until)), func() error { snoozes[name] = until; return nil })
	return snoozes, err
}
