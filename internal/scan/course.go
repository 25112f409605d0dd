package scan

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

// maxStandings bounds the rankings that are read to tell whether one story has peaked.
const maxStandings = 30

// turn is a story's climb or peak, on its way to the groups that have not heard of it.
type turn struct {
	radar.Event
	record  radar.Fields
	reasons map[string]radar.Phrase
}

// findTurns looks at the moves of those entries of a ranking that a group's keywords match.
func (c *commit) findTurns(ctx context.Context) error {
	hasKeywords := func(g *config.Group) bool { return g.Keywords.Scores() }
	if c.Target.Kind() != radar.KindRank || !slices.ContainsFunc(c.Target.Groups, hasKeywords) {
		return nil
	}
	left := map[string]radar.Fields{}
	for _, e := range c.diff.Events {
		if e.IsWholeItem() && e.Type != radar.Added {
			left[e.Item] = e.Old.Object()
		}
	}
	for _, step := range c.diff.Steps {
		if step.Field != radar.FieldRank || step.Item == "" || step.Old.IsNull() {
			continue
		}
		record := left[step.Item]
		if record == nil {
			record = c.fieldsOf(radar.Event{Item: step.Item})
		}
		if err := c.findTurn(ctx, step, record); err != nil {
			return err
		}
	}
	return c.past.Err
}

func (c *commit) findTurn(ctx context.Context, step diff.Step, record radar.Fields) error {
	groups := slices.DeleteFunc(slices.Clone(c.Target.Groups), func(g *config.Group) bool { return !c.judge.Follows(&g.Group, record) })
	if len(groups) == 0 {
		return nil
	}
	item, stored, err := c.Store.ItemByKey(ctx, c.Target.ID, step.Item)
	if err != nil || !stored {
		return err
	}
	t := turn{record: record, reasons: map[string]radar.Phrase{}, Event: radar.Event{
		Target: c.Target.ID, At: c.at, Type: radar.Climbing, Item: step.Item, New: radar.Object(record), Story: item.Story(),
		Title: record.Get(radar.FieldTitle).String(), URL: record.Get(radar.FieldURL).String(),
	}}
	if place(step.New) > place(step.Old) {
		t.Type = radar.Peaked
	}
	if step.New.IsNull() { // the figures with which it left are past
		t.New = radar.Object(slices.DeleteFunc(slices.Clone(record), func(f radar.Field) bool {
			return f.Name == radar.FieldRank || f.Name == radar.FieldHot
		}))
	}
	for _, g := range groups {
		heard, err := c.Store.Milestones(ctx, t.Story, g.ID)
		var why radar.Phrase
		switch {
		case err != nil:
		case heard.Has(t.Type) || heard.Has(radar.Peaked):
		case t.Type == radar.Climbing:
			why = c.climb(step)
		default:
			why, err = c.peak(ctx, t.Story, g, step, heard.Has(radar.Climbing))
		}
		if err != nil {
			return err
		}
		if !why.IsZero() {
			t.reasons[g.ID] = why
		}
	}
	if len(t.reasons) == 0 {
		return nil
	}
	t.Sources, err = c.sources(ctx, c.Store.Reader, t.Story)
	c.turns = append(c.turns, t)
	return err
}

// place is a rank as a number. Off the list is below every rank.
func place(rank radar.Value) float64 {
	if n, ok := rank.Float(); ok {
		return n
	}
	return math.Inf(1)
}

func (c *commit) ranking() story.Ranking { return story.Ranking(len(c.state.Snapshot.Items)) }

// climb describes a step up that completes a sharp climb, and is zero for any other.
func (c *commit) climb(step diff.Step) radar.Phrase {
	from := step.Old
	for _, p := range c.past.Curve(step.Item, step.Field, c.at.Add(-story.ClimbSpan), c.at) {
		if !p.Value.IsNull() && place(p.Value) > place(from) {
			from = p.Value
		}
	}
	if !c.ranking().FarAbove(place(step.New), place(from)) {
		return radar.Phrase{}
	}
	return radar.Say("from no. %s to no. %s on %s", "在 %[3]s 从第 %[1]s 名升至第 %[2]s 名", from, step.New, c.Target.Name)
}

