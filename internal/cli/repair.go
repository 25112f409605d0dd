package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/radar"
)

func (a *app) repairCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "repair ID",
		Short: "Apply the selectors proposed for a broken target, or print the lines to change in the file",
		Args:  takes(1, 1), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, ids []string) error {
			targets, err := targetsNamed(e.Plan(), ids)
			if err != nil {
				return err
			}
			repair, err := setup.ProposeRepair(ctx, e.Store, targets[0])
			if err != nil {
				return err
			}
			words := reader(e.Plan())
			if len(repair.Fixes) == 0 {
				return radar.Say("%s: no repair to propose: %s", "%s：没有可用的修复：%s", ids[0], repair.Why).Err()
			}
			for _, fix := range repair.Fixes {
				a.out.line(bold(fix.Setting()), plain(": "), red(cmp.Or(fix.Old, "—")), plain(" → "), green(fix.New))
			}
			switch {
			case repair.InFile():
				a.out.line(plain(words.Say("Change these selectors in %s; the history is kept:", "请在 %s 中修改以下选择器，历史记录会保留：", a.path())))
				a.out.block(repair.Lines())
			case !dryRun:
				if err := repair.Apply(ctx, e.Live, e.Store); err != nil {
					return err
				}
				a.out.line(plain(words.Say("Repaired. The next scan compares with the last good values.", "已修复，下次扫描将与最后一次正常的值比较。")))
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the selectors and change nothing")
	return command
}
