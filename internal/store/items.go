package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// Item is a stored item, with its fields and source row as of its arrival or latest edit.
type Item struct {
	ID                int64
	Target, Key       string
	FirstSeen, LeftAt time.Time
	// RepostOf is the id of the item that it is a copy of, and Joined that of the one that began its story. Either may be 0.
	RepostOf, Joined int64
	Fields           radar.Fields
	// Raw is filled by Items alone.
	Raw []byte
}

// Story is the id of the item's story: that of the item that began it.
func (i Item) Story() int64 { return cmp.Or(i.Joined, i.ID) }

// Original is the id of the first copy of the item, which may be itself.
func (i Item) Original() int64 { return cmp.Or(i.RepostOf, i.ID) }

const (
	selectItem = `SELECT i.id, t.name, i.item, i.first_seen, i.left_at, i.repost_of, i.story_id, i.fields`
	fromItems  = ` FROM items i JOIN targets t ON t.id = i.target_id`
)

func itemColumns(i *Item) []any {
	return list(&i.ID, &i.Target, &i.Key, moment(&i.FirstSeen), moment(&i.LeftAt),
		optional(&i.RepostOf), optional(&i.Joined), packed(&i.Fields))
}

// PackedItem is an item made ready for the writer: encoded, and cut into words.
type PackedItem struct {
	key, words  string
	fields, raw []byte
}

// PackItem readies an item with its source row.
func PackItem(key string, fields radar.Fields, raw []byte) (PackedItem, error) {
	encoded, err := pack(fields)
	return PackedItem{key: key, words: strings.Join(itemWords(fields), " "), fields: encoded, raw: compress(raw)}, err
}

// SaveItem packs and stores a row that is on the page now.
func (tx Tx) SaveItem(ctx context.Context, target int64, at time.Time, item radar.Item, raw string) (Item, error) {
	ready, err := PackItem(item.Key, item.Fields, []byte(raw))
	if err != nil {
		return Item{}, err
	}
	return tx.SavePackedItem(ctx, target, at, ready)
}

// SavePackedItem stores a row that is on the page now, and makes it searchable. It returns the item's ID, FirstSeen and RepostOf.
func (tx Tx) SavePackedItem(ctx context.Context, target int64, at time.Time, item PackedItem) (saved Item, err error) {
	_, err = tx.one(ctx, `INSERT INTO items (target_id, key_hash, item, first_seen, fields, raw) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (target_id, key_hash) DO UPDATE SET left_at = 0, fields = excluded.fields, raw = excluded.raw
		RETURNING id, first_seen, repost_of`, list(target, hash(item.key), text(item.key), millis(at), item.fields, item.raw),
		&saved.ID, moment(&saved.FirstSeen), optional(&saved.RepostOf))
	if err != nil {
		return Item{}, err
	}
	return saved, tx.indexItemText(ctx, target, saved.ID, item.words)
}

// RenewItem replaces the fields of an item whose text is as it was, so that its index and source row stay.
func (tx Tx) RenewItem(ctx context.Context, target int64, item PackedItem) error {
	return tx.run(ctx, `UPDATE items SET fields = $3 WHERE target_id = $1 AND key_hash = $2`, target, hash(item.key), item.fields)
}

// Completion is a stored item with more of the text behind its link, and the story keys of that.
type Completion struct {
	PackedItem
	ID        int64
	FirstSeen time.Time
	Keys      []int64
}

// CompleteItem replaces an item's fields and indexes them, whether or not it is still on the page.
func (tx Tx) CompleteItem(ctx context.Context, target int64, item Completion) error {
	if err := tx.RenewItem(ctx, target, item.PackedItem); err != nil {
		return err
	}
	if err := tx.indexItemText(ctx, target, item.ID, item.words); err != nil {
		return err
	}
	return tx.IndexItem(ctx, item.ID, item.FirstSeen, item.Keys)
}

// MarkLeft records that an item is no longer on the page. Only one that was
// announced gets a tombstone, since only that one can return.
func (tx Tx) MarkLeft(ctx context.Context, target int64, key string, at time.Time, announced bool) error {
	args := list(target, hash(key), millis(at))
	if err := tx.run(ctx, `UPDATE items SET left_at = $3 WHERE target_id = $1 AND key_hash = $2`, args...); err != nil || !announced {
		return err
	}
	return tx.run(ctx, `INSERT INTO tombstones (target_id, key_hash, left_at) VALUES ($1, $2, $3)
		ON CONFLICT (target_id, key_hash) DO UPDATE SET left_at = excluded.left_at`, args...)
}

// LeftAt returns when each of the keys last left the page, for those that ever did.
func (r Reader) LeftAt(ctx context.Context, target int64, keys ...string) (map[string]time.Time, error) {
	const query = `SELECT CAST(k.key AS BIGINT), (SELECT left_at FROM tombstones WHERE target_id = $2 AND key_hash = CAST(k.key AS BIGINT))
		FROM json_each($1) k`
	left := map[string]time.Time{}
	for some := range slices.Chunk(keys, 1000) {
		var hashes []int64
		keyOf := map[int64]string{}
		for i, key := range some {
			hashes = append(hashes, hash(key))
			keyOf[hashes[i]] = key
		}
		var hashed int64
		var at time.Time
		note := func() error {
			if !at.IsZero() {
				left[keyOf[hashed]] = at
			}
			return nil
		}
		if err := r.each(ctx, query, list(numberSet(hashes), target), list(&hashed, moment(&at)), note); err != nil {
			return nil, err
		}
	}
	return left, nil
}

// Item returns the item with an id.
func (r Reader) Item(ctx context.Context, id int64) (item Item, found bool, err error) {
	found, err = r.one(ctx, selectItem+fromItems+` WHERE i.id = $1`, list(id), itemColumns(&item)...)
	return item, found, err
}

// ItemByKey returns a target's item.
func (r Reader) ItemByKey(ctx context.Context, target, key string) (item Item, found bool, err error) {
	if key, err = r.storedKey(ctx, target, key); err != nil {
		return item, false, err
	}
	found, err = r.one(ctx, selectItem+fromItems+` WHERE t.name = $1 AND i.key_hash = $2`, list(target, hash(key)), itemColumns(&item)...)
	return item, found, err
}

// Items streams items with their source rows, by when they were first seen.
func (r Reader) Items(ctx context.Context, f Filter, visit func(Item) error) error {
	key, err := r.storedKey(ctx, f.Target, f.Item)
	if err != nil {
		return err
	}
	c := f.on("i.first_seen")
	c.add(key != "", "i.key_hash = ?", hash(key))
	return stream(ctx, r.statements, selectItem+`, i.raw`+fromItems+c.where()+` ORDER BY i.id`, c.args,
		func(i *Item) []any { return append(itemColumns(i), compressed(&i.Raw)) }, visit)
}
