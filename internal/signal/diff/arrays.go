package diff

import (
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
)

// arrays are two arrays whose elements are named by their labels, such as id=7.
type arrays struct {
	old, fresh radar.Fields
	// label is the member that names them.
	label string
	// relabelled is true if one of them, taken alone, is labelled by another member.
	relabelled bool
}

// alignArrays labels the elements by the first of id, key and name that tells all those of each array apart.
func (c *comparison) alignArrays(at path, old, fresh []radar.Value) (a arrays, ok bool) {
	if len(old)+len(fresh) == 0 {
		return a, false
	}
	for _, name := range [...]string{"id", "key", "name"} {
		if c.Ignore.matches(at.element("0").member(name)) {
			continue
		}
		a.label, a.old, a.fresh = name, labelled(old, name), labelled(fresh, name)
		if len(a.old) == len(old) && len(a.fresh) == len(fresh) {
			return a, true
		}
		a.relabelled = a.relabelled || len(a.old)+len(a.fresh) > 0
	}
	return a, false
}

// labelled returns nothing unless the named member tells the elements apart.
func labelled(elements []radar.Value, name string) (fields radar.Fields) {
	seen := map[string]bool{}
	for _, element := range elements {
		key := element.Object().Get(name)
		if key.Kind() != radar.TextValue && key.Kind() != radar.NumberValue {
			return nil
		}
		label := key.String()
		if !isPlain(strings.ReplaceAll(label, ".", "")) {
			label = strconv.Quote(label)
		}
		if seen[label] {
			return nil
		}
		seen[label] = true
		fields = append(fields, radar.Field{Name: name + "=" + label, Value: element})
	}
	return fields
}
