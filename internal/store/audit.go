package store

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// KeepUndo is how long a deleted definition's secrets are kept.
const KeepUndo = week

// AddAudit records that a user took some actions at one moment. It belongs in the transaction that carries them out.
func (tx Tx) AddAudit(ctx context.Context, by radar.User, at time.Time, entries ...radar.AuditEntry) error {
	for _, e := range entries {
		body, err := pack(e.AuditDetails)
		if err != nil {
			return err
		}
		if e.Action == radar.Created {
			err := tx.run(ctx, `UPDATE audit SET undo = '' WHERE kind = $1 AND subject = $2 AND undo <> ''`, e.Kind, text(e.Subject))
			if err != nil {
				return err
			}
		}
		err = tx.run(ctx, `INSERT INTO audit (at, user_id, user_name, token, via, action, kind, subject, body, undo)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
			millis(at), by.ID, text(by.Name), text(by.Token), by.Via, e.Action, e.Kind, text(e.Subject), body, e.Undo.Reveal())
		if err != nil {
			return err
		}
		// There is one writer, so the highest id is this entry's. Asking for it would cost PostgreSQL a round trip.
		for _, group := range slices.Compact(slices.Sorted(slices.Values(e.Groups))) {
			err := tx.run(ctx, `INSERT INTO audit_groups (entry_id, group_name) VALUES ((SELECT MAX(id) FROM audit), $1)`, text(group))
			if err != nil {
				return err
			}
		}
	}
	return nil
}
