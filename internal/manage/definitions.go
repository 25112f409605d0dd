package manage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Definition is a stored target, group or channel, or the settings of one origin.
type Definition struct {
	store.Definition
	// Settings include the secrets.
	Settings radar.Fields
	// Shared is set if others depend on it too, so that the user may see it but not change it.
	Shared bool
}

// Version identifies the present text, so that two editors do not overwrite each other.
func (d Definition) Version() string { return config.Version(d.Definition) }

// Concealed returns the settings as people may see them.
func (d Definition) Concealed() radar.Fields { return config.Conceal(d.Kind, d.Origin, d.Settings) }

// amended is the edit that gives the definition other settings, and leaves it trusted as far as it was.
func (d Definition) amended(settings radar.Fields) config.Edit {
	return config.Edit{Kind: d.Kind, ID: d.Name, Origin: d.Origin, Version: d.Version(), Body: config.YAML(radar.Object(settings))}
}

func (d Definition) removed() config.Edit {
	return config.Edit{Kind: d.Kind, ID: d.Name, Version: d.Version()}
}

// Definition returns what is stored under an id; for a search's term, the search.
// Settings are named by their origin, and exist even before any are saved.
func (m Manager) Definition(ctx context.Context, user radar.User, kind store.DefinitionKind, id string) (Definition, error) {
	right := SeeDefinitions
	if kind == store.KindSettings {
		right = Oversee
	}
	if err := Allow(user, right); err != nil {
		return Definition{}, err
	}
	if kind == store.KindTarget {
		id = config.DefinitionOf(id)
	}
	if user.AllGroups || kind == store.KindSettings {
		return m.definition(ctx, kind, id)
	}
	// Another node may have given it to others a moment ago.
	if err := m.engine.Live.Refresh(ctx); err != nil {
		return Definition{}, err
	}
	plan := m.engine.Plan()
	share := plan.Share(user, kind, id)
	if share == config.NotTheirs {
		return Definition{}, refusalOf(config.EditError{Kind: kind, ID: id, Reason: config.ErrNotFound})
	}
	d, err := m.definition(ctx, kind, id)
	if err != nil {
		return d, err
	}
	if share == config.PartlyTheirs {
		d.Shared = true
		d.Settings = withoutOthers(user, plan, d.Settings)
	}
	other := d.Settings.Get("same_as").String()
	if other == "" || other == config.Apart || plan.Share(user, store.KindTarget, other) != config.NotTheirs {
		return d, nil
	}
	// Products stay within a circle, so an edit may lose a link to another group's shop. One to their own deleted shop still joins.
	theirs, err := wasTheirs(ctx, m.engine.Store.Reader, user, store.KindTarget, other)
	if !theirs || plan.Target(other) != nil {
		d.Settings = tree.Without(d.Settings, "same_as")
	}
	return d, err
}

// withoutOthers takes out of a shared definition the ids of what the user may not see.
func withoutOthers(user radar.User, plan *config.Plan, settings radar.Fields) radar.Fields {
	kinds := map[string]store.DefinitionKind{"group": store.KindGroup, "channels": store.KindChannel}
	for name, kind := range kinds {
		named := tree.Texts(settings.Get(name))
		seen := slices.DeleteFunc(slices.Clone(named), func(id string) bool { return plan.Share(user, kind, id) == config.NotTheirs })
		if len(seen) == 0 {
			settings = tree.Without(settings, name)
		} else if len(seen) < len(named) {
			settings = tree.Put(settings, name, radar.TextList(seen))
		}
	}
	return settings
}

func (m Manager) definition(ctx context.Context, kind store.DefinitionKind, id string) (Definition, error) {
	if kind == store.KindTarget {
		id = config.DefinitionOf(id)
	}
	stored, found, err := m.engine.Store.Definition(ctx, kind, id)
	switch {
	case err != nil:
		return Definition{}, err
	case !found && kind == store.KindSettings:
		return Definition{Definition: store.Definition{Kind: kind}}, nil
	case !found:
		return Definition{}, refusalOf(config.EditError{Kind: kind, ID: id, Reason: config.ErrNotFound})
	}
	settings, err := config.Settings(stored.Body)
	return Definition{Definition: stored, Settings: settings}, err
}

