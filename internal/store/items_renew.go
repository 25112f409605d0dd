package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// RenewItem replaces the fields of an item whose text is as it was, so that its index and source row stay.
func (tx Tx) RenewItem(ctx context.Context, target int64, item radar.Item) error {
	fields, err := pack(item.Fields)
	if err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE items SET fields = $3 WHERE target_id = $1 AND key_hash = $2`, target, hash(item.Key), fields)
}
