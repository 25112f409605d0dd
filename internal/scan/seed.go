package scan

import (
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/store"
)

// Seed has a new target take for noise the places that noise.Restless found, for as long as they go on changing.
func (s *Scanner) Seed(ctx context.Context, target string, places []string) error {
	if len(places) == 0 {
		return nil
	}
	return s.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		status, found, err := tx.Status(ctx, target)
		if err != nil || !found {
			return err
		}
		state, _, err := tx.State(ctx, status.Row)
		if err != nil {
			return err
		}
		// The baseline may have been taken already. It shows no change, and must not count as standing still.
		noise.Seed(&state, places, max(status.Memory.Reads, 1))
		return tx.SaveState(ctx, status.Row, state)
	})
}

// seeded returns the evidence that a baseline keeps: that from before the first scan.
func (r *run) seeded() map[string]radar.Churn {
	if r.status.Memory.Reads > 0 {
		return nil
	}
	return r.state.Churn
}
