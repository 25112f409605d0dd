package api

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

type status struct {
	Version    string  `json:"version"`
	Error      *string `json:"error" doc:"Why the radar itself is not working, as /healthz says."`
	FileError  *string `json:"file_error" doc:"Why the configuration file's latest text is not in force."`
	ModelError *string `json:"model_error" doc:"For admins: that the language model is failing, or its budget spent."`
}

func (s *server) statusRoute(version string) {
	spell := func(err error) *string {
		if err == nil {
			return nil
		}
		return new(err.Error())
	}
	answer(s, route("GET /status", "get-status", "Say whether this process works, and runs its file's latest text"), func(ctx context.Context, _ *struct{}) (status, error) {
		user := access.User(ctx)
		reply := status{Version: version, Error: spell(s.Check()), FileError: spell(s.RefusedFor(user))}
		model, err := s.View(ctx, user).Model(ctx, time.Now())
		if model != nil {
			reply.ModelError = radar.OrNull(model.Trouble().EN)
		}
		return reply, err
	})
}
