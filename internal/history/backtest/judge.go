package backtest

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

const maxFaults = 10

// judge gives a stored event the verdicts of the present rules.
func (r *replay) judge(ctx context.Context, e radar.Event) (ruling, error) {
	t := r.targets[e.Target]
	if e.Type == radar.Summary {
		return r.asJudged(ctx, t, e)
	}
	if e.Field != "" && t.Ignore.CoversPath(e.Field) {
		e.Reason = radar.Say("the field is ignored", "该字段已被忽略")
		return ruling{Event: e}, nil
	}
	record, err := r.fullRecordOf(ctx, t, e)
	if err != nil {
		return ruling{}, err
	}
	past := r.pastOf(ctx, t.ID)
	for _, g := range t.Groups {
		if b := r.baselines[g.ID]; b != nil {
			past.Baselines[g.ID] = b.before(t.ID, e.At)
		}
	}
	if e.Type == radar.Spike {
		// That the step was far out does not depend on the rules, but a rule may now claim it first.
		if claimed := r.crossing(t, past, e, record); len(claimed.verdicts) > 0 {
			return claimed, past.Err
		}
	}
	court, now := r.court(t, past), ruling{Event: e}
	court.Elapsed = elapsed(e, past)
	now.TargetPrice = t.Judging.WouldReach(e, record)
	if e.Flap == radar.FlapSettled && (!t.LearnNoise || !e.Believes(radar.BeliefFlapping, t.Judging.Overruled)) {
		e.Reason = radar.Say("every flip would have been told", "每次跳动都会单独提醒")
		return ruling{Event: e}, nil
	}
	if !t.LearnNoise {
		now.Noisy, now.NoisyLines, now.Steadied, now.Flap = false, nil, nil, ""
	}
	switch {
	case e.Type.IsMilestone():
		now.verdicts = rejudgeTurn(court, &now.Event)
	case e.Type != radar.Spike && e.Field != "" && traits(t, e.Item)[diff.TopField(e.Field)].Quiet:
		if now.Event, now.verdicts = court.Quiet(stepOf(e), record, e); len(now.verdicts) == 0 {
			now.Level, now.Reason = e.Level, radar.Say("the number is quiet, and no rule comes true", "该数值不产生事件，也没有规则被触发")
		}
	default:
		now.verdicts = court.Judge(&now.Event, record)
	}
	r.noteFaults(court)
	return now, past.Err
}

