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

// MarkRead marks the events up to one as read. The mark only moves forward.
func (m Manager) MarkRead(ctx context.Context, _ radar.User, upTo int64) error {
	return m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.MarkRead(ctx, upTo) })
}
