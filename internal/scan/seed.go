package scan

import (
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/store"
)

// Seed has new targets take for noise the places that noise.Restless found, for as long as they go on changing.
func (s *Scanner) Seed(ctx context.Context, places []string, targets ...string) error {
	if len(places) == 0 {
		return nil
	}
	return s.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		for _, target := range targets {
			if err := seed(ctx, tx, target, places); err != nil {
				return err
			}
		}
		return nil
	})
}

func seed(ctx context.Context, tx store.Tx, target string, places []string) error {
	status, found, err := tx.Status(ctx, target)
	if err != nil || !found {
		return err
	}
	state, _, err := tx.State(ctx, status.Row)
	if err != nil {
		return err
	}
	// The baseline is yet to come, or just taken. It shows no change, and must not count as standing still.
	noise.Seed(&state, places, max(status.Memory.Reads, 1))
	return tx.SaveState(ctx, status.Row, state)
}

// seeded returns the evidence that a baseline keeps: that from before the first scan.
func (r *run) seeded() map[string]radar.Churn {
	if r.status.Memory.Reads > 0 {
		return nil
	}
	return r.state.Churn
}
