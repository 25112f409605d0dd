package scan

import (
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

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
func findKin(ctx context.Context, reader store.Reader, target, id int64, at time.Time, own story.Print, keys []int64) (found Kin, err error) {
	candidates, err := reader.Candidates(ctx, target, keys, at.Add(-story.Window), at)
	if err != nil {
		return Kin{}, err
	}
	for _, candidate := range candidates {
		other, _, err := reader.Item(ctx, candidate)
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

// identify tells an added item's event whether it was seen before elsewhere.
func (c *commit) identify(ctx context.Context, reader store.Reader, n *news) error {
	item, stored, err := reader.ItemByKey(ctx, c.Target.ID, n.Item)
	if err != nil {
		return err
	}
	var kin Kin
	if f := c.arrivals[n.Item]; f != nil && !stored {
		n.filing, n.kin, kin = f, f.kin.ID, f.kin
		item = store.Item{Fields: f.fields, RepostOf: kin.Story()}
	}
	n.Story, n.DuplicateOf, n.RelatedTo = item.Story(), nil, nil
	if item.RepostOf == 0 || n.Repeated && n.Returned {
		return nil
	}
	own := story.Of(item.Fields)
	if stored { // it has returned, or waited for `confirm`
		if kin, err = findKin(ctx, reader, c.status.Row, item.ID, item.FirstSeen, own, own.Keys()); err != nil {
			return err
		}
	}
	kin, err = firstKin(ctx, reader, own, item, kin)
	switch ref := (&radar.ItemRef{Target: kin.Target, Item: kin.Key}); {
	case kin.ID == 0:
	case kin.Related:
		n.RelatedTo = ref
	default:
		n.DuplicateOf = ref
	}
	return err
}

// firstKin returns the first item of a story, unless that only shares the headline of an item that this one repeats.
func firstKin(ctx context.Context, reader store.Reader, own story.Print, item store.Item, kin Kin) (Kin, error) {
	if kin.Related || kin.ID == item.RepostOf {
		return kin, nil
	}
	first, found, err := reader.Item(ctx, item.RepostOf)
	if err != nil || !found {
		return Kin{}, err
	}
	if toFirst, _ := kinship(own, first); !toFirst.Related || kin.ID == 0 {
		return toFirst, nil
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
func (c *commit) spread(ctx context.Context, repost radar.Event, record radar.Fields) error {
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
	e, verdicts := c.judge.Spread(repost, record, reached)
	return c.record(ctx, c.ready(&news{Event: &e, verdicts: verdicts}), false)
}
