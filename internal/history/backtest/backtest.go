// Package backtest runs a plan's rules over stored history, and sets what they
// would have sent beside what was sent. It sends and stores nothing.
package backtest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

const (
	defaultSpan = 7 * 24 * time.Hour
	// warmUp is replayed before the span and not counted, so that it starts with the windows that were open.
	warmUp = 24 * time.Hour
	// MaxListed bounds the alerts and the differences that a Result lists.
	MaxListed = 200
)

// Options choose the history to replay.
type Options struct {
	// Since is 7 days before Now if zero, and Now the present.
	Since, Now time.Time
	// Target and Group are ids in the plan that narrow the run. An empty one narrows nothing.
	Target, Group string
}

// Tally counts what left, for the events of the span. An event counts once for each channel.
type Tally struct {
	Alerts int `json:"alerts"`
	// Events are those that the alerts carried, and Waiting those still held at the end of the span.
	Events  int `json:"events"`
	Waiting int `json:"waiting"`
}

// Channel is the outcome on one channel.
type Channel struct {
	ID    string `json:"channel"`
	Was   Tally  `json:"was"`
	Would Tally  `json:"would"`
}

// Alert is one that would have been sent.
type Alert struct {
	At      time.Time       `json:"at"`
	Channel string          `json:"channel"`
	Kind    radar.AlertKind `json:"kind"`
	Level   radar.Level     `json:"level"`
	Events  int             `json:"events"`
	// First is the earliest event that it carries, as judged now. Its ID is 0 if it was never stored.
	First radar.Event `json:"first"`
}

// Difference is an event that the rules now give another level, or send to other channels.
type Difference struct {
	// Event is as judged now, with the reason. Its ID is 0 if it was never stored.
	Event radar.Event `json:"event"`
	// WasLevel is 0 if there was no such event, and Level if there would be none.
	WasLevel radar.Level `json:"was_level,omitzero"`
	Level    radar.Level `json:"level,omitzero"`
	// Was and Would are the channels, in alphabetical order.
	Was   []string `json:"was"`
	Would []string `json:"would"`
}

// Result is the outcome of a run.
type Result struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Events counts the stored events that were judged again.
	Events   int       `json:"events"`
	Was      Tally     `json:"was"`
	Would    Tally     `json:"would"`
	Channels []Channel `json:"channels"`
	// Alerts and Differences hold the latest MaxListed, oldest first. Differing counts all the differences.
	Alerts      []Alert      `json:"alerts"`
	Differences []Difference `json:"differences"`
	Differing   int          `json:"differing"`
	// Faults are the conditions that failed while running, each once.
	Faults []radar.Phrase `json:"faults,omitempty"`
}

// Run replays the history of the plan's targets. The plan need not be the stored one.
func Run(ctx context.Context, s store.Reader, plan *config.Plan, o Options) (Result, error) {
	until := cmp.Or(o.Now, time.Now()).UTC()
	since := cmp.Or(o.Since, until.Add(-defaultSpan)).UTC()
	targets, err := o.targets(plan)
	if err != nil {
		return Result{}, err
	}
	if err := inheritGoals(ctx, s, plan, targets); err != nil {
		return Result{}, err
	}
	circles, err := config.ReadCircles(ctx, s)
	if err != nil {
		return Result{}, err
	}
	r := &replay{
		reader: s, plan: plan, group: o.Group, targets: targets, start: since.Add(-warmUp), end: until.Add(time.Millisecond),
		courts: map[string]*judge.Scan{}, outlets: map[string]*outlet{}, told: map[telling][]string{}, spread: map[telling]bool{},
		stretches: map[store.SeriesID]stretch{}, curves: map[store.SeriesID]stretch{}, circles: circles,
		Result: Result{Since: since, Until: until, Channels: []Channel{}, Alerts: []Alert{}, Differences: []Difference{}},
	}
	for _, ch := range plan.Channels {
		r.outlet(ch.ID)
	}
	if err := r.run(ctx); err != nil {
		return Result{}, err
	}
	for _, out := range r.outlets {
		out.finish(until)
		r.Channels, r.Alerts = append(r.Channels, out.Channel), append(r.Alerts, out.alerts...)
		r.Was.add(out.Was)
		r.Would.add(out.Would)
	}
	slices.SortFunc(r.Channels, func(a, b Channel) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortStableFunc(r.Alerts, func(a, b Alert) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Channel, b.Channel)) })
	r.Alerts = latest(r.Alerts)
	return r.Result, nil
}

func (o Options) targets(plan *config.Plan) (map[string]*config.Target, error) {
	switch {
	case o.Target != "" && plan.Target(o.Target) == nil:
		return nil, radar.Say("there is no target %q", "没有目标 %q", o.Target).Err()
	case plan.Group(o.Group) == nil:
		return nil, radar.Say("there is no group %q", "没有分组 %q", o.Group).Err()
	}
	targets := map[string]*config.Target{}
	for _, t := range plan.Targets() {
		if (o.Target == "" || t.ID == o.Target) && (o.Group == "" || slices.Contains(t.Groups, plan.Group(o.Group))) {
			targets[t.ID] = t
		}
	}
	return targets, nil
}

// inheritGoals gives a shop without a target price that of the shops with the same product, as its scans do.
func inheritGoals(ctx context.Context, r store.Reader, plan *config.Plan, targets map[string]*config.Target) error {
	products, err := shops.Linked(ctx, r, plan)
	for _, product := range products {
		for _, shop := range product {
			if targets[shop.ID] != nil && shop.Judging.Goal.Price.IsNull() {
				heir := *shop.Target
				heir.Judging.Goal = product.SharedGoal(shop.Quote.Currency)
				targets[shop.ID] = &heir
			}
		}
	}
	return err
}

func (t *Tally) add(other Tally) {
	t.Alerts, t.Events, t.Waiting = t.Alerts+other.Alerts, t.Events+other.Events, t.Waiting+other.Waiting
}

func latest[T any](values []T) []T { return values[max(len(values)-MaxListed, 0):] }
