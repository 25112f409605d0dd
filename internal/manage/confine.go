package manage

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// confine refuses edits by which anything would differ for a group that is not the user's.
// It looks only at the plans before and after, so it holds for every way of editing, and for trying an edit.
func confine(ctx context.Context, reader store.Reader, user radar.User, r config.Revision) error {
	if user.Role == radar.Admin {
		return linksHold(ctx, reader, r)
	}
	b := bounds{user, r.Before, r.After}
	for one := range r.Replacements() {
		var err error
		switch {
		case one.Kind == store.KindSettings:
			// That includes the first use of a template's login, which ties it to a host.
			err = onlyAdmins
		case user.AllGroups:
		case one.Kind == store.KindGroup:
			err = b.group(one)
		default:
			err = b.owned(ctx, reader, one)
		}
		if err != nil {
			return err
		}
	}
	return linksHold(ctx, reader, r)
}

// bounds judges the edits of a member of some groups.
type bounds struct {
	user          radar.User
	before, after *config.Plan
}

// GroupsAreAdmins refuses a member of some groups a new one, which would not be theirs.
var GroupsAreAdmins = refuse(Forbidden, "only an admin can add or delete a group", "只有管理员才能添加或删除分组")

func (b bounds) group(one config.Replacement) error {
	if one.Before == nil || one.After == nil || !b.user.Sees(one.ID) {
		return GroupsAreAdmins
	}
	// The validator has judged those that it names. Naming none brings every channel that no group owns.
	for _, ch := range b.after.Group(one.ID).Channels {
		if b.before.Channel(ch.ID) != nil && b.before.Share(b.user, store.KindChannel, ch.ID) == config.NotTheirs {
			return mistakeIn(one, "channels", radar.Say("choose at least one channel; with none, the alerts would go to other people's too",
				"请至少选择一个渠道；都不选时，提醒也会发往别人的渠道"))
		}
	}
	return nil
}

// owned judges a target or a channel.
func (b bounds) owned(ctx context.Context, reader store.Reader, one config.Replacement) error {
	was, now := b.before.Share(b.user, one.Kind, one.ID), b.after.Share(b.user, one.Kind, one.ID)
	switch {
	case one.Before == nil:
		if err := b.fresh(ctx, reader, one); err != nil {
			return err
		}
	case was == config.PartlyTheirs && one.Kind == store.KindTarget && b.onlyRegroups(one):
		return nil
	case was != config.AllTheirs:
		return shared(one.Kind, one.ID)
	case one.After == nil:
		return nil
	}
	if now != config.AllTheirs {
		return mistakeIn(one, "group", radar.Say("it must be in one of your groups", "必须属于你所在的某个分组"))
	}
	return b.link(one)
}

// fresh refuses an id under which others' history or alerts are kept, in the words for any id that is taken.
func (b bounds) fresh(ctx context.Context, reader store.Reader, one config.Replacement) error {
	taken := config.EditError{Kind: one.Kind, ID: one.ID, Reason: config.ErrExists}
	isOthers := func(t *config.Target) bool { return t.Share(b.user) != config.AllTheirs }
	if one.Kind == store.KindTarget && slices.ContainsFunc(b.before.LinkingTo(one.ID), isOthers) {
		return taken
	}
	used, err := reader.WasUsed(ctx, one.Kind, one.ID)
	if err != nil || !used {
		return err
	}
	theirs, err := wasTheirs(ctx, reader, b.user, one.Kind, one.ID)
	if err == nil && !theirs {
		return taken
	}
	return err
}

// wasTheirs reports whether a target or channel belonged to the user's groups alone when it was last deleted.
func wasTheirs(ctx context.Context, reader store.Reader, user radar.User, kind store.DefinitionKind, id string) (bool, error) {
	owners, err := reader.LastOwners(ctx, kind, id)
	return config.ShareOf(user, owners) == config.AllTheirs, err
}

// onlyRegroups reports whether nothing changes in a shared target but which of the user's groups it is in.
func (b bounds) onlyRegroups(one config.Replacement) bool {
	if one.After == nil {
		return false
	}
	was, _ := config.Settings(one.Before.Body) // both have been compiled
	now, _ := config.Settings(one.After.Body)
	sameOthers := slices.Equal(othersOf(b.user, b.before.Named(one.ID)[0]), othersOf(b.user, b.after.Named(one.ID)[0]))
	return sameOthers && tree.Without(was, "group").Equal(tree.Without(now, "group"))
}

// othersOf returns, sorted, the groups of a target that are not the user's.
func othersOf(user radar.User, t *config.Target) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(t.GroupIDs(), user.Sees)))
}

// newSameAs returns the id that an edit has put into a target's `same_as`, if any.
func newSameAs(before, after *config.Plan, one config.Replacement) string {
	if one.Kind != store.KindTarget || one.After == nil {
		return ""
	}
	other := after.Named(one.ID)[0].SameAs
	if other == config.Apart || one.Before != nil && before.Named(one.ID)[0].SameAs == other {
		return ""
	}
	return other
}

// linksHold refuses a new `same_as` that would do nothing, since shops are compared only within a circle.
func linksHold(ctx context.Context, reader store.Reader, r config.Revision) error {
	for one := range r.Replacements() {
		other := r.After.Target(newSameAs(r.Before, r.After, one))
		if other == nil {
			continue
		}
		circles, err := config.ReadCircles(ctx, reader)
		if err != nil {
			return err
		}
		if why := circles.WhyApart(r.After.Named(one.ID)[0], other); !why.IsZero() {
			return mistakeIn(one, "same_as", why)
		}
	}
	return nil
}

// link refuses a new `same_as` that would bring a shop into others' comparisons.
func (b bounds) link(one config.Replacement) error {
	other := newSameAs(b.before, b.after, one)
	if other != "" && b.after.Share(b.user, store.KindTarget, other) != config.AllTheirs {
		return mistakeIn(one, "same_as", radar.Say("%q is not the id of a target of your groups alone", "%q 不是只属于你的分组的目标 id", other))
	}
	return nil
}

func mistakeIn(one config.Replacement, setting string, what radar.Phrase) error {
	return config.Mistakes{{Subject: config.Subject(one.Kind, one.ID), Path: radar.At(setting), Phrase: what}}
}

// author is who the validator is to judge an edit for. It is nil for someone to whom everything exists.
func author(user radar.User) *radar.User {
	if user.AllGroups {
		return nil
	}
	return &user
}

// Home returns the group that a user's new targets and channels go into unless they choose one.
// It is empty for a member of all groups, whose own need none.
func (m Manager) Home(user radar.User) string {
	if user.AllGroups || !May(user, SeeDefinitions) {
		return ""
	}
	for _, id := range user.Groups {
		if m.engine.Plan().Group(id) != nil {
			return id
		}
	}
	return ""
}

// housed puts a new target or channel that names no group into the user's own.
func (m Manager) housed(user radar.User, change Change) radar.Fields {
	isOwned := change.Kind == store.KindTarget || change.Kind == store.KindChannel
	home := m.Home(user)
	if home == "" || !isOwned || change.ID != "" {
		return change.Settings
	}
	if len(tree.Texts(change.Settings.Get("group"))) > 0 {
		return change.Settings
	}
	return tree.Put(change.Settings, "group", radar.TextList([]string{home}))
}
