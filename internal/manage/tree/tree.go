// Package tree reads and changes a definition's settings by dotted paths, such as alerts.window.
// Nothing here changes its arguments.
package tree

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// Get returns the value at a path.
func Get(settings radar.Fields, path string) radar.Value {
	name, inner, nested := strings.Cut(path, ".")
	if nested {
		return Get(settings.Get(name).Object(), inner)
	}
	return settings.Get(name)
}

// Put sets a value. Null removes it, along with any map that this empties.
func Put(settings radar.Fields, path string, v radar.Value) radar.Fields {
	name, inner, nested := strings.Cut(path, ".")
	if nested {
		parent := settings.Get(name)
		if v.IsNull() && parent.Kind() != radar.ObjectValue {
			return settings
		}
		v = ObjectOrNull(Put(parent.Object(), inner, v))
	}
	if v.IsNull() {
		return Without(settings, name)
	}
	settings = slices.Clone(settings)
	settings.Set(name, v)
	return settings
}

// Without leaves out some top-level settings.
func Without(settings radar.Fields, names ...string) radar.Fields {
	return slices.DeleteFunc(slices.Clone(settings), func(f radar.Field) bool { return slices.Contains(names, f.Name) })
}

// Merge adds to settings what more has and they lack, at any depth.
func Merge(settings, more radar.Fields) radar.Fields {
	settings = slices.Clone(settings)
	for _, f := range more {
		switch own := settings.Get(f.Name); {
		case own.IsNull():
			settings.Set(f.Name, f.Value)
		case own.Kind() == radar.ObjectValue:
			settings.Set(f.Name, radar.Object(Merge(own.Object(), f.Value.Object())))
		}
	}
	return settings
}

// Extend adds to a list setting the texts that it lacks.
func Extend(settings radar.Fields, name string, texts ...string) radar.Fields {
	list := Texts(settings.Get(name))
	for _, text := range texts {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	if len(list) == 0 {
		return settings
	}
	return Put(settings, name, radar.TextList(list))
}

// ObjectOrNull spells an empty map as no value.
func ObjectOrNull(fields radar.Fields) radar.Value {
	if len(fields) == 0 {
		return radar.Value{}
	}
	return radar.Object(fields)
}

// Elements reads a list setting, for which the file also takes a single value.
func Elements(v radar.Value) []radar.Value {
	if v.IsNull() || v.Kind() == radar.ListValue {
		return v.List()
	}
	return []radar.Value{v}
}

// Texts reads a list setting as texts.
func Texts(v radar.Value) (texts []string) {
	for _, element := range Elements(v) {
		texts = append(texts, element.String())
	}
	return texts
}
