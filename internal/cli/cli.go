// Package cli is the commands of the radar binary.
package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/heap"
)

// app is what the commands share.
type app struct {
	configPath string
	out, err   *terminal
	log        *slog.Logger
	// language is that of the plan, once one has been read.
	language radar.Language
	// running is set once the arguments have been accepted.
	running bool
	// yes is set if the user has agreed beforehand to any consequences.
	yes bool
}

// operator is whoever runs a command.
var operator = radar.Owner(radar.ViaCommand)

// Main runs one command and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	heap.Allow(heap.Usual)
	// Near the limit of the container, or else of the machine, garbage is collected sooner. The rest is for SQLite and child processes.
	available := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)
	_, _ = memlimit.Set(memlimit.WithRatio(0.7), memlimit.WithProvider(available)) // it fails where neither is known

	a := &app{out: newTerminal(os.Stdout), err: newTerminal(os.Stderr), log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	root := a.root()
	root.SetArgs(args)
	if command, err := root.ExecuteContextC(ctx); err != nil {
		return a.fail(command, err)
	}
	return 0
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "radar",
		Short: "Watch pages, feeds and APIs, and see exactly what changed",
		Long:  "Watch pages, feeds and APIs, and see exactly what changed.\n\nTo have a look, run `radar demo`. To start for real, run `radar serve`.",

		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { a.running = true },
	}
	root.PersistentFlags().StringVar(&a.configPath, "config", "", "the configuration `file` (default $RADAR_CONFIG, else radar.yaml)")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Run:", a.serveCommand(), a.demoCommand(), a.scanCommand(), a.mcpCommand())
	group("Choose what to watch:", a.tryCommand(), a.addCommand(), a.importCommand(), a.presetsCommand(),
		a.listCommand(), a.removeCommand(), a.moveCommand(), a.restoreCommand(),
		a.initCommand(), a.validateCommand(), a.schemaCommand())
	group("Look after targets and alerts:", a.pauseCommand(true), a.pauseCommand(false), a.snoozeCommand(), a.ignoreCommand(),
		a.overruleCommand(), a.repairCommand(), a.acceptCommand(), a.handleCommand(), a.notifyCommand(), a.modelCommand())
	group("Look back:", a.reportCommand(), a.trendCommand(), a.statsCommand(), a.backtestCommand(), a.exportCommand(), a.auditCommand())
	group("Operate:", a.healthCommand(), a.userCommand(), a.tokenCommand(),
		a.backupCommand(), a.migrateCommand(), a.versionCommand())
	strict(root)
	return root
}

func (a *app) path() string { return cmp.Or(a.configPath, os.Getenv("RADAR_CONFIG"), "radar.yaml") }

func (a *app) isDefaultPath() bool { return a.configPath == "" && os.Getenv("RADAR_CONFIG") == "" }

// read reads the configuration. Only the default file may be absent.
func (a *app) read() (*config.File, error) {
	file, err := config.Read(a.path(), a.isDefaultPath())
	if a.language = radar.English; err == nil {
		a.language = file.Plan.Language
	}
	return file, err
}

// withEngine makes a command of work that needs the database and the plan.
func (a *app) withEngine(work func(ctx context.Context, e *engine.Engine, args []string) error) func(*cobra.Command, []string) error {
	return a.withEngineAs(engine.Command, work)
}

func (a *app) withEngineAs(role engine.Role, work func(context.Context, *engine.Engine, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		file, err := a.read()
		if err != nil {
			return err
		}
		e, err := engine.OpenAs(command.Context(), role, file, a.log)
		if err != nil {
			return err
		}
		a.language = e.Plan().Language
		return errors.Join(work(command.Context(), e, args), e.Close())
	}
}
