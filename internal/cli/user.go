package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

func (a *app) userCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "user", Short: "Give people accounts of their own, with a role and groups",
		Args: cobra.NoArgs, RunE: showHelp,
	}
	command.AddCommand(a.addUserCommand(), a.changeUserCommand(), a.removeUserCommand(),
		&cobra.Command{Use: "list", Short: "List the accounts", Args: takes(0, 0), RunE: a.withEngine(a.listUsers)},
		&cobra.Command{
			Use: "reset NAME", Short: "Print a new one-time link for setting a password",
			Args: takes(1, 1), RunE: a.withEngine(a.resetUser),
		},
	)
	return command
}

func rightsFlags(command *cobra.Command, rights *manage.Rights) {
	command.Flags().StringVar((*string)(&rights.Role), "role", "", "the `role`: admin, editor or viewer")
	command.Flags().StringArrayVar(&rights.Groups, "group", nil, "keep them to the group with this `id`; repeat it for more")
}

func (a *app) addUserCommand() *cobra.Command {
	var rights manage.Rights
	command := &cobra.Command{
		Use:     "add NAME --role ROLE",
		Short:   "Make an account, and print a one-time link for setting its password",
		Example: "  radar user add ana --role admin\n  radar user add bo --role editor --group tax --group law",
		Args:    takes(1, 1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			rights.AllGroups = len(rights.Groups) == 0
			link, err := manage.New(e).AddUser(ctx, operator, args[0], rights)
			if err == nil {
				a.printLink(e, link)
			}
			return err
		}),
	}
	rightsFlags(command, &rights)
	return command
}

func (a *app) resetUser(ctx context.Context, e *engine.Engine, args []string) error {
	link, err := manage.New(e).ResetUser(ctx, operator, args[0])
	if err == nil {
		a.printLink(e, link)
	}
	return err
}

func (a *app) printLink(e *engine.Engine, link manage.Link) {
	fmt.Fprintln(a.out, link.Under(dashboardAddress(e)))
	a.err.line(dim(a.say("Give this link to %s. It works once, until %s, while the radar is running.",
		"请把这个链接交给 %s。它只能使用一次，%s 前有效，使用时雷达需在运行。",
		link.Name, reader(e.Plan()).Time(link.Expires, time.Now()))))
}

// dashboardAddress is public_url, or else where the radar listens.
func dashboardAddress(e *engine.Engine) string {
	if public := e.Plan().PublicURL; public != "" {
		return strings.TrimSuffix(public, "/")
	}
	return "http://" + reachable(e.Listen)
}

func (a *app) changeUserCommand() *cobra.Command {
	var rights manage.Rights
	command := &cobra.Command{
		Use:     "change NAME",
		Short:   "Change someone's role or groups",
		Example: "  radar user change bo --role viewer\n  radar user change bo --group tax\n  radar user change bo --all-groups",
		Args:    takes(1, 1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			keepsGroups := len(rights.Groups) == 0 && !rights.AllGroups
			if keepsGroups && rights.Role == "" {
				return usage("say what changes, with --role, --group or --all-groups", "请用 --role、--group 或 --all-groups 说明要修改什么")
			}
			m := manage.New(e)
			account, err := m.Account(ctx, operator, args[0])
			if err != nil {
				return err
			}
			if rights.Role == "" {
				rights.Role = account.Role
			}
			if keepsGroups && rights.Role != radar.Admin {
				rights.AllGroups = account.AllGroups
				rights.Groups = account.Groups
			}
			if err := m.ChangeUser(ctx, operator, account.Name, rights); err != nil {
				return err
			}
			a.out.line(bold(account.Name), plain(": "+a.say("changed", "已修改")))
			return nil
		}),
	}
	rightsFlags(command, &rights)
	command.Flags().BoolVar(&rights.AllGroups, "all-groups", false, "give them every group, present and future")
	return command
}

func (a *app) removeUserCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: "remove NAME", Short: "Remove an account, and end its logins and tokens",
		Args: func(command *cobra.Command, args []string) error {
			if all {
				return takes(0, 0)(command, args)
			}
			return takes(1, 1)(command, args)
		},
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			m := manage.New(e)
			if all {
				return a.confirming(ctx, func(consent manage.Consent) error { return m.RemoveAllUsers(ctx, operator, consent) })
			}
			if err := m.RemoveUser(ctx, operator, args[0]); err != nil {
				return err
			}
			a.out.line(bold(args[0]), plain(": "+a.say("removed", "已删除")))
			return nil
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "remove every account, the last admin's too")
	return a.yesFlag(command)
}

func (a *app) listUsers(ctx context.Context, e *engine.Engine, _ []string) error {
	accounts, err := manage.New(e).Accounts(ctx, operator)
	if err != nil {
		return err
	}
	var rows [][]span
	if len(accounts) == 0 {
		a.err.line(plain(a.say("There are no accounts. `radar user add NAME --role admin` makes one.",
			"还没有账号。可用 `radar user add 用户名 --role admin` 创建。")))
	} else if a.out.interactive {
		rows = append(rows, heading(a.say("NAME", "用户名"), a.say("ROLE", "角色"), a.say("LOGIN", "登录方式"), a.say("GROUPS", "分组")))
	}
	for _, account := range accounts {
		login := manage.LoginOf(account).In(a.language)
		groups := manage.GroupsOf(e.Plan(), account.User).In(a.language)
		rows = append(rows, []span{bold(account.Name), plain(string(account.Role)), plain(login), plain(groups)})
	}
	a.out.table(rows)
	return nil
}
