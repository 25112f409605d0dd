package manage

import (
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Feedback records what a reader made of an event. It changes no rule.
func (m Manager) Feedback(ctx context.Context, _ radar.User, event int64, kind store.Feedback) error {
	_, found, err := m.engine.Store.Event(ctx, event)
	if err != nil {
		return err
	}
	if !found {
		return refuse(Missing, "there is no event %d", "没有事件 %d", event)
	}
	return m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.AddFeedback(ctx, event, kind, m.now()) })
}

// WithdrawFeedback takes back what Feedback recorded, if it did.
func (m Manager) WithdrawFeedback(ctx context.Context, _ radar.User, event int64, kind store.Feedback) error {
	return m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.DropFeedback(ctx, event, kind) })
}

// MarkRead marks the events of a scope, up to one, as read. A mark only moves forward.
func (m Manager) MarkRead(ctx context.Context, _ radar.User, scope store.ReadScope, upTo int64) error {
	s := m.engine.Store
	if !scope.IsAll() {
		if err := s.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.MarkReadIn(ctx, scope, upTo) }); err != nil {
			return err
		}
		// The marker for all follows as far as it can, so that a look for unread events need not pass those again.
		first, err := s.Browse(ctx, store.EventQuery{Unread: true, Oldest: true, Limit: 1})
		if err != nil {
			return err
		}
		if len(first) > 0 {
			upTo = first[0].ID - 1
		}
	}
	return s.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.MarkRead(ctx, upTo) })
}
