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
	plan, reader := m.engine.Plan(), m.engine.Store.Reader
	switch kind {
	case store.KindTarget:
		targets, err := m.Targets(user, id)
		if err != nil {
			return nil, err
		}
		return matches.Stored(ctx, reader, targets, nil)
	case store.KindGroup:
		g := plan.Group(id)
		if g == nil {
			return nil, refuse(Missing, "there is no group %q", "没有分组 %q", id)
		}
		return matches.Stored(ctx, reader, m.engine.Plan().Members(g), g)
	default:
		return nil, nil
	}
}

// MatchingIn is Matching for targets that were just changed, under the groups that they have since.
func (m Manager) MatchingIn(ctx context.Context, user radar.User, changed []*config.Target) (*matches.Matches, error) {
	targets, err := m.Targets(user, IDs(changed)...)
	if err != nil {
		return nil, err
	}
	return matches.Stored(ctx, m.engine.Store.Reader, targets, nil)
}
