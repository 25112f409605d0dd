package alert

import (
	"context"
	"time"

	"plfm-radar/internal/store"
)

// usage is what a channel's past allows it now.
type usage struct {
	standing store.Channel
	// sent counts the messages within the rate's period, and free is when the rate lets the next one leave.
	sent int
	free time.Time
}

// opensAt also waits for the pause that the service asked for.
func (u usage) opensAt() time.Time { return later(u.free, u.standing.BlockedUntil) }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// ratePeriod is how long a try is remembered. Stored times are cut to the millisecond, hence one more.
func (s *step) ratePeriod() time.Duration {
	return max(s.channel.Limit.Per, s.channel.Gap()) + time.Millisecond
}

func (s *step) usage(ctx context.Context, tx store.Tx, now time.Time) (usage, error) {
	standing, err := tx.Channel(ctx, s.channel.ID)
	if err != nil {
		return usage{}, err
	}
	tries, err := tx.Usage(ctx, s.channel.ID, now.Add(-s.ratePeriod()), now)
	u := usage{standing: standing, sent: tries.Count, free: tries.Newest.Add(s.channel.Gap())}
	if tries.Count >= s.channel.Limit.Count {
		u.free = later(u.free, tries.Oldest.Add(s.ratePeriod()))
	}
	return u, err
}
