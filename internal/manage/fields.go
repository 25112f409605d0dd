package manage

import (
	"context"
	"maps"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// refuseUnknownField refuses a bare name, or the start of a path, that no rule, value or recent event of some targets has.
func (m Manager) refuseUnknownField(ctx context.Context, targets []*config.Target, field string) error {
	name := strings.TrimPrefix(field, "$.")
	if end := strings.IndexAny(name, ".["); end >= 0 {
		name = name[:end]
	}
	known, complete, err := m.fieldNames(ctx, targets)
	if err != nil || !complete || name == "" {
		return err
	}
	if slices.ContainsFunc(known, diff.NewIgnore([]string{name}).Covers) {
		return nil
	}
	events, err := m.engine.Store.Browse(ctx, store.EventQuery{Targets: IDs(targets)})
	ignore := diff.NewIgnore([]string{field})
	if err != nil || slices.ContainsFunc(events, func(e radar.Event) bool { return ignore.CoversPath(e.Field) }) {
		return err
	}
	return refuse(Invalid, "it has no field %q%s; it has %s", "该目标没有字段 %q%s；它的字段有 %s",
		name, config.Hint(name, known), describe.Clip(strings.Join(known, ", "), 200))
}

// fieldNames returns the names at any depth, in order. They are not complete if only a scan that is yet to come can tell.
func (m Manager) fieldNames(ctx context.Context, targets []*config.Target) (known []string, complete bool, err error) {
	names := map[string]bool{}
	for _, t := range targets {
		r, err := m.reading(ctx, t)
		shape := t.Judging.Shape
		unknowable := r.status.ReadAt.IsZero() && (shape.WholeJSON || t.Kind() == radar.KindAuto)
		if err != nil || unknowable {
			return nil, false, err
		}
		for name := range shape.Fields {
			names[name] = true
		}
		for name := range shape.ItemFields {
			names[name] = true
		}
		addNames(names, r.last.Fields)
		for _, item := range r.last.Items {
			addNames(names, item.Fields)
		}
	}
	return slices.Sorted(maps.Keys(names)), true, nil
}

func addNames(names map[string]bool, fields radar.Fields) {
	for _, f := range fields {
		names[f.Name] = true
		addNamesWithin(names, f.Value)
	}
}

func addNamesWithin(names map[string]bool, v radar.Value) {
	addNames(names, v.Object())
	for _, element := range v.List() {
		addNamesWithin(names, element)
	}
}
