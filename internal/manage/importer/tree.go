package importer

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// options are another tool's settings, read as leniently as that tool reads them.
type options map[string]radar.Value

func optionsOf(v radar.Value) options {
	o := options{}
	for _, member := range v.Object() {
		o[strings.ToLower(member.Name)] = member.Value
	}
	return o
}

// take returns the first of the keys that is set, and removes them all, so that what is left is what nothing read.
func (o options) take(keys ...string) (v radar.Value) {
	for _, key := range keys {
		if v.IsNull() {
			v = o[key]
		}
		delete(o, key)
	}
	return v
}

func (o options) text(keys ...string) string { return clean(o.take(keys...).String()) }

// rest lists the keys that are set and were not taken.
func (o options) rest() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(key string) bool { return !isSet(o[key]) })
}

// isSet is false for nothing, for no, and for what is empty.
func isSet(v radar.Value) bool {
	return !isOff(v) && !slices.Contains([]string{"", "[]", "{}"}, clean(v.String()))
}

// isOff is true only for an explicit no.
func isOff(v radar.Value) bool {
	return v.Kind() < radar.ListValue && slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(clean(v.String())))
}

// texts reads a list of texts, or a single one.
func texts(v radar.Value) (list []string) {
	for _, element := range append(slices.Clip(v.List()), v) {
		if element.Kind() < radar.ListValue && clean(element.String()) != "" {
			list = append(list, clean(element.String()))
		}
	}
	return list
}

// number reads a number, which may be written as text; 0 if it is none.
func number(v radar.Value) float64 {
	f, err := strconv.ParseFloat(clean(v.String()), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	return f
}

// span reads a count of some unit of time, kept within what can be added up.
func span(v radar.Value, unit time.Duration) time.Duration {
	const longest = 10 * 365 * 24 * time.Hour
	return time.Duration(min(max(number(v), 0)*float64(unit), float64(longest)))
}

// typedSpacing is a line's indentation and key, where editors and input methods put what YAML does not take.
var (
	typedSpacing = lazy.Regexp(`(?m)^[-\t\p{Zs}]*(?:\w+[:：]\p{Zs}?)?`)
	// typedColon makes a line valid YAML, but text in place of a key. In a block of text it is meant so.
	typedColon   = lazy.Regexp(`(?m)^[- ]*(?:url|id|name|css|xpath|platforms)：`)
	blockText    = lazy.Regexp(`(?m): +[|>]`)
	plainSpacing = strings.NewReplacer("\t", "  ", "\u3000", "  ", "\u00a0", " ", "：", ": ")
)

// parseYAML reads a document that has some lines of the file above it. Its error quotes nothing, since a line may hold a secret.
func parseYAML(text string, above int) (*yaml.Node, error) {
	if err := config.CheckUnparsed(text); err != nil {
		return nil, err
	}
	var document yaml.Node
	err := yaml.Unmarshal([]byte(text), &document)
	if err != nil || typedColon().MatchString(text) && !blockText().MatchString(text) {
		err = yaml.Unmarshal([]byte(typedSpacing().ReplaceAllStringFunc(text, plainSpacing.Replace)), &document)
	}
	if err == nil && len(document.Content) > 0 {
		return document.Content[0], nil
	}
	if err == nil {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	line := 1
	if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
		line = max(fault.Mark.Line, 1)
	}
	return nil, radar.Say("line %d is not valid YAML; indent with spaces, and put quotes around a value that holds : or # or starts with a sign",
		"第 %d 行不是有效的 YAML；请用空格缩进，含 : 或 # 或以符号开头的值请加引号", above+line).Err()
}

// valueOf spells out a tree, whose config.Extent must have been found within the limits.
func valueOf(n *yaml.Node) radar.Value {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	children := make([]radar.Value, len(n.Content))
	for i, child := range n.Content {
		children[i] = valueOf(child)
	}
	switch literal, tag := radar.NumberLiteral(n.Value), n.ShortTag(); {
	case n.Kind == yaml.SequenceNode:
		return radar.List(children)
	case n.Kind == yaml.MappingNode:
		return mapping(children)
	case tag == "!!null":
		return radar.Value{}
	case tag == "!!bool":
		return radar.Bool(strings.EqualFold(n.Value, "true"))
	case tag != "!!str" && literal.String() == n.Value: // 007 stays text
		return literal
	case n.Style == 0:
		return radar.Text(uncurled(n.Value))
	default:
		return radar.Text(n.Value)
	}
}

// mapping puts what is merged in first, so that the map's own keys win in optionsOf.
func mapping(pairs []radar.Value) radar.Value {
	var merged, own radar.Fields
	for pair := range slices.Chunk(pairs, 2) {
		if key := pair[0].String(); key != "<<" {
			own = append(own, radar.Field{Name: key, Value: pair[1]})
			continue
		}
		for _, source := range slices.Backward(append(slices.Clip(pair[1].List()), pair[1])) {
			merged = append(merged, source.Object()...)
		}
	}
	return radar.Object(append(merged, own...))
}
