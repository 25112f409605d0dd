package manage

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// maxNote is how many characters the note of a handled event may have.
const maxNote = 1000

// Handle marks an event as dealt with, for those of the user's groups that it concerns. A member of all groups marks it for all.
func (m Manager) Handle(ctx context.Context, user radar.User, event int64, note string) error {
	entry, groups, err := m.handling(ctx, user, event)
	if err != nil {
		return err
	}
	note = strings.TrimSpace(strings.ReplaceAll(note, "\r\n", "\n"))
	if utf8.RuneCountInString(note) > maxNote {
		return refuse(Invalid, "a note can have %d characters at most", "备注最多 %d 个字符", maxNote)
	}
	entry.Action, entry.Detail = radar.Handled, radar.Verbatim(note)
	return m.write(ctx, user, Edit, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		return []radar.AuditEntry{entry}, tx.MarkHandled(ctx, event, groups, radar.Mark{By: user.Name, At: m.now(), Note: note})
	})
}

// Unhandle takes the marks of the user's groups off an event.
func (m Manager) Unhandle(ctx context.Context, user radar.User, event int64) error {
	entry, _, err := m.handling(ctx, user, event)
	if err != nil {
		return err
	}
	entry.Action = radar.Unhandled
	return m.write(ctx, user, Edit, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		marked, err := tx.UnmarkHandled(ctx, user, event)
		if err == nil && len(marked) == 0 {
			return nil, refuse(Unfit, "event %d has no mark of your groups", "事件 %d 没有你所在分组的已处理标记", event)
		}
		if !slices.Contains(marked, "") {
			entry.Groups = marked
		}
		return []radar.AuditEntry{entry}, err
	})
}

// handling returns the audit entry about an event, which only the user's groups see, and the groups that they mark it for.
func (m Manager) handling(ctx context.Context, user radar.User, event int64) (entry radar.AuditEntry, groups []string, err error) {
	if err := Allow(user, Edit); err != nil {
		return entry, nil, err
	}
	e, err := m.event(ctx, user, event)
	if err != nil {
		return entry, nil, err
	}
	entry = radar.AuditEntry{Kind: radar.OnTarget, Subject: e.Target}
	entry.Title, entry.Event = m.engine.Plan().Name(e.Target), event
	verdicts, err := m.engine.Store.Verdicts(ctx, event)
	for _, verdict := range verdicts {
		if user.Sees(verdict.Group) {
			entry.Groups = append(entry.Groups, verdict.Group)
		}
	}
	switch {
	case err != nil || user.AllGroups:
		return entry, []string{""}, err
	case len(entry.Groups) == 0:
		return entry, nil, refuse(Missing, "there is no event %d", "没有事件 %d", event)
	default:
		return entry, entry.Groups, nil
	}
}
