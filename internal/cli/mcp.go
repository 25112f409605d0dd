package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/mcp"
	"plfm-radar/internal/store"
)

func (a *app) mcpCommand() *cobra.Command {
	var name string
	var readOnly bool
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve an assistant by the Model Context Protocol, on standard input and output",
		Example: "  radar mcp --config /home/ana/radar/radar.yaml --read",
		Args:    takes(0, 0),
		PreRunE: func(*cobra.Command, []string) error { return a.refuseNewRadar() },
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			who := func(ctx context.Context) (radar.User, error) {
				account := store.Account{User: operator}
				if name != "" {
					var err error
					if account, err = manage.New(e).Account(ctx, operator, name); err != nil {
						return radar.User{}, err
					}
				}
				account.ReadOnly = readOnly
				return account.User, nil
			}
			if _, err := who(ctx); err != nil {
				return err
			}
			return mcp.Serve(ctx, e, version(), who)
		}),
	}
	command.Flags().StringVar(&name, "user", "", "act with the rights of the account with this `name`")
	command.Flags().BoolVar(&readOnly, "read", false, "offer only the tools that read")
	return command
}

// refuseNewRadar keeps an assistant, which starts in a folder of its own, from making an empty radar there and reporting no news.
func (a *app) refuseNewRadar() error {
	file, err := a.read()
	if err != nil || !file.Absent || store.IsPostgres(file.Database.Reveal()) {
		return err
	}
	if _, err := os.Stat(file.Database.Reveal()); !errors.Is(err, os.ErrNotExist) {
		return nil
	}
	here, _ := filepath.Abs(".") // it is only for the message
	return usage("there is no radar in %s; give --config the full path of radar.yaml, or RADAR_DATABASE that of radar.db",
		"%s 中没有雷达；请用 --config 指定 radar.yaml 的完整路径，或用 RADAR_DATABASE 指定 radar.db 的完整路径", here)
}
