package config

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// Spell writes the kind and selectors of extraction rules as a target's settings, as briefly as they can be said.
func Spell(rules extract.Rules) (settings radar.Fields) {
	if rules.Kind != radar.KindPage {
		setText(&settings, "kind", string(rules.Kind))
	}
	setText(&settings, "select", rules.Select)
	setFields(&settings, rules.Fields)
	if rules.Items != nil {
		var items radar.Fields
		setText(&items, "select", rules.Items.Select)
		setText(&items, "key", rules.Items.Key)
		setFields(&items, rules.Items.Fields)
		settings.Set("items", radar.Object(items))
	}
	setText(&settings, "next", rules.Next)
	setText(&settings, "locale", rules.Locale)
	return settings
}

func setText(settings *radar.Fields, name, text string) {
	if text != "" {
		settings.Set(name, radar.Text(text))
	}
}

func setFields(settings *radar.Fields, fields []extract.Field) {
	var spelled radar.Fields
	for _, field := range fields {
		var options radar.Fields
		for _, option := range [][2]string{
			{"select", field.Select}, {"type", string(field.Type)}, {"exclude", field.Exclude}, {"regex", field.Regex}, {"template", field.Template},
		} {
			setText(&options, option[0], option[1])
		}
		if field.Required {
			options.Set("required", radar.Bool(true))
		}
		if field.Quiet != nil {
			options.Set("quiet", radar.Bool(*field.Quiet))
		}
		if spelled.Set(field.Name, radar.Object(options)); len(options) == 1 && field.Select != "" {
			spelled.Set(field.Name, radar.Text(field.Select))
		}
	}
	if len(spelled) > 0 {
		settings.Set("fields", radar.Object(spelled))
	}
}

// YAML writes settings as the file spells them, and as an Edit takes them.
func YAML(settings radar.Value) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(nodeOf(settings)) // a tree of valid text always encodes
	_ = encoder.Close()
	return text.String()
}

func nodeOf(v radar.Value) *yaml.Node {
	switch v.Kind() {
	case radar.NullValue:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	case radar.TextValue:
		return scalar(strings.ToValidUTF8(v.String(), "\uFFFD"))
	case radar.ListValue:
		n := sequence()
		for _, element := range v.List() {
			n.Content = append(n.Content, nodeOf(element))
		}
		return n
	case radar.ObjectValue:
		n := mapping()
		for _, field := range v.Object() {
			n.Content = append(n.Content, nodeOf(radar.Text(field.Name)), nodeOf(field.Value))
		}
		return n
	case radar.BoolValue:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: v.String()}
	default:
		tag := "!!float"
		if _, err := strconv.ParseInt(v.String(), 10, 64); err == nil {
			tag = "!!int"
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: v.String()}
	}
}

// Settings reads the YAML of a definition, secrets included. It is the reverse of YAML.
func Settings(body string) (radar.Fields, error) {
	var p parser
	n := p.parse([]byte(body))
	if len(p.mistakes) > 0 {
		return nil, p.mistakes
	}
	return valueOf(n).Object(), nil
}

func valueOf(n *yaml.Node) radar.Value {
	if isNull(n) {
		return radar.Value{}
	}
	switch number := radar.NumberLiteral(n.Value); {
	case n.Kind == yaml.SequenceNode:
		elements := make([]radar.Value, len(n.Content))
		for i, element := range n.Content {
			elements[i] = valueOf(element)
		}
		return radar.List(elements)
	case n.Kind == yaml.MappingNode:
		var fields radar.Fields
		for key, value := range members(n) {
			fields = append(fields, radar.Field{Name: key.Value, Value: valueOf(value)})
		}
		return radar.Object(fields)
	case n.Tag == "!!bool":
		return radar.Bool(truths[typed(n.Value)])
	case n.Tag != "!!str" && number.String() == n.Value: // 007 stays text
		return number
	default:
		return radar.Text(n.Value)
	}
}
