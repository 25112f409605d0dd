package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

const week = 7 * 24 * time.Hour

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

// JoinStory puts an item in a story. Original is the item that it is a copy of, or 0.
func (tx Tx) JoinStory(ctx context.Context, item, story, original int64) error {
	return tx.run(ctx, `UPDATE items SET story_id = $2, repost_of = $3 WHERE id = $1`, item, story, idOrNull(original))
}

// EarlierCopies returns the original of a repost, and the other targets' copies that came before it, oldest first.
// The repost need not be stored yet. Any reader may ask, to keep the groups apart, so they have no fields.
func (r Reader) EarlierCopies(ctx context.Context, repost Item) ([]Item, error) {
	const query = `SELECT i.id, t.name, i.item` + fromItems + ` WHERE (i.id = $1 OR i.repost_of = $1 AND i.repost_of IS NOT NULL)
		AND i.id + 0 < $2 AND t.name <> $3 ORDER BY i.id + 0`
	return all(ctx, r.unnarrowed().statements, query, list(repost.RepostOf, cursor(repost.ID), repost.Target),
		func(i *Item) []any { return list(&i.ID, &i.Target, &i.Key) })
}

// Headline is a recent item's title. Item, Target and Story are ids.
type Headline struct {
	Item, Target, Story int64
	At                  time.Time
	Title               string
}

// AddHeadline files a title for the topics of the items that follow.
func (tx Tx) AddHeadline(ctx context.Context, h Headline) error {
	return tx.run(ctx, `INSERT INTO headlines (item_id, target_id, story_id, at, title) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		h.Item, h.Target, h.Story, millis(h.At), text(h.Title))
}

// Headlines returns those filed since a moment, for the items after one id and up to another, newest first.
func (r Reader) Headlines(ctx context.Context, after, last int64, since time.Time, limit int) ([]Headline, error) {
	return all(ctx, r.statements, `SELECT item_id, target_id, story_id, at, title FROM headlines
		WHERE item_id > $1 AND item_id <= $2 AND at >= $3 ORDER BY item_id DESC LIMIT $4`, list(after, last, millis(since), limit),
		func(h *Headline) []any { return list(&h.Item, &h.Target, &h.Story, moment(&h.At), &h.Title) })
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

// StoryTargetsAt is StoryTargets as it stood at a moment.
func (r Reader) StoryTargetsAt(ctx context.Context, story int64, at time.Time) ([]string, error) {
	query := `SELECT t.name` + fromItems + inStory + ` GROUP BY t.name HAVING MIN(i.first_seen) <= $2 ORDER BY MIN(i.id)`
	return all(ctx, r.statements, query, list(story, millis(at)), itself[string])
}

// Stories returns a page of the ids of the stories that other items have joined, newest first.
func (r Reader) Stories(ctx context.Context, before int64, limit int) ([]int64, error) {
	query := `SELECT story_id FROM items i WHERE story_id IS NOT NULL AND story_id < $1 GROUP BY story_id`
	if r.ofSomeGroups() { // one item is no story, whatever other groups have of it
		query += ` HAVING COUNT(*) > 1 OR EXISTS (SELECT 1 FROM items began WHERE began.id = i.story_id)`
	}
	return all(ctx, r.statements, query+` ORDER BY story_id DESC LIMIT $2`, list(cursor(before), pageSize(limit)), itself[int64])
}

// IsArchived reports whether an item has left the database. One that is only out of the reader's sight has not.
func (r Reader) IsArchived(ctx context.Context, item int64) (bool, error) {
	kept, err := r.unnarrowed().one(ctx, `SELECT 1 FROM items WHERE id = $1`, list(item), new(int))
	return !kept, err
}

// Milestones are the kinds of event that a group has had about a story.
type Milestones int64

func milestone(t radar.EventType) Milestones {
	return map[radar.EventType]Milestones{radar.Spreading: 1, radar.Climbing: 2, radar.Peaked: 4}[t]
}

// Has reports whether a kind is among them.
func (m Milestones) Has(t radar.EventType) bool { return m&milestone(t) != 0 }

// Milestones returns what a group has heard of a story.
func (r Reader) Milestones(ctx context.Context, story int64, group string) (heard Milestones, err error) {
	_, err = r.one(ctx, `SELECT told FROM spreads WHERE story_id = $1 AND group_name = $2`, list(story, group), &heard)
	return heard, err
}

// MarkMilestone records that a group hears of a story's milestone, and reports whether that is news.
func (tx Tx) MarkMilestone(ctx context.Context, story int64, group string, t radar.EventType) (bool, error) {
	marked, err := tx.exec(ctx, `INSERT INTO spreads (story_id, group_name, told) VALUES ($1, $2, $3) ON CONFLICT (story_id, group_name)
		DO UPDATE SET told = spreads.told | excluded.told WHERE (spreads.told & excluded.told) = 0`, story, group, int64(milestone(t)))
	return marked > 0, err
}
