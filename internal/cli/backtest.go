package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func (a *app) backtestCommand() *cobra.Command {
	var since string
	var options backtest.Options
	var asJSON bool
	command := &cobra.Command{
		Use:   "backtest",
		Short: "Show what the current rules would have sent, beside what was sent",
		Long: "Run the current rules over the stored history, and show what would have been sent beside what was.\n" +
			"Nothing is sent or stored, so `--config` can name a draft that points at the same database.",
		Args: takes(0, 0),
		RunE: a.withHistory(&since, func(ctx context.Context, h history, _ []string) error {
			if _, err := h.group(options.Group); err != nil {
				return err
			}
			if options.Target != "" && h.plan.Target(options.Target) == nil {
				return noTarget(h.plan, options.Target)
			}
			options.Since = h.since
			result, err := backtest.Run(ctx, h.store.Reader, h.plan, options)
			if err != nil {
				return err
			}
			for _, fault := range result.Faults {
				a.err.line(yellow(fault.In(h.plan.Language)))
			}
			if asJSON {
				return printObject(a.out, result)
			}
			a.printBacktest(h.plan, result)
			return nil
		}),
	}
	sinceFlag(command, &since, "7d")
	command.Flags().StringVar(&options.Target, "target", "", "only the target with this `id`")
	command.Flags().StringVar(&options.Group, "group", "", "only the group with this `id`")
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	return command
}

func (a *app) printBacktest(plan *config.Plan, r backtest.Result) {
	words := reader(plan)
	a.out.line(bold(words.Say("These rules would have sent %s since %s; the radar sent %d.", "按当前规则，自 %[2]s 起会发送 %[1]s；实际发送了 %[3]d 条。",
		radar.Count(r.Would.Alerts, "alert", "alerts", "条提醒"), words.Time(r.Since, r.Until), r.Was.Alerts)))
	section := func(title []span, rows [][]span) {
		if len(rows) > 0 {
			a.out.line()
			a.out.table(append([][]span{title}, rows...))
		}
	}
	tally := func(t backtest.Tally) span {
		text := words.Say("%s with %s", "%s，含 %s", radar.Count(t.Alerts, "alert", "alerts", "条提醒"), radar.Count(t.Events, "event", "events", "个事件"))
		if t.Waiting > 0 {
			text += words.Say(", %d waiting", "，%d 个待发", t.Waiting)
		}
		return plain(text)
	}
	event := func(e radar.Event) []span {
		return []span{plain(e.Target), plain(describe.Clip(words.Event(e, 1).Line(), 80))}
	}
	was, would, channel := words.Say("WAS", "实际"), words.Say("WOULD BE", "按当前规则"), words.Say("CHANNEL", "渠道")
	var channels, alerts, differences [][]span
	for _, ch := range r.Channels {
		channels = append(channels, []span{plain(plan.ChannelName(ch.ID)), tally(ch.Was), tally(ch.Would)})
	}
	section(heading(channel, was, would), channels)
	for _, alert := range r.Alerts {
		level := alert.Level.Phrase().In(words.Language)
		lead := []span{dim(words.Time(alert.At, r.Until)), plain(plan.ChannelName(alert.Channel)), plain(level)}
		alerts = append(alerts, slices.Concat(lead, countCells(alert.Events), event(alert.First)))
	}
	target := words.Say("TARGET", "目标")
	section(heading(words.Say("WOULD SEND", "将会发送"), channel, words.Say("LEVEL", "级别"), words.Say("EVENTS", "事件数"), target, words.Say("FIRST EVENT", "首个事件")), alerts)
	for _, d := range r.Differences {
		lead := []span{dim(words.Time(d.Event.At, r.Until)), fateCell(words, d.WasLevel, d.Was), fateCell(words, d.Level, d.Would)}
		differences = append(differences, slices.Concat(lead, event(d.Event), []span{dim(d.Event.Reason.In(words.Language))}))
	}
	section(heading(words.Say("DIFFERS", "差异"), was, would, target, words.Say("EVENT", "事件"), words.Say("WHY", "原因")), differences)
	a.out.line()
	a.out.line(dim(words.Say("%s judged again, %d with another outcome.", "重新判定了 %s，其中 %d 个结果不同。", radar.Count(r.Events, "event", "events", "个事件"), r.Differing)))
	if max(r.Would.Alerts, r.Differing) > backtest.MaxListed {
		a.out.line(dim(words.Say("Each list shows its latest %d.", "每个列表只显示最近 %d 条。", backtest.MaxListed)))
	}
}

func fateCell(words describe.Reader, level radar.Level, channels []string) span {
	switch {
	case level == 0:
		return dim(words.Say("no event", "无事件"))
	case len(channels) == 0:
		return dim(level.Phrase().In(words.Language))
	default:
		return plain(level.Phrase().In(words.Language) + " → " + strings.Join(channels, ", "))
	}
}
