package diff

import "plfm-radar/internal/radar"

// Values visits the values of a record that hold no others, under the paths that their events and series have,
// until visit returns false. It leaves out arrays that are long, or whose elements have no names.
func Values(fields radar.Fields, shape radar.Shape, visit func(path string, v radar.Value) bool) {
	c := comparison{Rules: Rules{Shape: shape}}
	c.values(fields, path{}.member, visit)
}

func (c *comparison) values(fields radar.Fields, pathOf func(string) path, visit func(string, radar.Value) bool) bool {
	const longestArray = 200
	for _, field := range fields {
		p, v, goOn := pathOf(field.Name), field.Value, true
		switch {
		case p.atLimit() || p.name == radar.FieldID || len(v.List()) > longestArray:
		case v.Kind() == radar.ObjectValue:
			goOn = c.values(v.Object(), p.member, visit)
		case v.Kind() == radar.ListValue:
			a, _ := c.alignArrays(p, nil, v.List())
			goOn = c.values(a.fresh, p.element, visit)
		case !c.figure(v).IsNull():
			goOn = visit(p.text, c.figure(v))
		default:
			goOn = visit(p.text, v)
		}
		if !goOn {
			return false
		}
	}
	return true
}
