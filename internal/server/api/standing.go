package api

import (
	"context"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// chosen returns all of a kind for the empty id, and otherwise the one that find gives, if any.
func chosen[T any](all []*T, find func(string) *T, id string) []*T {
	if id == "" {
		return all
	}
	if one := find(id); one != nil {
		return []*T{one}
	}
	return nil
}

func (s *server) targets(ctx context.Context, id string) ([]targetRecord, error) {
	view := s.view(ctx)
	plan := view.Plan
	if id == "" {
		statuses, err := view.Store.StatusesWithGuesses(ctx)
		return each(plan.Targets(), func(t *config.Target) targetRecord {
			return targetRecord{TargetRecord: export.Target(t, statuses[t.ID])}
		}), err
	}
	named := plan.Named(id)
	if len(named) == 0 {
		return nil, nil
	}
	status, _, err := view.Store.Status(ctx, named[0].ID)
	row := export.Target(named[0], status)
	row.ID = id // a search stands as its first term does, under its own id
	return []targetRecord{{TargetRecord: row}}, err
}

func (s *server) groups(ctx context.Context, id string) ([]groupRecord, error) {
	plan := s.view(ctx).Plan
	return each(chosen(plan.Groups, plan.Group, id), func(g *config.Group) groupRecord {
		return groupRecord{
			ID: g.ID, Name: g.Name, Origin: g.Origin,
			Targets:  each(plan.Members(g), func(t *config.Target) string { return t.ID }),
			Channels: each(g.Channels, func(c *config.Channel) string { return c.ID }),
		}
	}), nil
}

func (s *server) channels(ctx context.Context, id string) ([]channelRecord, error) {
	view := s.view(ctx)
	plan := view.Plan
	standings, err := view.Store.Channels(ctx)
	return each(chosen(plan.Channels, plan.Channel, id), func(c *config.Channel) channelRecord {
		standing := standings[c.ID]
		record := channelRecord{ID: c.ID, Name: c.Name, Type: c.Type, Origin: c.Origin, Error: radar.OrNull(standing.Error.EN)}
		if standing.BlockedUntil.After(time.Now()) {
			record.PausedUntil = radar.SecondOrNull(standing.BlockedUntil)
		}
		return record
	}), err
}

func (s *server) fileSettings(ctx context.Context, _ string) ([]settingsRecord, error) {
	d, err := s.manage.Definition(ctx, access.User(ctx), store.KindSettings, store.OriginFile)
	return []settingsRecord{{File: concealed(d)}}, err
}