// NewID returns an id for a new target, group or channel, under which nothing is kept.
func (m Manager) NewID(ctx context.Context, user radar.User, kind store.DefinitionKind, settings radar.Fields) (string, error) {
	if err := Allow(user, SeeDefinitions); err != nil {
		return "", err
	}
	pool, err := m.freeIDs(ctx, user, kind)
	if err != nil {
		return "", err
	}
	slug := func(setting string) string { return ids.Slug(strings.ToLower(settings.Get(setting).String())) }
	if kind == store.KindTarget {
		return pool.Free(cmp.Or(slug("preset"), ids.FromAddress(settings.Get("url").String()))), nil
	}
	return pool.Free(cmp.Or(slug("name"), slug("type"), string(kind))), nil
}

func (m Manager) freeIDs(ctx context.Context, user radar.User, kind store.DefinitionKind) (*ids.Pool, error) {
	pool, err := ids.Load(ctx, m.engine.Store.Reader, kind)
	pool.Prefix = ids.PrefixOf(m.Home(user))
	return pool, err
}

// Change creates or replaces one definition outside the file.
type Change struct {
	Kind store.DefinitionKind
	// ID names the definition to replace. It is empty for a new one, and for the settings.
	ID string
	// Settings are spelled as in the file. A hidden secret stands for the stored one.
	Settings radar.Fields
	// Version, if set, is that of the definition that the user started from.
	Version string
}

// Save makes all of the changes or none, and returns the validator's warnings.
func (m Manager) Save(ctx context.Context, user radar.User, consent Consent, changes ...Change) (config.Mistakes, error) {
	if err := Allow(user, Edit); err != nil {
		return nil, err
	}
	edits, err := m.edits(ctx, user, originOf(user), changes)
	if err != nil {
		return nil, err
	}
	enlisting, err := m.enlisting(ctx, user, changes)
	if err != nil {
		return nil, err
	}
	return m.commit(ctx, user, consent, append(edits, enlisting...))
}

// enlisting returns the edits that add a new channel to those of its groups that list theirs, so that it gets their alerts.
func (m Manager) enlisting(ctx context.Context, user radar.User, changes []Change) (edits []config.Edit, err error) {
	if len(changes) != 1 || changes[0].Kind != store.KindChannel || changes[0].ID != "" {
		return nil, nil
	}
	channel := m.housed(user, changes[0])
	for _, id := range tree.Texts(channel.Get("group")) {
		group, err := m.editable(ctx, user, store.KindGroup, id, "")
		if err != nil && ReasonOf(err) == 0 {
			return nil, err
		}
		if err == nil && len(tree.Texts(group.Settings.Get("channels"))) > 0 {
			edits = append(edits, group.amended(tree.Extend(group.Settings, "channels", channel.Get("id").String())))
		}
	}
	return edits, nil
}

// Export returns the whole configuration as one file, with variables in place of its secrets.
func (m Manager) Export(ctx context.Context, user radar.User) (string, error) {
	if err := Allow(user, Oversee); err != nil {
		return "", err
	}
	definitions, err := m.engine.Store.Definitions(ctx)
	if err != nil {
		return "", err
	}
	return config.Export(definitions)
}

// Try returns the plan that some changes would give, as the user sees it, with the validator's warnings, and saves nothing.
func (m Manager) Try(ctx context.Context, user radar.User, changes ...Change) (*config.Plan, config.Mistakes, error) {
	if err := Allow(user, SeeDefinitions); err != nil {
		return nil, nil, err
	}
	plan, warnings, err := m.try(ctx, user, originOf(user), changes...)
	if err != nil {
		return nil, nil, err
	}
	return plan.For(user), warnings, nil
}

func (m Manager) try(ctx context.Context, user radar.User, origin string, changes ...Change) (*config.Plan, config.Mistakes, error) {
	edits, err := m.edits(ctx, user, origin, changes)
	if err != nil {
		return nil, nil, err
	}
	r, warnings, err := m.engine.Live.Revise(ctx, edits...)
	if err == nil {
		err = confine(ctx, m.engine.Store.Reader, user, r)
	}
	if err != nil {
		return nil, nil, refusalOf(err)
	}
	return r.After, warnings, nil
}

func originOf(user radar.User) string {
	if user.Trusted() {
		return store.OriginCommand
	}
	return store.OriginWeb
}

func (m Manager) edits(ctx context.Context, user radar.User, origin string, changes []Change) (edits []config.Edit, err error) {
	for _, change := range changes {
		old, err := m.replacedBy(ctx, user, change)
		if err != nil {
			return nil, err
		}
		settings, err := config.Restore(change.Kind, m.housed(user, change), old.Settings)
		if err != nil {
			return nil, err
		}
		// The version also keeps the secrets just restored from overwriting newer ones.
		edits = append(edits, config.Edit{
			Kind: change.Kind, ID: change.ID, Origin: origin, Version: old.Version(), Body: config.YAML(radar.Object(settings)),
			Author: author(user),
		})
	}
	return edits, nil
}

