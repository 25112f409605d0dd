// Package api serves the JSON API under /api/v1, and its OpenAPI document.
package api

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/server/access"
)

const (
	root      = "/api/v1"
	mediaJSON = "application/json"
)

type server struct {
	*engine.Engine
	manage manage.Manager
	gate   *access.Gate
	api    huma.API
}

// Register adds the API's routes to mux, which the caller wraps in the gate.
func Register(mux *http.ServeMux, e *engine.Engine, gate *access.Gate, version string) error {
	document, err := newDocument(version)
	if err != nil {
		return err
	}
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshal}
	s := &server{Engine: e, manage: manage.New(e), gate: gate, api: humago.New(mux, huma.Config{
		OpenAPI: document, Formats: map[string]huma.Format{mediaJSON: format, "json": format},
		// A misspelt filter would otherwise select everything.
		RejectUnknownQueryParameters: true,
		Transformers:                 []huma.Transformer{withoutValues},
	})}
	s.api.UseMiddleware(s.refuseRepeats)
	s.definitionRoutes()
	s.steerRoutes()
	s.overruleRoutes()
	s.matchesRoutes()
	s.repairRoutes()
	s.bulkRoutes()
	s.channelRoutes()
	s.previewRoutes()
	s.importRoutes()
	s.eventRoutes()
	s.historyRoutes()
	s.valueRoutes()
	s.alertRoutes()
	s.reportRoutes()
	s.downloadRoutes()
	s.tokenRoutes()
	s.userRoutes()
	s.auditRoutes()
	s.statusRoute(version)
	leaveRoomForNewKeys(document)
	mux.HandleFunc("GET "+root+"/openapi.json", s.serveDocument)
	return nil
}

// refuseRepeats refuses a parameter that is given twice, of which huma would silently take the first.
func (s *server) refuseRepeats(ctx huma.Context, next func(huma.Context)) {
	address := ctx.URL()
	for name, values := range address.Query() {
		if len(values) > 1 {
			detail := &huma.ErrorDetail{Location: "query." + name, Message: "give it once; where it takes several values, put commas between them"}
			_ = huma.WriteErr(s.api, ctx, http.StatusUnprocessableEntity, "validation failed", detail) // the client has gone
			return
		}
	}
	next(ctx)
}

func unmarshal(data []byte, into any) error {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), into)
}

// route describes an operation, given as in "GET /targets". The first part of its path is its tag.
func route(pattern, id, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	tag, _, _ := strings.Cut(path[1:], "/")
	// The gate refuses anything longer, and huma refuses a body of exactly its own limit.
	return huma.Operation{Method: method, Path: root + path, OperationID: id, Summary: summary, Tags: []string{tag}, MaxBodyBytes: access.MaxBody + 1}
}

func answering(status int, op huma.Operation) huma.Operation {
	op.DefaultStatus = status
	return op
}

// handle registers an operation, and gives its errors their statuses.
func handle[In, Out any](s *server, op huma.Operation, run func(context.Context, *In) (*Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		// Another node may have just saved what this request is about. If the plan
		// cannot be read, the one in force serves, and the scheduler says why.
		_ = s.Live.Refresh(ctx)
		var out *Out
		if err := panics.Catch(func() (err error) { out, err = run(ctx, in); return err }); err != nil {
			return nil, s.problem(ctx, op.OperationID, err)
		}
		return out, nil
	})
}

type reply[T any] struct{ Body T }

// answer is like handle, for an operation whose reply is only a body.
func answer[In, Body any](s *server, op huma.Operation, run func(context.Context, *In) (Body, error)) {
	handle(s, op, func(ctx context.Context, in *In) (*reply[Body], error) {
		body, err := run(ctx, in)
		return &reply[Body]{body}, err
	})
}

// perform is like handle, for an operation whose reply is empty.
func perform[In any](s *server, op huma.Operation, run func(context.Context, *In) error) {
	handle(s, op, func(ctx context.Context, in *In) (*struct{}, error) { return nil, run(ctx, in) })
}
