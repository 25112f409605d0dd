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

func (s *server) targets(ctx context.Context, id string) ([]radar.Fields, error) {
	plan := s.Plan()
	if id == "" {
		statuses, err := s.Store.Statuses(ctx)
		return each(plan.Targets, func(t *config.Target) radar.Fields { return export.Target(t, statuses[t.ID]) }), err
	}
	named := plan.Named(id)
	if len(named) == 0 {
		return nil, nil
	}
	status, _, err := s.Store.Status(ctx, named[0].ID)
	row := export.Target(named[0], status)
	row.Set("id", radar.Text(id)) // a search stands as its first term does, under its own id
	return []radar.Fields{row}, err
}

func (s *server) groups(_ context.Context, id string) ([]radar.Fields, error) {
	plan := s.Plan()
	return each(chosen(plan.Groups, plan.Group, id), func(g *config.Group) radar.Fields {
		return radar.Fields{
			text("id", g.ID), text("name", g.Name), text("origin", g.Origin),
			{Name: "targets", Value: radar.TextList(each(g.Targets, func(t *config.Target) string { return t.ID }))},
			{Name: "channels", Value: radar.TextList(each(g.Channels, func(c *config.Channel) string { return c.ID }))},
		}
	}), nil
}

func (s *server) channels(ctx context.Context, id string) ([]radar.Fields, error) {
	plan := s.Plan()
	standings, err := s.Store.Channels(ctx)
	return each(chosen(plan.Channels, plan.Channel, id), func(c *config.Channel) radar.Fields {
		var pausedUntil time.Time
		if until := standings[c.ID].BlockedUntil; until.After(time.Now()) {
			pausedUntil = until
		}
		return radar.Fields{
			text("id", c.ID), text("name", c.Name), text("type", c.Type), text("origin", c.Origin),
			text("error", standings[c.ID].Error.EN), moment("paused_until", pausedUntil),
		}
	}), err
}

func (s *server) fileSettings(ctx context.Context, _ string) ([]radar.Fields, error) {
	d, err := s.manage.Definition(ctx, access.User(ctx), store.KindSettings, store.OriginFile)
	return []radar.Fields{{{Name: "file", Value: radar.Object(concealed(d))}}}, err
}
