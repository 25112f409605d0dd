package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

func (a *app) repairCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "repair ID",
		Short: "Apply the selectors proposed for a broken target, or print the lines to change in the file",
		Args:  takes(1, 1), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, ids []string) error {
			targets, err := m.Targets(operator, ids...)
			if err != nil {
				return err
			}
			return a.repair(ctx, m, targets[0].ID, dryRun)
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the selectors and change nothing")
	return a.yesFlag(command)
}

func (a *app) repair(ctx context.Context, m manage.Manager, id string, dryRun bool) error {
	repair, err := m.ProposeRepair(ctx, operator, id)
	if err != nil {
		return err
	}
	if len(repair.Fixes) == 0 {
		return radar.Say("%s: no repair to propose: %s", "%s：没有可用的修复：%s", id, repair.Why).Err()
	}
	for _, fix := range repair.Fixes {
		a.out.line(bold(fix.Setting()), plain(": "), red(cmp.Or(fix.Old, "—")), plain(" → "), green(fix.New))
		a.out.line(plain(a.say("  reads %s", "  读到 %s", fix.Reads.Phrase())))
		if len(fix.Last.Values) > 0 {
			a.out.line(plain(a.say("  last read %s", "  上次是 %s", fix.Last.Phrase())))
		}
	}
	if repair.InFile() {
		a.out.line(plain(a.say("Change these selectors in %s; the history is kept:", "请在 %s 中修改以下选择器，历史记录会保留：", a.path())))
		a.out.block(repair.Lines())
	}
	if repair.InFile() || dryRun {
		if len(repair.Missing) > 0 {
			a.out.line(plain(repair.Lacks().In(a.language)))
		}
		return nil
	}
	return a.confirming(ctx, func(consent manage.Consent) error {
		repair, err := m.Repair(ctx, operator, id, consent)
		if err == nil {
			a.out.line(plain(repair.News().In(a.language)))
		}
		return err
	})
}
