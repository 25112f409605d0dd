package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/report"
)

func (a *app) reportCommand() *cobra.Command {
	var since, format string
	var weekly, all bool
	command := &cobra.Command{
		Use:   "report [GROUP]",
		Short: "Print the report of one group or of all, without sending it",
		Long: "Print the report of one group or of all. It covers what the next scheduled report would so far,\n" +
			"and changes nothing about that one.",
		Example: "  radar report competitors --weekly --since 7d --format html > week.html",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(groupIDs),
		PreRunE: func(*cobra.Command, []string) error {
			if !slices.Contains([]string{"text", "markdown", "md", "html"}, format) {
				return usage("--format is text, markdown or html", "--format 只能是 text、markdown 或 html")
			}
			return nil
		},
		RunE: a.withHistory(&since, func(ctx context.Context, h history, args []string) error {
			options, groups := report.Options{Since: h.since, Now: time.Now(), All: all}, report.Groups(h.plan)
			if weekly {
				options.Period = report.Weekly
			}
			for _, id := range args {
				g, err := h.group(id)
				if err != nil {
					return err
				}
				groups = []*config.Group{g}
			}
			reports, err := report.BuildAll(ctx, h.store.Reader, h.plan, groups, options)
			if err != nil {
				return err
			}
			text, err := spellReports(reports, format)
			_, written := fmt.Fprint(a.out, text)
			if !all && slices.ContainsFunc(reports, (*report.Report).IsCut) {
				a.err.line(plain(a.say("Some lines are only counted. Add --all to list them.", "部分内容只计了数，加上 --all 可全部列出。")))
			}
			return cmp.Or(err, written)
		}),
	}
	sinceFlag(command, &since, "the end of the last report")
	command.Flags().BoolVar(&weekly, "weekly", false, "the weekly report instead of the daily one")
	command.Flags().BoolVar(&all, "all", false, "list what is otherwise only counted")
	command.Flags().StringVar(&format, "format", "text", "text, markdown, or html for one file with charts")
	return command
}

func spellReports(reports []*report.Report, format string) (string, error) {
	if format == "html" {
		return report.Page(reports...)
	}
	texts := make([]string, len(reports))
	for i, r := range reports {
		if texts[i] = r.Text(); format != "text" {
			texts[i] = r.Markdown()
		}
	}
	return strings.Join(texts, "\n"), nil
}
