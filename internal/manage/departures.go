package manage

import (
	"context"
	"maps"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
)

// inheritances tells of what a new target or channel would take over because its id was typed, and was a deleted one's.
func inheritances(ctx context.Context, r store.Reader, revision config.Revision) (sentences []radar.Phrase, err error) {
	before := revision.Before
	for _, t := range revision.Now() {
		if before.Target(t.ID) != nil {
			continue
		}
		status, _, err := r.Status(ctx, t.ID)
		if err != nil {
			return nil, err
		}
		state, known, err := r.State(ctx, status.Row)
		if err != nil {
			return nil, err
		}
		if known && state.Source != t.Source {
			sentences = append(sentences, radar.Say(
				"The id %s was that of %s, which watched another address. Its history and curves will continue as this target's; "+
					"choose another id to start afresh.",
				"ID %s 曾属于 %s，它监测的是另一个网址。它的历史记录和曲线将并入这个目标；"+
					"如要重新开始，请换一个 ID。",
				t.ID, before.Name(t.ID)))
		}
	}
	return sentences, nil
}

// lostTargetPrices tells of the shops that go by the target price of one that is removed, and will have none.
func lostTargetPrices(ctx context.Context, r store.Reader, user radar.User, revision config.Revision) ([]radar.Phrase, error) {
	var effects []effect
	isRemoved := func(s shops.Shop) bool { return revision.After.Target(s.ID) == nil }
	for _, was := range revision.Was() {
		if was.Judging.Goal.Price.IsNull() || revision.After.Target(was.ID) != nil {
			continue
		}
		product, err := shops.Around(ctx, r, revision.Before, was.ID)
		if err != nil {
			return nil, err
		}
		left := slices.DeleteFunc(slices.Clone(product), isRemoved)
		for _, s := range left {
			loses := !product.GoalOf(s).Price.IsNull() && left.GoalOf(s).Price.IsNull()
			if loses && s.Share(user) != config.NotTheirs {
				effects = append(effects, effect{s.Name, radar.Say("will lose the target price that was set on %s", "将失去设在 %s 上的目标价", was.Name)})
			}
		}
	}
	return told(effects), nil
}

// strandedAlerts tells of the unsent alerts of each channel that is deleted, or whose id comes back.
func strandedAlerts(ctx context.Context, r store.Reader, before, after *config.Plan) (sentences []radar.Phrase, err error) {
	if slices.Equal(idsOf(before.Channels), idsOf(after.Channels)) {
		return nil, nil
	}
	backlogs, err := r.Backlogs(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(backlogs)) {
		b := backlogs[id]
		count := int(b.Waiting + b.Pending + b.Failed)
		unsent := radar.Count(count, "unsent alert", "unsent alerts", "条未发出的提醒")
		existed, exists := before.Channel(id) != nil, after.Channel(id) != nil
		switch {
		case count == 0 || existed == exists:
		case existed:
			sentences = append(sentences, radar.Say("%s: %s will be given up.", "%s：将放弃 %s。", before.ChannelName(id), unsent))
		default:
			sentences = append(sentences, radar.Say(
				"The id %s was that of a deleted channel, whose %s will go to this one; choose another id to start afresh.",
				"ID %s 曾属于一个已删除的渠道，它的 %s将发往这个渠道；如要重新开始，请换一个 ID。", id, unsent))
		}
	}
	return sentences, nil
}

// retire ends what was pending for each group and channel that leaves the plan.
func retire(ctx context.Context, tx store.Tx, before, after *config.Plan) error {
	for _, g := range before.Groups {
		if after.Group(g.ID) != nil {
			continue
		}
		if err := tx.RetireGroup(ctx, g.ID); err != nil {
			return err
		}
	}
	for _, ch := range before.Channels {
		if after.Channel(ch.ID) != nil {
			continue
		}
		if err := tx.RetireChannel(ctx, ch.ID); err != nil {
			return err
		}
	}
	return nil
}

// clearErrors keeps a new channel from showing the error of a deleted one that had its id.
func clearErrors(ctx context.Context, tx store.Tx, before, after *config.Plan) error {
	for _, ch := range after.Channels {
		if before.Channel(ch.ID) != nil {
			continue
		}
		if err := tx.SaveChannel(ctx, store.Channel{Name: ch.ID}); err != nil {
			return err
		}
	}
	return nil
}
