package values

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Kept holds a long list for a moment, so that paging through it does not decode it for every page.
type Kept struct{ latest atomic.Pointer[keptState] }

type keptState struct {
	radar.State
	row       int64
	changedAt time.Time
}

// state returns a target's, with its items in the order of their keys. A nil Kept keeps nothing.
func (k *Kept) state(ctx context.Context, r store.Reader, status radar.Status) (state radar.State, found bool, err error) {
	const long, moment = 2000, 30 * time.Second
	if k != nil {
		if kept := k.latest.Load(); kept != nil && kept.row == status.Row && kept.changedAt.Equal(status.ChangedAt) {
			return kept.State, true, nil
		}
	}
	state, found, err = r.State(ctx, status.Row)
	slices.SortFunc(state.Snapshot.Items, func(a, b radar.Item) int { return strings.Compare(a.Key, b.Key) })
	if k != nil && err == nil && len(state.Snapshot.Items) >= long {
		k.latest.Store(&keptState{state, status.Row, status.ChangedAt})
		time.AfterFunc(moment, func() { k.latest.Store(nil) })
	}
	return state, found, err
}
