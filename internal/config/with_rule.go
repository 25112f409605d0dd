package config

import (
	"maps"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// WithRule returns a plan to backtest, in which a target or group of any origin has one more `when` rule, after its own.
func (p *Plan) WithRule(kind store.DefinitionKind, id, condition string, level radar.Level) (*Plan, error) {
	rule, err := judge.NewRule(condition, level, nil)
	if err != nil {
		return nil, err
	}
	next := newCompiler(p).plan
	next.Groups, next.groups = slices.Clone(p.Groups), maps.Clone(p.groups)
	targets := p.Named(id)
	if kind == store.KindGroup {
		targets = nil
		if i := slices.Index(p.Groups, p.groups[id]); i >= 0 {
			changed := *p.Groups[i]
			changed.When = append(slices.Clone(changed.When), rule)
			next.Groups[i], next.groups[id] = &changed, &changed
			targets = p.Members(&changed)
		}
	}
	for _, t := range targets {
		changed := *t
		if kind == store.KindTarget && DefinitionOf(t.ID) == id {
			changed.Treatment = new(*t.Treatment)
			changed.Judging.When = append(slices.Clone(t.Judging.When), rule)
		}
		changed.Groups = nil
		for _, g := range t.Groups {
			changed.Groups = append(changed.Groups, next.groups[g.ID])
		}
		next.targets.remove(t)
		next.targets.add(&changed)
	}
	return next, nil
}
