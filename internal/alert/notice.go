package alert

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// reportFailure tells a channel that works of all those that do not, and reports whether there was one to tell.
func (s *step) reportFailure(ctx context.Context, tx store.Tx, standing map[string]store.Channel, now time.Time) (bool, error) {
	candidates := slices.Concat(s.plan.HealthChannels, s.plan.Channels)
	candidates = slices.DeleteFunc(candidates, func(ch *config.Channel) bool { return !standing[ch.ID].Error.IsZero() })
	if len(candidates) == 0 {
		return false, nil
	}
	opens := func(ch *config.Channel) time.Time {
		return later(now, later(standing[ch.ID].BlockedUntil, ch.Quiet.End(now)))
	}
	soonest := slices.MinFunc(candidates, func(a, b *config.Channel) int { return opens(a).Compare(opens(b)) })
	c := s.composer(s.plan, soonest)
	var lines []radar.Line
	for _, ch := range s.plan.Channels {
		if cause := standing[ch.ID].Error; !cause.IsZero() || ch.ID == s.channel.ID {
			lines = append(lines, radar.Line{Text: c.Say("%s: %s", "%s：%s", ch.ID, cause)})
		}
	}
	lines[len(lines)-1].Details = []string{c.Say(
		"The alerts are kept. Once the channel is mended, resend them from the dashboard or with: radar notify resend",
		"提醒已保留。修好渠道后，可在网页中重发，或运行：radar notify resend")}
	m := c.Message(now, c.Say("Alerts to %s are not getting through", "发往 %s 的提醒未能送达", s.channel.ID), radar.Section{Link: s.plan.PublicURL, Lines: lines})
	m.Mentions = soonest.Mentions
	_, err := tx.AddAlert(ctx, soonest.ID, radar.AlertNotice, m)
	return true, err
}
