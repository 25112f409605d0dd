package history

import (
	"context"
	"time"

	"plfm-radar/internal/alert/model"
	"plfm-radar/internal/radar"
)

// Model says how the language model is doing. It is nil without one, and for all but admins, who alone see its settings.
func (v View) Model(ctx context.Context, now time.Time) (*model.Status, error) {
	if v.Plan.Model == nil || v.User.Role != radar.Admin {
		return nil, nil //nolint:nilnil // having none is no error
	}
	status, err := model.StatusOf(ctx, v.Store, v.Plan, now)
	return &status, err
}
