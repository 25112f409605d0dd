package manage

import (
	"context"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// LinkHolder is whoever has the signed link of an alert. It is for that link's event alone.
var LinkHolder = radar.User{Role: radar.Editor, AllGroups: true, Via: radar.ViaLink}

// event returns one that the user may see.
func (m Manager) event(ctx context.Context, user radar.User, id int64) (radar.Event, error) {
	if err := Allow(user, Read); err != nil {
		return radar.Event{}, err
	}
	e, found, err := m.engine.View(ctx, user).Store.Event(ctx, id)
	if err == nil && !found {
		err = refuse(Missing, "there is no event %d", "没有事件 %d", id)
	}
	return e, err
}

var ratings = map[store.Feedback]radar.Phrase{
	store.Dismissed: radar.Say("not interesting", "不感兴趣"),
	store.Noise:     radar.Say("noise", "噪声"),
}

// Feedback records what a reader made of an event, for their own groups. It changes no rule.
func (m Manager) Feedback(ctx context.Context, user radar.User, event int64, kind store.Feedback) error {
	add := func(ctx context.Context, tx store.Tx) error { return tx.AddFeedback(ctx, user, event, kind, m.now()) }
	return m.rate(ctx, user, event, radar.Rated, kind, add)
}

// WithdrawFeedback takes back what Feedback recorded, if it did.
func (m Manager) WithdrawFeedback(ctx context.Context, user radar.User, event int64, kind store.Feedback) error {
	drop := func(ctx context.Context, tx store.Tx) error { return tx.DropFeedback(ctx, user, event, kind) }
	err := m.rate(ctx, user, event, radar.Unrated, kind, drop)
	if ReasonOf(err) == Missing {
		return nil
	}
	return err
}

func (m Manager) rate(ctx context.Context, user radar.User, event int64, action radar.AuditAction, kind store.Feedback,
	change func(context.Context, store.Tx) error,
) error {
	if err := Allow(user, Edit); err != nil {
		return err
	}
	e, err := m.event(ctx, user, event)
	if err != nil {
		return err
	}
	entry := radar.AuditEntry{Action: action, Kind: radar.OnTarget, Subject: e.Target}
	if t := m.engine.Plan().Target(e.Target); t != nil {
		entry = targetEntry(action, t)
		entry.Groups = slices.DeleteFunc(entry.Groups, func(id string) bool { return !user.Sees(id) })
	}
	entry.Event, entry.Detail = e.ID, ratings[kind]
	return m.write(ctx, user, Edit, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		if kind == store.Opened { // reading is no action
			return nil, change(ctx, tx)
		}
		return []radar.AuditEntry{entry}, change(ctx, tx)
	})
}

// MarkRead marks the events of a scope, up to one, as read by the user. A mark only moves forward.
func (m Manager) MarkRead(ctx context.Context, user radar.User, scope store.ReadScope, upTo int64) error {
	if !scope.IsAll() {
		err := m.write(ctx, user, Read, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
			return nil, tx.MarkRead(ctx, user.ID, scope, upTo)
		})
		if err != nil {
			return err
		}
		// The marker for all follows as far as it can, so that a look for unread events need not pass those again.
		first, err := m.engine.View(ctx, user).Store.Browse(ctx, store.EventQuery{Unread: true, Oldest: true, Limit: 1})
		if err != nil {
			return err
		}
		if len(first) > 0 {
			upTo = first[0].ID - 1
		}
	}
	return m.write(ctx, user, Read, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		return nil, tx.MarkRead(ctx, user.ID, store.ReadScope{}, upTo)
	})
}
