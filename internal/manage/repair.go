package manage

import (
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

// Repair is new selectors for a broken target.
type Repair struct {
	// Fixes is empty if the target is not broken, or nothing was found. Why then says which.
	Fixes []Fix
	Why   radar.Phrase
	// Missing names the lost fields that the fixes do not bring back.
	Missing []string
	// Mended are the other broken targets of the same template that the fixes mend too.
	Mended []*config.Target

	target *config.Target
	// spared are the fixes that would harm others if the template took them, so each mended target takes them itself.
	spared []Fix
}

// Fix is one selector to replace, and where it is written.
type Fix struct {
	suggest.Fix
	// Reads is what the new selector reads in the latest reply, and Last what the old one last read.
	Reads, Last Sample
	// Template is set if the selector is changed in that template rather than in the target.
	Template string
	// InFile is true if the selector is written in the configuration file, which the radar never edits.
	InFile bool
}

// Setting spells the fix's path, such as fields.price.
func (f Fix) Setting() string { return strings.Join(f.Path, ".") }

// InFile reports whether any of the selectors is in the configuration file.
func (r Repair) InFile() bool {
	return slices.ContainsFunc(r.Fixes, func(f Fix) bool { return f.InFile })
}

// News says that the repair was made, and whether it was whole.
func (r Repair) News() radar.Phrase {
	news := radar.Say("Repaired. The next scan compares with the last good values.", "已修复，下次扫描将与上次的正常值比较。")
	if len(r.Missing) > 0 {
		news = radar.Say("Only partly mended. %s", "只解决了一部分。%s", r.Lacks())
	}
	if len(r.Mended) == 0 {
		return news
	}
	return radar.Say("%s The same selectors mend %s.", "%s同时修复了 %s。", news, listed(namesOf(r.Mended)))
}

// Lines spells the new selectors as they would stand in the file.
func (r Repair) Lines() string {
	var file radar.Fields
	own := radar.Fields{{Name: "id", Value: radar.Text(config.DefinitionOf(r.target.ID))}}
	for _, fix := range r.Fixes {
		if fix.Template != "" {
			file = withSelector(file, fix.inTemplate(fix.Template), fix.New)
		} else {
			own = withSelector(own, fix.Path, fix.New)
		}
	}
	if len(own) > 1 {
		file.Set("targets", radar.List([]radar.Value{radar.Object(own)}))
	}
	return config.YAML(radar.Object(file))
}

func (f Fix) inTemplate(name string) []string {
	return slices.Concat([]string{"templates", name}, f.Path)
}

// ProposeRepair looks for a broken target's last good values in its latest reply, and changes nothing.
func (m Manager) ProposeRepair(ctx context.Context, user radar.User, id string) (Repair, error) {
	// A page shows this whenever it is drawn, so it tries only some of a template's other targets, the healthy first.
	const sample = 20
	return m.proposeRepair(ctx, user, id, sample)
}

func (m Manager) proposeRepair(ctx context.Context, user radar.User, id string, siblings int) (repair Repair, err error) {
	if err := Allow(user, Read); err != nil {
		return repair, err
	}
	plan, t, err := m.target(user, id)
	if err != nil {
		return repair, err
	}
	r, err := m.reading(ctx, t)
	if err != nil || !r.broken() {
		return Repair{Why: radar.Say("it is not broken", "该目标没有损坏")}, err
	}
	if !May(user, SeeDefinitions) || t.Share(user) != config.AllTheirs {
		return Repair{Why: radar.Say("only an admin, or an editor of all its groups, can repair it", "只有管理员或其所有分组的编辑者才能修复")}, nil
	}
	before, _, err := m.engine.Store.LatestReply(ctx, r.status.Row, false)
	if err != nil {
		return repair, err
	}
	repair.target = t
	err = r.inTurn(ctx, func() { repair.Fixes, repair.Missing = findFixes(t, r, before.Document) })
	if err == nil {
		err = panics.Catch(func() error { return m.placeFixes(ctx, user, plan, &repair, siblings) })
	}
	switch {
	case panics.Caught(err):
		return Repair{Why: radar.Explain(err)}, nil
	case len(repair.Fixes) == 0:
		repair.Why = radar.Join(radar.Say("its last values are not on the new page", "在新页面中找不到上次的值"), r.status.Error)
	}
	return repair, err
}

// Repair saves the proposed selectors and has the target scanned. The history stays,
// and the scan compares with the last good values. A repair that is refused is returned too.
func (m Manager) Repair(ctx context.Context, user radar.User, id string, consent Consent) (Repair, error) {
	if _, err := m.ownTargets(user, id); err != nil {
		return Repair{}, err
	}
	repair, err := m.proposeRepair(ctx, user, id, m.engine.Plan().Count())
	switch {
	case err != nil:
		return repair, err
	case len(repair.Fixes) == 0:
		return repair, refuse(Unfit, "no repair to propose: %s", "没有可用的修复：%s", repair.Why)
	case repair.InFile():
		return repair, refuse(InFile, "the selectors are in the configuration file, so change them there", "选择器写在配置文件里，请在文件中修改")
	}
	edits, err := m.repairEdits(ctx, repair)
	if err != nil {
		return repair, err
	}
	doubts, err := m.harmedTerms(ctx, repair)
	if err != nil {
		return repair, err
	}
	if _, err := m.commit(ctx, user, consent, edits, doubts...); err != nil {
		return repair, err
	}
	_, err = m.ScanNow(ctx, user, append(IDs(repair.Mended), id))
	return repair, err
}

// repairEdits writes each fix into the template, or else into the target and each other one that it mends.
func (m Manager) repairEdits(ctx context.Context, repair Repair) (edits []config.Edit, err error) {
	general, err := m.definition(ctx, store.KindSettings, store.OriginWeb)
	if err != nil {
		return nil, err
	}
	var own []Fix
	settings := general.Settings
	for _, fix := range repair.Fixes {
		if fix.Template == "" {
			own = append(own, fix)
		} else {
			settings = withSelector(settings, fix.inTemplate(fix.Template), fix.New)
		}
	}
	if len(own) < len(repair.Fixes) {
		edits = append(edits, general.amended(settings))
	}
	targets := append([]*config.Target{repair.target}, repair.Mended...)
	for _, terms := range radar.GroupBy(targets, func(t *config.Target) string { return config.DefinitionOf(t.ID) }) {
		fixes := own
		if terms[0] != repair.target {
			fixes = fixesFor(terms[0], repair.spared)
		}
		if len(fixes) == 0 {
			continue
		}
		d, err := m.definition(ctx, store.KindTarget, terms[0].ID)
		if err != nil {
			return nil, err
		}
		inherited, err := m.inherited(ctx, d.Settings)
		if err != nil {
			return nil, err
		}
		settings := d.Settings
		for _, fix := range fixes {
			settings = overriding(settings, inherited, fix.Fix)
		}
		edits = append(edits, d.amended(settings))
	}
	return edits, nil
}

// overriding gives a target a selector of its own. A bare one would replace an inherited field's other options.
func overriding(own, inherited radar.Fields, fix suggest.Fix) radar.Fields {
	path := fix.Path
	if valueAt(own, path).IsNull() && valueAt(inherited, path).Kind() == radar.ObjectValue {
		path = slices.Concat(path, []string{"select"})
	}
	return withSelector(own, path, fix.New)
}

func valueAt(settings radar.Fields, path []string) radar.Value {
	v := radar.Object(settings)
	for _, name := range path {
		v = v.Object().Get(name)
	}
	return v
}

// selectorAt returns the selector at a path, be it bare or among a field's options.
func selectorAt(settings radar.Fields, path []string) string {
	v := valueAt(settings, path)
	if v.Kind() == radar.ObjectValue {
		v = v.Object().Get("select")
	}
	return v.String()
}

// withSelector sets the selector at a path, and keeps a field's other options.
func withSelector(settings radar.Fields, path []string, selector string) radar.Fields {
	settings = slices.Clone(settings)
	switch inner := settings.Get(path[0]); {
	case len(path) > 1:
		settings.Set(path[0], radar.Object(withSelector(inner.Object(), path[1:], selector)))
	case inner.Kind() == radar.ObjectValue:
		settings.Set(path[0], radar.Object(withSelector(inner.Object(), []string{"select"}, selector)))
	default:
		settings.Set(path[0], radar.Text(selector))
	}
	return settings
}
