package config

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// The reasons, beside Mistakes, for which an edit is refused.
var (
	ErrNotFound = errors.New("there is no such definition")
	ErrExists   = errors.New("the id is taken")
	ErrReadOnly = errors.New("it is defined in the configuration file, so change it there")
	ErrStale    = errors.New("someone else changed it meanwhile")
)

// Edit creates, replaces or removes one definition outside the file.
type Edit struct {
	Kind store.DefinitionKind
	// ID names the definition to replace or remove; it is empty to create one. Settings need none.
	ID string
	// Body is YAML or JSON as the file spells it; empty to remove. Variables in it are not expanded.
	Body string
	// Settings, if not empty, stand in place of Body.
	Settings radar.Fields
	Origin   string
	// Version, if set, is that of the definition that the editor started from.
	Version string
	// Author, if set, can name only the groups, channels and templates that are theirs. Others do not exist for them.
	Author *radar.User
	// Restores, if set, names the earlier version that this is, for the audit trail.
	Restores radar.Phrase
}

// Version identifies the present text of a definition, so that two editors do not overwrite each other.
func Version(d store.Definition) string { return fingerprint(d.Body) }

// EditError is the refusal of one edit, for one of the reasons above.
type EditError struct {
	Kind   store.DefinitionKind
	ID     string
	Reason error
}

func (e EditError) Error() string { return Subject(e.Kind, e.ID) + ": " + e.Reason.Error() }

func (e EditError) Unwrap() error { return e.Reason }

// Review sees what some edits make of the plan, in the transaction that saves them. An error stops them.
type Review func(ctx context.Context, tx store.Tx, r Revision) error

// Save makes all of the edits or none. It returns the warnings about what was saved.
func (l *Live) Save(ctx context.Context, edits ...Edit) (Mistakes, error) {
	return l.SaveReviewed(ctx, nil, edits...)
}

// SaveReviewed is Save for edits that must pass a review.
func (l *Live) SaveReviewed(ctx context.Context, review Review, edits ...Edit) (Mistakes, error) {
	const few = 100
	slow := len(edits) > few || slices.ContainsFunc(edits, func(e Edit) bool { return e.Kind != store.KindTarget })
	compile := func(plan *Plan) (*draft, error) { return plan.edit(edits) }
	d, err := l.save(ctx, saving{compile: compile, slow: slow, write: l.store.Write, review: review})
	if err != nil {
		return nil, err
	}
	return d.warnings, nil
}

// Try returns the plan that the edits would give, and saves nothing.
func (l *Live) Try(ctx context.Context, edits ...Edit) (*Plan, Mistakes, error) {
	r, warnings, err := l.Revise(ctx, edits...)
	return r.After, warnings, err
}

// Revise is Try for edits that must pass a review.
func (l *Live) Revise(ctx context.Context, edits ...Edit) (Revision, Mistakes, error) {
	if err := l.Refresh(ctx); err != nil {
		return Revision{}, nil, err
	}
	d, err := l.Plan().edit(edits)
	if err != nil {
		return Revision{}, nil, err
	}
	return d.Revision, d.warnings, nil
}

// Checker returns a function that validates a new target by itself. It returns the target, or a search's first term.
// Those with the same rules share their Extraction, with each other and with the plan's.
func (p *Plan) Checker() func(Edit) (*Target, Mistakes) {
	c := newCompiler(p)
	unstored := &store.Definition{}
	return func(edit Edit) (*Target, Mistakes) {
		e, mistakes := edit.entry(store.Definition{})
		if len(mistakes) > 0 {
			return nil, mistakes
		}
		e.stored = unstored
		c.mistakes, c.warnings = nil, nil
		if targets := c.targets(e); len(c.mistakes) == 0 {
			return targets[0], nil
		}
		return nil, c.mistakes
	}
}

// edit compiles some edits, and what rests on them.
func (p *Plan) edit(edits []Edit) (*draft, error) {
	gone, added, err := p.changesOf(edits)
	if err != nil {
		return nil, err
	}
	d := newDraft(p)
	if err := d.revise(gone, added); err != nil {
		return nil, err
	}
	if len(d.warnings) > 0 {
		edited := map[string]bool{}
		for k := range d.edited {
			edited[Subject(k.kind, k.name)] = true
		}
		d.warnings = slices.DeleteFunc(d.warnings, func(m Mistake) bool { return !edited[m.Subject] })
	}
	return d, d.pinLogins()
}

