package diff

import (
	"slices"

	"plfm-radar/internal/radar"
)

// Edit names the parts of a snapshot whose rules the user changed. They start
// a new baseline. The zero value is no edit.
type Edit struct {
	all, rows          bool
	fields, itemFields map[string]bool
	// ignored is the former ignore list: what it hid has no old value worth comparing with.
	ignored Ignore
}

// Baseline is the edit after which nothing is compared.
func Baseline() Edit { return Edit{all: true} }

// IsBaseline reports whether nothing is compared.
func (e Edit) IsBaseline() bool { return e.all }

// Rereads reports whether the rules that gave a step's number were edited.
func (e Edit) Rereads(step Step) bool {
	if step.Item == "" {
		return e.all || e.fields[TopField(step.Field)]
	}
	return e.all || e.itemFields[TopField(step.Field)]
}

// EditBetween finds what differs between two sets of rules. A repair mends
// rules that had stopped matching, so its fields are still compared with their
// last good values.
func EditBetween(was, now Rules, repair bool) Edit {
	before, after := was.Shape, now.Shape
	if before.Kind != after.Kind || before.WholePage != after.WholePage || before.WholeJSON != after.WholeJSON ||
		after.WholeJSON && before.Rows != after.Rows && !repair {
		return Baseline()
	}
	edit := Edit{
		fields:     editedFields(before.Fields, after.Fields, repair),
		itemFields: editedFields(before.ItemFields, after.ItemFields, repair),
		rows:       before.Keys != after.Keys || before.Rows != after.Rows && !repair,
	}
	// Keys come from the first key field; the others only stand in for rows that lack it.
	if len(after.KeyFields) > 0 {
		edit.rows = edit.rows || edit.itemFields[after.KeyFields[0]] || len(before.KeyFields) == 0 || before.KeyFields[0] != after.KeyFields[0]
	}
	if !slices.Equal(was.Ignore.patterns, now.Ignore.patterns) {
		edit.ignored = was.Ignore
	}
	return edit
}

func editedFields(before, after map[string]radar.Trait, repair bool) map[string]bool {
	edited := map[string]bool{}
	for name, trait := range after {
		if old, existed := before[name]; !existed || old.Type != trait.Type || old.Rule != trait.Rule && !repair {
			edited[name] = true
		}
	}
	for name := range before {
		if _, kept := after[name]; !kept {
			edited[name] = true
		}
	}
	return edited
}

// Unignored returns the first steps of the numbers that the edit stopped ignoring, which have no series yet.
func Unignored(s radar.Snapshot, rules Rules) []Step {
	type id struct{ item, field string }
	numbers := func(ignore Ignore) []Step {
		return Compare(radar.Snapshot{}, s, Rules{Shape: rules.Shape, Ignore: ignore, Edit: Baseline()}).Steps
	}
	known := map[id]bool{}
	for _, step := range numbers(rules.Edit.ignored) {
		known[id{step.Item, step.Field}] = true
	}
	return slices.DeleteFunc(numbers(rules.Ignore), func(step Step) bool { return known[id{step.Item, step.Field}] })
}
