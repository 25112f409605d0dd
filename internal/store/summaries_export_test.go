package store

import (
	"context"
	"errors"
	"fmt"
)

// AddEarlierChangeOfCurrency gives the target of SetUpEarlier a price that went from $650 to ¥4,700, confirmed a scan later.
func AddEarlierChangeOfCurrency(ctx context.Context, database string) error {
	writers, readers, err := dialectOf(database).open(database)
	if err != nil {
		return err
	}
	_, err = writers.ExecContext(ctx, fmt.Sprintf(`
		INSERT INTO states (target_id, body) VALUES (1, '{"snapshot": {"fields": {"price": 4700, "currency": "CNY"}}}');
		INSERT INTO series (target_id, key_hash, field_hash, item, field) VALUES (1, %d, %d, '', 'price');
		INSERT INTO points (series_id, at, value) VALUES (1, 10, '650'), (1, 20, '4700');
		INSERT INTO events (target_id, at, type, item, field, level, body) VALUES (1, 30, 'modified', '', 'currency', 2, '{}')`,
		hash(""), hash("price")))
	return errors.Join(err, readers.Close(), writers.Close())
}
