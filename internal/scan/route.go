package scan

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
)

// Route returns an event's delivery for each channel that one of its groups
// uses: waiting, or skipped with the reason. A low event has none.
func Route(plan *config.Plan, t *config.Target, e radar.Event, verdicts []radar.Verdict) (deliveries []radar.Delivery) {
	for _, v := range verdicts {
		if v.Level < radar.Normal {
			continue
		}
		group := plan.Group(v.Group)
		channels, chosen := t.Channels(group), e.Type.IsHealth() && len(plan.HealthChannels) > 0
		if chosen {
			channels = plan.HealthChannels
		}
		for _, channel := range channels {
			d := radar.Delivery{
				Event: e.ID, Type: e.Type, At: e.At, Target: t.ID, Channel: channel.ID,
				Group: v.Group, Level: v.Level, Topic: v.Topic, Story: e.Story, Status: radar.DeliveryWaiting,
			}
			switch hold := plan.TimingOf(t.ID, v.Group).Hold; {
			case group.ReportOnly && !e.Type.IsHealth():
				d.Status, d.Note = radar.DeliverySkipped, radar.Say("the group sends reports only", "该分组只发送报告")
			case v.Level < channel.MinLevel && !chosen:
				d.Status, d.Note = radar.DeliverySkipped, radar.Say("the channel takes high alerts only", "该渠道只接收重要提醒")
			case hold > 0 && (batch.IsOutage(d) || v.Level == radar.Normal && !v.Score.IsNull()):
				d.Hold = e.At.Add(hold)
			}
			deliveries = keepBest(deliveries, d, channel)
		}
	}
	return deliveries
}

// SkipIfTold skips the delivery of a copy to a channel that has heard of its story.
// Another circle's copy does not count, since its editors can snooze it or delete it unsent.
func SkipIfTold(ctx context.Context, r store.Reader, d *radar.Delivery, e radar.Event) error {
	if d.Status != radar.DeliveryWaiting || OriginalOf(e) == 0 || !HeldIfTold(e) {
		return nil
	}
	groups, err := r.Told(ctx, d.Channel, OriginalOf(e))
	if err != nil || len(groups) == 0 {
		return err
	}
	told, err := countsFor(ctx, r, d.Group, groups)
	if told {
		d.Status, d.Note = radar.DeliverySkipped, radar.Say("this channel has already heard of the story", "该渠道已收到过这条消息")
	}
	return err
}

// countsFor reports whether what some groups watch may change what a group is told.
func countsFor(ctx context.Context, r store.Reader, group string, others []string) (bool, error) {
	if slices.Contains(others, group) {
		return true, nil
	}
	circles, err := config.ReadCircles(ctx, r)
	return circles.Joins(group, others), err
}

// keepBest keeps one delivery for each channel: the most urgent that any group asks for.
// Among equals, a group that owns the channel goes first, so that it reads its own keywords there.
func keepBest(deliveries []radar.Delivery, d radar.Delivery, channel *config.Channel) []radar.Delivery {
	i := slices.IndexFunc(deliveries, func(other radar.Delivery) bool { return other.Channel == d.Channel })
	if i < 0 {
		return append(deliveries, d)
	}
	old := deliveries[i]
	owns, oldOwns := slices.Contains(channel.Groups, d.Group), slices.Contains(channel.Groups, old.Group)
	var isBetter bool
	switch {
	case d.Status != radar.DeliveryWaiting:
	case old.Status != radar.DeliveryWaiting:
		isBetter = true
	case d.Level != old.Level:
		isBetter = d.Level > old.Level
	case owns != oldOwns:
		isBetter = owns
	default:
		isBetter = d.Hold.Before(old.Hold)
	}
	if isBetter {
		deliveries[i] = d
	}
	return deliveries
}
