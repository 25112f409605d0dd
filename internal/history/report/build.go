package report

import (
	"context"
	"math"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// audience is whom one edition of a report is for.
type audience struct {
	language radar.Language
	hears    func(target string) bool
}

// builder reads a span of a group's history once, for any number of audiences.
type builder struct {
	store        store.Reader
	plan         *config.Plan
	census       census
	group        *config.Group
	period       Period
	since, until time.Time
	events       store.EventRange
	// byTime leaves out the events of the range that lie outside the span.
	byTime bool
	// printed is false for a message, which has no charts and only counts the minor changes.
	printed, all bool
	// shared is for an edition that is opened by its link, which must not tell how things have gone since.
	shared bool
	// heardThen are the targets that its channel heard of when it was sent.
	heardThen map[string]bool
	// targets is set once the building has begun.
	targets standing
}

func (b *builder) id() store.ReportID {
	return store.ReportID{Group: b.group.ID, Period: string(b.period)}
}

// end is the first moment that is not covered: a scan may have run in the same millisecond.
func (b *builder) end() time.Time { return b.until.Add(time.Millisecond) }

func (b *builder) build(ctx context.Context, audiences ...audience) ([]*Report, error) {
	var err error
	if b.targets, err = b.census.standing(); err != nil {
		return nil, err
	}
	editions := make([]*edition, len(audiences))
	for i, a := range audiences {
		editions[i] = newEdition(b, a)
	}
	err = b.store.Outlines(ctx, b.group.ID, b.events, func(page []store.Outline) error {
		var reposts []change
		for _, o := range page {
			if o.Type.IsHealth() || b.byTime && (o.At.Before(b.since) || o.At.After(b.until)) {
				continue
			}
			c := change{o, b.targets.names[o.Target]}
			for _, e := range editions {
				if e.hears(c.target) {
					e.add(c)
				}
			}
			if o.Repost && b.wantsStories() {
				reposts = append(reposts, c)
			}
		}
		return b.spread(ctx, reposts, editions)
	})
	if err != nil {
		return nil, err
	}
	risers, err := b.risers(ctx)
	if err != nil {
		return nil, err
	}
	reports := make([]*Report, len(editions))
	for i, e := range editions {
		if reports[i], err = e.finish(ctx, risers); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// wantsStories reports whether the group cares for a story just because it is everywhere.
func (b *builder) wantsStories() bool { return !b.group.Keywords.Scores() || b.group.Spread > 0 }

func (b *builder) isMember(target string) bool {
	t := b.plan.Target(target)
	return t != nil && slices.Contains(t.Groups, b.group)
}

func (b *builder) isKind(target string, kind radar.Kind) bool {
	t := b.plan.Target(target)
	return t != nil && t.Kind() == kind
}

// spread tells the editions how far the stories of some reposts have gone in the group.
func (b *builder) spread(ctx context.Context, reposts []change, editions []*edition) error {
	reposts, err := b.withoutExcluded(ctx, reposts)
	if err != nil {
		return err
	}
	for _, same := range radar.GroupBy(reposts, func(c change) int64 { return c.Story }) {
		carriers, err := b.store.StoryTargetsAt(ctx, same[0].Story, b.until)
		if err != nil {
			return err
		}
		carriers = slices.DeleteFunc(carriers, func(id string) bool { return !b.isMember(id) })
		for _, e := range editions {
			e.addSpread(same, carriers)
		}
	}
	return nil
}

func (b *builder) withoutExcluded(ctx context.Context, arrivals []change) ([]change, error) {
	if b.group.Keywords == nil {
		return arrivals, nil
	}
	ids, excluded := make([]int64, len(arrivals)), map[int64]bool{}
	for i, c := range arrivals {
		ids[i] = c.ID
	}
	err := b.store.GroupEvents(ctx, b.group.ID, ids, func(e radar.Event) { excluded[e.ID] = b.group.Keywords.Excluded(e.New.Object()) != "" })
	return slices.DeleteFunc(arrivals, func(c change) bool { return excluded[c.ID] }), err
}

// lastEvent returns the last of a target that the group had judged when the report ended. It is zero if there was none.
func (b *builder) lastEvent(ctx context.Context, target string) (radar.Event, error) {
	q := store.EventQuery{Targets: []string{target}, Group: b.group.ID, Before: b.events.Last + 1, Limit: 1}
	events, err := b.store.Browse(ctx, q)
	if len(events) == 0 {
		return radar.Event{}, err
	}
	return events[0], err
}

// risers leaves out the entries that the group's keywords do not ask for.
func (b *builder) risers(ctx context.Context) (all []trend.Move, err error) {
	for _, t := range b.plan.Members(b.group) {
		if t.Kind() != radar.KindRank {
			continue
		}
		if b.shared {
			last, err := b.lastEvent(ctx, t.ID)
			if err != nil {
				return nil, err
			}
			if last.ID == 0 { // it may have joined the group since
				continue
			}
		}
		risers, _, err := trend.Movers(ctx, b.store, t.ID, radar.FieldRank, b.since, b.end(), math.MaxInt)
		if err != nil {
			return nil, err
		}
		all = append(all, risers...)
	}
	if k := b.group.Keywords; k != nil {
		all = slices.DeleteFunc(all, func(m trend.Move) bool {
			match := k.Match(m.Title)
			return match.Excluded != "" || k.Scores() && len(match.Found) == 0
		})
	}
	slices.SortStableFunc(all, func(a, b trend.Move) int { return int(b.Gain - a.Gain) })
	return all, nil
}

// draw gives a curve to the first of some lines that are each about a number.
func (b *builder) draw(ctx context.Context, lines []Line, since time.Time) error {
	for i := 0; i < min(len(lines), maxCurves) && b.printed; i++ {
		if lines[i].series.Field == "" {
			continue
		}
		series, err := trend.Load(ctx, b.store, lines[i].series, since.Add(-time.Millisecond), b.end())
		if err != nil {
			return err
		}
		lines[i].curve = curvePath(series, since, b.end())
	}
	return nil
}
