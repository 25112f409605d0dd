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
	next := *p
	next.Targets, next.Groups = slices.Clone(p.Targets), slices.Clone(p.Groups)
	next.targets, next.groups = maps.Clone(p.targets), maps.Clone(p.groups)
	for i, g := range p.Groups {
		if kind == store.KindGroup && g.ID == id {
			changed := *g
			changed.When = append(slices.Clone(g.When), rule)
			next.Groups[i], next.groups[id] = &changed, &changed
		}
	}
	for i, t := range p.Targets {
		changed := *t
		if kind == store.KindTarget && DefinitionOf(t.ID) == id {
			changed.Judging.When = append(slices.Clone(t.Judging.When), rule)
		}
		changed.Groups = nil
		for _, g := range t.Groups {
			changed.Groups = append(changed.Groups, next.groups[g.ID])
		}
		next.Targets[i], next.targets[t.ID] = &changed, &changed
	}
	return &next, nil
}
