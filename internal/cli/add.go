package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/setup"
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
		Use:   "add URL",
		Short: "Work out what a page is and start watching it",
		Args:  add.arguments,
		RunE:  a.withEngine(add.run),
	}
	kindFlag(command, &add.kind)
	command.Flags().StringVar(&add.curl, "curl", "", `in place of the URL, a browser's "Copy as cURL"; - reads it from standard input`)
	command.Flags().IntVar(&add.choice, "choice", 1, "take this one of the choices that `radar try` lists")
	for name, help := range map[string]string{
		"id": "the target's id (default: from the address)", "name": "what to call it (default: the page's title)",
		"interval": "the time between scans, such as 10m", "group": "the group to put it in",
	} {
		add.settings[name] = command.Flags().String(name, "", help)
	}
	return command
}

func (add *addition) run(ctx context.Context, e *engine.Engine, args []string) error {
	surveyor, words := setup.Surveyor{Client: e.Client, Plan: e.Plan()}, reader(e.Plan())
	command, err := add.command(words, args)
	if err != nil {
		return err
	}
	address := command.Request.URL.Reveal()
	if !isAddress(address) {
		return usage("give an address that starts with http:// or https://")
	}
	if err := add.refuseTwice(surveyor, address); err != nil {
		return err
	}
	survey, err := surveyor.Look(ctx, command.Request, add.kind)
	if err != nil {
		return err
	}
	if add.choice < 1 || add.choice > len(survey.Proposals) {
		return usage("--choice must be from 1 to %d for this page", len(survey.Proposals))
	}
	p := survey.Proposals[add.choice-1]
	// A preset or an advertised feed has another address than the one that was pasted.
	if err := add.refuseTwice(surveyor, p.Request.URL.Reveal()); err != nil {
		return err
	}
	add.carryOver(words, command, &p)
	noisy, err := surveyor.Quieten(ctx, &p)
	if err != nil {
		add.err.line(yellow("warning"), plain(": the second look, which finds counters and clocks, failed: "+err.Error()))
	}
	for _, name := range []string{"id", "name", "interval", "group"} {
		if text := *add.settings[name]; text != "" {
			p.Settings.Set(name, radar.Text(text))
		}
	}
	edit := config.Edit{Kind: store.KindTarget, Origin: store.OriginImport, Body: config.YAML(radar.Object(p.Settings))}
	if p.Request.Trusted {
		edit.Origin = store.OriginCommand
	}
	if _, err := e.Live.Save(ctx, edit); errors.Is(err, config.ErrExists) {
		return usageError{err}
	} else if err != nil {
		return err
	}

	id := p.Settings.Get("id").String()
	add.out.line(green(words.Say("Watching %s", "已开始监测 %s", id)), plain(": "+p.Why.In(words.Language)))
	if p.Kind() != radar.KindPage && p.Kind() != radar.KindJSON {
		add.printSnapshot(p.Result.Snapshot, 5)
	}
	if ignored := slices.Concat(noisy.Fields, noisy.Lines); len(ignored) > 0 {
		add.out.line(plain(words.Say("Ignoring what differed between two looks: %s", "已忽略两次访问之间不同的内容：%s", strings.Join(ignored, "  "))))
	}
	if !survey.Warning.IsZero() {
		add.err.line(yellow("warning"), plain(": "+survey.Warning.In(words.Language)))
	}
	add.out.line(dim(words.Say("# `radar serve` or `radar scan` checks it; `radar remove %s` undoes this", "# 运行 `radar serve` 或 `radar scan` 即可检查；`radar remove %s` 可撤销", id)))
	if add.choice == 1 {
		add.runnersUp(words, survey)
	}
	return nil
}

func (add *addition) refuseTwice(surveyor setup.Surveyor, address string) error {
	if t := surveyor.Watching(address); t != nil && *add.settings["id"] == "" {
		return usage("target %q already watches this address; give --id to watch it a second time", t.ID)
	}
	return nil
}

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove ID...",
		Short: "Stop watching targets that are not in the file, keeping their history",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.eachTarget(func(ctx context.Context, e *engine.Engine, t *config.Target) (string, error) {
			_, err := e.Live.Save(ctx, config.Edit{Kind: store.KindTarget, ID: config.DefinitionOf(t.ID)})
			if errors.Is(err, config.ErrNotFound) {
				err = nil // it went with another term of its search
			}
			if errors.Is(err, config.ErrReadOnly) {
				err = usageError{err}
			}
			return reader(e.Plan()).Say("removed; its history is kept", "已移除，历史记录仍然保留"), err
		}),
	}
}
