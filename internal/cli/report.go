package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/report"
	"plfm-radar/internal/store"
)

// insightCommands look back over the history.
func (a *app) insightCommands() []*cobra.Command {
	return []*cobra.Command{a.reportCommand(), a.trendCommand(), a.statsCommand(), a.backtestCommand()}
}

// history is what a look back works on.
type history struct {
	store *store.Store
	plan  *config.Plan
	// since is the flag's time, or zero.
	since time.Time
}

// withHistory makes a command of work that reads the history, under the file's
// present rules. The stored plan is left as it is, so an edit can be tried before it takes effect.
func (a *app) withHistory(since *string, work func(ctx context.Context, h history, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		file, err := a.read()
		if err != nil {
			return err
		}
		from, err := momentFlag("since", *since, file.Plan)
		if err != nil {
			return err
		}
		if from.After(time.Now()) {
			return usage("--since: %q is in the future", *since)
		}
		ctx, opened := command.Context(), false
		err = readStore(ctx, file, func(s *store.Store) error {
			opened = true
			plan, err := file.Beside(ctx, s.Reader)
			if err != nil {
				return err
			}
			return work(ctx, history{s, plan, from}, args)
		})
		if err == nil && !opened {
			a.err.line(plain("There is no history yet. It starts with `radar scan` or `radar serve`."))
		}
		return err
	}
}

func sinceFlag(command *cobra.Command, into *string, fallback string) {
	command.Flags().StringVar(into, "since", "", "from this `time`: a date, a date and time, or a span back from now such as 30d (default "+fallback+")")
}

func planGroupIDs(plan *config.Plan) (ids []string) {
	for _, g := range plan.Groups {
		ids = append(ids, g.ID)
	}
	return ids
}

func (h history) group(id string) (*config.Group, error) {
	if g := h.plan.Group(id); g != nil {
		return g, nil
	}
	return nil, usage("no group %q%s", id, config.Hint(id, planGroupIDs(h.plan)))
}

// printObject writes one line of JSON.
func printObject[T any](out *terminal, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (a *app) reportCommand() *cobra.Command {
	var since, format string
	var weekly bool
	command := &cobra.Command{
		Use:   "report [GROUP]",
		Short: "Print the report of one group or of all, without sending it",
		Long: "Print the report of one group or of all. It covers what the next scheduled report would so far,\n" +
			"and changes nothing about that one.",
		Example: "  radar report competitors --weekly --since 7d --format html > week.html",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: a.completing(planGroupIDs),
		PreRunE: func(*cobra.Command, []string) error {
			if !slices.Contains([]string{"text", "markdown", "md", "html"}, format) {
				return usage("--format is text, markdown or html")
			}
			return nil
		},
		RunE: a.withHistory(&since, func(ctx context.Context, h history, args []string) error {
			options, groups := report.Options{Since: h.since, Now: time.Now()}, report.Groups(h.plan)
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
			var reports []*report.Report
			for _, g := range groups {
				r, err := report.Build(ctx, h.store, h.plan, g, options)
				if err != nil {
					return err
				}
				reports = append(reports, r)
			}
			text, err := spellReports(reports, format)
			_, written := fmt.Fprint(a.out, text)
			return cmp.Or(err, written)
		}),
	}
	sinceFlag(command, &since, "the end of the last report")
	command.Flags().BoolVar(&weekly, "weekly", false, "the weekly report instead of the daily one")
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
