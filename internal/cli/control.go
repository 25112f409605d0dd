package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// withManager makes a command of an action.
func (a *app) withManager(work func(context.Context, manage.Manager, []string) error) func(*cobra.Command, []string) error {
	return a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		return work(ctx, manage.New(e), args)
	})
}

// tell says what was done to each target, unless it failed.
func (a *app) tell(targets []*config.Target, err error, done string) error {
	if err != nil {
		return err
	}
	for _, t := range targets {
		a.out.line(bold(t.ID), plain(": "+done))
	}
	return nil
}

func (a *app) acceptCommand() *cobra.Command {
	return a.yesFlag(&cobra.Command{
		Use:   "accept ID...",
		Short: "Take a broken target's latest reply as its new baseline, or keep a weak guess",
		Args:  takes(1, many), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, ids []string) error {
			targets, err := manage.New(e).Targets(operator, ids...)
			if err != nil {
				return err
			}
			for _, t := range targets {
				done, err := a.accept(ctx, e, t)
				if err != nil {
					return fmt.Errorf("%s: %w", t.ID, err)
				}
				a.out.line(bold(t.ID), plain(": "+done))
			}
			return nil
		}),
	})
}

func (a *app) accept(ctx context.Context, e *engine.Engine, t *config.Target) (done string, err error) {
	m := manage.New(e)
	status, _, err := e.View(ctx, operator).Store.Status(ctx, t.ID)
	if err != nil {
		return "", err
	}
	if t.IsGuess(status) && status.Health != radar.HealthBroken {
		return a.say("it goes on reading the page this way", "将继续按这种方式读取该页面"), m.ConfirmGuess(ctx, operator, t.ID)
	}
	return a.say("the page as it is now is the baseline", "已把当前页面作为基线"), a.confirming(ctx, func(consent manage.Consent) error {
		_, err := m.Accept(ctx, operator, t.ID, consent)
		return err
	})
}

func (a *app) pauseCommand(paused bool) *cobra.Command {
	use, short, done := "resume ID...", "Scan paused targets again", radar.Say("resumed", "已恢复")
	if paused {
		use, short, done = "pause ID...", "Stop scanning targets until `radar resume`", radar.Say("paused", "已暂停")
	}
	return &cobra.Command{
		Use: use, Short: short,
		Args: takes(1, many), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, ids []string) error {
			targets, err := m.Pause(ctx, operator, ids, paused)
			return a.tell(targets, err, done.In(a.language))
		}),
	}
}

func (a *app) snoozeCommand() *cobra.Command {
	var span time.Duration
	snooze := a.withEngine(func(ctx context.Context, e *engine.Engine, ids []string) error {
		words := reader(e.Plan())
		done := words.Say("alerts are on again", "已恢复提醒")
		if now := time.Now(); span > 0 {
			done = words.Say("alerts are held until %s", "提醒暂缓到 %s", words.Time(now.Add(span), now))
		}
		targets, err := manage.New(e).Snooze(ctx, operator, ids, span)
		return a.tell(targets, err, done)
	})
	return &cobra.Command{
		Use:     "snooze ID... DURATION|off",
		Short:   "Keep scanning targets, but hold their alerts for one summary later",
		Example: "  radar snooze phone 2h\n  radar snooze phone off",
		Args:    takes(2, many), ValidArgsFunction: a.completing(targetIDs),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if last := args[len(args)-1]; last != "off" {
				if span, err = config.ParseDuration(last); err != nil {
					return usageError{err}
				}
			}
			return snooze(command, args[:len(args)-1])
		},
	}
}

func (a *app) removeCommand() *cobra.Command {
	return a.yesFlag(&cobra.Command{
		Use:   "remove ID...",
		Short: "Stop watching targets that are not in the file, keeping their history",
		Args:  takes(1, many),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, ids []string) error {
			return a.confirming(ctx, func(consent manage.Consent) error {
				targets, err := m.Remove(ctx, operator, ids, consent)
				return a.tell(targets, err, a.say("removed; its history is kept", "已移除，历史记录仍然保留"))
			})
		}),
	})
}

func (a *app) moveCommand() *cobra.Command {
	var groups []string
	command := a.yesFlag(&cobra.Command{
		Use:     "move ID... --group GROUP",
		Short:   "Put targets that are not in the file into some groups, and out of all others",
		Example: "  radar move phone --group shops,gifts\n  radar move phone --group ''",
		Args: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("group") {
				return usage("name the groups with --group; --group '' is for none", "请用 --group 指定分组；--group '' 表示不分组")
			}
			return takes(1, many)(command, args)
		},
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, ids []string) error {
			return a.confirming(ctx, func(consent manage.Consent) error {
				targets, _, err := m.Move(ctx, operator, ids, groups, consent)
				if err := a.tell(targets, err, a.say("moved", "已移动")); err != nil {
					return err
				}
				found, err := m.MatchingIn(ctx, operator, targets)
				a.printMatches(found)
				return err
			})
		}),
	})
	command.Flags().StringSliceVar(&groups, "group", nil, "the `groups` that they are in from now on")
	return command
}

func (a *app) ignoreCommand() *cobra.Command {
	return a.yesFlag(&cobra.Command{
		Use:     "ignore ID FIELD",
		Short:   "Have a target stop reporting a field",
		Example: "  radar ignore phone viewers",
		Args:    takes(2, 2),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, args []string) error {
			ignoring := manage.Ignoring{Target: args[0], Field: args[1]}
			err := a.confirming(ctx, func(consent manage.Consent) error { return m.Ignore(ctx, operator, ignoring, consent) })
			if err == nil {
				a.out.line(bold(ignoring.Target), plain(a.say(": %s is ignored", ": 已忽略 %s", ignoring.Field)))
			}
			return err
		}),
	})
}
