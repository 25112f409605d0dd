package scan

import (
	"cmp"
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Kin is the earlier item, on another target, whose story an item joins. Its ID is 0 if there is none.
type Kin struct {
	store.Item
	// Related is true if the two share a topic and no more. They count as one story, and each is told.
	Related bool
}

// original is the id of the item that a repost copies, and 0 for any other.
func (k Kin) original() int64 {
	if k.Related {
		return 0
	}
	return k.Original()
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
		item = store.Item{Target: c.Target.ID, Joined: kin.Story(), RepostOf: kin.original()}
	}
	n.Story, n.Original, n.Sources, n.DuplicateOf, n.RelatedTo = item.Story(), 0, nil, nil, nil
	if item.Joined == 0 {
		return nil
	}
	if item.Original() != n.Story {
		n.Original = item.Original()
	}
	if n.Repeated && n.Returned {
		return nil
	}
	own, err := c.firstOwnCopy(ctx, reader, item)
	if err != nil {
		return err
	}
	// A repost names its original. So does an item that has returned or waited for `confirm`, or else its story's first.
	if wanted := cmp.Or(own.ID, item.RepostOf, kin.ID, item.Joined); wanted != kin.ID {
		earlier, found, err := reader.Item(ctx, wanted)
		if err != nil {
			return err
		}
		if found {
			kin.Item = earlier
		}
	}
	switch ref := (&radar.ItemRef{Target: kin.Target, Item: kin.Key}); {
	case kin.ID == 0: // it is in the archive
	case item.RepostOf == 0:
		n.RelatedTo = ref
	default:
		n.DuplicateOf = ref
	}
	n.Sources, err = c.sources(ctx, reader, n.Story)
	return err
}

// firstOwnCopy is the original as the target's groups know it, which another circle may have seen earlier.
func (c *commit) firstOwnCopy(ctx context.Context, reader store.Reader, item store.Item) (store.Item, error) {
	if item.RepostOf == 0 {
		return store.Item{}, nil
	}
	circles, err := config.ReadCircles(ctx, reader)
	if err != nil {
		return store.Item{}, err
	}
	return circles.FirstCopy(ctx, reader, c.Plan, item, c.Target.GroupIDs()...)
}

// sources returns the first targets that carry a story, and this one; none if it is alone.
func (c *commit) sources(ctx context.Context, reader store.Reader, id int64) ([]string, error) {
	const named = 8
	targets, err := reader.StoryTargets(ctx, id)
	targets = targets[:min(len(targets), named)]
	if !slices.Contains(targets, c.Target.ID) {
		targets = append(targets, c.Target.ID)
	}
	if len(targets) == 1 {
		return nil, err
	}
	return targets, err
}

// InStory reports whether an added item has joined the story of an earlier one.
func InStory(e radar.Event) bool { return e.DuplicateOf != nil || e.RelatedTo != nil }

// OriginalOf returns the id of the first copy of an added item, by which a channel is known to have heard of it; otherwise 0.
func OriginalOf(e radar.Event) int64 {
	if e.Type != radar.Added {
		return 0
	}
	return cmp.Or(e.Original, e.Story)
}

// HeldIfTold reports whether an added item is kept from the channels that have heard of its original.
func HeldIfTold(e radar.Event) bool { return e.DuplicateOf != nil || !e.Returned && e.RelatedTo == nil }

func (c *commit) noteRepost(e *radar.Event, verdicts []radar.Verdict) {
	var note radar.Phrase
	switch {
	case e.DuplicateOf != nil:
		note = radar.Say("repost of a story first seen on %s", "转载，最早见于 %s", c.Plan.Name(e.DuplicateOf.Target))
	case e.RelatedTo != nil:
		note = radar.Say("%s has a headline on the same topic", "%s 也有同一话题的标题", c.Plan.Name(e.RelatedTo.Target))
	default:
		return
	}
	e.Reason = radar.Join(e.Reason, note)
	for i := range verdicts {
		verdicts[i].Reason = radar.Join(verdicts[i].Reason, note)
	}
}
