package manage

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// A rule is offered after dismissalsNeeded of one sort, among the latest dismissalsAmong events that alerted within dismissalsLast.
const (
	dismissalsNeeded, dismissalsAmong = 3, 200
	dismissalsLast                    = 30 * 24 * time.Hour
)

// Offer is a rule that would make low a sort of alert that keeps being marked as not interesting.
type Offer struct {
	// Kind and ID name the target or the group that would get the rule.
	Kind store.DefinitionKind
	ID   string
	// What names the sort for people, and Condition picks it out.
	What      radar.Phrase
	Condition string
	Dismissed int
	// Line is what to put in the configuration file, if that defines the target or group.
	Line string

	sort nuisance
	edit config.Edit
}

// Offer returns the rule that would stop alerts like a dismissed event, or nil while there is no cause for one.
// It offers none for what is not the user's alone.
func (m Manager) Offer(ctx context.Context, user radar.User, event int64) (*Offer, error) {
	e, err := m.event(ctx, user, event)
	if err != nil {
		return nil, err
	}
	seen := m.engine.View(ctx, user).Store
	if dismissed, err := isDismissed(ctx, seen, event); err != nil || !dismissed || e.Level == radar.Low {
		return nil, err
	}
	plan := m.engine.Plan()
	sorts, err := m.nuisances(ctx, plan, e)
	if err != nil {
		return nil, err
	}
	for _, sort := range sorts {
		if !May(user, SeeDefinitions) || plan.Share(user, sort.kind, sort.id) != config.AllTheirs {
			continue
		}
		if hasRule(plan, sort) {
			return nil, nil
		}
		count, err := m.dismissals(ctx, seen, sort)
		if err != nil {
			return nil, err
		}
		if count >= dismissalsNeeded {
			return m.offerFor(ctx, sort, count)
		}
	}
	return nil, nil
}

func hasRule(plan *config.Plan, sort nuisance) bool {
	isIt := func(rule judge.Rule) bool { return rule.Source == sort.condition }
	if sort.kind == store.KindGroup {
		return slices.ContainsFunc(plan.Group(sort.id).When, isIt)
	}
	return slices.ContainsFunc(plan.Target(sort.id).Judging.When, isIt)
}

// offerFor puts the rule last, so that those which the user wrote still come first.
func (m Manager) offerFor(ctx context.Context, sort nuisance, dismissed int) (*Offer, error) {
	d, err := m.definition(ctx, sort.kind, sort.id)
	if err != nil {
		return nil, err
	}
	present := d.Settings.Get("when")
	isOwn := slices.ContainsFunc(d.Settings, func(f radar.Field) bool { return f.Name == "when" })
	if sort.kind == store.KindTarget && !isOwn {
		inherited, err := m.inherited(ctx, d.Settings)
		if err != nil {
			return nil, err
		}
		present = inherited.Get("when")
	}
	rule := radar.Fields{{Name: "if", Value: radar.Text(sort.condition)}, {Name: "level", Value: radar.Text(radar.Low.String())}}
	rules := radar.List(append(slices.Clone(tree.Elements(present)), radar.Object(rule)))
	offer := &Offer{
		Kind: sort.kind, ID: d.Name, What: sort.what, Condition: sort.condition, Dismissed: dismissed,
		sort: sort, edit: d.amended(tree.Put(d.Settings, "when", rules)),
	}
	if d.Origin == store.OriginFile {
		offer.Line = config.YAML(radar.Object(radar.Fields{{Name: "when", Value: rules}}))
	}
	return offer, nil
}

// Stopped is an event that alerted, and that an offered rule would have kept from doing so.
type Stopped struct {
	radar.Event
	// Dismissed is false for one that the user may have wanted.
	Dismissed bool
}

// Trial is what an offered rule would have done last week.
type Trial struct {
	// Stopped has the latest first. Partial is set if there may be earlier ones.
	Stopped []Stopped
	Partial bool
}

// TryOffer runs last week's history through the rules with the offered one.
func (m Manager) TryOffer(ctx context.Context, user radar.User, offer *Offer) (trial Trial, err error) {
	if err := Allow(user, SeeDefinitions); err != nil {
		return trial, err
	}
	plan, runs, err := m.planWith(offer)
	if err != nil {
		return trial, err
	}
	seen := m.engine.View(ctx, user).Store
	for _, options := range runs {
		options.Now = m.now()
		result, err := backtest.Run(ctx, seen, plan.For(user), options)
		if err != nil {
			return trial, err
		}
		trial.Partial = trial.Partial || result.Differing > len(result.Differences)
		for _, d := range result.Differences {
			if len(d.Would) >= len(d.Was) || !offer.sort.covers(d.Event) {
				continue
			}
			dismissed, err := isDismissed(ctx, seen, d.Event.ID)
			if err != nil {
				return trial, err
			}
			trial.Stopped = append(trial.Stopped, Stopped{d.Event, dismissed})
		}
	}
	slices.SortFunc(trial.Stopped, func(a, b Stopped) int { return int(b.ID - a.ID) })
	return trial, nil
}

// planWith returns the plan with an offered rule, and the runs that cover what the rule applies to.
func (m Manager) planWith(offer *Offer) (plan *config.Plan, runs []backtest.Options, err error) {
	plan, err = m.engine.Plan().WithRule(offer.Kind, offer.ID, offer.Condition, radar.Low)
	if err != nil || offer.Kind == store.KindGroup {
		return plan, []backtest.Options{{Group: offer.ID}}, err
	}
	for _, t := range plan.Named(offer.ID) {
		runs = append(runs, backtest.Options{Target: t.ID})
	}
	return plan, runs, nil
}

// TakeOffer adds the rule that is offered for an event.
func (m Manager) TakeOffer(ctx context.Context, user radar.User, event int64, consent Consent) (*Offer, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	offer, err := m.Offer(ctx, user, event)
	switch {
	case err != nil:
		return nil, err
	case offer == nil:
		return nil, refuse(Unfit, "no rule is on offer for this event; it may have been added already", "这个事件没有可添加的规则，可能已经添加过了")
	case offer.Line != "":
		return nil, refuse(InFile, "%q is defined in the configuration file; give it these lines there:\n%s",
			"%q 写在配置文件里；请在文件中给它加上：\n%s", offer.ID, offer.Line)
	}
	var known []radar.Phrase
	if offer.sort.vital {
		known = append(known, about([]string{m.engine.Plan().Name(offer.sort.id)},
			radar.Say("%s will no longer alert, though they are about a price or stock", "%s涉及价格或库存，今后将不再提醒", offer.What)))
	}
	_, err = m.commit(ctx, user, consent, []config.Edit{offer.edit}, known...)
	return offer, err
}
