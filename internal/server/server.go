// Package server joins all that the radar serves over HTTP behind one gate.
package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/schedule/push"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/api"
	"plfm-radar/internal/server/audit"
	"plfm-radar/internal/server/dashboard"
	"plfm-radar/internal/server/editor"
	"plfm-radar/internal/server/feeds"
	"plfm-radar/internal/server/importing"
	"plfm-radar/internal/server/mcp"
	"plfm-radar/internal/server/metrics"
	"plfm-radar/internal/server/people"
	"plfm-radar/internal/server/ui"
)

// Options are what the pages say about this process.
type Options = ui.Options

// New returns the handler for everything that the radar serves.
func New(ctx context.Context, e *engine.Engine, options Options) (http.Handler, error) {
	gate, err := access.New(ctx, e)
	if err != nil {
		return nil, err
	}
	mux, err := routes(ctx, e, gate, options)
	if err != nil {
		return nil, err
	}
	return gate.Wrap(mux), nil
}

func routes(ctx context.Context, e *engine.Engine, gate *access.Gate, options Options) (*http.ServeMux, error) {
	pages, err := ui.New(e, options)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/", pages.NotFound)
	mux.HandleFunc(apiFallback, lazyAPI(e, gate, options))
	mux.Handle("/mcp", mcp.Handler(e, options.Version))
	mux.HandleFunc("GET /static/", pages.Static)
	mux.HandleFunc("POST /language", pages.SetLanguage)
	mux.HandleFunc("GET /healthz", healthz(e))
	mux.Handle(push.Pattern, e.Receiver())
	feeds.Register(mux, e, gate)
	metrics.Register(mux, e)
	return mux, errors.Join(
		dashboard.Register(ctx, mux, e, gate, pages),
		editor.Register(mux, e, pages),
		importing.Register(mux, e, pages),
		people.Register(mux, e, gate, pages),
		audit.Register(mux, e, pages),
	)
}

// lazyAPI builds the API at its first request, since its schemas take megabytes.
func lazyAPI(e *engine.Engine, gate *access.Gate, options Options) http.HandlerFunc {
	build := sync.OnceValues(func() (*http.ServeMux, error) { return apiRoutes(e, gate, options) })
	return func(w http.ResponseWriter, r *http.Request) {
		mux, err := build()
		if err != nil {
			gate.Refuse(w, r, http.StatusInternalServerError, radar.Explain(err))
			return
		}
		mux.ServeHTTP(w, r)
	}
}

func apiRoutes(e *engine.Engine, gate *access.Gate, options Options) (*http.ServeMux, error) {
	mux := http.NewServeMux()
	mux.HandleFunc(apiFallback, unknownRoute(mux, gate))
	return mux, api.Register(mux, e, gate, options.Version)
}

func healthz(e *engine.Engine) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := e.Check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}
