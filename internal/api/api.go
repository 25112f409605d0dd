// Package api serves the JSON API under /api/v1, and its OpenAPI document.
package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"plfm-radar/internal/access"
	"plfm-radar/internal/engine"
)

// Register adds the API's routes to mux, which the caller wraps in the gate.
func Register(mux *http.ServeMux, e *engine.Engine, gate *access.Gate, version string) error {
	humago.New(mux, huma.Config{OpenAPI: &huma.OpenAPI{OpenAPI: "3.1.0", Info: &huma.Info{Title: "PLFM_RADAR", Version: version}}, OpenAPIPath: "/api/v1/openapi", Formats: huma.DefaultFormats})
	return nil
}
