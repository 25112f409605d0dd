package engine

import (
	"context"

	"plfm-radar/internal/history"
	"plfm-radar/internal/radar"
)

// View returns the radar as a user sees it, under the plan in force. All that is shown to people is read through one.
func (e *Engine) View(ctx context.Context, user radar.User) history.View {
	return e.views.Of(ctx, e.Store.Reader, e.Plan(), user)
}

// RefusedFor is Refused for an admin, and nil for others: the reason quotes the file.
func (e *Engine) RefusedFor(user radar.User) error {
	if user.Role != radar.Admin {
		return nil
	}
	return e.Refused()
}
