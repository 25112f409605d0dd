package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/alert/feedback"
	"plfm-radar/internal/config"
	"plfm-radar/internal/history"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Send puts the reports that are due in the outbox, each once, however many
// processes call it. While none is due it makes one small query.
func Send(ctx context.Context, s *store.Store, plan *config.Plan, now time.Time) error {
	cursors, err := s.ReportCursors(ctx)
	if err != nil {
		return err
	}
	var errs []error
	all := newCensus(ctx, s.Reader, plan)
	for _, g := range Groups(plan) {
		for _, period := range []Period{Daily, Weekly} {
			b := builder{store: s.Reader, plan: plan, census: all, group: g, period: period, until: now}
			if err := b.attend(ctx, s, cursors[b.id()]); err != nil && !errors.Is(err, store.ErrConflict) {
				errs = append(errs, fmt.Errorf("the %s report of group %q: %w", period, g.ID, err))
			}
		}
	}
	return errors.Join(errs...)
}

// attend sends one report if it is due, and moves its cursor in the same transaction.
func (b *builder) attend(ctx context.Context, s *store.Store, from store.ReportCursor) (err error) {
	schedule, to := b.period.schedule(b.group), store.ReportCursor{Event: from.Event, At: b.until}
	var messages map[*config.Channel]radar.Message
	switch {
	case from.At.IsZero():
		// A new group's cursor starts before every event, since its first scans may have run already.
	case from.At.After(b.until.AddDate(0, 0, b.period.days())):
		// The clock was far ahead. Waiting for it to get there again would silence the reports.
	case b.until.Before(next(schedule, b.plan.Zone, from.At)):
		return nil
	default:
		if b.events, err = b.store.EventsAfter(ctx, from.Event); err != nil {
			return err
		}
		// The cursor of a report that is off moves too, so that switching it on brings no backlog.
		if b.since, to.Event = from.At, b.events.Last; !schedule.Off {
			if messages, err = b.messages(ctx, s); err != nil {
				return err
			}
		}
	}
	return s.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		if err := tx.MoveReportCursor(ctx, b.id(), from, to); err != nil {
			return err
		}
		for ch, m := range messages {
			if _, err := tx.AddAlert(ctx, ch.ID, radar.AlertReport, m); err != nil {
				return err
			}
		}
		return nil
	})
}

// audienceOf hears of the targets whose alerts in the group go to a channel.
func (b *builder) audienceOf(ch *config.Channel) audience {
	return audience{ch.Language, func(target string) bool {
		t := b.plan.Target(target)
		return t != nil && slices.Contains(t.Channels(b.group), ch) && (!b.shared || b.heardThen[target])
	}}
}

// messages words the report for each channel that has something to hear.
func (b *builder) messages(ctx context.Context, s *store.Store) (map[*config.Channel]radar.Message, error) {
	var channels []*config.Channel
	for _, ch := range b.plan.Channels {
		a := b.audienceOf(ch)
		if slices.ContainsFunc(b.plan.Members(b.group), func(t *config.Target) bool { return a.hears(t.ID) }) {
			channels = append(channels, ch)
		}
	}
	if len(channels) == 0 {
		return nil, nil
	}
	links, err := feedback.NewSigner(ctx, s)
	if err != nil {
		return nil, err
	}
	targets, err := b.census.standing()
	if err != nil {
		return nil, err
	}
	messages := map[*config.Channel]radar.Message{}
	owners := func(ch *config.Channel) string { return strings.Join(ch.Groups, " ") }
	for _, alike := range radar.GroupBy(channels, owners) {
		reports, err := b.buildFor(ctx, alike...)
		if err != nil {
			return nil, err
		}
		for i, r := range reports {
			if r.Link != "" { // a message is made to be forwarded
				r.Link = cmp.Or(b.sharedLink(links, alike[i], targets.statuses), r.Link)
			}
			if m := r.message(alike[i]); len(m.Sections) > 0 {
				messages[alike[i]] = m
			}
		}
	}
	return messages, nil
}

// buildFor makes an edition for each of some channels that have the same owners. Those of a group hear of no other's targets.
func (b *builder) buildFor(ctx context.Context, channels ...*config.Channel) ([]*Report, error) {
	var audiences []audience
	for _, ch := range channels {
		audiences = append(audiences, b.audienceOf(ch))
	}
	seen := *b
	if readers := channels[0].Readers(); !readers.AllGroups && readers.Sees(b.group.ID) {
		view := new(history.Views).Of(ctx, b.store, b.plan, readers)
		seen.store, seen.plan = view.Store, view.Plan
	}
	return seen.build(ctx, audiences...)
}
