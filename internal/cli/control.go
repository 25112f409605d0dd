package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
)

// eachTarget makes a command that does one thing to each target named, and says what it did.
func (a *app) eachTarget(do func(context.Context, *engine.Engine, *config.Target) (string, error)) func(*cobra.Command, []string) error {
	return a.withEngine(func(ctx context.Context, e *engine.Engine, ids []string) error {
		targets, err := targetsNamed(e.Plan(), ids)
		if err != nil {
			return err
		}
		for _, t := range targets {
			done, err := do(ctx, e, t)
			if err != nil {
				return err
			}
			a.out.line(bold(t.ID), plain(": "+done))
		}
		return nil
	})
}

func (a *app) acceptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "accept ID...",
		Short: "Take a broken target's latest reply as its new baseline",
		Args:  cobra.MinimumNArgs(1), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.eachTarget(func(ctx context.Context, e *engine.Engine, t *config.Target) (string, error) {
			if _, err := e.Scanner.Accept(ctx, scan.Job{Plan: e.Plan(), Target: t}); err != nil {
				return "", fmt.Errorf("%s: %w", t.ID, err)
			}
			return reader(e.Plan()).Say("the page as it is now is the baseline", "已把当前页面作为基线"), nil
		}),
	}
}

func (a *app) pauseCommand(paused bool) *cobra.Command {
	command := &cobra.Command{
		Use: "resume ID...", Short: "Scan paused targets again",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completing(targetIDs),
		RunE: a.eachTarget(func(ctx context.Context, e *engine.Engine, t *config.Target) (string, error) {
			done := reader(e.Plan()).Say("resumed", "已恢复")
			if paused {
				done = reader(e.Plan()).Say("paused", "已暂停")
			}
			return done, e.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.Pause(ctx, t.ID, paused) })
		}),
	}
	if paused {
		command.Use, command.Short = "pause ID...", "Stop scanning targets until `radar resume`"
	}
	return command
}

func (a *app) snoozeCommand() *cobra.Command {
	var until time.Time
	snooze := a.eachTarget(func(ctx context.Context, e *engine.Engine, t *config.Target) (string, error) {
		words := reader(e.Plan())
		done := words.Say("alerts are on again", "已恢复提醒")
		if !until.IsZero() {
			done = words.Say("alerts are held until %s", "提醒暂缓到 %s", words.Time(until, time.Now()))
		}
		return done, e.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.Snooze(ctx, t.ID, until) })
	})
	return &cobra.Command{
		Use:     "snooze ID... DURATION|off",
		Short:   "Keep scanning targets, but hold their alerts for one summary later",
		Example: "  radar snooze phone 2h\n  radar snooze phone off",
		Args:    cobra.MinimumNArgs(2), ValidArgsFunction: a.completing(targetIDs),
		RunE: func(command *cobra.Command, args []string) error {
			if last := args[len(args)-1]; last != "off" {
				length, err := config.ParseDuration(last)
				if err != nil {
					return usageError{err}
				}
				until = time.Now().Add(length)
			}
			return snooze(command, args[:len(args)-1])
		},
	}
}
