package store

import (
	"context"
	"encoding/json"

	"plfm-radar/internal/radar"
)

const selectScan = `SELECT t.name, s.at, s.duration_ms, s.outcome, s.http_status, s.bytes, s.items, s.events, s.error`

func scanColumns(s *radar.Scan) []any {
	return list(&s.Target, moment(&s.At), duration(&s.Duration), &s.Outcome, &s.HTTPStatus, &s.Bytes, &s.Items, &s.Events, packed(&s.Error))
}

// AddScan logs a scan.
func (tx Tx) AddScan(ctx context.Context, target int64, s radar.Scan) error {
	return tx.run(ctx, `INSERT INTO scans (target_id, at, duration_ms, outcome, http_status, bytes, items, events, error) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		target, millis(s.At), s.Duration.Milliseconds(), s.Outcome, s.HTTPStatus, s.Bytes, s.Items, s.Events, phrase(s.Error))
}

// idleScan is a scan that found nothing, on its way to the database.
type idleScan struct {
	status radar.Status
	memory string
	log    radar.Scan
	// saved is 1 once the status is stored, and stays 0 if it was out of date.
	saved int64
}

// RecordIdleScan stores the status and the log row of a scan that has nothing else to store, or returns ErrConflict.
// No other target depends on those, so on PostgreSQL it does not wait for the writers' lock.
func (s *Store) RecordIdleScan(ctx context.Context, status radar.Status, log radar.Scan) error {
	memory, err := json.Marshal(status.Memory)
	if err != nil {
		return err
	}
	scan := &idleScan{status: status, memory: string(memory), log: log}
	err = s.idle.submit(ctx, &write{scan: scan})
	if isLockTimeout(err) && s.idle != s.writer { // the lock's holder has one of the targets in hand
		err = s.writer.submit(ctx, &write{scan: scan})
	}
	if err == nil && scan.saved == 0 {
		return ErrConflict
	}
	return err
}

// saveIdleScans takes one round trip for any number of them.
func (tx Tx) saveIdleScans(ctx context.Context, scans []*idleScan) error {
	for _, scan := range scans {
		if err := tx.count(ctx, &scan.saved, updateStatus, statusValues(scan.status, scan.memory)...); err != nil {
			return err
		}
	}
	if err := tx.flush(ctx); err != nil {
		return err
	}
	for _, scan := range scans {
		if scan.saved == 0 {
			continue
		}
		if err := tx.AddScan(ctx, scan.status.Row, scan.log); err != nil {
			return err
		}
	}
	return nil
}

// Scans streams the scan log, oldest first.
func (r Reader) Scans(ctx context.Context, f Filter, visit func(radar.Scan) error) error {
	c := f.on("s.at")
	return stream(ctx, r.statements, selectScan+` FROM scans s JOIN targets t ON t.id = s.target_id`+c.where()+` ORDER BY s.id`, c.args, scanColumns, visit)
}
