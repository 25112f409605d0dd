package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the targets with their health",
		Args:  takes(0, 0),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			statuses, err := e.View(ctx, operator).Store.StatusesWithGuesses(ctx)
			if err != nil {
				return err
			}
			plan := e.Plan()
			words := reader(plan)
			var rows [][]span
			if a.out.interactive && plan.Count() > 0 && !asJSON {
				rows = append(rows, heading("ID", words.Say("KIND", "类型"), words.Say("EVERY", "间隔"), words.Say("HEALTH", "状态"),
					words.Say("SCANNED", "上次扫描"), words.Say("FROM", "来源"), words.Say("NAME", "名称")))
			}
			for _, t := range plan.Targets() {
				if asJSON {
					if err := printObject(a.out, export.Target(t, statuses[t.ID])); err != nil {
						return err
					}
				} else {
					rows = append(rows, listRow(words, t, statuses[t.ID]))
				}
			}
			if a.out.table(rows); plan.Count() == 0 {
				a.err.line(plain(nothingToWatch.In(a.language)))
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print each target as a line of JSON")
	return command
}

func listRow(words describe.Reader, t *config.Target, s radar.Status) []span {
	now := time.Now()
	health := green(describe.Health(s.Health).In(words.Language))
	switch {
	case !t.Enabled:
		health = dim(words.Say("disabled", "已停用"))
	case s.Paused:
		health = dim(words.Say("paused", "已暂停"))
	case s.Health == radar.HealthFailing || s.Health == radar.HealthBroken:
		health = red(health.text)
	case s.Health != radar.HealthOK:
		health = yellow(health.text)
	}
	if s.SnoozedUntil.After(now) {
		health.text += words.Say(", snoozed", "，免打扰")
	}
	scanned := "—"
	if !s.ScannedAt.IsZero() {
		scanned = words.Time(s.ScannedAt, now)
	}
	remarks := radar.Join(s.Error, s.Warning)
	if t.IsGuess(s) {
		remarks = radar.Join(remarks, radar.Say("a weak guess: check it with `radar try %s`, and keep it with `radar accept %[1]s`",
			"识别把握不大：请用 `radar try %s` 核对，无误后用 `radar accept %[1]s` 确认", t.ID))
	}
	return []span{
		bold(t.ID), plain(string(t.Kind())), plain(every(words, t)), health, plain(scanned),
		plain(t.Origin), plain(describe.Clip(t.Name, 40)), dim(remarks.In(words.Language)),
	}
}

// every says how often a target is scanned. Unlike an age, a setting is not rounded.
func every(words describe.Reader, t *config.Target) string {
	const day = 24 * time.Hour
	var exact radar.Phrase
	switch d := t.Interval.Round(time.Second); {
	case t.Push != nil:
		return "—"
	case t.Pace.Cron != nil:
		return "cron"
	case d%day == 0:
		exact = radar.Count(int(d/day), "day", "days", "天")
	case d%time.Hour == 0:
		exact = radar.Count(int(d/time.Hour), "hour", "hours", "小时")
	case d%time.Minute == 0:
		exact = radar.Count(int(d/time.Minute), "minute", "minutes", "分钟")
	default:
		exact = radar.Count(int(d/time.Second), "second", "seconds", "秒")
	}
	return exact.In(words.Language)
}
