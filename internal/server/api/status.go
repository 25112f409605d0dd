package api

import (
	"context"

	"plfm-radar/internal/server/access"
)

type status struct {
	Version   string  `json:"version"`
	Error     *string `json:"error" doc:"Why the radar itself is not working, as /healthz says."`
	FileError *string `json:"file_error" doc:"Why the configuration file's latest text is not in force."`
}

func (s *server) statusRoute(version string) {
	spell := func(err error) *string {
		if err == nil {
			return nil
		}
		return new(err.Error())
	}
	answer(s, route("GET /status", "get-status", "Say whether this process works, and runs its file's latest text"), func(ctx context.Context, _ *struct{}) (status, error) {
		return status{version, spell(s.Check()), spell(s.RefusedFor(access.User(ctx)))}, nil
	})
}
