package cli

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/heap"
	"plfm-radar/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Scan on schedule, send alerts and serve the dashboard",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			heap.Allow(heap.Lasting)
			file, err := a.read()
			if err != nil {
				return err
			}
			if err := file.CheckListen(command.Context()); err != nil {
				return err
			}
			// Listening comes first: a second server, started by mistake, must not change the settings of the first.
			listener, err := net.Listen("tcp", file.Listen)
			if err != nil {
				return cannotListen(err, "listen")
			}
			e, err := engine.OpenAs(command.Context(), engine.Server, file, a.log)
			if err != nil {
				return errors.Join(err, listener.Close())
			}
			a.language = e.Plan().Language
			return errors.Join(a.serveAndReload(command.Context(), e, listener), e.Close())
		},
	}
}

func (a *app) serveAndReload(ctx context.Context, e *engine.Engine, listener net.Listener) error {
	hangup := make(chan os.Signal, 1)
	signal.Notify(hangup, syscall.SIGHUP)
	defer signal.Stop(hangup)
	a.log.Info("the radar is running", "dashboard", "http://"+listener.Addr().String(), "targets", e.Plan().Count())
	return a.serve(ctx, e, listener, server.Options{Version: version()}, e.Follow, func(ctx context.Context) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-hangup:
				e.Reload(ctx)
			}
		}
	})
}

func cannotListen(err error, setting string) error {
	return radar.Say("cannot serve the dashboard: %v; is another radar running? `%s` chooses the address",
		"无法启动网页界面：%v；是否已有另一个雷达在运行？可用 `%s` 更换地址", err, setting).Err()
}

// serve runs the engine, the dashboard and any further workers until ctx ends, and waits for them all.
func (a *app) serve(
	ctx context.Context, e *engine.Engine, listener net.Listener, options server.Options, further ...func(context.Context),
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	handler, err := server.New(ctx, e, options)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		// Requests end with ctx, so that an open event stream does not hold up the exit.
		BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	var workers sync.WaitGroup
	for _, work := range append(further, e.Run) {
		workers.Go(func() { work(ctx) })
	}
	workers.Go(func() {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		if server.Shutdown(grace) != nil {
			_ = server.Close() // a browser's idle connection is not worth waiting for
		}
	})
	err = server.Serve(listener)
	stop()
	workers.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
