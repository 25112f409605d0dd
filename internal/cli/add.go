package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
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
	return command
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
	surveyor, words := setup.Surveyor{Client: e.Client, Plan: e.Plan()}, reader(e.Plan())
	command, err := add.command(words, args)
	if err != nil {
		return err
	}
	address := command.Request.URL.Reveal()
	if !isAddress(address) {
		return usage("give an address that starts with http:// or https://", "请提供以 http:// 或 https:// 开头的网址")
	}
	if err := add.refuseTwice(surveyor, address); err != nil {
		return err
	}
	survey, err := surveyor.Look(ctx, command.Request, add.kind)
	if err != nil {
		return err
	}
	if add.choice > len(survey.Proposals) {
		return usage("--choice must be from 1 to %d for this page", "对这个页面，--choice 只能是 1 到 %d", len(survey.Proposals))
	}
	p := survey.Proposals[add.choice-1]
	// A preset or an advertised feed has another address than the one that was pasted.
	if err := add.refuseTwice(surveyor, p.Request.URL.Reveal()); err != nil {
		return err
	}
	add.carryOver(words, command, &p)
	noisy, err := surveyor.Quieten(ctx, &p)
	if err != nil {
		add.warn(radar.Say("the second look, which finds counters and clocks, failed: %s", "用于识别计数器和时钟的第二次访问失败：%s", radar.Explain(err)))
	}
	for _, name := range []string{"id", "name", "interval", "group"} {
		if text := *add.settings[name]; text != "" {
			p.Settings.Set(name, radar.Text(text))
		}
	}
	id := p.Settings.Get("id").String()
	edit := config.Edit{Kind: store.KindTarget, Origin: store.OriginImport, Body: config.YAML(radar.Object(p.Settings))}
	if p.Request.Trusted {
		edit.Origin = store.OriginCommand
	}
	if _, err := e.Live.Save(ctx, edit); errors.Is(err, config.ErrExists) {
		return usage("target %q: the id is taken; choose another with --id", "目标 %q：ID 已被占用，请用 --id 另选一个", id)
	} else if err != nil {
		return err
	}

	add.out.line(green(words.Say("Watching %s", "已开始监测 %s", id)), plain(": "+p.Why.In(words.Language)))
	if p.Kind() != radar.KindPage && p.Kind() != radar.KindJSON {
		add.printSnapshot(p.Result.Snapshot, 5)
	}
	if ignored := slices.Concat(noisy.Fields, noisy.Lines); len(ignored) > 0 {
		add.out.line(plain(words.Say("Ignoring what differed between two looks: %s", "已忽略两次访问之间不同的内容：%s", strings.Join(ignored, "  "))))
	}
	for _, warning := range doubts(survey, add.kind) {
		add.warn(warning)
	}
	add.out.line(dim(words.Say("# `radar serve` or `radar scan` checks it; `radar remove %s` undoes this", "# 运行 `radar serve` 或 `radar scan` 即可检查；`radar remove %s` 可撤销", id)))
	if add.choice == 1 {
		add.runnersUp(words, survey)
	}
	return nil
}

func (add *addition) refuseTwice(surveyor setup.Surveyor, address string) error {
	if t := surveyor.Watching(address); t != nil && *add.settings["id"] == "" {
		return usage("target %q already watches this address; give --id to watch it a second time", "目标 %q 已在监测这个网址；如需再监测一次，请加上 --id", t.ID)
	}
	return nil
}
