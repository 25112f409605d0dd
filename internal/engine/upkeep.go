package engine

import (
	"context"
	"errors"

	"plfm-radar/internal/archive"
	"plfm-radar/internal/push"
)

// Tidy applies the retention: it archives, thins and deletes what is old, and gives the space back.
func (e *Engine) Tidy(ctx context.Context) error {
	now, plan := e.Scanner.Now(), e.Plan()
	// The statistics count rows before they go.
	if err := e.Store.Tally(ctx, plan.Zone); err != nil {
		return err
	}
	archived := archive.Archive{Store: e.Store, Folder: e.Archive}.Move(ctx, now, plan.Retention)
	return errors.Join(archived, e.Store.Tidy(ctx, now, plan.Zone, plan.Retention))
}

// Receiver takes the documents of push targets.
func (e *Engine) Receiver() push.Receiver { return push.Receiver{Live: e.Live, Scanner: e.Scanner} }
