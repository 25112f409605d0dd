package storetest

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// AddSnapshot stores a state, its snapshot and a reply as a scan that found a change does.
func AddSnapshot(ctx context.Context, tx store.Tx, target int64, at time.Time, state radar.State, reply radar.Document) error {
	packed, err := tx.PackSnapshot(ctx, target, at, state, reply)
	if err != nil {
		return err
	}
	return tx.SavePacked(ctx, packed)
}
