package config

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
)

// The limits of YAML once its aliases are spelled out.
const (
	maxDepth    = 64
	maxValues   = 5_000_000
	maxExpanded = 256 << 20
)

// CheckUnparsed refuses a text that is plainly past the limit of values. Parsing it to count them could take all memory.
func CheckUnparsed(text string) error {
	values := 0
	for _, mark := range []string{",", "[", "{", ": ", ":\n", "- ", "-\n"} {
		values += strings.Count(text, mark)
	}
	if values > maxValues {
		return radar.Say("the YAML holds more than the limit of %d values; split it", "YAML 超过 %d 个值的上限；请拆分", maxValues).Err()
	}
	return nil
}

// Extent is how large some YAML is with its aliases spelled out. The zero value is that of none.
type Extent struct{ values, bytes, depth int }

// Add counts a tree in, and fails once a limit is passed. Nothing is spelled out to find that, so a refusal is quick.
func (e *Extent) Add(n *yaml.Node) error {
	e.include(measure(n, map[*yaml.Node]Extent{}))
	switch {
	case e.depth > maxDepth:
		return radar.Say("the YAML nests deeper than the limit of %d levels; does an alias refer to itself?",
			"YAML 的嵌套超过 %d 层的上限；是否有别名引用了自身？", maxDepth).Err()
	case e.values > maxValues || e.bytes > maxExpanded:
		return radar.Say("with its aliases spelled out, the YAML holds more than the limit of %d values or %d MiB; split it",
			"展开别名后，YAML 超过 %d 个值或 %d MiB 的上限；请拆分", maxValues, maxExpanded>>20).Err()
	default:
		return nil
	}
}

// include stops counting just past the limits, since aliases of aliases would overflow any sum.
func (e *Extent) include(part Extent) {
	*e = Extent{min(e.values+part.values, maxValues+1), min(e.bytes+part.bytes, maxExpanded+1), max(e.depth, part.depth)}
}

func measure(n *yaml.Node, anchors map[*yaml.Node]Extent) Extent {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if known, seen := anchors[n]; seen {
		return known
	}
	if n.Anchor != "" {
		anchors[n] = Extent{depth: maxDepth + 1} // what an alias inside it finds
	}
	e := Extent{values: 1, bytes: len(n.Value)}
	for _, inner := range n.Content {
		e.include(measure(inner, anchors))
	}
	if len(n.Content) > 0 {
		e.depth++
	}
	if n.Anchor != "" {
		anchors[n] = e
	}
	return e
}
