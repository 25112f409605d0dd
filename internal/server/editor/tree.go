package editor

import (
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
)

func listOrNull(values []radar.Value) radar.Value {
	if len(values) == 0 {
		return radar.Value{}
	}
	return radar.List(values)
}

// alike reports whether two values say the same to the validator.
func alike(a, b radar.Value) bool {
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case a.Kind() == radar.ListValue || b.Kind() == radar.ListValue:
		return slices.EqualFunc(tree.Elements(a), tree.Elements(b), alike)
	case a.Kind() == radar.ObjectValue && b.Kind() == radar.ObjectValue:
		return len(a.Object()) == len(b.Object()) &&
			!slices.ContainsFunc(a.Object(), func(f radar.Field) bool { return !alike(f.Value, b.Object().Get(f.Name)) })
	case b.Kind() == radar.ObjectValue: // a field with nothing but its selector
		return len(b.Object()) == 1 && alike(a, b.Object().Get("select"))
	default:
		return a.Kind() != radar.ObjectValue && a.String() == b.String()
	}
}

// yamlOf spells settings for a box, in which none is no text.
func yamlOf(settings radar.Fields) string {
	if len(settings) == 0 {
		return ""
	}
	return config.YAML(radar.Object(settings))
}
