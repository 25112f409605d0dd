package demo

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"plfm-radar/internal/scan"
)

// Week is how much history the demo plays.
const Week = 7 * 24 * time.Hour

// PlayWeek scans the sites through the past week on a simulated clock, more
// often towards the present, and then hands over to the real clock. It calls
// progress with how much of the week has been played.
func (d *Demo) PlayWeek(ctx context.Context, progress func(time.Duration)) error {
	log := d.Deliverer.Log
	d.Scanner.Now, d.Deliverer.Now, d.Deliverer.Log = d.world.now, d.world.now, slog.New(slog.DiscardHandler)
	defer func() {
		d.Deliverer.Log = log
		d.world.live.Store(time.Now().UnixMilli())
		d.world.rewound.Store(0)
	}()
	for ago := Week; ago >= 0; ago -= stride(ago) {
		d.world.rewound.Store(d.world.start.Add(-ago).UnixMilli())
		var fault error
		err := d.Round(ctx, d.Plan().Targets(), func(r scan.Result) {
			if !r.Error.IsZero() {
				fault = r.Error.Err()
			}
		})
		if err := cmp.Or(err, fault); err != nil {
			return err
		}
		progress(Week - ago)
	}
	return nil
}

func stride(ago time.Duration) time.Duration {
	switch {
	case ago > 24*time.Hour:
		return 2 * time.Hour
	case ago > 6*time.Hour:
		return 30 * time.Minute
	default:
		return 6 * time.Minute
	}
}
