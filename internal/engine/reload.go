package engine

import (
	"context"

	"plfm-radar/internal/config"
)

func (e *Engine) serve(ctx context.Context, file *config.File) error {
	dropped, err := e.Live.Serve(ctx, file)
	if err == nil && len(dropped) > 0 {
		e.Log.Warn("the server before this one had variables that this one lacks; they end unless a running node has them", "variables", dropped)
	}
	return err
}

func (e *Engine) join(ctx context.Context, file *config.File) error {
	followed, err := e.Live.Join(ctx, file)
	if followed != "" {
		e.Log.Warn("the running radar follows another file, whose settings and targets are used", "file", followed)
	}
	return err
}

// Follow reloads the file whenever it changes, until ctx ends.
func (e *Engine) Follow(ctx context.Context) {
	if err := config.Watch(ctx, e.path, e.opened, func() { e.Reload(ctx) }); err != nil {
		e.Log.Warn("cannot watch the configuration file; send SIGHUP to reload it", "error", err)
	}
}

// Reload reads the file again. If it is bad, the plan in force stays, and Refused says why.
func (e *Engine) Reload(ctx context.Context) {
	before := e.Plan().Generation
	file, err := config.Read(e.path, false)
	if err == nil {
		err = e.serve(ctx, file)
	}
	wasRefused := e.Refused() != nil
	e.refused.Store(&err)
	switch {
	case err != nil:
		e.Log.Error("the configuration was not reloaded, and the previous one keeps running", "error", err)
	case file.Local != e.Local:
		e.Log.Warn("configuration reloaded, but database, listen, password and oidc only change at a restart")
	case wasRefused || e.Plan().Generation != before:
		e.Log.Info("configuration reloaded", "targets", e.Plan().Count())
		e.warn(file.Warnings)
	}
}

// warn logs what `radar validate` would say, which whoever runs a container never sees.
func (e *Engine) warn(warnings config.Mistakes) {
	for _, warning := range warnings {
		e.Log.Warn(warning.String())
	}
}

// Refused returns why the latest reload failed, or nil.
func (e *Engine) Refused() error {
	if err := e.refused.Load(); err != nil {
		return *err
	}
	return nil
}
