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
func (m Manager) Definition(ctx context.Context, _ radar.User, kind store.DefinitionKind, id string) (Definition, error) {
	return m.definition(ctx, kind, id)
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
	return Definition{stored, settings}, err
}

// NewID returns an id for a new target, group or channel, under which nothing is kept.
func (m Manager) NewID(ctx context.Context, _ radar.User, kind store.DefinitionKind, settings radar.Fields) (string, error) {
	pool, err := ids.Load(ctx, m.engine.Store.Reader, kind)
	if err != nil {
		return "", err
	}
	slug := func(setting string) string { return ids.Slug(strings.ToLower(settings.Get(setting).String())) }
	if kind == store.KindTarget {
		return pool.Free(cmp.Or(slug("preset"), ids.FromAddress(settings.Get("url").String()))), nil
	}
	return pool.Free(cmp.Or(slug("name"), slug("type"), string(kind))), nil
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
	edits, err := m.edits(ctx, originOf(user), changes)
	if err != nil {
		return nil, err
	}
	return m.commit(ctx, consent, edits)
}

// Try returns the plan that some changes would give, with the validator's warnings, and saves nothing.
func (m Manager) Try(ctx context.Context, user radar.User, changes ...Change) (*config.Plan, config.Mistakes, error) {
	return m.try(ctx, originOf(user), changes...)
}

func (m Manager) try(ctx context.Context, origin string, changes ...Change) (*config.Plan, config.Mistakes, error) {
	edits, err := m.edits(ctx, origin, changes)
	if err != nil {
		return nil, nil, err
	}
	plan, warnings, err := m.engine.Live.Try(ctx, edits...)
	return plan, warnings, refusalOf(err)
}

func originOf(user radar.User) string {
	if user.Trusted() {
		return store.OriginCommand
	}
	return store.OriginWeb
}

func (m Manager) edits(ctx context.Context, origin string, changes []Change) (edits []config.Edit, err error) {
	for _, change := range changes {
		old, err := m.replacedBy(ctx, change)
		if err != nil {
			return nil, err
		}
		settings, err := config.Restore(change.Kind, change.Settings, old.Settings)
		if err != nil {
			return nil, err
		}
		// The version also keeps the secrets just restored from overwriting newer ones.
		edits = append(edits, config.Edit{
			Kind: change.Kind, ID: change.ID, Origin: origin, Version: old.Version(), Body: config.YAML(radar.Object(settings)),
		})
	}
	return edits, nil
}

// replacedBy returns the definition that a change replaces, which is zero for a new one.
func (m Manager) replacedBy(ctx context.Context, change Change) (Definition, error) {
	switch {
	case change.Kind == store.KindSettings:
		return m.editable(ctx, change.Kind, store.OriginWeb, change.Version)
	case change.ID != "":
		return m.editable(ctx, change.Kind, change.ID, change.Version)
	default:
		return Definition{}, nil
	}
}

// editable returns a definition that is not the file's, and that still has a version, unless that is empty.
func (m Manager) editable(ctx context.Context, kind store.DefinitionKind, id, version string) (Definition, error) {
	d, err := m.definition(ctx, kind, id)
	switch {
	case err != nil:
		return d, err
	case d.Origin == store.OriginFile:
		return d, refusalOf(config.EditError{Kind: kind, ID: d.Name, Reason: config.ErrReadOnly})
	case version != "" && version != d.Version():
		return d, refusalOf(config.EditError{Kind: kind, ID: id, Reason: config.ErrStale})
	default:
		return d, nil
	}
}

// commit is the way by which the actions change the plan. Known are consequences that the plans would not show.
func (m Manager) commit(ctx context.Context, consent Consent, edits []config.Edit, known ...radar.Phrase) (config.Mistakes, error) {
	review := func(ctx context.Context, tx store.Tx, r config.Revision) error {
		before, after := r.Before, r.After
		inherited, err := inheritances(ctx, tx.Reader, r)
		if err != nil {
			return err
		}
		stranded, err := strandedAlerts(ctx, tx.Reader, before, after)
		if err != nil {
			return err
		}
		if err := consent.check(slices.Concat(known, consequencesOf(r, edits), inherited, stranded)); err != nil {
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

// Inherited returns what a target with these settings takes from its template, its preset and the defaults.
func (m Manager) Inherited(ctx context.Context, _ radar.User, target radar.Fields) (radar.Fields, error) {
	return m.inherited(ctx, target)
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
