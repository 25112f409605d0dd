package store

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// DefinitionKind says what a Definition defines.
type DefinitionKind string

// The kinds of definition. Those of KindSettings are named by their origin.
const (
	KindSettings DefinitionKind = "settings"
	KindChannel  DefinitionKind = "channel"
	KindGroup    DefinitionKind = "group"
	KindTarget   DefinitionKind = "target"
)

// The origins of a definition. Only those of the file are read-only elsewhere.
const (
	OriginFile    = "file"
	OriginCommand = "command"
	OriginWeb     = "web"
	OriginImport  = "import"
)

// Definition is one part of the plan, as YAML. The file's targets have their
// defaults, template and variables applied; all others are as they were written.
type Definition struct {
	Kind     DefinitionKind
	Name     string
	Origin   string
	Position int
	Body     string
}

const selectDefinition = `SELECT kind, name, origin, position, body FROM definitions`

func definitionColumns(d *Definition) []any {
	return list(&d.Kind, &d.Name, &d.Origin, &d.Position, &d.Body)
}

// Generation rises with every change to the definitions.
func (r Reader) Generation(ctx context.Context) (generation int64, err error) {
	_, err = r.one(ctx, `SELECT value FROM counters WHERE name = 'plan'`, nil, &generation)
	return generation, err
}

// Definitions returns the whole plan, each kind in the order it was written.
func (r Reader) Definitions(ctx context.Context) ([]Definition, error) {
	return all(ctx, r.statements, selectDefinition+` ORDER BY kind, position, name`, nil, definitionColumns)
}

// Definition returns one part of the plan.
func (r Reader) Definition(ctx context.Context, kind DefinitionKind, name string) (d Definition, found bool, err error) {
	found, err = r.one(ctx, selectDefinition+` WHERE kind = $1 AND name = $2`, list(kind, name), definitionColumns(&d)...)
	return d, found, err
}

// ReplaceDefinitions makes wanted the definitions of one origin.
func (tx Tx) ReplaceDefinitions(ctx context.Context, origin string, wanted []Definition) error {
	stored, err := all(ctx, tx.statements, selectDefinition+` WHERE origin = $1`, list(origin), definitionColumns)
	if err != nil {
		return err
	}
	left := make(map[Definition]Definition, len(stored))
	for _, d := range stored {
		left[Definition{Kind: d.Kind, Name: d.Name}] = d
	}
	var put []Definition
	for _, d := range wanted {
		id := Definition{Kind: d.Kind, Name: d.Name}
		if left[id] != d {
			put = append(put, d)
		}
		delete(left, id)
	}
	return tx.ChangeDefinitions(ctx, put, slices.Collect(maps.Values(left)))
}

// NewTarget is the definition of a target that is not in the plan, with what people call it, unless that is its id.
type NewTarget struct {
	*Definition
	Title string
}

// ChangeDefinitions stores some definitions and removes others. A new or edited
// target falls due at once, and a scan of it that is in progress will lose.
// Targets that are known to be new are stored much faster as added.
func (tx Tx) ChangeDefinitions(ctx context.Context, put, removed []Definition, added ...NewTarget) error {
	count := len(put) + len(removed) + len(added)
	if count == 0 {
		return nil
	}
	for _, d := range removed {
		if err := tx.run(ctx, `DELETE FROM definitions WHERE kind = $1 AND name = $2`, d.Kind, d.Name); err != nil {
			return err
		}
	}
	for _, d := range put {
		if err := tx.define(ctx, d); err != nil {
			return err
		}
	}
	if err := tx.addTargets(ctx, added); err != nil {
		return err
	}
	var about []Definition
	if count <= largestStep {
		about = slices.Concat(put, removed)
		for _, t := range added {
			about = append(about, *t.Definition)
		}
	}
	if err := tx.step(ctx, planCounter, about...); err != nil {
		return err
	}
	return tx.step(ctx, scheduleCounter, about...)
}

const dueAtOnce = `revision = targets.revision + 1, due_at = 0, not_before = 0`

func (tx Tx) addTargets(ctx context.Context, added []NewTarget) error {
	const perStatement = 32
	for some := range slices.Chunk(added, perStatement) {
		var definitions, targets []any
		for _, t := range some {
			definitions = append(definitions, t.Kind, t.Name, t.Origin, t.Position, t.Body)
			targets = append(targets, t.Name, text(t.Title))
		}
		err := tx.run(ctx, `INSERT INTO definitions (kind, name, origin, position, body) VALUES `+placeholders(len(some), 5), definitions...)
		if err != nil {
			return err
		}
		err = tx.run(ctx, `INSERT INTO targets (name, title) VALUES `+placeholders(len(some), 2)+
			` ON CONFLICT (name) DO UPDATE SET title = excluded.title, `+dueAtOnce, targets...)
		if err != nil {
			return err
		}
	}
	return nil
}

// placeholders spells rows of parameters, such as ($1, $2), ($3, $4).
func placeholders(rows, columns int) string {
	all := make([]string, rows)
	row := make([]string, columns)
	for i := range all {
		for j := range row {
			row[j] = "$" + strconv.Itoa(i*columns+j+1)
		}
		all[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return strings.Join(all, ", ")
}

func (tx Tx) define(ctx context.Context, d Definition) error {
	old, _, err := tx.Definition(ctx, d.Kind, d.Name)
	if err != nil {
		return err
	}
	err = tx.run(ctx, `INSERT INTO definitions (kind, name, origin, position, body) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (kind, name) DO UPDATE SET origin = excluded.origin, position = excluded.position, body = excluded.body`, d.Kind, d.Name, d.Origin, d.Position, d.Body)
	switch {
	case err != nil || old.Body == d.Body:
		return err
	case d.Kind == KindTarget:
		return tx.run(ctx, `INSERT INTO targets (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET `+dueAtOnce, d.Name)
	case d.Kind == KindChannel:
		return tx.run(ctx, `INSERT INTO channels (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET blocked_until = 0`, d.Name)
	case d.Kind == KindGroup:
		// Items may have arrived while the group had no keywords, so its baseline is made anew.
		return tx.run(ctx, `DELETE FROM scorings WHERE group_name = $1`, d.Name)
	default:
		return nil
	}
}

// Title returns what people last called a target or a channel; nothing, if that is its id.
func (r Reader) Title(ctx context.Context, kind DefinitionKind, id string) (title string, err error) {
	_, err = r.one(ctx, `SELECT title FROM `+tableOf[kind]+` WHERE name = $1`, list(id), &title)
	return title, err
}
