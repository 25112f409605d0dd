package manage

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Every action begins with allow, and changes the database through write or review, which record it.
// This file alone reaches the store's writer and the plan's.

// Right is what an action needs of a user's role.
type Right int

// The rights. Those of an editor hold within their groups.
const (
	// Read is everyone's. It covers their own read marks, language, password and tokens.
	Read Right = iota + 1
	SeeDefinitions
	Edit
	// Oversee reads what only admins may: the settings, and everyone's accounts and tokens.
	Oversee
	Administer
)

// May reports whether a user has a right.
func May(user radar.User, right Right) bool { return Allow(user, right) == nil }

// Allow returns the refusal of a user who lacks a right.
func Allow(user radar.User, right Right) error {
	isAdmin := user.Role == radar.Admin
	canEdit := isAdmin || user.Role == radar.Editor
	writes := right == Edit || right == Administer
	switch {
	case !canEdit && user.Role != radar.Viewer:
		return refuse(Forbidden, "log in first", "请先登录")
	case right == Read:
		return nil
	case right != SeeDefinitions && right != Edit && !isAdmin:
		return onlyAdmins
	case !canEdit:
		return refuse(Forbidden, "a viewer can only read what the radar found; ask an editor or an admin",
			"查看者只能查看监测结果；请联系编辑者或管理员")
	case writes && user.ReadOnly:
		return refuse(Forbidden, "this token can only read", "这个令牌只能读取")
	default:
		return nil
	}
}

var onlyAdmins = refuse(Forbidden, "only an admin can do that", "只有管理员才能这样做")

// MayChange reports whether a target, group or channel is the user's to change or steer, were it not in the file.
func (m Manager) MayChange(user radar.User, kind store.DefinitionKind, id string) bool {
	if kind == store.KindSettings {
		return May(user, Administer)
	}
	return May(user, Edit) && m.engine.Plan().Share(user, kind, id) == config.AllTheirs
}

// shared is the refusal to change what others depend on too.
func shared(kind store.DefinitionKind, id string) error {
	return refuse(Forbidden, "%s is shared with others, so only an admin can do that", "%s 是与他人共用的，只有管理员才能这样做",
		config.Mistake{Subject: config.Subject(kind, id)}.About())
}

// write makes a change, and records in the same transaction the entries that it returns.
func (m Manager) write(ctx context.Context, user radar.User, right Right,
	change func(context.Context, store.Tx) ([]radar.AuditEntry, error),
) error {
	if err := Allow(user, right); err != nil {
		return err
	}
	return m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		entries, err := change(ctx, tx)
		if err != nil {
			return err
		}
		return tx.AddAudit(ctx, user, m.now(), entries...)
	})
}

// record is write for an action that has no transaction of ours, such as sending a message.
func (m Manager) record(ctx context.Context, user radar.User, entries ...radar.AuditEntry) error {
	return m.write(ctx, user, Edit, func(context.Context, store.Tx) ([]radar.AuditEntry, error) { return entries, nil })
}

// review is what every edit of the plan passes in its transaction: it must stay within the user's groups, and is recorded.
func (m Manager) review(ctx context.Context, tx store.Tx, user radar.User, r config.Revision, edits ...config.Edit) error {
	if err := Allow(user, Edit); err != nil {
		return err
	}
	if err := confine(ctx, tx.Reader, user, r); err != nil {
		return err
	}
	entries, err := r.AuditEntries(edits)
	if err != nil {
		return err
	}
	return tx.AddAudit(ctx, user, m.now(), entries...)
}

// commit is the way by which the actions change the plan. Known are consequences that the plans would not show.
func (m Manager) commit(ctx context.Context, user radar.User, consent Consent, edits []config.Edit, known ...radar.Phrase) (
	config.Mistakes, error,
) {
	review := func(ctx context.Context, tx store.Tx, r config.Revision) error {
		if err := m.review(ctx, tx, user, r, edits...); err != nil {
			return err
		}
		before, after := r.Before, r.After
		inherited, err := inheritances(ctx, tx.Reader, r)
		if err != nil {
			return err
		}
		stranded, err := strandedAlerts(ctx, tx.Reader, before, after)
		if err != nil {
			return err
		}
		unpriced, err := lostTargetPrices(ctx, tx.Reader, user, r)
		if err != nil {
			return err
		}
		if err := consent.check(slices.Concat(known, consequencesOf(user, r, edits), inherited, stranded, unpriced)); err != nil {
			return err
		}
		if err := retire(ctx, tx, before, after); err != nil {
			return err
		}
		return clearErrors(ctx, tx, before, after)
	}
	warnings, err := m.engine.Live.SaveReviewed(ctx, review, edits...)
	return warnings, refusalOf(err)
}
