package manage

import (
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// selection is some targets outside the file, gathered under their definitions.
type selection struct {
	parts []part
	// remarks tell of the chosen targets that are left out.
	remarks []radar.Phrase
}

// part is one definition, with its chosen targets and with all of them. Those differ only for a search.
type part struct {
	Definition
	chosen, all []*config.Target
}

func (s selection) targets() (targets []*config.Target) {
	for _, p := range s.parts {
		targets = append(targets, p.chosen...)
	}
	return targets
}

func (m Manager) selection(ctx context.Context, user radar.User, targetIDs []string) (s selection, err error) {
	if err := Allow(user, Edit); err != nil {
		return s, err
	}
	targets, err := m.Targets(user, targetIDs...)
	if err != nil {
		return s, err
	}
	var inFile []*config.Target
	var readOnly error
	for _, chosen := range radar.GroupBy(targets, func(t *config.Target) string { return config.DefinitionOf(t.ID) }) {
		d, err := m.definition(ctx, store.KindTarget, chosen[0].ID)
		if err == nil {
			err = d.checkEditable("")
		}
		switch {
		case ReasonOf(err) == InFile:
			inFile, readOnly = append(inFile, chosen...), err
		case err != nil:
			return s, err
		default:
			s.parts = append(s.parts, part{d, chosen, m.engine.Plan().Named(d.Name)})
		}
	}
	if len(s.parts) == 0 {
		return s, readOnly
	}
	if len(inFile) > 0 {
		s.remarks = append(s.remarks, about(namesOf(inFile),
			radar.Say("can only be changed in the configuration file, and will be left out", "只能在配置文件中修改，将被跳过")))
	}
	return s, nil
}

// Remove stops watching targets, and keeps their history. One term of a search goes alone.
// A target that is shared with others only leaves the user's groups.
func (m Manager) Remove(ctx context.Context, user radar.User, targetIDs []string, consent Consent) ([]*config.Target, error) {
	s, err := m.selection(ctx, user, targetIDs)
	if err != nil {
		return nil, err
	}
	return s.targets(), m.remove(ctx, user, s, consent)
}

func (m Manager) remove(ctx context.Context, user radar.User, s selection, consent Consent) error {
	var edits []config.Edit
	var left []string
	for _, p := range s.parts {
		edit, err := m.removal(ctx, user, p)
		if err != nil {
			return err
		}
		edits = append(edits, edit)
		if p.all[0].Share(user) != config.AllTheirs {
			left = append(left, namesOf(p.all)...)
		}
	}
	if len(left) > 0 {
		s.remarks = append(s.remarks, about(left,
			radar.Say("is shared with others, so it will only leave your groups, and only an admin can bring it back",
				"是与他人共用的，因此只会离开你的分组，之后只有管理员才能恢复")))
	}
	_, err := m.commit(ctx, user, consent, edits, s.remarks...)
	return err
}

func (m Manager) removal(ctx context.Context, user radar.User, p part) (config.Edit, error) {
	if others := othersOf(user, p.all[0]); len(others) > 0 && len(p.chosen) == len(p.all) {
		return m.regrouped(ctx, p.Definition, others)
	}
	if len(p.chosen) == len(p.all) {
		return p.removed(), nil
	}
	terms, err := m.listIn(ctx, p.Settings, "terms")
	if err != nil {
		return config.Edit{}, err
	}
	// A search has one target for each term, in their order.
	if len(terms) != len(p.all) {
		return config.Edit{}, refusalOf(config.EditError{Kind: p.Kind, ID: p.Name, Reason: config.ErrStale})
	}
	var kept []string
	for i, t := range p.all {
		if !slices.Contains(IDs(p.chosen), t.ID) {
			kept = append(kept, terms[i])
		}
	}
	return p.amended(tree.Put(p.Settings, "terms", radar.TextList(kept))), nil
}

// Move puts targets into some groups, and out of the user's others. It returns those that moved, with the validator's warnings.
func (m Manager) Move(ctx context.Context, user radar.User, targetIDs, groups []string, consent Consent) (
	moved []*config.Target, warnings config.Mistakes, err error,
) {
	s, err := m.selection(ctx, user, targetIDs)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range groups {
		if !user.AllGroups && m.engine.Plan().Share(user, store.KindGroup, id) == config.NotTheirs {
			return nil, nil, refuse(Invalid, "you have no group %q", "你没有分组 %q", id)
		}
	}
	var edits []config.Edit
	for _, p := range s.parts {
		others := othersOf(user, p.all[0])
		edit, err := m.regrouped(ctx, p.Definition, slices.Concat(groups, others))
		if err != nil {
			return nil, nil, err
		}
		edits, moved = append(edits, edit), append(moved, p.all...)
		if len(p.chosen) < len(p.all) {
			s.remarks = append(s.remarks, about(namesOf(p.all),
				radar.Say("these terms of one search share their groups, and will all move", "同一个搜索的各个搜索词共用分组，将一起移动")))
		}
	}
	warnings, err = m.commit(ctx, user, consent, edits, append(s.remarks, droppedGroups(user, moved, groups)...)...)
	return moved, warnings, err
}

func (m Manager) regrouped(ctx context.Context, d Definition, groups []string) (config.Edit, error) {
	if len(groups) == 0 {
		inherited, err := m.inherited(ctx, d.Settings)
		// An inherited group would come back, were the key left out.
		if err != nil || inherited.Get("group").IsNull() {
			return d.amended(tree.Without(d.Settings, "group")), err
		}
	}
	return d.amended(tree.Put(d.Settings, "group", radar.TextList(groups))), nil
}

// FileLine is the error of a one-click change to a target in the file: the line to put there by hand.
type FileLine struct{ Target, Line string }

func (l FileLine) Error() string { return l.Unwrap().Error() }

// Unwrap gives the Refusal, for an interface that has no better way to show the line.
func (l FileLine) Unwrap() error {
	return refuse(InFile, "target %q is defined in the configuration file; give it this line there: %s",
		"目标 %q 写在配置文件里；请在文件中给它加上这一行：%s", l.Target, l.Line)
}

// amend changes one setting of a target.
func (m Manager) amend(ctx context.Context, user radar.User, d Definition, name string, v radar.Value, consent Consent) error {
	if d.Origin == store.OriginFile {
		return FileLine{d.Name, name + ": " + v.String()}
	}
	_, err := m.commit(ctx, user, consent, []config.Edit{d.amended(tree.Put(d.Settings, name, v))})
	return err
}

// Ignoring names a field that a target is to ignore.
type Ignoring struct {
	Target, Field string
	// Event, unless 0, is the one that prompted it, and is recorded as noise.
	Event int64
}

// Ignore has a target stop reporting a field.
func (m Manager) Ignore(ctx context.Context, user radar.User, ignoring Ignoring, consent Consent) error {
	targets, err := m.ownTargets(user, ignoring.Target)
	if err != nil {
		return err
	}
	field := strings.TrimSpace(ignoring.Field)
	if field == "" {
		return refuse(Invalid, "name the field to ignore", "请指明要忽略的字段")
	}
	// The field of an event is real, even if the page lacks it just now.
	if ignoring.Event == 0 {
		if err := m.refuseUnknownField(ctx, targets, field); err != nil {
			return err
		}
	}
	d, err := m.definition(ctx, store.KindTarget, ignoring.Target)
	if err != nil {
		return err
	}
	settings, err := m.extended(ctx, d.Settings, "ignore_fields", field)
	if err != nil {
		return err
	}
	err = m.amend(ctx, user, d, "ignore_fields", settings.Get("ignore_fields"), consent)
	if err != nil && ReasonOf(err) != InFile {
		return err
	}
	if err := m.noteNoise(ctx, user, ignoring); err != nil {
		return err
	}
	return err
}

// extended adds to one of a target's lists, and keeps what it inherits there.
func (m Manager) extended(ctx context.Context, settings radar.Fields, name string, more ...string) (radar.Fields, error) {
	if len(more) == 0 {
		return settings, nil
	}
	present, err := m.listIn(ctx, settings, name)
	return tree.Extend(settings, name, append(present, more...)...), err
}

func (m Manager) noteNoise(ctx context.Context, user radar.User, ignoring Ignoring) error {
	e, found, err := m.engine.Store.Event(ctx, ignoring.Event)
	if err != nil || !found || e.Target != ignoring.Target {
		return err
	}
	return m.Feedback(ctx, user, e.ID, store.Noise)
}

// Unmute has a target report what it had learned to take for noise.
func (m Manager) Unmute(ctx context.Context, user radar.User, target string) error {
	if _, err := m.ownTargets(user, target); err != nil {
		return err
	}
	d, err := m.definition(ctx, store.KindTarget, target)
	if err != nil {
		return err
	}
	return m.amend(ctx, user, d, "learn_noise", radar.Bool(false), AskIfNeeded)
}
