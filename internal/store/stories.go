package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"
)

const (
	week = 7 * 24 * time.Hour
	// maxCandidates bounds both the items read under one key and those compared in full.
	maxCandidates = 8
)

func weekOf(t time.Time) int64 { return t.UnixMilli() / week.Milliseconds() }

// IndexItem files an item under its story keys.
func (tx Tx) IndexItem(ctx context.Context, item int64, at time.Time, keys []int64) error {
	for _, key := range keys {
		if err := tx.run(ctx, `INSERT INTO story_keys (week, print, item_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, weekOf(at), key, item); err != nil {
			return err
		}
	}
	return nil
}

// Candidates returns the ids of the items on other targets, first seen from
// since to now, that share the most story keys; the likeliest comes first.
func (r Reader) Candidates(ctx context.Context, target int64, keys []int64, since, now time.Time) ([]int64, error) {
	shared := map[int64]int{}
	var id int64
	for week := weekOf(since); week <= weekOf(now); week++ {
		for _, key := range keys {
			// The inner limit bounds the work under a key that one target repeats without end.
			err := r.each(ctx, `SELECT i.id FROM (SELECT item_id FROM story_keys WHERE week = $1 AND print = $2 ORDER BY item_id DESC LIMIT 32) k
				JOIN items i ON i.id = k.item_id WHERE i.target_id <> $3 AND i.first_seen >= $4 LIMIT $5`,
				list(week, key, target, millis(since), maxCandidates), list(&id), func() error { shared[id]++; return nil })
			if err != nil {
				return nil, err
			}
		}
	}
	ids := slices.SortedFunc(maps.Keys(shared), func(a, b int64) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a, b)) })
	return ids[:min(len(ids), maxCandidates)], nil
}

// MarkRepost joins an item to a story.
func (tx Tx) MarkRepost(ctx context.Context, item, story int64) error {
	return tx.run(ctx, `UPDATE items SET repost_of = $2, story_id = $2 WHERE id = $1`, item, story)
}

// inStory picks the items of the story $1. A later item's id is no story's.
const inStory = ` WHERE i.id = $1 AND i.story_id IS NULL OR i.story_id = $1`

// Story returns a story's items in the order they were scanned.
func (r Reader) Story(ctx context.Context, story int64) ([]Item, error) {
	return all(ctx, r.statements, selectItem+fromItems+inStory+` ORDER BY i.id`, list(story), itemColumns)
}

// StoryTargets returns the targets that carry a story, in the order they were scanned.
func (r Reader) StoryTargets(ctx context.Context, story int64) ([]string, error) {
	return all(ctx, r.statements, `SELECT t.name`+fromItems+inStory+` GROUP BY t.name ORDER BY MIN(i.id)`, list(story), itself[string])
}

// Stories returns a page of the ids of the stories that other items have joined, newest first.
func (r Reader) Stories(ctx context.Context, before int64, limit int) ([]int64, error) {
	return all(ctx, r.statements, `SELECT story_id FROM items WHERE story_id IS NOT NULL AND story_id < $1
		GROUP BY story_id ORDER BY story_id DESC LIMIT $2`, list(cursor(before), pageSize(limit)), itself[int64])
}

// MarkSpread records that a story has spread in a group, and reports whether that is news.
func (tx Tx) MarkSpread(ctx context.Context, story int64, group string) (bool, error) {
	added, err := tx.exec(ctx, `INSERT INTO spreads (story_id, group_name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, story, group)
	return added > 0, err
}
