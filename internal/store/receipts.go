package store

import (
	"context"
	"time"
)

// keepReceipts is how long a repeat of a pushed delivery is recognised.
const keepReceipts = 7 * 24 * time.Hour

// AddReceipt records a sender's id for a pushed document, and reports whether it is new.
func (tx Tx) AddReceipt(ctx context.Context, target int64, id string, at time.Time) (bool, error) {
	added, err := tx.exec(ctx, `INSERT INTO receipts (target_id, id_hash, at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, target, hash(id), millis(at))
	return added > 0, err
}