// changesOf returns the definitions that some edits remove or replace, and those that they add.
func (p *Plan) changesOf(edits []Edit) (gone []key, added []entry, err error) {
	// Beyond so many, trees are not kept until they are compiled, but read again.
	const keptTrees = 1000
	// Positions outside the file start far up, so that the file's come first however many it gains.
	position := max(1<<24, p.last)
	// latest holds the place in added of each definition so far. Of two edits of one, the later counts.
	latest := make(map[key]int, len(edits))
	added = make([]entry, 0, len(edits))
	for _, edit := range edits {
		if edit.Kind == store.KindSettings {
			edit.ID, edit.Origin = store.OriginWeb, store.OriginWeb
		}
		var old store.Definition
		known := p.definition(edit.Kind, edit.ID)
		if known != nil {
			old = *known
			gone = append(gone, keyOf(known))
		}
		if err := edit.allowed(old, known != nil); err != nil {
			return nil, nil, EditError{edit.Kind, edit.ID, err}
		}
		if i, again := latest[keyOf(&old)]; again {
			added[i] = entry{}
		}
		if edit.removes() {
			continue
		}
		e, mistakes := edit.entry(old)
		if len(mistakes) > 0 {
			return nil, nil, mistakes
		}
		position++
		definition, err := e.definition(cmp.Or(old.Position, position))
		if err != nil {
			return nil, nil, err
		}
		_, twice := latest[keyOf(&definition)]
		taken := twice || p.definition(e.kind, definition.Name) != nil
		if known == nil && taken && definition.Name != "" {
			return nil, nil, EditError{e.kind, definition.Name, ErrExists}
		}
		e.stored = &definition
		if len(edits) > keptTrees {
			e.node = nil
		}
		if edit.ID == "" { // otherwise they may lack it
			e.settings = edit.Settings
		}
		latest[keyOf(&definition)] = len(added)
		added = append(added, e)
	}
	return gone, slices.DeleteFunc(added, func(e entry) bool { return e.stored == nil }), nil
}

func (edit Edit) removes() bool { return edit.Body == "" && len(edit.Settings) == 0 }

func (edit Edit) allowed(old store.Definition, exists bool) error {
	switch {
	case !exists && (edit.removes() || edit.ID != "" && edit.Kind != store.KindSettings):
		return ErrNotFound
	case old.Origin == store.OriginFile:
		return ErrReadOnly
	case edit.Version != "" && edit.Version != Version(old):
		return ErrStale
	default:
		return nil
	}
}

// entry reads the body of an edit that replaces old, which is zero for a new definition.
func (edit Edit) entry(old store.Definition) (entry, Mistakes) {
	var p parser
	n := p.read(edit.Settings, edit.Body)
	switch id := textOf(n, "id"); {
	case n == nil:
	case edit.Kind == store.KindSettings:
		for _, forbidden := range []*yaml.Node{member(member(n, "fetch"), "allow_private"), member(member(n, "fetch"), "browser"), member(n, "defaults")} {
			if forbidden != nil {
				p.fail(forbidden, "fetch.browser, fetch.allow_private and defaults can only be set in the configuration file",
					"fetch.browser、fetch.allow_private 和 defaults 只能在配置文件中设置")
			}
		}
	case edit.ID != "" && id == "":
		n = overlay(mapping(scalar("id"), scalar(edit.ID)), n)
	case edit.ID != "" && id != edit.ID:
		p.mistakes = append(p.mistakes, Mistake{Path: []string{"id"}, Phrase: radar.Say("the id cannot change, since the history is kept under it",
			"id 不能修改，因为历史记录保存在它名下")})
	}
	if len(p.mistakes) > 0 {
		return entry{}, p.mistakes
	}
	// What was typed on the command line stays trusted for as long as it points where it did.
	if trusted(old.Origin) && sameDestination(p.parse([]byte(old.Body)), n) {
		edit.Origin = old.Origin
	}
	return entry{kind: edit.Kind, origin: edit.Origin, node: n, fresh: true, author: edit.Author}, nil
}

func sameDestination(a, b *yaml.Node) bool {
	for _, key := range []string{"url", "proxy", "method", "body", "use", "preset", "browser"} {
		if textOf(a, key) != textOf(b, key) {
			return false
		}
	}
	return valueOf(member(a, "steps")).Equal(valueOf(member(b, "steps")))
}
