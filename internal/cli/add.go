package cli

import (
	"context"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// addition is one `radar add`.
type addition struct {
	*app
	kind   radar.Kind
	choice int
	curl   string
	// settings are the flags that go into the target as they are.
	settings map[string]*string
}

func (a *app) addCommand() *cobra.Command {
	add := addition{app: a, settings: map[string]*string{}}
	command := &cobra.Command{
		Use:     "add URL",
		Short:   "Work out what a page is and start watching it",
		Example: "  radar add https://shop.example/p/1\n  radar add https://news.example/ --id news --interval 30m",
		Args:    add.arguments,
		RunE:    a.withEngine(add.run),
	}
	kindFlag(command, &add.kind)
	command.Flags().StringVar(&add.curl, "curl", "", `in place of the URL, a browser's "Copy as cURL"; - reads it from standard input`)
	command.Flags().IntVar(&add.choice, "choice", 1, "take the choice with this `number`, as 'radar try' lists them")
	for name, help := range map[string]string{
		"id": "the target's id (default: from the address)", "name": "what to call it (default: the page's title)",
		"interval": "the time between scans, such as 10m", "group": "the group to put it in",
	} {
		add.settings[name] = command.Flags().String(name, "", help)
	}
	return a.yesFlag(command)
}

// arguments takes an address, unless --curl brings one, and checks what can be known before the page is fetched.
func (add *addition) arguments(command *cobra.Command, args []string) error {
	if interval := *add.settings["interval"]; interval != "" {
		if _, err := config.ParseDuration(interval); err != nil {
			return usage("--interval: %s", "--interval：%s", radar.Explain(err))
		}
	}
	switch {
	case add.choice < 1:
		return usage("--choice counts from 1", "--choice 从 1 开始计数")
	case add.curl == "":
		return takes(1, 1)(command, args)
	case len(args) > 0:
		return usage("--curl takes the whole command as one argument; it is easier to give `--curl -` and paste it",
			"--curl 需要把整条命令作为一个参数；更简单的办法是使用 `--curl -` 然后粘贴")
	default:
		return nil
	}
}

func (add *addition) run(ctx context.Context, e *engine.Engine, args []string) error {
	words := reader(e.Plan())
	command, err := add.command(words, args)
	if err != nil {
		return err
	}
	if !isAddress(command.Request.URL.Reveal()) {
		return usage("give an address that starts with http:// or https://", "请提供以 http:// 或 https:// 开头的网址")
	}
	address := manage.Address{Command: command, Kind: add.kind, Choice: add.choice - 1}
	for _, name := range []string{"id", "name", "interval", "group"} {
		if text := *add.settings[name]; text != "" {
			address.Settings.Set(name, radar.Text(text))
		}
	}
	return add.confirming(ctx, func(consent manage.Consent) error {
		added, err := manage.New(e).AddAddress(ctx, operator, address, consent)
		switch {
		case manage.ReasonOf(err) == manage.Taken:
			return usage("%s; choose another with --id", "%s，请用 --id 另选一个", radar.Explain(err))
		case err == nil:
			add.show(words, command, added)
		}
		return err
	})
}

func (add *addition) show(words describe.Reader, command curl.Command, added manage.Recognised) {
	id, chosen := config.DefinitionOf(added.Target.ID), added.Chosen
	if add.curl != "" && chosen.Request.URL != command.Request.URL {
		add.err.line(yellow(words.Say("left out", "已略去")), plain(": "+words.Say(
			"the command's headers and login, since the page's feed is watched in its place", "命令中的请求头和登录信息，因为实际监测的是该页面的订阅源")))
	}
	if !added.Failure.IsZero() {
		add.warn(added.Failure)
	}
	add.out.line(green(words.Say("Watching %s", "已开始监测 %s", id)), plain(": "+chosen.Why.In(words.Language)))
	if chosen.Kind() != radar.KindPage && chosen.Kind() != radar.KindJSON {
		add.printSnapshot(added.Result.Snapshot, 5)
	}
	if added.Failure.IsZero() {
		add.printMatches(matches.In(added.Target, added.Result.Snapshot))
	}
	for _, warning := range added.Warnings {
		add.warn(warning.Phrase)
	}
	if len(added.Restless) > 0 {
		add.out.line(plain(added.Remark().In(words.Language)))
	}
	for _, warning := range doubts(added.Survey, add.choice, add.kind) {
		add.warn(warning)
	}
	add.out.line(dim(words.Say("# `radar serve` or `radar scan` checks it; `radar remove %s` undoes this",
		"# 运行 `radar serve` 或 `radar scan` 即可检查；`radar remove %s` 可撤销", id)))
	if add.choice == 1 {
		add.runnersUp(words, added.Survey)
	}
}
