package stats

import (
	"context"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Tally brings the stored totals up to date. A copy of what only another circle watches is no repost in them.
func Tally(ctx context.Context, s *store.Store, plan *config.Plan) error {
	circles, err := config.ReadCircles(ctx, s.Reader)
	if err != nil {
		return err
	}
	return s.Tally(ctx, plan.Zone, func(ctx context.Context, r store.Reader, item store.Item) (bool, error) {
		groups := []string{""}
		if t := plan.Target(item.Target); t != nil {
			groups = t.GroupIDs()
		}
		first, err := circles.FirstCopy(ctx, r, plan, item, groups...)
		return first.ID != 0, err
	})
}

type (
	rowKey  struct{ day, group string }
	wordKey struct{ group, word string }
)

type counter struct {
	plan     *config.Plan
	only     *config.Group
	rows     map[rowKey]*Counts
	keywords map[wordKey]*Reactions
	total    Counts
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// into returns the counts that something of a group adds to. That of store.EveryGroup adds to the total alone.
func (c *counter) into(at time.Time, group string) []*Counts {
	row := func() *Counts { return entry(c.rows, rowKey{at.In(c.plan.Zone).Format(time.DateOnly), group}) }
	switch {
	case c.only == nil && group == store.EveryGroup:
		return []*Counts{&c.total}
	case c.only == nil:
		return []*Counts{row()}
	case c.only.ID == group:
		return []*Counts{row(), &c.total}
	default:
		return nil
	}
}

func (c *counter) keyword(group, word string) *Reactions {
	if c.only != nil && c.only.ID != group {
		return &Reactions{}
	}
	return entry(c.keywords, wordKey{group, word})
}

func (c *counter) countTargets(ctx context.Context, r store.Reader, since, now time.Time) error {
	first, err := r.FirstScan(ctx)
	if err != nil || first.IsZero() {
		return err
	}
	if first.After(since) {
		since = trend.Midnight(first, c.plan.Zone)
	}
	for start := since; !start.After(now); {
		end := trend.Midnight(start.Add(36*time.Hour), c.plan.Zone)
		targets, err := r.TargetCounts(ctx, start, end)
		if err != nil {
			return err
		}
		for _, t := range targets {
			all := c.into(start, store.EveryGroup)
			if target := c.plan.Target(t.Target); target != nil {
				for _, g := range target.Groups {
					all = append(all, c.into(start, g.ID)...)
				}
			}
			for _, counts := range all {
				counts.Scans, counts.NewItems, counts.Reposts = counts.Scans+t.Scans, counts.NewItems+t.Items, counts.Reposts+t.Reposts
			}
		}
		start = end
	}
	return nil
}

// countAlerts takes every alerted change for ignored, until countReactions finds otherwise.
func (c *counter) countAlerts(ctx context.Context, r store.Reader, since time.Time) error {
	days, err := r.AlertCounts(ctx, since)
	for _, day := range days {
		if day.Keyword != "" {
			c.keyword(day.Group, day.Keyword).alerted(day.Events)
			continue
		}
		for _, counts := range c.into(day.Noon, day.Group) {
			counts.Alerts += day.Alerts
			counts.alerted(day.Events)
		}
	}
	return err
}

func (c *counter) countReactions(ctx context.Context, r store.Reader, since time.Time) error {
	reactions, err := r.Reactions(ctx, since)
	for _, event := range radar.GroupBy(reactions, func(x store.Reaction) int64 { return x.Event }) {
		views := radar.GroupBy(event, func(x store.Reaction) string { return x.Group })
		var oneOfEachKind []store.Reaction
		for _, same := range radar.GroupBy(event, func(x store.Reaction) store.Feedback { return x.Kind }) {
			oneOfEachKind = append(oneOfEachKind, same[0])
		}
		for _, counts := range c.into(event[0].At, store.EveryGroup) {
			counts.reacted(oneOfEachKind)
		}
		for _, view := range views {
			for _, counts := range c.into(view[0].At, view[0].Group) {
				counts.reacted(view)
			}
			for _, tag := range view[0].Tags {
				c.keyword(view[0].Group, tag).reacted(view)
			}
		}
	}
	return err
}

func (r *Reactions) alerted(events int) { r.Alerted, r.Ignored = r.Alerted+events, r.Ignored+events }

// reacted takes all the reactions to one change.
func (r *Reactions) reacted(reactions []store.Reaction) {
	r.Ignored = max(r.Ignored-1, 0)
	for _, reaction := range reactions {
		switch reaction.Kind {
		case store.Opened:
			r.Opened++
		case store.Dismissed:
			r.Dismissed++
		case store.Noise:
			r.Noise++
		}
	}
}
