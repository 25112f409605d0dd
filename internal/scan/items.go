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
	c.kin = map[string]Kin{}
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
		c.kin[item.Key] = kin
		if kin.ID == 0 {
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

// Kin is the earlier item, on another target, whose story an item joins. Its ID is 0 if there is none.
type Kin struct {
	store.Item
	// Related is true if the two share a headline and no more. They count as one story, and each is told.
	Related bool
}

func kinship(own story.Print, other store.Item) (Kin, bool) {
	theirs := story.Of(other.Fields)
	how := own.Same(theirs)
	betweenRankings := own.Ranked() && theirs.Ranked()
	return Kin{other, how == story.ByTitle && !betweenRankings}, how != story.NoMatch
}

// findKin prefers an item that this one repeats to one that it is related to.
func findKin(ctx context.Context, tx store.Tx, target, id int64, at time.Time, own story.Print, keys []int64) (found Kin, err error) {
	candidates, err := tx.Candidates(ctx, target, keys, at.Add(-story.Window), at)
	if err != nil {
		return Kin{}, err
	}
	for _, candidate := range candidates {
		other, _, err := tx.Item(ctx, candidate)
		if err != nil {
			return Kin{}, err
		}
		switch kin, matches := kinship(own, other); {
		case !matches || candidate > id:
		case !kin.Related:
			return kin, nil
		case found.ID == 0:
			found = kin
		}
	}
	return found, nil
}

// JoinStory looks for a new item's content on other targets, and files it for those that come after.
func JoinStory(ctx context.Context, tx store.Tx, target, id int64, at time.Time, fields radar.Fields) (Kin, error) {
	own := story.Of(fields)
	keys := own.Keys()
	kin, err := findKin(ctx, tx, target, id, at, own, keys)
	if err != nil {
		return Kin{}, err
	}
	if kin.ID != 0 {
		if err := tx.MarkRepost(ctx, id, kin.Story()); err != nil {
			return Kin{}, err
		}
	}
	return kin, tx.IndexItem(ctx, id, at, keys)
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
	e.Story = item.Story()
	if err != nil || item.RepostOf == 0 || e.Repeated && e.Returned {
		return err
	}
	kin, err := c.kinOf(ctx, item)
	switch ref := (&radar.ItemRef{Target: kin.Target, Item: kin.Key}); {
	case kin.ID == 0:
	case kin.Related:
		e.RelatedTo = ref
	default:
		e.DuplicateOf = ref
	}
	return err
}

// kinOf returns the first item of a story, unless that only shares the headline of an item that this one repeats.
func (c *commit) kinOf(ctx context.Context, item store.Item) (kin Kin, err error) {
	own := story.Of(item.Fields)
	kin, filed := c.kin[item.Key]
	if !filed { // it has returned, or waited for `confirm`
		if kin, err = findKin(ctx, c.tx, c.status.Row, item.ID, item.FirstSeen, own, own.Keys()); err != nil {
			return Kin{}, err
		}
	}
	if kin.Related || kin.ID == item.RepostOf {
		return kin, nil
	}
	first, found, err := c.tx.Item(ctx, item.RepostOf)
	if err != nil || !found {
		return Kin{}, err
	}
	if firstKin, _ := kinship(own, first); !firstKin.Related || kin.ID == 0 {
		return firstKin, nil
	}
	return kin, nil
}

// InStory reports whether an added item has joined the story of an earlier one.
func InStory(e radar.Event) bool { return e.DuplicateOf != nil || e.RelatedTo != nil }

// HeldIfTold reports whether an added item is kept from the channels that have heard of its story.
func HeldIfTold(e radar.Event) bool { return e.DuplicateOf != nil || !e.Returned && e.RelatedTo == nil }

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