// replacedBy returns the definition that a change replaces, which is zero for a new one.
func (m Manager) replacedBy(ctx context.Context, user radar.User, change Change) (Definition, error) {
	switch {
	case change.Kind == store.KindSettings:
		return m.editable(ctx, user, change.Kind, store.OriginWeb, change.Version)
	case change.ID != "":
		return m.editable(ctx, user, change.Kind, change.ID, change.Version)
	default:
		return Definition{}, nil
	}
}

// editable returns a definition that is all the user's and not the file's, and that still has a version, unless that is empty.
func (m Manager) editable(ctx context.Context, user radar.User, kind store.DefinitionKind, id, version string) (Definition, error) {
	d, err := m.Definition(ctx, user, kind, id)
	if err != nil {
		return d, err
	}
	if d.Shared {
		return d, shared(kind, d.Name)
	}
	return d, d.checkEditable(version)
}

func (d Definition) checkEditable(version string) error {
	switch {
	case d.Origin == store.OriginFile:
		return refusalOf(config.EditError{Kind: d.Kind, ID: d.Name, Reason: config.ErrReadOnly})
	case version != "" && version != d.Version():
		return refusalOf(config.EditError{Kind: d.Kind, ID: d.Name, Reason: config.ErrStale})
	default:
		return nil
	}
}

// refusalOf words the refusal of an edit for people. Any other error stays as it is.
func refusalOf(err error) error {
	refused, ok := errors.AsType[config.EditError](err)
	if !ok {
		return err
	}
	subject := config.Mistake{Subject: config.Subject(refused.Kind, refused.ID)}.About()
	switch {
	case errors.Is(err, config.ErrNotFound):
		return refuse(Missing, "there is no %s", "没有%s", subject)
	case errors.Is(err, config.ErrExists):
		return refuse(Taken, "%s: the id is taken", "%s：ID 已被占用", subject)
	case errors.Is(err, config.ErrReadOnly):
		return refuse(InFile, "%s: it is defined in the configuration file, so change it there", "%s 写在配置文件里，请在文件中修改", subject)
	default:
		return refuse(Stale, "someone else changed it meanwhile, so nothing was saved; look at it again, and repeat the change",
			"别人恰好同时做了修改，因此没有保存；请重新查看后再试")
	}
}

// WholePageKeys are the settings that apply only while a target watches the text of a whole page.
var WholePageKeys = []string{"select", "exclude", "filters", "ignore_lines", "tolerance"}

// Inherited returns what a target with these settings takes from its template, its preset and the defaults, secrets concealed.
func (m Manager) Inherited(ctx context.Context, user radar.User, target radar.Fields) (radar.Fields, error) {
	if err := Allow(user, SeeDefinitions); err != nil {
		return nil, err
	}
	if use := target.Get("use").String(); !slices.Contains(m.engine.Plan().TemplatesFor(user), use) {
		target = tree.Without(target, "use")
	}
	inherited, err := m.inherited(ctx, target)
	return config.Conceal(store.KindTarget, store.OriginFile, inherited), err
}

func (m Manager) inherited(ctx context.Context, target radar.Fields) (radar.Fields, error) {
	var settings radar.Fields
	for _, origin := range []string{store.OriginFile, store.OriginWeb} {
		d, err := m.definition(ctx, store.KindSettings, origin)
		if err != nil {
			return nil, err
		}
		settings = tree.Merge(settings, d.Settings)
	}
	// The defaults for a whole page already leave other targets alone.
	defaults := tree.Without(settings.Get("defaults").Object(), WholePageKeys...)
	use := cmp.Or(target.Get("use").String(), defaults.Get("use").String())
	template := settings.Get("templates").Object().Get(use).Object()
	text, _ := preset.Target(tree.Merge(tree.Merge(target, template), defaults).Get("preset").String(), m.engine.Plan().Language)
	ready, err := config.Settings(text)
	return tree.Merge(tree.Merge(template, ready), defaults), err
}

// listIn returns a target's list setting as it applies: its own, which replaces the inherited one, or else that.
func (m Manager) listIn(ctx context.Context, target radar.Fields, name string) ([]string, error) {
	if slices.ContainsFunc(target, func(f radar.Field) bool { return f.Name == name }) {
		return tree.Texts(target.Get(name)), nil
	}
	inherited, err := m.inherited(ctx, target)
	return tree.Texts(inherited.Get(name)), err
}
