// Package engine wires the parts into one working radar, for the commands, the web app and the demo.
package engine

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync/atomic"
	"time"

	"plfm-radar/internal/alert"
	"plfm-radar/internal/alert/model"
	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/fetch/browser"
	"plfm-radar/internal/history"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/schedule"
	"plfm-radar/internal/schedule/cluster"
	"plfm-radar/internal/schedule/push"
	"plfm-radar/internal/store"
)

// Engine is an open database with the plan that it holds, and the workers on it.
type Engine struct {
	// Local is the settings that the process started with.
	config.Local
	Store     *store.Store
	Live      *config.Live
	Client    *fetch.Client
	Scanner   *scan.Scanner
	Deliverer *alert.Deliverer
	Model     *model.Reader
	Log       *slog.Logger

	views history.Views
	path  string
	// opened is the file's text at the start.
	opened config.Digest
	// warnings are those of the file that the process started with.
	warnings  config.Mistakes
	observers []func(scan.Result)
	scans     *schedule.Scans
	sends     *schedule.Sends
	probe     *schedule.Probe
	// node takes the place of scans and sends on PostgreSQL.
	node *cluster.Node
	// refused is why the file's latest text is not in force.
	refused atomic.Pointer[error]
}

// Role is what a process is there for.
type Role int

// A Command leaves a running server's settings, and an older PostgreSQL database,
// as they are. A Scan upgrades the database, and a Server also sets the settings.
const (
	Command Role = iota
	Scan
	Server
)

// Open is OpenAs for a Command.
func Open(ctx context.Context, file *config.File, log *slog.Logger) (*Engine, error) {
	return OpenAs(ctx, Command, file, log)
}

// OpenAs opens a file's database and makes the file's definitions the stored ones.
func OpenAs(ctx context.Context, role Role, file *config.File, log *slog.Logger) (*Engine, error) {
	if role != Command && store.IsPostgres(file.Database.Reveal()) {
		if err := upgrade(ctx, file, log); err != nil {
			return nil, err
		}
	}
	s, err := store.Open(ctx, file.Database.Reveal())
	if err != nil {
		return nil, err
	}
	client := browser.NewClient(file.Plan.Fetch)
	e := &Engine{
		Local: file.Local, Store: s, Client: client, Log: log,
		path: file.Path, opened: file.Digest(), warnings: file.Warnings, Scanner: scan.New(s, client, log),
		Live: config.NewLive(s, func(plan *config.Plan) { client.Configure(plan.Fetch) }),
	}
	e.Scanner.Live = e.Live
	if role == Server {
		err = e.serve(ctx, file)
	} else {
		err = e.join(ctx, file)
	}
	if err == nil {
		e.Deliverer, err = alert.New(ctx, s, client, log)
	}
	if err == nil && store.IsPostgres(file.Database.Reveal()) {
		err = e.openNode(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	if role == Server {
		e.Deliverer.Started = time.Now()
	}
	e.Model = &model.Reader{
		Store: s, Log: log, Now: func() time.Time { return e.Scanner.Now() },
		Send: client.Send, Route: scan.Route, SkipIfTold: scan.SkipIfTold,
	}
	e.scans = &schedule.Scans{Store: s, Live: e.Live, Log: log, Scan: e.scan}
	e.sends = &schedule.Sends{Deliverer: e.Deliverer, Live: e.Live, Log: log}
	e.probe = &schedule.Probe{Store: s, Log: log}
	return e, nil
}

// upgrade leaves its backup beside the file or, where that is read-only, with the archives.
func upgrade(ctx context.Context, file *config.File, log *slog.Logger) error {
	folders := []string{filepath.Dir(file.Path)}
	if file.Archive != "" {
		folders = append(folders, file.Archive)
	}
	backup, err := store.Upgrade(ctx, file.Database.Reveal(), folders...)
	if err == nil && backup != "" {
		log.Info("the database is upgraded; its backup is for going back to the release before", "backup", backup)
	}
	return err
}

// openNode readies the engine to share work. A command that never runs it still keeps to the cluster's limits at each host.
func (e *Engine) openNode(ctx context.Context) error {
	queue, err := store.OpenQueue(ctx, e.Database.Reveal())
	if err != nil {
		return err
	}
	e.Client.Peers = cluster.Hosts{Queue: queue, Log: e.Log}
	e.node = &cluster.Node{Store: e.Store, Queue: queue, Live: e.Live, Deliverer: e.Deliverer, Log: e.Log, Scan: e.scan, Chores: e.repeatChores}
	return nil
}

// Close releases the connections and the database.
func (e *Engine) Close() error {
	e.Client.Close()
	if e.node == nil {
		return e.Store.Close()
	}
	// Nothing is left to save on a server, so one that does not answer is not waited for.
	closed := make(chan error, 1)
	go func() {
		e.node.Queue.Pool.Close()
		closed <- e.Store.Close()
	}()
	select {
	case err := <-closed:
		return err
	case <-time.After(time.Second):
		return nil
	}
}

// Plan returns the plan in force.
func (e *Engine) Plan() *config.Plan { return e.Live.Plan() }

// Observe has every scheduled scan's result passed to observer, from many goroutines. Call it before Run.
func (e *Engine) Observe(observer func(scan.Result)) { e.observers = append(e.observers, observer) }

func (e *Engine) scan(ctx context.Context, job scan.Job) (scan.Result, error) {
	result, err := e.Scanner.Scan(ctx, job)
	if err == nil && result.Outcome != "" {
		for _, observer := range e.observers {
			observer(result)
		}
	}
	return result, err
}

// Check returns why the radar itself is not working, or nil. A failing target or channel is no such reason.
func (e *Engine) Check() error {
	if err := e.probe.Check(); err != nil {
		return err // whatever else fails follows from it
	}
	if e.node != nil {
		return e.node.Check()
	}
	return errors.Join(e.scans.Check(), e.sends.Check())
}

// Receiver takes the documents of push targets.
func (e *Engine) Receiver() push.Receiver { return push.Receiver{Live: e.Live, Scanner: e.Scanner} }
