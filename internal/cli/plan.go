package cli

import (
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

var nothingToWatch = radar.Say("There is nothing to watch yet. Start with `radar add URL` or `radar init`.", "还没有监测目标。可以从 `radar add 网址` 或 `radar init` 开始。")

// wholePlan adds the stored definitions to the file's, without creating or changing the database.
func (a *app) wholePlan(ctx context.Context, file *config.File) (*config.Plan, error) {
	plan := file.Plan
	err := readStore(ctx, file, func(s *store.Store) (err error) {
		if plan, err = file.Beside(ctx, s.Reader); err == nil {
			a.language = plan.Language
		}
		return err
	})
	return plan, err
}

func reader(plan *config.Plan) describe.Reader {
	return describe.Reader{Language: plan.Language, Zone: plan.Zone}
}

func idsOf[T any](all []T, id func(T) string) (ids []string) {
	for _, one := range all {
		ids = append(ids, id(one))
	}
	return ids
}

func targetIDs(plan *config.Plan) []string {
	return idsOf(plan.Targets(), func(t *config.Target) string { return t.ID })
}

func groupIDs(plan *config.Plan) []string {
	return idsOf(plan.Groups, func(g *config.Group) string { return g.ID })
}

func channelIDs(plan *config.Plan) []string {
	return idsOf(plan.Channels, func(c *config.Channel) string { return c.ID })
}

func noTarget(plan *config.Plan, id string) error { return manage.NoTarget(operator, plan, id) }

// checkHistory makes sure that a target is, or once was, in the plan.
func checkHistory(ctx context.Context, s *store.Store, plan *config.Plan, id string) error {
	_, found, err := s.Status(ctx, id)
	if err == nil && !found && plan.Target(id) == nil {
		return noTarget(plan, id)
	}
	return err
}

// completing offers ids from the file; a shell's Tab must not open or change the database.
func (a *app) completing(ids func(*config.Plan) []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		file, err := a.read()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return ids(file.Plan), cobra.ShellCompDirectiveNoFileComp
	}
}
