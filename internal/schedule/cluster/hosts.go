package cluster

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"plfm-radar/internal/store"
)

const (
	// askEvery is how often a request asks again while its host is full.
	askEvery = 50 * time.Millisecond
	// A request waits no longer than this for the database's word on its host.
	askTimeout = 5 * time.Second
	// leaveTimeout is short, since an exit waits for it, and the lease ends the turn anyway.
	leaveTimeout = 2 * time.Second
)

// Hosts keeps the turns at each host in the database. It is a fetch.Peers.
type Hosts struct {
	Queue store.Queue
	Log   *slog.Logger
}

// Enter waits for a turn at a host. If the database fails, the request goes
// ahead under this process's limits alone, since an error would be blamed on the site.
func (h Hosts) Enter(ctx context.Context, host string, interval time.Duration, concurrency int) (leave func(time.Time), heldUntil time.Time, err error) {
	turn := store.Turn{Host: host, Token: rand.Text(), Interval: interval, Concurrency: concurrency, Lease: lease}
	start, heldUntil, err := h.reserve(ctx, turn)
	switch {
	case !heldUntil.IsZero():
		return nil, heldUntil, nil
	case err != nil && ctx.Err() == nil:
		h.Log.Debug("cannot share the turns at a host", "host", host, "error", store.Explain(err))
	}
	stop := keepRenewed(ctx, func(ctx context.Context) error { return h.Queue.RenewTurn(ctx, turn, time.Now().Add(lease)) })
	leave = func(heldUntil time.Time) {
		stop()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
		defer cancel()
		if err := h.Queue.EndTurn(ctx, turn, heldUntil); err != nil {
			h.Log.Debug("cannot end a turn at a host", "host", host, "error", store.Explain(err))
		}
	}
	if wait := time.Until(start); wait > 0 && pause(ctx, wait) {
		heldUntil = h.heldUntil(ctx, host) // the request before this one may have been asked for a pause
	}
	if ctx.Err() != nil || heldUntil.After(time.Now()) {
		leave(time.Time{})
		return nil, heldUntil, ctx.Err()
	}
	return leave, time.Time{}, nil
}

// reserve waits for a free place, and books the host's next start for it, so that nodes are served in order.
func (h Hosts) reserve(ctx context.Context, turn store.Turn) (start, heldUntil time.Time, err error) {
	for {
		asking, cancel := context.WithTimeout(ctx, askTimeout)
		start, heldUntil, err = h.Queue.TakeTurn(asking, turn)
		cancel()
		if err != nil || !start.IsZero() || !heldUntil.IsZero() || !pause(ctx, askEvery) {
			return start, heldUntil, err
		}
	}
}

func (h Hosts) heldUntil(ctx context.Context, host string) time.Time {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	until, _ := h.Queue.HeldUntil(ctx, host) // zero if the database fails, as in Enter
	return until
}
