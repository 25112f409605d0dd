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
	Body   string
	Origin string
	// Version, if set, is that of the definition that the editor started from.
	Version string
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

// Review sees the plan before and after some edits, in the transaction that saves them. An error stops them.
type Review func(ctx context.Context, tx store.Tx, before, after *Plan) error

// Save makes all of the edits or none. It returns the warnings about what was saved.
func (l *Live) Save(ctx context.Context, edits ...Edit) (Mistakes, error) {
	return l.SaveReviewed(ctx, func(context.Context, store.Tx, *Plan, *Plan) error { return nil }, edits...)
}

// SaveReviewed is Save for edits that must pass a review.
func (l *Live) SaveReviewed(ctx context.Context, review Review, edits ...Edit) (warnings Mistakes, err error) {
	err = l.change(ctx, func(ctx context.Context, tx store.Tx, stored []store.Definition) (*Plan, error) {
		d, err := draft(stored, edits)
		if err != nil {
			return nil, err
		}
		before, err := l.planOf(ctx, tx, stored)
		if err != nil {
			return nil, err
		}
		if err := review(ctx, tx, before, d.plan); err != nil {
			return nil, err
		}
		warnings = d.warnings
		return d.plan, tx.ChangeDefinitions(ctx, d.put, d.removed)
	})
	return warnings, err
}

// planOf returns the plan in force, unless another process has changed the stored definitions since.
func (l *Live) planOf(ctx context.Context, tx store.Tx, stored []store.Definition) (*Plan, error) {
	generation, err := tx.Generation(ctx)
	if err != nil {
		return nil, err
	}
	if plan := l.Plan(); plan != nil && plan.Generation == generation {
		return plan, nil
	}
	plan, err := compileStored(stored)
	if err != nil {
		return nil, err
	}
	return plan, plan.recall(ctx, tx.Reader)
}

// Try returns the plan that the edits would give, and saves nothing.
func (l *Live) Try(ctx context.Context, edits ...Edit) (*Plan, Mistakes, error) {
	stored, err := l.store.Definitions(ctx)
	if err != nil {
		return nil, nil, err
	}
	d, err := draft(stored, edits)
	return d.plan, d.warnings, err
}

type drafted struct {
	plan         *Plan
	warnings     Mistakes
	put, removed []store.Definition
}

func draft(stored []store.Definition, edits []Edit) (d drafted, err error) {
	entries, err := parseStored(stored)
	if err != nil {
		return d, err
	}
	type id struct {
		kind store.DefinitionKind
		name string
	}
	index := map[id]int{}
	// Positions outside the file start far up, so that the file's come first however many it gains.
	position := 1 << 24
	for i, definition := range stored {
		index[id{definition.Kind, definition.Name}], position = i, max(position, definition.Position+1)
	}
	touched := map[string]bool{}
	for _, edit := range edits {
		if edit.Kind == store.KindSettings {
			edit.ID, edit.Origin = store.OriginWeb, store.OriginWeb
		}
		i, exists := index[id{edit.Kind, edit.ID}]
		var old store.Definition
		if exists = exists && i < len(stored); exists {
			old = stored[i]
			entries[i].node = nil
		}
		if err := edit.allowed(old, exists); err != nil {
			return d, EditError{edit.Kind, edit.ID, err}
		}
		if edit.Body == "" {
			d.removed = append(d.removed, old)
			continue
		}
		e, err := edit.entry(old)
		if err != nil {
			return d, err
		}
		position++
		definition, err := e.definition(cmp.Or(old.Position, position))
		if err != nil {
			return d, err
		}
		if _, taken := index[id{e.kind, definition.Name}]; taken && !exists && definition.Name != "" {
			return d, EditError{e.kind, definition.Name, ErrExists}
		}
		if !exists {
			i, entries = len(entries), append(entries, entry{})
		}
		entries[i], index[id{e.kind, definition.Name}], d.put = e, i, append(d.put, definition)
		touched[Subject(e.kind, definition.Name)] = true
	}
	c := compile(slices.DeleteFunc(entries, func(e entry) bool { return e.node == nil }))
	if len(c.mistakes) > 0 {
		return d, c.mistakes
	}
	d.plan, d.warnings = c.plan, slices.DeleteFunc(c.warnings, func(m Mistake) bool { return !touched[m.Subject] })
	return d, nil
}

func (edit Edit) allowed(old store.Definition, exists bool) error {
	switch {
	case !exists && (edit.Body == "" || edit.ID != "" && edit.Kind != store.KindSettings):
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
func (edit Edit) entry(old store.Definition) (entry, error) {
	var p parser
	n := p.parse([]byte(edit.Body))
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
	return entry{kind: edit.Kind, origin: edit.Origin, node: n, fresh: true}, nil
}

func sameDestination(a, b *yaml.Node) bool {
	for _, key := range []string{"url", "proxy", "method", "body", "use", "preset", "browser"} {
		if textOf(a, key) != textOf(b, key) {
			return false
		}
	}
	return valueOf(member(a, "steps")).Equal(valueOf(member(b, "steps")))
}
