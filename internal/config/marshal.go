package config

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// marshal writes a definition. A flat one of plain words, as an imported row is, does without the library's emitter,
// whose 18 KB of garbage for each made two fifths of all that a large import allocates.
func marshal(n *yaml.Node) (string, error) {
	if body, isFlat := marshalFlat(n); isFlat {
		return body, nil
	}
	body, err := yaml.Marshal(cloned(n))
	return string(body), err
}

func marshalFlat(n *yaml.Node) (body string, isFlat bool) {
	if !isMapping(n) || len(n.Content) == 0 || !isUnadorned(n) {
		return "", false
	}
	parts := make([]string, 0, 3*len(n.Content))
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		switch {
		case !isPlainText(key):
			return "", false
		case isPlainText(value):
			parts = append(parts, key.Value, ": ", value.Value, "\n")
		case isPlainList(value):
			parts = append(parts, key.Value, ":\n")
			for _, element := range value.Content {
				parts = append(parts, "    - ", element.Value, "\n")
			}
		default:
			return "", false
		}
	}
	return strings.Join(parts, ""), true
}

func isPlainList(n *yaml.Node) bool {
	hasOther := slices.ContainsFunc(n.Content, func(element *yaml.Node) bool { return !isPlainText(element) })
	return n.Kind == yaml.SequenceNode && len(n.Content) > 0 && isUnadorned(n) && !hasOther
}

func isUnadorned(n *yaml.Node) bool {
	return n.Style == 0 && n.Anchor+n.HeadComment+n.LineComment+n.FootComment == ""
}

var reservedWords = []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}

// isPlainText reports whether a node is a text that surely needs no quotes.
func isPlainText(n *yaml.Node) bool {
	const longestKey = 128
	if n.Kind != yaml.ScalarNode || n.Tag != "!!str" || !isUnadorned(n) || n.Value == "" || len(n.Value) > longestKey {
		return false
	}
	for i, r := range n.Value {
		isWordy := r <= 0xffff && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if !isWordy && (i == 0 || !strings.ContainsRune(" ./:?=&%_-+", r)) {
			return false
		}
	}
	isDuration := strings.ContainsAny(n.Value[len(n.Value)-1:], "smh")
	mayBeNumber := unicode.IsDigit(rune(n.Value[0])) && !isDuration
	isReserved := slices.ContainsFunc(reservedWords, func(word string) bool { return strings.EqualFold(word, n.Value) })
	isCut := strings.Contains(n.Value, ": ") || strings.HasSuffix(n.Value, ":") || strings.HasSuffix(n.Value, " ")
	return !isCut && !mayBeNumber && !isReserved
}

// cloned copies a tree for yaml.Marshal, which strips the tags from what it is given.
func cloned(n *yaml.Node) *yaml.Node {
	out := *n
	out.Content = make([]*yaml.Node, len(n.Content))
	for i, inner := range n.Content {
		out.Content[i] = cloned(inner)
	}
	return &out
}
