package manage

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Deletion names a target, group or channel to delete.
type Deletion struct {
	Kind store.DefinitionKind
	ID   string
	// Version, if set, is that of the definition that the user saw.
	Version string
}

// Delete removes one definition, and keeps its history. A group's targets leave it first.
// A channel that something names, or a group that a template does, is refused.
func (m Manager) Delete(ctx context.Context, user radar.User, deletion Deletion, consent Consent) error {
	if err := Allow(user, Edit); err != nil {
		return err
	}
	if deletion.Kind == store.KindTarget {
		return m.deleteTarget(ctx, user, deletion, consent)
	}
	d, err := m.editable(ctx, user, deletion.Kind, deletion.ID, deletion.Version)
	if err != nil {
		return err
	}
	if d.Kind == store.KindGroup && !user.AllGroups {
		return GroupsAreAdmins
	}
	leaving, err := m.leaving(ctx, d)
	if err != nil {
		return err
	}
	_, err = m.commit(ctx, user, consent, append(leaving, d.removed()))
	if mistakes, used := errors.AsType[config.Mistakes](err); used {
		return refuse(Invalid, "%s is still used by %s; remove it there first", "%s 仍在使用中，请先在以下位置取消：%s",
			config.Mistake{Subject: config.Subject(d.Kind, d.Name)}.About(), subjectsOf(mistakes))
	}
	return err
}

func (m Manager) deleteTarget(ctx context.Context, user radar.User, deletion Deletion, consent Consent) error {
	if _, err := m.Definition(ctx, user, deletion.Kind, deletion.ID); err != nil {
		return err
	}
	s, err := m.selection(ctx, user, []string{deletion.ID})
	if err != nil {
		return err
	}
	if err := s.parts[0].checkEditable(deletion.Version); err != nil {
		return err
	}
	return m.remove(ctx, user, s, consent)
}

// leaving returns the edits that take a group out of the targets that name it themselves.
func (m Manager) leaving(ctx context.Context, group Definition) (edits []config.Edit, err error) {
	plan := m.engine.Plan()
	g := plan.Group(group.Name)
	if group.Kind != store.KindGroup || g == nil {
		return nil, nil
	}
	for _, terms := range radar.GroupBy(plan.Members(g), func(t *config.Target) string { return config.DefinitionOf(t.ID) }) {
		member, err := m.definition(ctx, store.KindTarget, terms[0].ID)
		if err != nil {
			return nil, err
		}
		groups := tree.Texts(member.Settings.Get("group"))
		if !slices.Contains(groups, g.ID) {
			continue
		}
		edit, err := m.regrouped(ctx, member, slices.DeleteFunc(groups, func(id string) bool { return id == g.ID }))
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// subjectsOf names the targets, groups and settings that mistakes are about.
func subjectsOf(mistakes config.Mistakes) radar.Phrase {
	var en, zh []string
	for _, m := range mistakes {
		name := cmp.Or(m.About(), radar.Say("the settings", "设置"))
		en, zh = append(en, name.EN), append(zh, name.ZH)
	}
	return radar.Phrase{EN: listed(slices.Compact(en)).EN, ZH: listed(slices.Compact(zh)).ZH}
}
