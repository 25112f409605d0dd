package config

import (
	"cmp"
	"context"
	"slices"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/store"
)

// basis is what a plan's targets were compiled against, kept so that one of them can be compiled again by itself.
type basis struct {
	settings     *yaml.Node
	ignoreFields []string
	logins       logins
}

// Compile returns the targets that one definition outside the file would give in the plan: one, or a search's terms.
func (p *Plan) Compile(d store.Definition) ([]*Target, error) {
	entries, err := parseStored([]store.Definition{d})
	if err != nil {
		return nil, err
	}
	logins := p.basis.logins
	logins.withheld = map[string][][]string{}
	c := newCompiler(p.withoutTargets())
	c.settings, c.ignoreFields, c.logins = p.basis.settings, p.basis.ignoreFields, &logins
	c.addTarget(entries[0])
	if len(c.mistakes) > 0 {
		return nil, c.mistakes
	}
	for _, t := range c.plan.Targets {
		for i, g := range t.Groups {
			t.Groups[i] = p.groups[g.ID] // which knows its other members
		}
	}
	return c.plan.Targets, nil
}

// withoutTargets returns a copy to which targets can be added.
func (p *Plan) withoutTargets() *Plan {
	next := *p
	next.Targets, next.targets = nil, map[string]*Target{}
	next.Groups, next.groups = nil, make(map[string]*Group, len(p.groups))
	for id, g := range p.groups {
		emptied := *g
		emptied.Targets = nil
		next.groups[id] = &emptied
	}
	for _, g := range p.Groups {
		next.Groups = append(next.Groups, next.groups[g.ID])
	}
	next.Ungrouped = next.groups[""]
	next.Retention.IsPrice = next.isPrice
	return &next
}

// with returns a copy in which some targets take the places of those with their ids.
func (p *Plan) with(replacements []*Target) *Plan {
	byID := map[string]*Target{}
	for _, t := range replacements {
		byID[t.ID] = t
	}
	next := p.withoutTargets()
	next.Targets, next.targets = make([]*Target, len(p.Targets)), make(map[string]*Target, len(p.Targets))
	// Targets and groups point at each other, so all of them are copied.
	for i, old := range p.Targets {
		t := *cmp.Or(byID[old.ID], old)
		t.Groups = slices.Clone(t.Groups)
		for j, g := range t.Groups {
			t.Groups[j] = next.groups[g.ID]
			t.Groups[j].Targets = append(t.Groups[j].Targets, &t)
		}
		next.Targets[i], next.targets[t.ID] = &t, &t
	}
	next.relate()
	return next
}

// Replace gives a target outside the file a definition that reads otherwise, with the same groups, channels and terms.
// Only that definition is compiled, and before the transaction; also runs within it. Replace fails with ErrStale
// if old is not what is stored, or if another process has changed the settings and Refresh has yet to be called.
func (l *Live) Replace(ctx context.Context, old, d store.Definition, also func(context.Context, store.Tx) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := l.plan.amend()
	targets, err := next.base.Compile(d)
	if err != nil {
		return err
	}
	next.targets = append(next.targets, targets...)
	// If this is lost in a power cut, so is every scan after it, and the next one makes it again.
	err = l.store.WriteRoutine(ctx, func(ctx context.Context, tx store.Tx) error {
		behind, err := l.checkCurrent(ctx, tx, next, old)
		if err != nil {
			return err
		}
		if err := tx.ChangeDefinitions(ctx, []store.Definition{d}, nil); err != nil {
			return err
		}
		for _, t := range targets {
			if err := tx.SetTitle(ctx, store.KindTarget, t.ID, t.Name); err != nil {
				return err
			}
		}
		// A plan that is behind keeps its generation, so that Refresh still catches up.
		if !behind {
			if next.generation, err = tx.Generation(ctx); err != nil {
				return err
			}
		}
		return also(ctx, tx)
	})
	if err == nil {
		l.plan.state.Store(next)
	}
	return err
}

// checkCurrent makes sure that a definition and the settings that it inherits from are as the plan has them.
// It reports whether anything else has changed.
func (l *Live) checkCurrent(ctx context.Context, tx store.Tx, plan *amended, d store.Definition) (behind bool, err error) {
	stored, _, err := tx.Definition(ctx, d.Kind, d.Name)
	if err != nil {
		return false, err
	}
	if stored != d {
		return false, ErrStale
	}
	generation, err := tx.Generation(ctx)
	if err != nil || generation == plan.generation {
		return false, err
	}
	settings, err := l.storedSettings(ctx, tx)
	if err == nil && !valueOf(settings).Equal(valueOf(plan.base.basis.settings)) {
		return true, ErrStale
	}
	return true, err
}

// storedSettings lays the file's settings over the dashboard's, as compile does.
func (l *Live) storedSettings(ctx context.Context, tx store.Tx) (*yaml.Node, error) {
	var stored []store.Definition
	for _, origin := range []string{store.OriginWeb, store.OriginFile} {
		d, found, err := tx.Definition(ctx, store.KindSettings, origin)
		if err != nil {
			return nil, err
		}
		if found {
			stored = append(stored, d)
		}
	}
	stored, err := l.variables.over(stored)
	if err != nil {
		return nil, err
	}
	entries, err := parseStored(stored)
	settings := mapping()
	for _, e := range entries {
		settings = overlay(settings, e.node)
	}
	return settings, err
}
