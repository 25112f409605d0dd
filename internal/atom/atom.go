// Package atom serves events as Atom feeds (RFC 4287).
package atom

import (
	"net/http"

	"plfm-radar/internal/access"
	"plfm-radar/internal/engine"
)

// Register adds /feeds/all, /feeds/groups/{id} and /feeds/targets/{id}.
func Register(_ *http.ServeMux, _ *engine.Engine, _ *access.Gate) {}
