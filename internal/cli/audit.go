package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/history/audit"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func (a *app) auditCommand() *cobra.Command {
	var q store.AuditQuery
	var since string
	var asJSON bool
	command := &cobra.Command{
		Use:     "audit [ID]",
		Short:   "Show who did what, newest first; with an id, to that target, group or channel",
		Example: "  radar audit\n  radar audit kettle\n  radar audit --user ana --since 7d",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(targetIDs),
		PreRunE: func(*cobra.Command, []string) error {
			if err := audit.CheckAction(q.Action); err != nil {
				return usageError{err}
			}
			if q.Kind != "" && !slices.Contains(audit.Kinds, q.Kind) {
				return usage("--kind takes one of %v", "--kind 只能是 %v 之一", audit.Kinds)
			}
			return nil
		},
		RunE: a.withHistory(&since, func(ctx context.Context, h history, args []string) error {
			q.Subject, q.Since = strings.Join(args, ""), h.since
			entries, err := audit.Read(ctx, h.store.Reader, operator, q)
			if err != nil {
				return err
			}
			if len(entries) == 0 && !asJSON {
				a.err.line(plain(a.say("The audit trail has no such entry.", "没有符合条件的操作记录。")))
			}
			for _, entry := range entries {
				if !asJSON {
					a.printEntry(entry, reader(h.plan).Time(entry.At, time.Now()))
				} else if err := printObject(a.out, entry.Public(a.language)); err != nil {
					return err
				}
			}
			return nil
		}),
	}
	sinceFlag(command, &since, "the beginning")
	flags := command.Flags()
	flags.StringVar((*string)(&q.Kind), "kind", "", "only this `kind` of subject: target, group, channel, settings, user or token")
	flags.StringVar((*string)(&q.Action), "action", "", "only this `action`, such as change, delete or pause")
	flags.StringVar(&q.Group, "group", "", "only what concerned this `group`")
	flags.StringVar(&q.By, "user", "", "only what the user with this `name` did")
	flags.Int64Var(&q.Before, "before", 0, "only the entries before the one with this `number`")
	flags.IntVar(&q.Limit, "limit", 50, "show this many `entries`, or with 0 all")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object for each entry")
	return command
}

func (a *app) printEntry(entry audit.Entry, when string) {
	a.out.line(bold(strconv.FormatInt(entry.ID, 10)), dim("  "+when+"  "), plain(entry.Sentence().In(a.language)),
		dim(" · "+entry.How().In(a.language)))
	if entry.Action == radar.Changed || entry.Action == radar.Restored {
		a.printChanges(entry.Changes)
	}
}

func (a *app) printChanges(changes []audit.Change) {
	for _, change := range changes {
		a.out.line(plain("    " + change.Phrase().In(a.language)))
	}
}

func (a *app) restoreCommand() *cobra.Command {
	var version manage.Version
	var variables map[string]string
	command := &cobra.Command{
		Use:     "restore ENTRY",
		Short:   "Put a definition back as an entry of the audit trail left it, or undo its deletion",
		Example: "  radar restore 41\n  radar restore 41 --before\n  HOOK=https://… radar restore 57 --secret url=HOOK",
		Args:    takes(1, 1),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, args []string) (err error) {
			if version.Entry, err = strconv.ParseInt(args[0], 10, 64); err != nil {
				return usage("give the number of an entry, as `radar audit` shows it", "请提供 `radar audit` 显示的记录编号")
			}
			secrets := map[string]radar.Secret{}
			for path, variable := range variables {
				if secrets[path] = radar.Secret(os.Getenv(variable)); secrets[path] == "" {
					// The name is not repeated, since it may be the secret itself.
					return usage("--secret %s: name an environment variable that is set", "--secret %s：请填写一个已设置的环境变量名", path)
				}
			}
			return a.confirming(ctx, func(consent manage.Consent) error {
				restored, err := m.Restore(ctx, operator, version, secrets, consent)
				if err == nil {
					a.out.line(bold(cmp.Or(restored.ID, string(restored.Kind))), plain(a.say(": restored", ": 已恢复")))
					a.printChanges(restored.Changes)
				}
				return err
			})
		}),
	}
	command.Flags().BoolVar(&version.Before, "before", false, "take the version before the entry")
	command.Flags().StringToStringVar(&variables, "secret", nil, "take a secret that was not kept from the environment, as `setting=VARIABLE`")
	return a.yesFlag(command)
}

func (a *app) handleCommand() *cobra.Command {
	var undo bool
	command := &cobra.Command{
		Use:     "handle EVENT [NOTE]",
		Short:   "Mark an event as handled",
		Example: "  radar handle 412 'Ordered two'\n  radar handle 412 --undo",
		Args:    takes(1, 2),
		RunE: a.withManager(func(ctx context.Context, m manage.Manager, args []string) error {
			event, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return usage("give an event's id, as `radar export events` shows it", "请提供 `radar export events` 显示的事件 ID")
			}
			done := a.say(": handled", ": 已处理")
			if undo {
				done = a.say(": not handled", ": 未处理")
				err = m.Unhandle(ctx, operator, event)
			} else {
				err = m.Handle(ctx, operator, event, strings.Join(args[1:], ""))
			}
			if err == nil {
				a.out.line(bold(args[0]), plain(done))
			}
			return err
		}),
	}
	command.Flags().BoolVar(&undo, "undo", false, "take its marks off")
	return command
}
