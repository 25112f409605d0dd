package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// Item is a stored item, with its fields and source row as of its arrival or latest edit.
type Item struct {
	ID                int64
	Target, Key       string
	FirstSeen, LeftAt time.Time
	// RepostOf is the id of the story's first item, or 0.
	RepostOf int64
	Fields   radar.Fields
	// Raw is filled by Items alone.
	Raw []byte
}

// Story is the id of the item's story: that of its first item.
func (i Item) Story() int64 {
	if i.RepostOf != 0 {
		return i.RepostOf
	}
	return i.ID
}

const (
	selectItem = `SELECT i.id, t.name, i.item, i.first_seen, i.left_at, i.repost_of, i.fields`
	fromItems  = ` FROM items i JOIN targets t ON t.id = i.target_id`
)

func itemColumns(i *Item) []any {
	return list(&i.ID, &i.Target, &i.Key, moment(&i.FirstSeen), moment(&i.LeftAt), optional(&i.RepostOf), packed(&i.Fields))
}

// SaveItem stores a row that is on the page now. It returns the item's ID, FirstSeen and RepostOf.
func (tx Tx) SaveItem(ctx context.Context, target int64, at time.Time, item radar.Item, raw string) (saved Item, err error) {
	fields, err := pack(item.Fields)
	if err != nil {
		return saved, err
	}
	_, err = tx.one(ctx, `INSERT INTO items (target_id, key_hash, item, first_seen, fields, raw) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (target_id, key_hash) DO UPDATE SET left_at = 0, fields = excluded.fields, raw = excluded.raw RETURNING id, first_seen, repost_of`,
		list(target, hash(item.Key), text(item.Key), millis(at), fields, compress([]byte(raw))), &saved.ID, moment(&saved.FirstSeen), optional(&saved.RepostOf))
	if err != nil {
		return saved, err
	}
	return saved, tx.indexItemText(ctx, saved.ID, item.Fields)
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

// LeftAt returns when a key last left the page; zero if it never did.
func (r Reader) LeftAt(ctx context.Context, target int64, key string) (at time.Time, err error) {
	_, err = r.one(ctx, `SELECT left_at FROM tombstones WHERE target_id = $1 AND key_hash = $2`, list(target, hash(key)), moment(&at))
	return at, err
}

// Item returns the item with an id.
func (r Reader) Item(ctx context.Context, id int64) (item Item, found bool, err error) {
	found, err = r.one(ctx, selectItem+fromItems+` WHERE i.id = $1`, list(id), itemColumns(&item)...)
	return item, found, err
}

// ItemByKey returns a target's item.
func (r Reader) ItemByKey(ctx context.Context, target, key string) (item Item, found bool, err error) {
	found, err = r.one(ctx, selectItem+fromItems+` WHERE t.name = $1 AND i.key_hash = $2`, list(target, hash(key)), itemColumns(&item)...)
	return item, found, err
}

// Items streams items with their source rows, by when they were first seen.
func (r Reader) Items(ctx context.Context, f Filter, visit func(Item) error) error {
	c := f.on("i.first_seen")
	c.add(f.Item != "", "i.key_hash = ?", hash(f.Item))
	return stream(ctx, r.statements, selectItem+`, i.raw`+fromItems+c.where()+` ORDER BY i.id`, c.args,
		func(i *Item) []any { return append(itemColumns(i), compressed(&i.Raw)) }, visit)
}
