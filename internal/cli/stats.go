package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/signal/describe"
)

func (a *app) statsCommand() *cobra.Command {
	var since, group string
	var asJSON bool
	command := &cobra.Command{
		Use:   "stats",
		Short: "Count scans, new items and alerts by day and group, and what readers did with the alerts",
		Args:  takes(0, 0),
		RunE: a.withHistory(&since, func(ctx context.Context, h history, _ []string) (err error) {
			options := stats.Options{Since: h.since}
			if group != "" {
				if options.Group, err = h.group(group); err != nil {
					return err
				}
			}
			if err := stats.Tally(ctx, h.store, h.plan); err != nil {
				return err
			}
			figures, err := stats.Read(ctx, h.store.Reader, h.plan, options)
			if err != nil {
				return err
			}
			if asJSON {
				return printObject(a.out, figures)
			}
			a.printStats(reader(h.plan), figures)
			return nil
		}),
	}
	sinceFlag(command, &since, "the last 7 days")
	command.Flags().StringVar(&group, "group", "", "only the group with this `id`")
	command.Flags().BoolVar(&asJSON, "json", false, "print the counts as one JSON object")
	return command
}

func (a *app) printStats(words describe.Reader, s stats.Stats) {
	group := words.Say("GROUP", "分组")
	reactions := heading(words.Say("ALERTED", "已提醒变化"), words.Say("OPENED", "已打开"), words.Say("DISMISSED", "不感兴趣"), words.Say("NOISE", "标为噪声"), words.Say("IGNORED", "无反应"))
	rows := [][]span{append(heading(words.Say("DAY", "日期"), group, words.Say("SCANS", "扫描"), words.Say("NEW ITEMS", "新条目"),
		words.Say("REPOSTS", "转载"), words.Say("ALERTS", "提醒")), reactions...)}
	row := func(day span, group string, c stats.Counts) []span {
		return slices.Concat([]span{day, plain(group)}, countCells(c.Scans, c.NewItems, c.Reposts, c.Alerts), shareCells(c.Reactions))
	}
	for _, r := range s.Rows {
		rows = append(rows, row(plain(r.Day), cmp.Or(r.Group, "—"), r.Counts))
	}
	a.out.table(append(rows, row(bold(words.Say("total", "合计")), "", s.Total)))
	if len(s.Keywords) > 0 {
		rows = [][]span{append(heading(words.Say("NOISIEST KEYWORD", "噪声最多的关键词"), group), reactions...)}
		for _, k := range s.Keywords {
			rows = append(rows, append([]span{plain(k.Word), plain(k.Group)}, shareCells(k.Reactions)...))
		}
		a.out.line()
		a.out.table(rows)
	}
	if !s.Tracked {
		a.out.line()
		a.out.line(dim(stats.Untracked.In(words.Language)))
	}
}

func countCells(counts ...int) (cells []span) {
	for _, n := range counts {
		cells = append(cells, plain(strconv.Itoa(n)))
	}
	return cells
}

func shareCells(r stats.Reactions) []span {
	cells := countCells(r.Alerted)
	for _, n := range []int{r.Opened, r.Dismissed, r.Noise, r.Ignored} {
		if r.Alerted == 0 {
			cells = append(cells, dim("—"))
		} else {
			cells = append(cells, plain(fmt.Sprintf("%.0f%%", r.Share(n))))
		}
	}
	return cells
}
