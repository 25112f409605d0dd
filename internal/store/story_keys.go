package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// numberSet spells numbers as the keys of a JSON object, which json_each reads alike on both engines.
// Each stands once and in order, as an index is quickest to look through.
func numberSet(numbers []int64) string {
	numbers = slices.Clone(numbers)
	slices.Sort(numbers)
	set := []byte{'{'}
	for i, n := range slices.Compact(numbers) {
		if i > 0 {
			set = append(set, ',')
		}
		set = append(set, '"')
		set = strconv.AppendInt(set, n, 10)
		set = append(set, `":0`...)
	}
	return string(append(set, '}'))
}

// LastItem returns the highest id of any item. Every later commit gives higher ones.
func (r Reader) LastItem(ctx context.Context) (id int64, err error) {
	_, err = r.one(ctx, `SELECT MAX(id) FROM items`, nil, optional(&id))
	return id, err
}

// SharedKeys returns those of the story keys that other targets have filed, in the weeks from since to now, for an item after an id.
func (r Reader) SharedKeys(ctx context.Context, target int64, keys []int64, after int64, since, now time.Time) (map[int64]bool, error) {
	// The inner limit bounds the work under a key that one target repeats without end.
	const query = `SELECT CAST(k.key AS BIGINT) FROM json_each($1) k WHERE EXISTS (SELECT 1
		FROM (SELECT item_id FROM story_keys WHERE week = $2 AND print = CAST(k.key AS BIGINT) AND item_id > $3 ORDER BY item_id DESC LIMIT 32) s
		WHERE (SELECT target_id FROM items WHERE id = s.item_id) <> $4)`
	shared, wanted := map[int64]bool{}, numberSet(keys)
	var key int64
	for week := weekOf(since); week <= weekOf(now); week++ {
		err := r.each(ctx, query, list(wanted, week, after, target), list(&key), func() error { shared[key] = true; return nil })
		if err != nil {
			return nil, err
		}
	}
	return shared, nil
}

// Holders returns, for each of the story keys, the ids of the latest few items on other targets that have it.
// They were first seen from since to now.
func (r Reader) Holders(ctx context.Context, target int64, keys []int64, since, now time.Time) (map[int64][]int64, error) {
	// The inner limit bounds the work under a key that one target repeats without end.
	const query = `SELECT CAST(k.key AS BIGINT), (SELECT COALESCE(string_agg(CAST(h.id AS TEXT), ' '), '') FROM (SELECT i.id
		FROM (SELECT item_id FROM story_keys WHERE week = $2 AND print = CAST(k.key AS BIGINT) ORDER BY item_id DESC LIMIT 32) s
		JOIN items i ON i.id = s.item_id WHERE i.target_id <> $3 AND i.first_seen >= $4 LIMIT 8) h) FROM json_each($1) k`
	holders, wanted := map[int64][]int64{}, numberSet(keys)
	var key int64
	var ids string
	note := func() error {
		for digits := range strings.FieldsSeq(ids) {
			id, err := strconv.ParseInt(digits, 10, 64)
			if err != nil {
				return err
			}
			holders[key] = append(holders[key], id)
		}
		return nil
	}
	for week := weekOf(since); week <= weekOf(now); week++ {
		if err := r.each(ctx, query, list(wanted, week, target, millis(since)), list(&key, &ids), note); err != nil {
			return nil, err
		}
	}
	return holders, nil
}
