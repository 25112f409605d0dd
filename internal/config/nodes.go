package config

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// Settings stay YAML nodes until they are compiled, because a node knows its line.

func mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map", Content: content}
}

func sequence() *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq"}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func isNull(n *yaml.Node) bool { return n == nil || n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func isMapping(n *yaml.Node) bool { return n != nil && n.Kind == yaml.MappingNode }

// members yields the keys and values of a mapping, and nothing for any other node.
func members(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; isMapping(n) && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// member returns the value under a key, or nil.
func member(n *yaml.Node, name string) *yaml.Node {
	for key, value := range members(n) {
		if key.Value == name {
			return value
		}
	}
	return nil
}

// textOf returns the scalar under a key, or "".
func textOf(n *yaml.Node, name string) string {
	if value := member(n, name); !isNull(value) {
		return value.Value
	}
	return ""
}

// filtered copies a mapping with only the keys that keep accepts.
func filtered(n *yaml.Node, keep func(key string) bool) *yaml.Node {
	out := mapping()
	for key, value := range members(n) {
		if out.Line = n.Line; keep(key.Value) {
			out.Content = append(out.Content, key, value)
		}
	}
	return out
}

func without(n *yaml.Node, names ...string) *yaml.Node {
	return filtered(n, func(key string) bool { return !slices.Contains(names, key) })
}

// locate returns the setting at path and its line. For one that is not there, the line is that of the nearest above it.
func locate(n *yaml.Node, path []string) (setting *yaml.Node, line int) {
	line = n.Line
	for _, step := range path {
		var next *yaml.Node
		if i, err := strconv.Atoi(step); err == nil && n.Kind == yaml.SequenceNode && i >= 0 && i < len(n.Content) {
			next, line = n.Content[i], cmp.Or(n.Content[i].Line, line)
		}
		for key, value := range members(n) {
			if key.Value == step {
				next, line = value, cmp.Or(key.Line, line)
			}
		}
		if next == nil {
			return nil, line
		}
		n = next
	}
	return n, line
}

// overlay lays top over base without changing either. Maps are merged key by
// key, anything else is replaced, and an explicit null removes what base has.
func overlay(base, top *yaml.Node) *yaml.Node {
	return overlayUnder("", base, top)
}

func overlayUnder(parent string, base, top *yaml.Node) *yaml.Node {
	switch {
	case top == nil:
		return base
	case !isMapping(base) || !isMapping(top):
		return top
	}
	out := mapping()
	out.Line = cmp.Or(top.Line, base.Line)
	for key, value := range members(base) {
		if member(top, key.Value) == nil {
			out.Content = append(out.Content, key, value)
		}
	}
	for key, value := range members(top) {
		inherited := member(base, key.Value)
		switch {
		case inherited != nil && isNull(value) && value.Value != "":
			continue
		case parent == "fields" && inherited != nil && inherited.Kind == yaml.ScalarNode && isMapping(value):
			// Options may be added to a field that the template gives as a bare selector.
			inherited = mapping(&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: "select", Line: inherited.Line}, inherited)
		}
		out.Content = append(out.Content, key, overlayUnder(key.Value, inherited, value))
	}
	return out
}
