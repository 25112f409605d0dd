package store

import (
	"context"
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
