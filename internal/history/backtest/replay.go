package backtest

import (
	"context"
	"maps"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// telling is a story as one channel, or one group, knows it.
type telling struct {
	to    string
	story int64
}

// ruling is an event as judged now. With no verdicts there would be no event.
type ruling struct {
	radar.Event
	verdicts []radar.Verdict
}

// original is what really became of an event; zero for one that was never stored.
type original struct {
	level    radar.Level
	routings []store.Routing
}

// replay walks through the history once, in order.
type replay struct {
	Result
	reader  store.Reader
	plan    *config.Plan
	circles config.Circles
	group   string
	targets map[string]*config.Target
	// start and end include the warm-up.
	start, end time.Time

	baselines map[string]*baseline
	scene     scene
	texts     texts
	courts    map[string]*judge.Scan
	outlets   map[string]*outlet
	// stretches answer Recent and curves Extremes. They hold pointsAhead points in all.
	stretches, curves map[store.SeriesID]stretch
	pointsAhead       int
	// told has the groups through which channels have heard of stories, and spread the stories that groups have seen spread.
	told   map[telling][]string
	spread map[telling]bool
	// crossings are the events that quiet numbers would have made and did not, oldest first.
	crossings []ruling
	// spreading waits to be paired with the stored event, which would follow its repost at once.
	spreading *ruling
}

func (r *replay) wanted(target string) bool { return r.targets[target] != nil }

func (r *replay) inScope(group string) bool { return r.group == "" || group == r.group }

func (r *replay) run(ctx context.Context) error {
	if err := r.loadBaselines(ctx); err != nil {
		return err
	}
	if err := r.findCrossings(ctx); err != nil {
		return err
	}
	stored, err := r.reader.EventsDuring(ctx, r.start, r.end)
	if err != nil {
		return err
	}
	err = r.reader.EventsOf(ctx, slices.Collect(maps.Keys(r.targets)), stored, func(e radar.Event, routings []store.Routing) error {
		if e.At.Before(r.start) || !e.At.Before(r.end) {
			return nil
		}
		return r.step(ctx, e, original{e.Level, routings})
	})
	if err != nil {
		return err
	}
	return r.catchUp(ctx, r.end)
}

// step replays one stored event.
func (r *replay) step(ctx context.Context, e radar.Event, was original) error {
	if !e.At.Before(r.Since) {
		r.Events++
	}
	if e.Type == radar.Spreading {
		now := ruling{Event: e}
		if r.spreading != nil {
			now, r.spreading = *r.spreading, nil
			now.ID = e.ID
		}
		return r.route(ctx, now, was)
	}
	if err := r.catchUp(ctx, e.At); err != nil {
		return err
	}
	whole, err := r.withWholeTexts(ctx, e)
	if err != nil {
		return err
	}
	now, err := r.judge(ctx, whole)
	if err != nil {
		return err
	}
	now.Old, now.New = e.Old, e.New
	if err := r.route(ctx, now, was); err != nil || !scan.InStory(e) {
		return err
	}
	return r.noteSpread(ctx, whole)
}

// catchUp routes the events before a moment that only the present rules make.
func (r *replay) catchUp(ctx context.Context, until time.Time) error {
	var due []ruling
	if r.spreading != nil {
		due, r.spreading = append(due, *r.spreading), nil
	}
	for len(r.crossings) > 0 && r.crossings[0].At.Before(until) {
		due, r.crossings = append(due, r.crossings[0]), r.crossings[1:]
	}
	for _, e := range due {
		if err := r.route(ctx, e, original{}); err != nil {
			return err
		}
	}
	return nil
}

// route sets an event on its way to the simulated channels, and compares that with where it went.
func (r *replay) route(ctx context.Context, e ruling, was original) error {
	d := Difference{Event: e.Event, WasLevel: was.level, Was: []string{}, Would: []string{}}
	if len(e.verdicts) > 0 {
		d.Level = e.Level
	}
	for _, delivery := range scan.Route(r.plan, r.targets[e.Target], e.Event, e.verdicts) {
		if delivery.Status != radar.DeliveryWaiting {
			continue
		}
		repeat, err := r.tell(ctx, delivery, e)
		if err != nil {
			return err
		}
		if repeat {
			continue
		}
		if r.outlet(delivery.Channel).add(delivery, e.Event); r.inScope(delivery.Group) {
			d.Would = append(d.Would, delivery.Channel)
		}
	}
	if e.At.Before(r.Since) {
		return nil
	}
	for _, x := range was.routings {
		if !r.inScope(x.Group) {
			continue
		}
		r.outlet(x.Channel).happened(x)
		if !x.Reminder {
			d.Was = append(d.Was, x.Channel)
		}
	}
	slices.Sort(d.Was)
	slices.Sort(d.Would)
	// A brief outage and its recovery cancel each other later on, so where health events go is no guide.
	if d.Level != d.WasLevel || !e.Type.IsHealth() && !slices.Equal(d.Was, d.Would) {
		r.Differing, r.Differences = r.Differing+1, latest(append(r.Differences, d))
	}
	return nil
}

// tell notes that a channel hears of an event's story, and reports whether it is held back as a repeat.
func (r *replay) tell(ctx context.Context, delivery radar.Delivery, e ruling) (repeat bool, err error) {
	key := telling{delivery.Channel, scan.OriginalOf(e.Event)}
	if key.story == 0 {
		return false, nil
	}
	repeat = r.circles.Joins(delivery.Group, r.told[key]) && scan.HeldIfTold(e.Event)
	if !repeat && e.DuplicateOf != nil {
		// What lies outside the replay stays as it really was.
		tellings, err := r.reader.Tellings(ctx, delivery.Channel, key.story)
		if err != nil {
			return false, err
		}
		repeat = slices.ContainsFunc(tellings, func(d radar.Delivery) bool {
			isOutside := d.Event < e.ID && (d.At.Before(r.start) || !r.wanted(d.Target))
			return isOutside && !r.circles.Keeps(r.plan.Target(d.Target), delivery.Group)
		})
	}
	if !repeat {
		for _, v := range e.verdicts {
			r.told[key] = append(r.told[key], v.Group)
		}
	}
	return repeat, nil
}

// noteSpread makes an event for the groups in which a repost brings its story to `spread` targets.
func (r *replay) noteSpread(ctx context.Context, repost radar.Event) error {
	var items []store.Item
	reached := map[string]radar.Phrase{}
	for _, g := range r.targets[repost.Target].Groups {
		key := telling{g.ID, repost.Story}
		if g.Spread == 0 || r.spread[key] {
			continue
		}
		if items == nil {
			var err error
			if items, err = r.reader.Story(ctx, repost.Story); err != nil {
				return err
			}
		}
		carriers, known := map[string]bool{}, false
		for _, item := range items {
			if t := r.plan.Target(item.Target); t != nil && slices.Contains(t.Groups, g) {
				carriers[t.ID] = true
				known = known || len(carriers) >= g.Spread && (item.FirstSeen.Before(r.start) || !r.wanted(t.ID))
			}
			if item.Target == repost.Target && item.Key == repost.Item {
				break
			}
		}
		if r.spread[key] = len(carriers) >= g.Spread; r.spread[key] && !known {
			reached[g.ID] = radar.Say("the story has reached %d sources", "已出现在 %d 个来源", len(carriers))
		}
	}
	if len(reached) == 0 {
		return nil
	}
	t := r.targets[repost.Target]
	record, err := r.fullRecordOf(ctx, t, repost)
	if err != nil {
		return err
	}
	past := scan.NewPast(ctx, r.reader, t.ID)
	court := r.court(t, past)
	e, verdicts := court.Spread(repost, record, reached)
	r.spreading = &ruling{e, verdicts}
	r.noteFaults(court)
	return past.Err
}