// peak describes the best rank of a story that is far below it on all of a group's rankings.
// It is zero while the story holds up anywhere, and for one that neither climbed nor reached the top.
func (c *commit) peak(ctx context.Context, id int64, g *config.Group, step diff.Step, climbed bool) (radar.Phrase, error) {
	items, err := c.Store.Story(ctx, id)
	if err != nil {
		return radar.Phrase{}, err
	}
	items = slices.DeleteFunc(items, func(item store.Item) bool {
		t := c.Plan.Target(item.Target)
		return t == nil || !t.Enabled || t.Kind() != radar.KindRank || !slices.Contains(t.Groups, g)
	})
	var best radar.Value
	var bestOn string
	now, nowOn := place(step.New), c.Target.ID
	for _, item := range items[:min(len(items), maxStandings)] {
		ranks, err := c.Store.Curve(ctx, store.SeriesID{Target: item.Target, Item: item.Key, Field: radar.FieldRank}, time.Time{}, c.at)
		if err != nil {
			return radar.Phrase{}, err
		}
		for _, p := range ranks {
			if place(p.Value) < place(best) {
				best, bestOn = p.Value, item.Target
			}
		}
		if isOwn := item.Target == c.Target.ID && item.Key == step.Item; isOwn || len(ranks) == 0 {
			continue
		}
		if there := c.placeNow(item, ranks[len(ranks)-1].Value); there < now {
			now, nowOn = there, item.Target
		}
	}
	mattered := climbed || c.ranking().IsTop(place(best))
	if !mattered || !c.ranking().FarAbove(place(best), now) {
		return radar.Phrase{}, nil
	}
	if math.IsInf(now, 1) {
		return radar.Say("was no. %s on %s, and has left the rankings", "曾居 %[2]s 第 %[1]s 名，现已下榜", best, c.Plan.Name(bestOn)), nil
	}
	if nowOn != bestOn {
		return radar.Say("was no. %s on %s, and its best is now no. %v on %s", "曾居 %[2]s 第 %[1]s 名，目前最高为 %[4]s 第 %[3]v 名",
			best, c.Plan.Name(bestOn), now, c.Plan.Name(nowOn)), nil
	}
	return radar.Say("was no. %s on %s, and is down to no. %v", "曾居 %[2]s 第 %[1]s 名，现已降至第 %[3]v 名", best, c.Plan.Name(bestOn), now), nil
}

// placeNow prefers this scan's word to the stored one, for another entry of the same ranking.
func (c *commit) placeNow(item store.Item, stored radar.Value) float64 {
	if item.Target != c.Target.ID {
		return place(stored)
	}
	return place(c.fieldsOf(radar.Event{Item: item.Key}).Get(radar.FieldRank))
}

// saveTurn makes the event, for the groups that no other scan has told meanwhile.
func (c *commit) saveTurn(ctx context.Context, t turn) error {
	reasons, err := c.untold(ctx, t.Story, t.Type, t.reasons)
	if err != nil || len(reasons) == 0 {
		return err
	}
	verdicts := c.judge.Course(&t.Event, t.record, reasons)
	return c.record(ctx, c.ready(&news{Event: &t.Event, verdicts: verdicts}), false)
}

// untold records that some groups hear of a story's milestone, and returns those to which it is news.
func (c *commit) untold(
	ctx context.Context, id int64, milestone radar.EventType, reasons map[string]radar.Phrase,
) (map[string]radar.Phrase, error) {
	fresh := map[string]radar.Phrase{}
	for group, why := range reasons {
		isNews, err := c.tx.MarkMilestone(ctx, id, group, milestone)
		if err != nil {
			return nil, err
		}
		if isNews {
			fresh[group] = why
		}
	}
	return fresh, nil
}

// spread makes an event for the groups in which an arrival brings its story to `spread` targets.
func (c *commit) spread(ctx context.Context, arrival radar.Event, record radar.Fields) error {
	if !slices.ContainsFunc(c.Target.Groups, func(g *config.Group) bool { return g.Spread > 0 }) {
		return nil
	}
	carriers, err := c.tx.StoryTargets(ctx, arrival.Story)
	if err != nil {
		return err
	}
	reached := map[string]radar.Phrase{}
	for _, g := range c.Target.Groups {
		var names []string
		for _, id := range carriers {
			if t := c.Plan.Target(id); t != nil && slices.Contains(t.Groups, g) {
				names = append(names, t.Name)
			}
		}
		if g.Spread > 0 && len(names) >= g.Spread {
			listed := radar.Phrase{EN: strings.Join(names, ", "), ZH: strings.Join(names, "、")}
			reached[g.ID] = radar.Say("the story has reached %d sources: %s", "已出现在 %d 个来源：%s", len(names), listed)
		}
	}
	reached, err = c.untold(ctx, arrival.Story, radar.Spreading, reached)
	if err != nil || len(reached) == 0 {
		return err
	}
	e, verdicts := c.judge.Spread(arrival, record, reached)
	return c.record(ctx, c.ready(&news{Event: &e, verdicts: verdicts}), false)
}
