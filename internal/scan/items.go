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
	c.related = map[string]*radar.ItemRef{}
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
		kin, err := JoinStory(ctx, c.tx, c.status.Row, saved.ID, c.at, item.Fields)
		if err != nil {
			return err
		}
		if c.related[item.Key] = kin.Related; kin.Story == 0 {
			originals = append(originals, item.Fields)
		}
	}
	if err := c.renewItems(ctx); err != nil {
		return err
	}
	for _, key := range c.diff.Left {
		if err := c.tx.MarkLeft(ctx, c.status.Row, key, c.at, !c.unannounced[key]); err != nil {
			return err
		}
	}
	return c.addScores(ctx, originals)
}

// renewItems keeps the stored links and ids current where they are made anew, which is no edit.
func (c *commit) renewItems(ctx context.Context) (err error) {
	for _, i := range c.diff.Renewed {
		item := c.diff.Next.Items[i]
		if item.Fields, err = c.completed(ctx, item.Key, item.Fields); err != nil {
			return err
		}
		if err := c.tx.RenewItem(ctx, c.status.Row, item); err != nil {
			return err
		}
	}
	return nil
}

// Kin is what other targets have of an item: the story that it repeats, or else an item that only shares its headline.
type Kin struct {
	Story   int64
	Related *radar.ItemRef
}

func findKin(ctx context.Context, tx store.Tx, target int64, at time.Time, own story.Print, keys []int64) (found Kin, err error) {
	candidates, err := tx.Candidates(ctx, target, keys, at.Add(-story.Window), at)
	if err != nil {
		return Kin{}, err
	}
	for _, candidate := range candidates {
		other, _, err := tx.Item(ctx, candidate)
		if err != nil {
			return Kin{}, err
		}
		theirs := story.Of(other.Fields)
		switch how := own.Same(theirs); {
		case how == story.NoMatch:
		case how != story.ByTitle || own.Ranked() && theirs.Ranked():
			return Kin{Story: other.Story()}, nil
		case found.Related == nil:
			found.Related = &radar.ItemRef{Target: other.Target, Item: other.Key}
		}
	}
	return found, nil
}

// JoinStory looks for a new item's content on other targets, and files it for those that come after.
func JoinStory(ctx context.Context, tx store.Tx, target, id int64, at time.Time, fields radar.Fields) (Kin, error) {
	own := story.Of(fields)
	keys := own.Keys()
	found, err := findKin(ctx, tx, target, at, own, keys)
	if err != nil {
		return Kin{}, err
	}
	if found.Story != 0 {
		if err := tx.MarkRepost(ctx, id, found.Story); err != nil {
			return Kin{}, err
		}
	}
	return found, tx.IndexItem(ctx, id, at, keys)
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
	if err != nil {
		return err
	}
	e.Story = item.Story()
	if item.RepostOf == 0 || e.Repeated {
		return c.relate(ctx, e, item)
	}
	first, found, err := c.tx.Item(ctx, item.RepostOf)
	if found {
		e.DuplicateOf = &radar.ItemRef{Target: first.Target, Item: first.Key}
	}
	return err
}

// relate names an item elsewhere with the same headline. An arrival that waited for `confirm` was filed by an earlier scan.
func (c *commit) relate(ctx context.Context, e *radar.Event, item store.Item) error {
	var filed bool
	if e.RelatedTo, filed = c.related[e.Item]; filed || e.Returned {
		return nil
	}
	own := story.Of(item.Fields)
	found, err := findKin(ctx, c.tx, c.status.Row, c.at, own, own.Keys())
	e.RelatedTo = found.Related
	return err
}

func (c *commit) noteRepost(e *radar.Event, verdicts []radar.Verdict) {
	var note radar.Phrase
	switch {
	case e.DuplicateOf != nil:
		note = radar.Say("repost of a story first seen on %s", "转载，最早见于 %s", c.Plan.Name(e.DuplicateOf.Target))
	case e.RelatedTo != nil:
		note = radar.Say("%s has the same headline", "%s 也有相同的标题", c.Plan.Name(e.RelatedTo.Target))
	default:
		return
	}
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
