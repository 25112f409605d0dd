package importer

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// addHistory puts past prices into the series that the targets' scans continue.
func addHistory(ctx context.Context, s *store.Store, drafts []*draft, dryRun bool) error {
	// One transaction takes this many, so that scans are not kept waiting.
	const batchSize = 5000
	type row struct {
		target int64
		point  radar.Point
	}
	var rows []row
	for _, d := range drafts {
		if len(d.prices) == 0 || d.Status == Refused {
			continue
		}
		if d.twin != nil || d.existing != nil && d.existing.Kind() != radar.KindProduct {
			d.leaveOut("history", radar.Say("the target that is already there has its own, or reads no price", "已有的目标另有历史记录，或不读取价格"))
			continue
		}
		status, _, err := s.Status(ctx, d.ID)
		if err != nil {
			return err
		}
		known, err := s.Curve(ctx, store.SeriesID{Target: d.ID, Field: radar.FieldPrice}, time.Unix(1, 0), time.Now().Add(time.Second))
		if err != nil {
			return err
		}
		for _, p := range d.prices {
			// What the radar has seen for itself is not written over.
			if len(known) == 0 || p.At.Before(known[0].At) || status.ReadAt.IsZero() && p.At.After(known[len(known)-1].At) {
				rows, d.Points = append(rows, row{status.Row, p}), d.Points+1
			}
		}
	}
	if dryRun {
		return nil
	}
	slices.Reverse(rows) // newest first, so that what an interruption leaves out is earlier than what is stored
	for batch := range slices.Chunk(rows, batchSize) {
		err := s.Write(ctx, func(ctx context.Context, tx store.Tx) error {
			for _, r := range batch {
				if err := tx.AddPoint(ctx, r.target, r.point); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
