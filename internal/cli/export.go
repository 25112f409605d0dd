package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/store"
)

func (a *app) exportCommand() *cobra.Command {
	var filter store.Filter
	var since, until, format string
	command := &cobra.Command{
		Use:       "export " + strings.Join(export.Tables, "|"),
		Short:     "Stream the history, oldest first, or the values that stand now",
		Example:   "  radar export series --target phone --since 30d --format excel > phone.csv",
		ValidArgs: export.Tables, Args: takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := a.read()
			if err != nil {
				return err
			}
			if !slices.Contains(export.Tables, args[0]) {
				return usage("invalid argument %q; use one of %s", "无法导出 %q；可选的有 %s", args[0], strings.Join(export.Tables, ", "))
			}
			if !slices.Contains(export.Formats, export.Format(format)) {
				return usage("--format is jsonl, csv or excel", "--format 只能是 jsonl、csv 或 excel")
			}
			if filter.Item != "" && !export.HasItems(args[0]) {
				return usage("--item does not apply to %s", "--item 不适用于 %s", args[0])
			}
			if args[0] == export.Values && since+until != "" {
				return usage("values are those of now; for the past, export series or snapshots", "values 只有当前值；过去的值请导出 series 或 snapshots")
			}
			if filter.Since, err = momentFlag("since", since, file.Plan); err != nil {
				return err
			}
			if filter.Until, err = momentFlag("until", until, file.Plan); err != nil {
				return err
			}
			ctx := command.Context()
			return a.readHistory(ctx, file, func(s *store.Store) error {
				plan := file.Plan
				if args[0] == export.Values || format == string(export.Excel) { // they name the targets that the dashboard made too
					plan, err = file.Beside(ctx, s.Reader)
					if err != nil {
						return err
					}
				}
				if filter.Target != "" {
					if err := checkHistory(ctx, s, file.Plan, filter.Target); err != nil {
						return err
					}
				}
				return export.Write(ctx, a.out, export.Source{Reader: s.Reader, Plan: plan}, args[0], filter, export.Format(format))
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&filter.Target, "target", "", "only the target with this `id`, which may have been removed")
	flags.StringVar(&filter.Item, "item", "", "only the item with this `key`")
	flags.StringVar(&since, "since", "", "from this `time`: a date, a date and time, or a span back from now such as 7d")
	flags.StringVar(&until, "until", "", "up to this `time`")
	flags.StringVar(&format, "format", string(export.JSONLines), "jsonl, csv, or excel for CSV with names, local times and a column for each field")
	return command
}
