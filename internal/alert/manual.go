package alert

import (
	"context"
	"time"

	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// Test is Try for a saved channel, which then counts as working again.
func (d *Deliverer) Test(ctx context.Context, plan *config.Plan, ch *config.Channel) error {
	if err := d.Try(ctx, plan, ch); err != nil {
		return err
	}
	s := step{Deliverer: d, plan: plan, channel: ch}
	return d.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return s.recovered(ctx, tx, d.Now()) })
}

// Try sends a sample message straight to a channel, past the outbox but within its rate. The error gives the service's reason.
func (d *Deliverer) Try(ctx context.Context, plan *config.Plan, ch *config.Channel) error {
	c := d.composer(plan, ch)
	m := c.Message(d.Now(), c.Say("Test message from the radar", "来自雷达的测试消息"), radar.Section{Link: plan.PublicURL, Lines: []radar.Line{
		{Text: c.Say("Channel %s works. A change will look like this:", "渠道 %s 工作正常。有变化时，你会收到这样的消息：", ch.Name)},
		{Text: c.Say("Kettle: €89 → €79 ▼11.2%, in stock", "电水壶：¥189 → ¥159 ▼15.9%，有货")},
	}})
	m.Mentions = ch.Mentions
	parts, err := ch.Render(m)
	if err != nil {
		return err
	}
	s := step{Deliverer: d, plan: plan, channel: ch}
	if err := d.Store.Write(ctx, s.spend); err != nil {
		return err
	}
	sending, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	outcome := d.attempt(sending, ch, channel.Attempt{AlertID: m.ID, Parts: 1, Body: parts[0], Now: d.Now(), Trusted: ch.Trusted, AllowPrivate: plan.Fetch.AllowPrivate})
	if outcome.Status != channel.Delivered {
		return outcome.Cause.Err()
	}
	return nil
}

// spend counts a test message against the rate, or refuses it: some services ban a robot that passes theirs.
func (s *step) spend(ctx context.Context, tx store.Tx) error {
	now := s.Now()
	used, err := s.usage(ctx, tx, now)
	if err != nil {
		return err
	}
	if used.sent >= s.channel.Limit.Count {
		return radar.Say("its rate is used up; try again in %s", "发送频率已达上限，请 %s后再试", describe.Span(used.free.Sub(now)+time.Second)).Err()
	}
	return tx.AddSend(ctx, s.channel.ID, now, now.Add(-s.ratePeriod()))
}
