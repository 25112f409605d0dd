package config

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/signal/judge"
)

// fieldsSpec is a map that keeps its order, whose values are a selector or a fieldSpec.
type fieldsSpec []extract.Field

func (f *fieldsSpec) decode(c checker, n *yaml.Node, path []string) {
	if !isMapping(n) {
		c.fail(path, "%s takes names and their selectors, such as `price: span.price`%s",
			"%s 应填字段名和对应的选择器，如 `price: span.price`%s", nameOf(path), signHint(n.Value))
	}
	for key, value := range members(n) {
		at := slices.Concat(path, []string{key.Value})
		var spec fieldSpec
		switch {
		case isNull(value):
			c.fail(at, "field %q has no selector; one that starts with # needs quotes", "字段 %q 没有选择器；以 # 开头的选择器要加引号", key.Value)
		case isMapping(value):
			spec = decode[fieldSpec](c, value, at)
		default:
			spec.Select = decode[string](c, value, at)
		}
		*f = append(*f, extract.Field{
			Name: key.Value, Select: spec.Select, Type: spec.Type, Exclude: spec.Exclude,
			Regex: spec.Regex, Template: spec.Template, Required: spec.Required, Quiet: spec.Quiet,
		})
	}
}

// keywordsSpec is a plain list, or a map of weights.
type keywordsSpec struct {
	keywords []judge.Keyword
	weighted bool
}

func (k *keywordsSpec) decode(c checker, n *yaml.Node, path []string) {
	if k.weighted = isMapping(n); !k.weighted {
		for _, word := range decode[[]string](c, n, path) {
			k.keywords = append(k.keywords, judge.Keyword{Word: word, Weight: 1})
		}
	}
	for key, value := range members(n) {
		at := slices.Concat(path, []string{key.Value})
		if isNull(value) {
			c.fail(at, "keyword %q has no weight: write it like `收购: 8`, with a plain colon and a space",
				"关键词 %q 没有权重，请写成 `收购: 8`，用英文冒号加空格", key.Value)
		}
		k.keywords = append(k.keywords, judge.Keyword{Word: key.Value, Weight: decode[float64](c, value, at)})
	}
}
