package diff

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// WithNumbers returns a record with other values for the numbers at and below a path, as their series name them.
// The record is not changed.
func WithNumbers(record radar.Fields, at string, valueOf func(series string) radar.Value) radar.Fields {
	return renumbering{at, valueOf}.members(record, path{}.member)
}

type renumbering struct {
	at      string
	valueOf func(series string) radar.Value
}

func (r renumbering) members(fields radar.Fields, pathOf func(name string) path) radar.Fields {
	fields = slices.Clone(fields)
	for i, field := range fields {
		if p := pathOf(field.Name); p.text != "" && (liesIn(p.text, r.at) || liesIn(r.at, p.text)) {
			fields[i].Value = r.value(p, field.Value)
		}
	}
	return fields
}

func (r renumbering) value(p path, v radar.Value) radar.Value {
	hasSeries := v.Kind() == radar.NumberValue && p.name != radar.FieldID || v.IsNull()
	switch {
	case hasSeries && liesIn(p.text, r.at):
		return r.valueOf(p.text)
	case v.Kind() == radar.ObjectValue:
		return radar.Object(r.members(v.Object(), p.member))
	}
	a, aligned := new(comparison).alignArrays(p, nil, v.List())
	if !aligned {
		return v
	}
	var elements []radar.Value
	for _, element := range r.members(a.fresh, p.element) {
		elements = append(elements, element.Value)
	}
	return radar.List(elements)
}

// liesIn reports whether one spelled path is another, or below it.
func liesIn(inner, outer string) bool {
	rest, found := strings.CutPrefix(inner, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
