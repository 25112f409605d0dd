package editor

import (
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// Settings are addressed by dotted paths, such as alerts.window. Nothing here changes its arguments.

func get(settings radar.Fields, path string) radar.Value {
	name, inner, nested := strings.Cut(path, ".")
	if nested {
		return get(settings.Get(name).Object(), inner)
	}
	return settings.Get(name)
}

// put sets a value. Null removes it, along with any map that this empties.
func put(settings radar.Fields, path string, v radar.Value) radar.Fields {
	name, inner, nested := strings.Cut(path, ".")
	if nested {
		parent := settings.Get(name)
		if v.IsNull() && parent.Kind() != radar.ObjectValue {
			return settings
		}
		v = objectOrNull(put(parent.Object(), inner, v))
	}
	if v.IsNull() {
		return without(settings, name)
	}
	settings = slices.Clone(settings)
	settings.Set(name, v)
	return settings
}

func without(settings radar.Fields, names ...string) radar.Fields {
	return slices.DeleteFunc(slices.Clone(settings), func(f radar.Field) bool { return slices.Contains(names, f.Name) })
}

// merge adds to settings what more has and they lack, at any depth.
func merge(settings, more radar.Fields) radar.Fields {
	settings = slices.Clone(settings)
	for _, f := range more {
		switch own := settings.Get(f.Name); {
		case own.IsNull():
			settings.Set(f.Name, f.Value)
		case own.Kind() == radar.ObjectValue:
			settings.Set(f.Name, radar.Object(merge(own.Object(), f.Value.Object())))
		}
	}
	return settings
}

// extend adds to a list setting the texts that it lacks.
func extend(settings radar.Fields, name string, texts ...string) radar.Fields {
	list := textsOf(settings.Get(name))
	for _, text := range texts {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	if len(list) == 0 {
		return settings
	}
	return put(settings, name, radar.TextList(list))
}

func objectOrNull(fields radar.Fields) radar.Value {
	if len(fields) == 0 {
		return radar.Value{}
	}
	return radar.Object(fields)
}

func listOrNull(values []radar.Value) radar.Value {
	if len(values) == 0 {
		return radar.Value{}
	}
	return radar.List(values)
}

// elements reads a list setting, for which the file also takes a single value.
func elements(v radar.Value) []radar.Value {
	if v.IsNull() || v.Kind() == radar.ListValue {
		return v.List()
	}
	return []radar.Value{v}
}

func textsOf(v radar.Value) (texts []string) {
	for _, element := range elements(v) {
		texts = append(texts, element.String())
	}
	return texts
}

// alike reports whether two values say the same to the validator.
func alike(a, b radar.Value) bool {
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull()
	case a.Kind() == radar.ListValue || b.Kind() == radar.ListValue:
		return slices.EqualFunc(elements(a), elements(b), alike)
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
