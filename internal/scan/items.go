package scan

import (
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

// saveItems stores the rows that arrived, changed or left, and joins new ones to their stories.
func (c *commit) saveItems(ctx context.Context) error {
	var originals []radar.Fields
	for n, i := range slices.Concat(c.diff.Arrived, c.diff.Edited) {
		item := c.diff.Next.Items[i]
		var err error
		if item.Fields, err = c.completed(ctx, item.Key, item.Fields); err != nil {
			return err
		}
		saved, err := c.tx.SaveItem(ctx, c.status.Row, c.at, item, c.raw(i))
		if err != nil {
			return err
		}
		if n >= len(c.diff.Arrived) || !saved.FirstSeen.Equal(c.at) {
			continue
		}
		repost, err := JoinStory(ctx, c.tx, c.status.Row, saved.ID, c.at, item.Fields)
		if err != nil {
			return err
		}
		if !repost {
			originals = append(originals, item.Fields)
		}
	}
	for _, key := range c.diff.Left {
		if err := c.tx.MarkLeft(ctx, c.status.Row, key, c.at, !c.unannounced[key]); err != nil {
			return err
		}
	}
	return c.addScores(ctx, originals)
}

// JoinStory looks for a new item's content on other targets, and files it for those that come after.
func JoinStory(ctx context.Context, tx store.Tx, target, id int64, at time.Time, fields radar.Fields) (repost bool, err error) {
	own := story.Of(fields)
	keys := own.Keys()
	candidates, err := tx.Candidates(ctx, target, keys, at.Add(-story.Window), at)
	if err != nil {
		return false, err
	}
	for _, candidate := range candidates {
		other, _, err := tx.Item(ctx, candidate)
		if err != nil {
			return false, err
		}
		if repost = own.Same(story.Of(other.Fields)) != story.NoMatch; repost {
			if err := tx.MarkRepost(ctx, id, other.Story()); err != nil {
				return false, err
			}
			break
		}
	}
	return repost, tx.IndexItem(ctx, id, at, keys)
}

// identify tells an added item's event whether it was seen before, here or elsewhere.
func (c *commit) identify(ctx context.Context, e *radar.Event) error {
	left, err := c.tx.LeftAt(ctx, c.status.Row, e.Item)
	if err != nil {
		return err
	}
	if e.Returned = !left.IsZero(); e.Returned {
		e.Away = e.At.Sub(left)
	}
	item, _, err := c.tx.ItemByKey(ctx, c.Target.ID, e.Item)
	if e.Story = item.Story(); err != nil || item.RepostOf == 0 {
		return err
	}
	first, found, err := c.tx.Item(ctx, item.RepostOf)
	if found {
		e.DuplicateOf = &radar.ItemRef{Target: first.Target, Item: first.Key}
	}
	return err
}

func (c *commit) noteRepost(e *radar.Event, verdicts []radar.Verdict) {
	if e.DuplicateOf == nil {
		return
	}
	note := radar.Say("repost of a story first seen on %s", "转载，最早见于 %s", c.Plan.Name(e.DuplicateOf.Target))
	e.Reason = radar.Join(e.Reason, note)
	for i := range verdicts {
		verdicts[i].Reason = radar.Join(verdicts[i].Reason, note)
	}
}

// spread makes an event for the groups in which a repost brings its story to `spread` targets.
func (c *commit) spread(ctx context.Context, court *judge.Scan, repost radar.Event, record radar.Fields) error {
	if !slices.ContainsFunc(c.Target.Groups, func(g *config.Group) bool { return g.Spread > 0 }) {
		return nil
	}
	carriers, err := c.tx.StoryTargets(ctx, repost.Story)
	if err != nil {
		return err
	}
	reached := map[string]radar.Phrase{}
	for _, g := range c.Target.Groups {
		var names []string
		for _, id := range carriers {
			if t := c.Plan.Target(id); t != nil && slices.Contains(t.Groups, g) {
				names = append(names, t.Name)
			}
		}
		if g.Spread == 0 || len(names) < g.Spread {
			continue
		}
		news, err := c.tx.MarkSpread(ctx, repost.Story, g.ID)
		if err != nil {
			return err
		}
		if news {
			reached[g.ID] = radar.Say("the story has reached %d sources: %s", "已出现在 %d 个来源：%s", len(names), strings.Join(names, ", "))
		}
	}
	if len(reached) == 0 {
		return nil
	}
	e, verdicts := court.Spread(repost, record, reached)
	return c.record(ctx, e, verdicts)
}
