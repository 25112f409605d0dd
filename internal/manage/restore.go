package manage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/audit"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Version names a definition as an entry of the audit trail left it, or as it was before. A deletion has only the latter.
type Version struct {
	Entry  int64
	Before bool
}

// Restoration is what restoring a version would do.
type Restoration struct {
	Kind      store.DefinitionKind
	ID, Title string
	// Deleted is true if the definition would be made again.
	Deleted bool
	// Changes lead from the present version to that one.
	Changes []audit.Change
	// Secrets are those that the trail has not kept.
	Secrets []LostSecret

	settings radar.Fields
	origin   string
	present  Definition
}

// LostSecret is a secret of an earlier version. Unless it is entered again, the present one takes its place.
type LostSecret struct {
	Path string
	// Needed is true if there is no present one, or it is plainly another, or would go to another host.
	Needed bool
	// Changed is true if the present one is not the version's.
	Changed bool
}

// Restoration says what Restore would do, and changes nothing.
func (m Manager) Restoration(ctx context.Context, user radar.User, version Version) (r Restoration, err error) {
	if err := Allow(user, Edit); err != nil {
		return r, err
	}
	entry, err := m.auditEntry(ctx, user, version.Entry)
	if err != nil {
		return r, err
	}
	r = Restoration{Kind: store.DefinitionKind(entry.Kind), ID: entry.Subject, Title: cmp.Or(entry.Title, entry.Subject)}
	r.settings, r.origin = entry.After, entry.AfterOrigin
	heldAfter := entry.ID // the version held after the entry with this id
	if version.Before || entry.Action == radar.Deleted {
		r.settings, r.origin = entry.Before, entry.BeforeOrigin
		heldAfter = entry.ID - 1
	}
	switch {
	case r.origin == store.OriginFile:
		return r, refuse(InFile, "that version was in the configuration file, so restore it there", "该版本写在配置文件里，请在文件中恢复")
	case len(r.settings) == 0:
		return r, refuse(Unfit, "entry %d holds no such version of a definition", "记录 %d 中没有这样的版本", entry.ID)
	case audit.IsOthersToo(user, r.settings):
		return r, refuse(Forbidden, "that version is another group's too, so only an admin can restore it", "该版本也属于其他分组，只有管理员才能恢复")
	}
	r.present, err = m.replacedBy(ctx, user, Change{Kind: r.Kind, ID: r.ID})
	r.Deleted = ReasonOf(err) == Missing
	if err != nil && !r.Deleted {
		return r, err
	}
	present, _ := config.ForTrail(r.Kind, r.present.Origin, r.present.Settings)
	r.settings = audit.WithoutOthersShop(m.engine.View(ctx, user).Store, r.settings)
	r.Changes = audit.Changes(user, present, r.settings, nil)
	if r.Deleted && entry.Undo != "" && m.now().Sub(entry.At) < store.KeepUndo {
		r.settings, err = config.Settings(entry.Undo.Reveal())
		return r, err
	}
	later, err := m.engine.Store.Audit(ctx, user, store.AuditQuery{Kind: entry.Kind, Subject: entry.Subject, After: heldAfter})
	settings, lost := config.FromTrail(r.Kind, r.settings)
	r.Secrets = r.lostSecrets(lost, later)
	r.settings = settings
	return r, err
}

func (m Manager) auditEntry(ctx context.Context, user radar.User, id int64) (radar.AuditEntry, error) {
	entries, err := m.engine.Store.Audit(ctx, user, store.AuditQuery{ID: id, Limit: 1})
	if err != nil {
		return radar.AuditEntry{}, err
	}
	if len(entries) == 0 || entries[0].ID != id {
		return radar.AuditEntry{}, refuse(Missing, "the audit trail has no entry %d", "操作记录中没有第 %d 条", id)
	}
	return entries[0], nil
}

func (r Restoration) lostSecrets(paths []string, later []radar.AuditEntry) (lost []LostSecret) {
	_, err := config.Restore(r.Kind, r.settings, r.present.Settings)
	unfilled, _ := errors.AsType[config.Mistakes](err)
	for _, path := range paths {
		isOther := slices.ContainsFunc(r.Changes, func(c audit.Change) bool { return c.Setting == path })
		lost = append(lost, LostSecret{
			Path:    path,
			Needed:  isOther || slices.ContainsFunc(unfilled, func(m config.Mistake) bool { return strings.Join(m.Path, ".") == path }),
			Changed: slices.ContainsFunc(later, func(e radar.AuditEntry) bool { return slices.Contains(e.Secrets, path) }),
		})
	}
	return lost
}

// Restore saves an earlier version of a definition, as Save would. Secrets are its lost ones that the user has entered, by path.
func (m Manager) Restore(ctx context.Context, user radar.User, version Version, secrets map[string]radar.Secret, consent Consent) (
	Restoration, error,
) {
	r, err := m.Restoration(ctx, user, version)
	if err != nil {
		return r, err
	}
	consequences, err := r.check(secrets)
	if err != nil {
		return r, err
	}
	change := Change{Kind: r.Kind, Settings: config.Refill(r.Kind, r.settings, secrets)}
	if !r.Deleted {
		change.ID, change.Version = r.ID, r.present.Version()
	}
	// Restoring on the command line does not vouch for an address that someone else typed.
	origin := store.OriginWeb
	if user.Trusted() {
		origin = cmp.Or(r.origin, origin)
	}
	edits, err := m.edits(ctx, user, origin, []Change{change})
	if err != nil {
		return r, err
	}
	edits[0].Restores = radar.Say("as of entry %d", "第 %d 条记录的版本", version.Entry)
	if version.Before {
		edits[0].Restores = radar.Say("as before entry %d", "第 %d 条记录之前的版本", version.Entry)
	}
	_, err = m.commit(ctx, user, consent, edits, consequences...)
	return r, err
}

// check returns the consequences of restoring with some secrets entered.
func (r Restoration) check(entered map[string]radar.Secret) (consequences []radar.Phrase, err error) {
	for path := range entered {
		if !slices.ContainsFunc(r.Secrets, func(s LostSecret) bool { return s.Path == path }) {
			return nil, refuse(Invalid, "that version lacks no secret named %q", "该版本并不缺少名为 %q 的机密内容", path)
		}
	}
	var needed []string
	for _, s := range r.Secrets {
		switch {
		case entered[s.Path] != "":
		case s.Needed:
			needed = append(needed, s.Path)
		case s.Changed:
			consequences = append(consequences, radar.Say("%s has changed since, and old secrets are not kept: it stays as it is now.",
				"%s 此后修改过，而旧的机密内容不会保存：它将保持现在的值。", audit.SettingName(s.Path)))
		}
	}
	if len(needed) > 0 {
		return nil, refuse(Invalid, "old secrets are not kept, so enter again: %s", "旧的机密内容不会保存，请重新输入：%s", listed(needed))
	}
	if len(r.Changes)+len(entered) == 0 && !r.Deleted {
		return nil, refuse(Unfit, "it does not differ from that version in anything that was kept", "现在的设置与该版本保存下来的内容没有差别")
	}
	return consequences, nil
}
