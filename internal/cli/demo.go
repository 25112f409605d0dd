package cli

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"plfm-radar/internal/cli/demo"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server"
)

func (a *app) demoCommand() *cobra.Command {
	var listen, language string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch built-in sample sites that keep changing; no set-up, no network",
		Long:  "Watch built-in sample sites that keep changing. It takes only `listen`, `password` and `language`\nfrom the configuration, and its database is removed when it stops.",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if !slices.Contains([]radar.Language{"", radar.Chinese, radar.English}, radar.Language(language)) {
				return usage("--language is zh or en", "--language 只能是 zh 或 en")
			}
			// Closing the terminal must remove the sample database too.
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGHUP)
			defer stop()
			file, err := a.read()
			if err != nil {
				if a.configPath != "" {
					return err
				}
				// A half-written radar.yaml is no reason to refuse a look at the demo.
				if file, err = config.Parse(a.path(), nil, os.LookupEnv); err != nil {
					return err
				}
			}
			chosen := cmp.Or(radar.Language(language), file.Plan.StatedLanguage)
			a.language = cmp.Or(chosen, file.Plan.Language)
			d, err := demo.Open(ctx, chosen, cmp.Or(listen, file.Listen), file.Password, a.log)
			if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
				return usage("--listen: %s", "--listen：%s", mistakes[0].Phrase) // all else in the demo's file is its own
			} else if err != nil {
				return err
			}
			return errors.Join(a.showDemo(ctx, d, listen == ""), d.Close())
		},
	}
	command.Flags().StringVar(&listen, "listen", "", "the dashboard's `address` (default 127.0.0.1:8787, or a free port if that is taken)")
	command.Flags().StringVar(&language, "language", "", "zh or en (default: the machine's)")
	return command
}

func (a *app) showDemo(ctx context.Context, d *demo.Demo, anyPort bool) error {
	words := reader(d.Plan())
	listener, err := net.Listen("tcp", d.Listen)
	if err != nil && anyPort {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return cannotListen(err, "--listen")
	}
	a.err.line(plain(words.Say("Playing a simulated week of sample data…", "正在回放模拟的一周示例数据……")))
	bar := progressbar.NewOptions(int(demo.Week.Hours()), progressbar.OptionSetWriter(a.err), progressbar.OptionSetVisibility(a.err.interactive), progressbar.OptionClearOnFinish())
	if err := d.PlayWeek(ctx, func(played time.Duration) { _ = bar.Set(int(played.Hours())) }); err != nil {
		if ctx.Err() != nil {
			err = nil // stopped on purpose
		}
		return errors.Join(err, listener.Close())
	}
	a.out.line(plain(words.Say("The demo is at ", "演示地址：")), bold("http://"+listener.Addr().String()),
		plain(words.Say(" with sample data only. Ctrl+C stops it.", " （全部为示例数据，按 Ctrl+C 结束）")))
	return a.serve(ctx, d.Engine, listener, server.Options{Version: version(), Demo: true})
}
