package manage

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Matching returns what keywords already match in the current rows of a target, or of a group's targets. It is nil if none apply.
func (m Manager) Matching(ctx context.Context, user radar.User, kind store.DefinitionKind, id string) (*matches.Matches, error) {
	if err := allow(user, Read); err != nil {
		return nil, err
	}
	plan, reader := m.engine.Plan(), m.engine.Store.Reader
	switch kind {
	case store.KindTarget:
		targets, err := m.Targets(user, id)
		if err != nil {
			return nil, err
		}
		return matches.Stored(ctx, reader, withinGroups(user, targets), nil)
	case store.KindGroup:
		g := plan.Group(id)
		if g == nil || !user.Sees(id) {
			return nil, refuse(Missing, "there is no group %q", "没有分组 %q", id)
		}
		return matches.Stored(ctx, reader, m.engine.Plan().Members(g), g)
	default:
		return nil, nil
	}
}

// MatchingIn is Matching for targets that were just changed, under the groups that they have since.
func (m Manager) MatchingIn(ctx context.Context, user radar.User, changed []*config.Target) (*matches.Matches, error) {
	if err := allow(user, Read); err != nil {
		return nil, err
	}
	var targets []*config.Target
	for _, t := range changed {
		if now := m.engine.Plan().Target(t.ID); now != nil {
			targets = append(targets, now)
		}
	}
	return matches.Stored(ctx, m.engine.Store.Reader, withinGroups(user, targets), nil)
}

// withinGroups returns targets as if they had no groups but the user's, so that others' keywords do not show.
func withinGroups(user radar.User, targets []*config.Target) (seen []*config.Target) {
	for _, t := range targets {
		own := *t
		own.Groups = slices.DeleteFunc(slices.Clone(t.Groups), func(g *config.Group) bool { return !user.Sees(g.ID) })
		if len(own.Groups) > 0 {
			seen = append(seen, &own)
		}
	}
	return seen
}
