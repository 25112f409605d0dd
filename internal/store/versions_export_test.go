package store

import (
	"context"
	"errors"
	"testing"
)

// Differences returns the ids of the snapshots or replies that are not stored whole.
func (s *Store) Differences(t *testing.T, table string) []int64 {
	ids, err := all(t.Context(), s.statements, `SELECT id FROM `+table+` WHERE base_id IS NOT NULL ORDER BY id`, nil, itself[int64])
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

// Damage cuts a stored snapshot or reply short.
func (s *Store) Damage(t *testing.T, table string, id int64) {
	err := s.Write(t.Context(), func(ctx context.Context, tx Tx) error {
		return tx.run(ctx, `UPDATE `+table+` SET body = SUBSTR(body, 1, 20) WHERE id = $1`, id)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// CopyFormat copies a SQLite file of an earlier format to a new database of that same format.
func CopyFormat(ctx context.Context, format int, path, database string) error {
	scripts, err := migrations()
	if err != nil {
		return err
	}
	from, err := openSQLiteToCopy(ctx, path)
	if err != nil {
		return err
	}
	to, err := open(ctx, database, scripts[:format])
	if err != nil {
		return errors.Join(err, from.Close())
	}
	_, err = sqlite.copy(ctx, from, scripts[:format], to)
	return errors.Join(err, from.Close(), to.Close())
}
