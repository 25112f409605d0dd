package config

import (
	"cmp"
	"strings"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/timing/batch"
)

func (c *compiler) addChannel(e entry) {
	check, identified := c.identify(e, e.node, func(id string) bool { return c.plan.channels[id] != nil })
	spec := decode[channelSpec](check, e.node, nil)
	if !isMapping(e.node) {
		return
	}
	sender, problems := channel.New(spec.Settings)
	check.report(problems)
	if spec.MinLevel == radar.Low {
		check.fail(radar.At("min_level"), "min_level is normal or high; low events are only in reports",
			"min_level 只能是 normal 或 high；级别为 low 的事件只进报告")
	}
	if !trusted(e.origin) {
		c.refusePrivate(check, spec.URL.Reveal(), "url")
	}
	ch := &Channel{
		Channel: sender, ID: spec.ID, Name: cmp.Or(spec.Name, spec.ID), Type: strings.ToLower(spec.Type),
		Origin: e.origin, Trusted: trusted(e.origin),
		Limit: radar.Rate(spec.Rate), MinLevel: cmp.Or(spec.MinLevel, radar.Normal), Digest: time.Duration(spec.Digest),
		Quiet:    batch.Hours{From: spec.QuietHours.from, To: spec.QuietHours.to, Zone: c.plan.Zone},
		Language: cmp.Or(spec.Language, c.plan.Language), Mentions: spec.Mentions, Groups: spec.Group,
	}
	if ch.Limit.Count == 0 && sender != nil {
		ch.Limit = sender.Rate()
	}
	if identified {
		c.plan.Channels, c.plan.channels[ch.ID] = append(c.plan.Channels, ch), ch
	}
}
