// Package web serves the dashboard.
package web

import (
	"context"
	"fmt"
	"net/http"

	"plfm-radar/internal/engine"
)

// Options are what the pages say about this process.
type Options struct {
	Version string
	// Demo marks every page as showing sample data.
	Demo bool
}

// New returns the handler for everything that the radar serves.
func New(_ context.Context, e *engine.Engine, _ Options) (http.Handler, error) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := e.Check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux, nil
}
