package config

import (
	"slices"
	"strconv"

	"plfm-radar/internal/radar"
)

type beliefSpec struct {
	Kind  string `json:"kind,omitempty" jsonschema:"The kind of judgement, such as same_row. Default any."`
	Place string `json:"place,omitempty" jsonschema:"The field or line that it is about. Default any."`
}

func overruled(check checker, specs []beliefSpec) (beliefs radar.Overruled) {
	for i, spec := range specs {
		at, kind := radar.At("overrule", strconv.Itoa(i)), radar.BeliefKind(spec.Kind)
		switch {
		case spec == beliefSpec{}:
			check.fail(at, "say what to overrule, as in {kind: same_row}", "请写明要否决哪种判断，如 {kind: same_row}")
		case kind != "" && !slices.Contains(radar.BeliefKinds, kind):
			check.fail(at, "unknown kind of judgement %q%s", "没有 %q 这种判断%s", spec.Kind, hintOrList(spec.Kind, words(radar.BeliefKinds)))
		}
		beliefs = append(beliefs, radar.Belief{Kind: kind, Place: spec.Place})
	}
	return beliefs
}
