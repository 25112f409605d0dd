package manage

import (
	"context"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Matching returns what keywords already match in the current rows of a target, or of a group's targets. It is nil if none apply.
func (m Manager) Matching(ctx context.Context, user radar.User, kind store.DefinitionKind, id string) (*matches.Matches, error) {
	if err := Allow(user, Read); err != nil {
		return nil, err
	}
	view := m.engine.View(ctx, user)
	switch kind {
	case store.KindTarget:
		if _, err := m.Targets(user, id); err != nil {
			return nil, err
		}
		return matches.Stored(ctx, view.Store, view.Plan.Named(id), nil)
	case store.KindGroup:
		g := view.Plan.Group(id)
		if g == nil {
			return nil, refuse(Missing, "there is no group %q", "没有分组 %q", id)
		}
		return matches.Stored(ctx, view.Store, view.Plan.Members(g), g)
	default:
		return nil, nil
	}
}

// MatchingIn is Matching for targets that were just changed, under the groups that they have since.
func (m Manager) MatchingIn(ctx context.Context, user radar.User, changed []*config.Target) (*matches.Matches, error) {
	if err := Allow(user, Read); err != nil {
		return nil, err
	}
	view := m.engine.View(ctx, user)
	var targets []*config.Target
	for _, t := range changed {
		targets = append(targets, view.Plan.Named(t.ID)...)
	}
	return matches.Stored(ctx, view.Store, targets, nil)
}
