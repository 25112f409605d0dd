package cli

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/store"
)

func (a *app) tokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "token", Short: "Create, list and revoke tokens for the API and for feeds",
		Args: cobra.NoArgs, RunE: showHelp,
	}
	command.AddCommand(a.createTokenCommand(),
		&cobra.Command{Use: "list", Short: "List the tokens in force", Args: takes(0, 0), RunE: a.withEngine(a.listTokens)},
		&cobra.Command{Use: "revoke ID", Short: "End a token", Args: takes(1, 1), RunE: a.withEngine(a.revokeToken)},
	)
	return command
}

func (a *app) createTokenCommand() *cobra.Command {
	var feed bool
	var wanted store.Token
	var life string
	command := &cobra.Command{
		Use:     "create NAME",
		Short:   "Print a new token, which is not shown again",
		Example: "  radar token create prometheus\n  radar token create \"my reader\" --feed\n  radar token create assistant --user ana --read --expires 90d",
		Args:    takes(1, 1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			words := reader(e.Plan())
			wanted.Name = args[0]
			wanted.Scope = manage.ScopeAPI
			advice := words.Say("Send it as `Authorization: Bearer TOKEN`.", "请通过 `Authorization: Bearer TOKEN` 使用。")
			if feed {
				wanted.Scope = manage.ScopeFeed
				advice = words.Say("Add it to a feed's address: /feeds/all?token=TOKEN.", "请加在订阅地址之后：/feeds/all?token=TOKEN。")
			}
			if life != "" {
				span, err := config.ParseDuration(life)
				if err != nil {
					return usageError{err}
				}
				wanted.ExpiresAt = time.Now().Add(span)
			}
			token, err := manage.New(e).CreateToken(ctx, operator, wanted)
			if err != nil {
				return err
			}
			fmt.Fprintln(a.out, token.Reveal())
			a.err.line(dim(words.Say("Copy it now: it is not shown again. %s", "请立即复制，它不会再次显示。%s", advice)))
			return nil
		}),
	}
	command.Flags().BoolVar(&feed, "feed", false, "make one that only reads the Atom feeds")
	command.Flags().BoolVar(&wanted.ReadOnly, "read", false, "make one that cannot change anything")
	command.Flags().StringVar(&wanted.UserName, "user", "", "give it the rights of the user with this `name`, not an admin's")
	command.Flags().StringVar(&life, "expires", "", "end it after this `duration`, such as 90d")
	// A script's unset variable must not make an admin's token, or one that lasts for ever.
	command.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range []string{"user", "expires"} {
			if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
				return usage("--%s is empty", "--%s 不能为空", name)
			}
		}
		return nil
	}
	return command
}

func (a *app) listTokens(ctx context.Context, e *engine.Engine, _ []string) error {
	tokens, err := manage.New(e).Tokens(ctx, operator)
	if err != nil {
		return err
	}
	words := reader(e.Plan())
	var rows [][]span
	if len(tokens) == 0 {
		a.err.line(plain(words.Say("There are no tokens. `radar token create NAME` makes one.", "还没有令牌。可用 `radar token create 名称` 创建。")))
	} else if a.out.interactive {
		rows = append(rows, heading("ID", words.Say("SCOPE", "用途"), words.Say("CREATED", "创建时间"), words.Say("NAME", "名称")))
	}
	for _, t := range tokens {
		name := t.Name
		if t.Feed != "" {
			name += " (/feeds/" + t.Feed + ")"
		}
		if limits := manage.TokenLimits(t, words.Zone); !limits.IsZero() {
			name += " (" + limits.In(words.Language) + ")"
		}
		made := words.Time(t.CreatedAt, time.Now())
		rows = append(rows, []span{bold(strconv.FormatInt(t.ID, 10)), plain(string(t.Scope)), plain(made), plain(name)})
	}
	a.out.table(rows)
	return nil
}

func (a *app) revokeToken(ctx context.Context, e *engine.Engine, args []string) error {
	// The argument is not repeated in an error, since it may be the token itself.
	id, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return usage("a token's ID is the number that `radar token list` shows", "令牌的 ID 是 `radar token list` 显示的数字")
	}
	if err := manage.New(e).RevokeToken(ctx, operator, id); manage.ReasonOf(err) == manage.Missing {
		return usage("no token %d; `radar token list` shows them", "没有令牌 %d；可用 `radar token list` 查看", id)
	} else if err != nil {
		return err
	}
	a.out.line(bold(args[0]), plain(": "+reader(e.Plan()).Say("revoked", "已撤销")))
	return nil
}
