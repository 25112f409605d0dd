package alert

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	// longSilence is how long a channel may hold an alert back before another channel is told.
	longSilence = 15 * time.Minute
	// noticeRetry is how often a paused channel looks for one to tell, while none works.
	noticeRetry = time.Minute
)

var howToResend = radar.Say("The alerts are kept. Once the channel is mended, they can be resent from the dashboard.",
	"提醒已保留。修好渠道后，可在网页中重发。")

// listener returns the other channel that can soonest take a notice, or nil if none works.
func (s *step) listener(standings map[string]store.Channel, now time.Time) *config.Channel {
	candidates := slices.DeleteFunc(slices.Concat(s.plan.HealthChannels, s.plan.Channels), func(ch *config.Channel) bool {
		return ch.ID == s.channel.ID || !mayWork(standings[ch.ID], now) || !s.plan.Hears(ch, s.channel)
	})
	if len(candidates) == 0 {
		return nil
	}
	opens := func(ch *config.Channel) time.Time { return later(now, ch.Quiet.End(now)) }
	return slices.MinFunc(candidates, func(a, b *config.Channel) int { return opens(a).Compare(opens(b)) })
}

// mayWork is true if a channel's latest try succeeded, or only brought a pause that is over.
func mayWork(standing store.Channel, now time.Time) bool {
	if standing.BlockedUntil.IsZero() {
		return standing.Error.IsZero()
	}
	return !standing.BlockedUntil.After(now)
}

// reportFailure tells a channel that works of all those that do not. Without one, it leaves this channel unreported.
func (s *step) reportFailure(ctx context.Context, tx store.Tx, now time.Time) error {
	standings, err := tx.Channels(ctx)
	if err != nil || standings[s.channel.ID].Reported {
		return err
	}
	listener := s.listener(standings, now)
	if listener == nil {
		return nil
	}
	c := s.composer(s.plan, listener)
	var lines []radar.Line
	for _, ch := range s.plan.Channels {
		standing, own := standings[ch.ID], ch.ID == s.channel.ID
		if !own && (mayWork(standing, now) || !s.plan.Hears(listener, ch)) {
			continue
		}
		resumes, err := resumption(ctx, tx, ch, standing, now)
		if err != nil {
			return err
		}
		lines = append(lines, c.failureLine(ch.Name, standing, resumes, now))
		if own || pausedForLong(standing, now) {
			standing.Reported = true
			if err := tx.SaveChannel(ctx, standing); err != nil {
				return err
			}
		}
	}
	title := c.Say("Alerts to %s are not getting through", "发往 %s 的提醒未能送达", s.channel.Name)
	return c.postNotice(ctx, tx, now, title, lines)
}

func pausedForLong(standing store.Channel, now time.Time) bool {
	return standing.BlockedUntil.Sub(now) >= longSilence
}

// resumption is when a paused channel is tried again; zero if it is not paused. Only a high alert leaves in quiet hours.
func resumption(ctx context.Context, tx store.Tx, ch *config.Channel, standing store.Channel, now time.Time) (time.Time, error) {
	if !standing.BlockedUntil.After(now) {
		return time.Time{}, nil
	}
	urgent, err := tx.OutboxFrom(ctx, ch.ID, radar.High, now)
	if err != nil || !urgent.NextAt.IsZero() {
		return standing.BlockedUntil, err
	}
	return ch.NextTry(radar.Normal, standing.BlockedUntil), nil
}

func (c Composer) failureLine(name string, standing store.Channel, resumes, now time.Time) radar.Line {
	next := howToResend.In(c.Language)
	if !resumes.IsZero() {
		next = c.Say("The alerts are kept, and the next try is at %s.", "提醒已保留，将于 %s 再次尝试。", c.Time(resumes, now))
	}
	return radar.Line{Text: c.Say("%s: %s", "%s：%s", name, standing.Error), Details: []string{next}}
}

func (c Composer) postNotice(ctx context.Context, tx store.Tx, now time.Time, title string, lines []radar.Line) error {
	m := c.Message(now, title, radar.Section{Link: c.plan.PublicURL, Lines: lines})
	m.Mentions = c.channel.Mentions
	_, err := tx.AddAlert(ctx, c.channel.ID, radar.AlertNotice, m)
	return err
}

// reportPause makes up for a notice that found no working channel when the pause began.
func (s *step) reportPause(ctx context.Context, tx store.Tx, now time.Time) error {
	if len(s.plan.Channels) == 1 {
		return nil
	}
	own, err := tx.Channel(ctx, s.channel.ID)
	if err != nil || own.Reported || !pausedForLong(own, now) {
		return err
	}
	s.wakeAt(now.Add(noticeRetry))
	return s.reportFailure(ctx, tx, now)
}

// recovered marks the channel as working, sends what it had failed to, and tells of the end of a failure that was told of.
func (s *step) recovered(ctx context.Context, tx store.Tx, now time.Time) error {
	before, err := tx.Channel(ctx, s.channel.ID)
	if err != nil {
		return err
	}
	if err := tx.SaveChannel(ctx, store.Channel{Name: s.channel.ID}); err != nil {
		return err
	}
	if err := tx.ReviveAlerts(ctx, s.channel.ID, now); err != nil {
		return err
	}
	switch {
	case before.Reported:
		return s.reportRecovery(ctx, tx, now)
	case !before.Error.IsZero():
		return s.reportRefused(ctx, tx, before.Error, now)
	default:
		return nil
	}
}

// reportRefused tells a channel that works again of the alerts that it refused while there was no other to tell.
func (s *step) reportRefused(ctx context.Context, tx store.Tx, cause radar.Phrase, now time.Time) error {
	count, err := tx.CountRefusedSinceNotice(ctx, s.channel.ID)
	if err != nil || count == 0 {
		return err
	}
	c := s.composer(s.plan, s.channel)
	title := c.Say("%s did not get through", "有 %s未能送达", radar.Count(count, "earlier alert", "earlier alerts", "条提醒"))
	line := radar.Line{Text: cause.In(c.Language), Details: []string{howToResend.In(c.Language)}}
	return c.postNotice(ctx, tx, now, title, []radar.Line{line})
}

func (s *step) reportRecovery(ctx context.Context, tx store.Tx, now time.Time) error {
	standings, err := tx.Channels(ctx)
	if err != nil {
		return err
	}
	listener := s.listener(standings, now)
	if listener == nil {
		return nil
	}
	c := s.composer(s.plan, listener)
	line := radar.Line{Text: c.Say("What was waiting is being sent. Any alert that the service refused can be resent from the dashboard.",
		"等待中的提醒正在补发；被服务拒绝的提醒可在网页中重发。")}
	title := c.Say("Alerts to %s get through again", "发往 %s 的提醒已恢复", s.channel.Name)
	return c.postNotice(ctx, tx, now, title, []radar.Line{line})
}
