package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Repair is new selectors for a broken target.
type Repair struct {
	// Fixes is empty if the target is not broken, or nothing was found. Why then says which.
	Fixes []Fix
	Why   radar.Phrase

	target *config.Target
}

// Fix is one selector to replace, and where it is written.
type Fix struct {
	suggest.Fix
	// Template is set if the selector comes from that template rather than from the target.
	Template string
	// InFile is true if the selector is written in the configuration file, which the radar never edits.
	InFile bool
}

// Setting spells the fix's path, such as fields.price.
func (f Fix) Setting() string { return strings.Join(f.Path, ".") }

// ErrInFile is Apply's answer when a selector has to be changed in the configuration file.
var ErrInFile = errors.New("the selectors are in the configuration file, so change them there")

// ProposeRepair looks for a broken target's last good values in its latest reply.
func ProposeRepair(ctx context.Context, s *store.Store, t *config.Target) (Repair, error) {
	r := Repair{target: t, Why: radar.Say("it is not broken", "该目标没有损坏")}
	status, _, err := s.Status(ctx, t.ID)
	if err != nil || status.Health != radar.HealthBroken {
		return r, err
	}
	reply, _, err := s.LatestReply(ctx, status.Row, true)
	if err != nil {
		return r, err
	}
	state, _, err := s.State(ctx, status.Row)
	if err != nil {
		return r, err
	}
	own, _, err := settingsOf(ctx, s, store.KindTarget, config.DefinitionOf(t.ID))
	if err != nil {
		return r, err
	}
	inFile, _, err := settingsOf(ctx, s, store.KindSettings, store.OriginFile)
	if err != nil {
		return r, err
	}
	inWeb, _, err := settingsOf(ctx, s, store.KindSettings, store.OriginWeb)
	if err != nil {
		return r, err
	}
	for _, found := range suggest.Repair(reply.Document, t.Rules, state.Snapshot, reply.At) {
		fix := Fix{Fix: found, InFile: t.Origin == store.OriginFile}
		// A file's target is stored with its template applied, so there only the selector's text can tell.
		if inherited := fix.InFile || selectorAt(own, fix.Path) == ""; inherited && t.Template != "" && fix.Old != "" {
			path := slices.Concat([]string{"templates", t.Template}, fix.Path)
			if selectorAt(inFile, path) == fix.Old {
				fix.Template, fix.InFile = t.Template, true
			} else if selectorAt(inWeb, path) == fix.Old {
				fix.Template = t.Template
			}
		}
		r.Fixes = append(r.Fixes, fix)
	}
	if r.Why = (radar.Phrase{}); len(r.Fixes) == 0 {
		r.Why = radar.Join(radar.Say("its last values are not on the new page", "在新页面中找不到上次的值"), status.Error)
	}
	return r, nil
}

// InFile reports whether any of the selectors is in the configuration file.
func (r Repair) InFile() bool {
	return slices.ContainsFunc(r.Fixes, func(f Fix) bool { return f.InFile })
}

// Lines spells the new selectors as they would stand in the file.
func (r Repair) Lines() string {
	var templates, own radar.Fields
	for _, fix := range r.Fixes {
		if fix.Template != "" {
			templates = withSelector(templates, append([]string{fix.Template}, fix.Path...), fix.New)
		} else {
			own = withSelector(own, fix.Path, fix.New)
		}
	}
	var file radar.Fields
	if templates != nil {
		file.Set("templates", radar.Object(templates))
	}
	if own != nil {
		file.Set("targets", radar.List([]radar.Value{radar.Object(append(radar.Fields{{Name: "id", Value: radar.Text(config.DefinitionOf(r.target.ID))}}, own...))}))
	}
	return config.YAML(radar.Object(file))
}

// Apply saves the new selectors and has the target scanned. The history stays,
// and the scan compares with the last good values.
func (r Repair) Apply(ctx context.Context, live *config.Live, s *store.Store) error {
	switch {
	case len(r.Fixes) == 0:
		return r.Why.Err()
	case r.InFile():
		return ErrInFile
	}
	var edits []config.Edit
	for _, fixes := range radar.GroupBy(r.Fixes, func(f Fix) string { return f.Template }) {
		edit, prefix := config.Edit{Kind: store.KindTarget, ID: config.DefinitionOf(r.target.ID), Origin: r.target.Origin}, []string(nil)
		if fixes[0].Template != "" {
			edit, prefix = config.Edit{Kind: store.KindSettings, ID: store.OriginWeb}, []string{"templates", fixes[0].Template}
		}
		settings, version, err := settingsOf(ctx, s, edit.Kind, edit.ID)
		if err != nil {
			return err
		}
		for _, fix := range fixes {
			settings = withSelector(settings, slices.Concat(prefix, fix.Path), fix.New)
		}
		edit.Body, edit.Version = config.YAML(radar.Object(settings)), version
		edits = append(edits, edit)
	}
	if _, err := live.Save(ctx, edits...); err != nil {
		return err
	}
	return s.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.ScanNow(ctx, r.target.ID) })
}

func settingsOf(ctx context.Context, s *store.Store, kind store.DefinitionKind, name string) (settings radar.Fields, version string, err error) {
	definition, _, err := s.Definition(ctx, kind, name)
	if err != nil {
		return nil, "", err
	}
	settings, err = config.Settings(definition.Body)
	return settings, config.Version(definition), err
}

// selectorAt returns the selector at a path, be it bare or among a field's options.
func selectorAt(settings radar.Fields, path []string) string {
	v := radar.Object(settings)
	for _, name := range path {
		v = v.Object().Get(name)
	}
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