// rejudgeTurn gives a story's climb or peak to the groups whose present keywords match it.
func rejudgeTurn(court *judge.Scan, e *radar.Event) []radar.Verdict {
	reasons := map[string]radar.Phrase{}
	for _, g := range court.Groups {
		if court.Follows(g, e.New.Object()) {
			reasons[g.ID] = e.Reason
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	return court.Course(e, e.New.Object(), reasons)
}

// asJudged leaves a summary its verdicts, since the changes behind it have no events to judge again.
func (r *replay) asJudged(ctx context.Context, t *config.Target, e radar.Event) (ruling, error) {
	views, err := r.reader.Verdicts(ctx, e.ID)
	var then judge.Class
	for _, view := range views {
		then.Verdicts = append(then.Verdicts, radar.Verdict{Group: view.Group, Level: view.Level})
	}
	verdicts := scan.Judging(t, nil).Sum(&e, []judge.Class{then})
	return ruling{Event: e, verdicts: verdicts}, err
}

// court returns a target's judge. There is one for the whole run, so that a costly condition uses up its time once.
func (r *replay) court(t *config.Target, past judge.Past) *judge.Scan {
	if r.courts[t.ID] == nil {
		r.courts[t.ID] = scan.Judging(t, past)
		r.courts[t.ID].OutOfSight = func(target, group string) bool { return r.circles.Keeps(r.plan.Target(target), group) }
	}
	court := r.courts[t.ID]
	court.Past, court.Elapsed, court.Faults = past, 0, nil
	return court
}

func (r *replay) noteFaults(court *judge.Scan) {
	for _, fault := range court.Faults {
		if why := radar.Explain(fault); len(r.Faults) < maxFaults && !slices.Contains(r.Faults, why) {
			r.Faults = append(r.Faults, why)
		}
	}
}

// elapsed stands in for the time since the previous good scan, which is not
// kept for long. The longer it is, the larger a step has to be to count as a jump:
// so a high event gets none, and any other all the time that its number stood still.
func elapsed(e radar.Event, past judge.Past) time.Duration {
	if e.Level == radar.High || e.Old.Kind() != radar.NumberValue || e.FieldType == radar.TypePrice {
		return 0
	}
	for _, p := range past.Recent(e.Item, e.Field, e.At, 1) {
		return e.At.Sub(p.At)
	}
	return 0
}

func stepOf(e radar.Event) diff.Step {
	return diff.Step{Item: e.Item, Field: e.Field, Old: e.Old, New: e.New, Quiet: true}
}

func traits(t *config.Target, item string) map[string]radar.Trait {
	if item == "" {
		return t.Judging.Shape.Fields
	}
	return t.Judging.Shape.ItemFields
}

func hasRules(t *config.Target) bool {
	hasOwn := len(t.Judging.When) > 0 || !t.Judging.Goal.Price.IsNull()
	return hasOwn || slices.ContainsFunc(t.Groups, func(g *config.Group) bool { return len(g.When) > 0 })
}

// scene is a target's records at one moment, by item. The events of a scan come together, so one is kept.
type scene struct {
	target  string
	at      time.Time
	records map[string]radar.Fields
}

func (r *replay) stage(ctx context.Context, target string, at time.Time) error {
	if r.scene.target == target && r.scene.at.Equal(at) {
		return nil
	}
	snapshot, err := r.reader.SnapshotBy(ctx, target, at)
	r.scene = scene{target, at, map[string]radar.Fields{"": snapshot.Fields}}
	for _, item := range snapshot.Items {
		r.scene.records[item.Key] = item.Fields
	}
	return err
}

// readsRecord reports whether a rule or a keyword would look at the other fields beside a changed one.
func readsRecord(t *config.Target, e radar.Event) bool {
	maySpike := e.Type == radar.Spike || traits(t, e.Item)[diff.TopField(e.Field)].Quiet
	isSearched := hasKeywords(t) && (e.Item != "" || maySpike)
	return !e.Type.IsHealth() && (hasRules(t) || isSearched)
}

// recordOf returns the fields of the item or page that an event is about, as they were then.
func (r *replay) recordOf(ctx context.Context, t *config.Target, e radar.Event) (radar.Fields, error) {
	switch {
	case e.IsWholeItem() && e.Type == radar.Added:
		return e.New.Object(), nil
	case e.IsWholeItem():
		return e.Old.Object(), nil
	case !readsRecord(t, e):
		return radar.Fields{{Name: radar.FieldTitle, Value: radar.Text(e.Title)}, {Name: radar.FieldURL, Value: radar.Text(e.URL)}}, nil
	}
	if err := r.stage(ctx, t.ID, e.At); err != nil {
		return nil, err
	}
	if !hasRules(t) {
		return r.scene.records[e.Item], nil
	}
	return r.quietAsOf(ctx, t, e, r.valueBefore)
}

// fullRecordOf is recordOf with the text behind an item's link, which only the stored item has.
func (r *replay) fullRecordOf(ctx context.Context, t *config.Target, e radar.Event) (radar.Fields, error) {
	record, err := r.recordOf(ctx, t, e)
	if err != nil || !t.FullText || e.Item == "" {
		return record, err
	}
	item, _, err := r.reader.ItemByKey(ctx, e.Target, e.Item)
	return scan.WithLinkedText(record, item.Fields), err
}

func (r *replay) valueBefore(ctx context.Context, id store.SeriesID, at time.Time) (radar.Value, error) {
	points, err := r.reader.PointsBefore(ctx, id, at, 1)
	if len(points) == 0 {
		return radar.Value{}, err
	}
	return points[0].Value, err
}
