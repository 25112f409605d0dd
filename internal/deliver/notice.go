package deliver

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// reportFailure tells a channel that works of all those that do not, and reports whether there was one to tell.
func (s *step) reportFailure(ctx context.Context, tx store.Tx, standing map[string]store.Channel, now time.Time) (bool, error) {
	candidates := slices.Concat(s.plan.HealthChannels, s.plan.Channels)
	i := slices.IndexFunc(candidates, func(ch *config.Channel) bool { return standing[ch.ID].Error.IsZero() })
	if i < 0 {
		return false, nil
	}
	c := s.composer(s.plan, candidates[i])
	var lines []radar.Line
	for _, ch := range s.plan.Channels {
		if cause := standing[ch.ID].Error; !cause.IsZero() {
			lines = append(lines, radar.Line{Text: ch.ID + ": " + cause.In(c.Language)})
		}
	}
	lines = append(lines, radar.Line{Text: c.Say(
		"The alerts are kept. Once the channel is mended, resend them from the dashboard or with: radar notify resend",
		"提醒已保留。修好渠道后，可在网页中重发，或运行：radar notify resend")})
	m := c.Message(now, c.Say("Alerts to %s are not getting through", "发往 %s 的提醒未能送达", s.channel.ID), radar.Section{Link: s.plan.PublicURL, Lines: lines})
	_, err := tx.AddAlert(ctx, candidates[i].ID, radar.AlertNotice, m)
	return true, err
}

// Test sends a sample message straight to a channel, past the outbox. The error gives the service's reason.
func (d *Deliverer) Test(ctx context.Context, plan *config.Plan, ch *config.Channel) error {
	c := d.composer(plan, ch)
	m := c.Message(d.Now(), c.Say("Test message from the radar", "来自雷达的测试消息"), radar.Section{Link: plan.PublicURL, Lines: []radar.Line{
		{Text: c.Say("Channel %s works. A change will look like this:", "渠道 %s 工作正常。有变化时，你会收到这样的消息：", ch.ID)},
		{Text: c.Field(radar.FieldPrice) + " ¥1,899 → ¥1,599 ▼15.8%"},
	}})
	m.Mentions = ch.Mentions
	parts, err := ch.Render(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	outcome := d.Send(ctx, ch, channel.Attempt{AlertID: m.ID, Parts: 1, Body: parts[0], Now: d.Now(), Trusted: ch.Trusted, AllowPrivate: plan.Fetch.AllowPrivate})
	if outcome.Status != channel.Delivered {
		return outcome.Cause.Err()
	}
	return nil
}

// Resend makes alerts that were not sent due again, each under its old id.
func (d *Deliverer) Resend(ctx context.Context, alerts ...radar.Alert) error {
	return d.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		for _, a := range alerts {
			if err := tx.ResendAlert(ctx, a, d.Now()); err != nil {
				return err
			}
		}
		return nil
	})
}
