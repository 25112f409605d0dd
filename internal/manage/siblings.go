package manage

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// verdict is what new selectors would do to another target that shares them. The worse is the greater.
type verdict int

const (
	unchanged verdict = iota
	mended
	harmed
)

// placeFixes moves the fixes of a template's selectors into that template, unless they would harm any of its other targets.
// It tries them on so many of those at most. Only an admin changes a template; an editor's own targets each take the fixes.
func (m Manager) placeFixes(ctx context.Context, user radar.User, plan *config.Plan, repair *Repair, most int) error {
	fixes, err := m.inTemplate(ctx, repair.target, repair.Fixes)
	if err != nil {
		return err
	}
	shared := slices.DeleteFunc(slices.Clone(fixes), func(f Fix) bool { return f.Template == "" })
	if len(shared) == 0 {
		return nil
	}
	siblings, err := m.siblings(ctx, plan, repair.target)
	if err != nil {
		return err
	}
	siblings = slices.DeleteFunc(siblings, func(terms []*config.Target) bool { return terms[0].Share(user) != config.AllTheirs })
	harmless := user.Role == radar.Admin
	for _, terms := range siblings[:min(most, len(siblings))] {
		worst := unchanged
		for _, t := range terms {
			v, err := m.tryFixes(ctx, t, shared)
			if err != nil {
				return err
			}
			worst = max(worst, v)
		}
		harmless = harmless && worst != harmed
		if worst == mended && terms[0].Origin != store.OriginFile {
			repair.Mended = append(repair.Mended, terms...)
		}
	}
	if harmless {
		repair.Fixes = fixes
	} else {
		repair.spared = shared
	}
	return nil
}

// inTemplate returns the fixes, with the template on each one whose selector the target takes from it.
func (m Manager) inTemplate(ctx context.Context, t *config.Target, fixes []Fix) ([]Fix, error) {
	if t.Template == "" {
		return nil, nil
	}
	own, err := m.definition(ctx, store.KindTarget, t.ID)
	if err != nil {
		return nil, err
	}
	fixes = slices.Clone(fixes)
	for _, origin := range []string{store.OriginWeb, store.OriginFile} {
		settings, err := m.definition(ctx, store.KindSettings, origin)
		if err != nil {
			return nil, err
		}
		for i, fix := range fixes {
			// A file's target is stored with its template applied, so there only the selector's text can tell.
			inherits := t.Origin == store.OriginFile || selectorAt(own.Settings, fix.Path) == ""
			if inherits && fix.Old != "" && selectorAt(settings.Settings, fix.inTemplate(t.Template)) == fix.Old {
				fixes[i].Template = t.Template
				fixes[i].InFile = fix.InFile || origin == store.OriginFile
			}
		}
	}
	return fixes, nil
}

// siblings returns the other targets of a target's template, gathered by definition, the healthy first.
func (m Manager) siblings(ctx context.Context, plan *config.Plan, of *config.Target) ([][]*config.Target, error) {
	statuses, err := m.engine.Store.Statuses(ctx)
	if err != nil {
		return nil, err
	}
	var healthy, broken []*config.Target
	for _, t := range plan.Targets() {
		switch {
		case t.Template != of.Template || config.DefinitionOf(t.ID) == config.DefinitionOf(of.ID):
		case statuses[t.ID].Health == radar.HealthBroken:
			broken = append(broken, t)
		default:
			healthy = append(healthy, t)
		}
	}
	return radar.GroupBy(append(healthy, broken...), func(t *config.Target) string { return config.DefinitionOf(t.ID) }), nil
}

// harmedTerms tells of the other terms of a search that its repair would harm. They have no selectors of their own.
func (m Manager) harmedTerms(ctx context.Context, repair Repair) ([]radar.Phrase, error) {
	var names []string
	for _, t := range m.engine.Plan().Named(config.DefinitionOf(repair.target.ID)) {
		if t.ID == repair.target.ID {
			continue
		}
		v, err := m.tryFixes(ctx, t, repair.Fixes)
		if err != nil {
			return nil, err
		}
		if v == harmed {
			names = append(names, t.Name)
		}
	}
	if names == nil {
		return nil, nil
	}
	return []radar.Phrase{about(names, radar.Say(
		"will get the new selectors too, as terms of the same search, and these do not read the page as it was last seen",
		"属于同一个搜索，也会改用新的选择器，但新选择器无法读取上次抓取到的页面"))}, nil
}

// fixesFor returns the fixes that replace a selector that a target has.
func fixesFor(t *config.Target, fixes []Fix) (applicable []Fix) {
	rules := config.Spell(t.Rules)
	for _, fix := range fixes {
		if selectorAt(rules, fix.Path) == fix.Old {
			applicable = append(applicable, fix)
		}
	}
	return applicable
}

// tryFixes reads a target's stored reply with new selectors. Whatever cannot be shown to be harmless counts as harm.
func (m Manager) tryFixes(ctx context.Context, t *config.Target, fixes []Fix) (verdict, error) {
	var applicable []suggest.Fix
	for _, fix := range fixesFor(t, fixes) {
		applicable = append(applicable, fix.Fix)
	}
	if len(applicable) == 0 {
		return unchanged, nil
	}
	r, err := m.reading(ctx, t)
	if err != nil {
		return harmed, err
	}
	extractor, _ := extract.Compile(suggest.Apply(t.Rules, applicable))
	if !r.kept || extractor == nil {
		return harmed, nil
	}
	end, err := fetch.AwaitTurn(ctx, r.reply.Body)
	if err != nil {
		return harmed, err
	}
	defer end()
	fresh := extractor.Extract(r.reply.Document, r.reply.At)
	switch {
	case r.broken() && fresh.Defect.IsZero() && len(r.unread(t, fresh.Snapshot)) == 0:
		return mended, nil
	case !r.broken() && sameValues(fresh.Snapshot, t.Extractor.Extract(r.reply.Document, r.reply.At).Snapshot):
		return unchanged, nil
	default:
		return harmed, nil
	}
}

func sameValues(a, b radar.Snapshot) bool {
	sameRow := func(x, y radar.Item) bool { return x.Fields.Equal(y.Fields) }
	return a.Fields.Equal(b.Fields) && slices.EqualFunc(a.Items, b.Items, sameRow)
}
