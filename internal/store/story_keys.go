package store

import (
	"context"
	"strconv"
	"time"
)

// numberSet spells numbers as the keys of a JSON object, which json_each reads alike on both engines.
func numberSet(numbers []int64) string {
	set := []byte{'{'}
	for i, n := range numbers {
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
