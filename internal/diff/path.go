package diff

import (
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/radar"
)

// memberPath spells data.price, or data["a.b"] for a name that would be misread.
func memberPath(parent, name string) string {
	switch {
	case !isPlain(name):
		return parent + "[" + strconv.Quote(name) + "]"
	case parent == "":
		return name
	default:
		return parent + "." + name
	}
}

func isPlain(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r == '.' || r == '[' || r == ']' || r == '"' || unicode.IsControl(r)
	})
}

// alignArrays names each element, as [id=7], by the first of id, key and name
// that tells all elements of both arrays apart.
func (c *comparison) alignArrays(path string, old, fresh []radar.Value) (was, now radar.Fields, ok bool) {
	if len(old)+len(fresh) == 0 {
		return nil, nil, false
	}
	for _, name := range [...]string{"id", "key", "name"} {
		if c.Ignore.matches(path+"[0]."+name, name) {
			continue
		}
		if was, ok = labelled(old, name); !ok {
			continue
		}
		if now, ok = labelled(fresh, name); ok {
			return was, now, true
		}
	}
	return nil, nil, false
}

func labelled(elements []radar.Value, name string) (radar.Fields, bool) {
	var fields radar.Fields
	seen := map[string]bool{}
	for _, element := range elements {
		key := element.Object().Get(name)
		if key.Kind() != radar.TextValue && key.Kind() != radar.NumberValue {
			return nil, false
		}
		label := key.String()
		if !isPlain(strings.ReplaceAll(label, ".", "")) {
			label = strconv.Quote(label)
		}
		if seen[label] {
			return nil, false
		}
		seen[label] = true
		fields = append(fields, radar.Field{Name: "[" + name + "=" + label + "]", Value: element})
	}
	return fields, true
}

// TopField returns the name of the top-level field that a path lies in.
func TopField(path string) string {
	if quoted, err := strconv.QuotedPrefix(strings.TrimPrefix(path, "[")); err == nil && path[0] == '[' {
		name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		return name
	}
	if end := strings.IndexAny(path, ".["); end > 0 {
		return path[:end]
	}
	return path
}
