package api

import (
	"context"

	"plfm-radar/internal/history"
	"plfm-radar/internal/server/access"
)

// view is the radar as the request's user sees it, under the plan in force at this moment.
func (s *server) view(ctx context.Context) history.View { return s.View(ctx, access.User(ctx)) }
