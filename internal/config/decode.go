package config

import (
	"cmp"
	"encoding"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/timing/pace"
)

// choices holds the values of the types that take one of a few words.
var choices = map[reflect.Type][]string{
	reflect.TypeFor[radar.Kind]():      Kinds(),
	reflect.TypeFor[radar.Language]():  words([]radar.Language{radar.English, radar.Chinese}),
	reflect.TypeFor[pace.Priority]():   words([]pace.Priority{pace.High, pace.Normal, pace.Low}),
	reflect.TypeFor[robotsChoice]():    {"warn", "obey"},
	reflect.TypeFor[judge.Trigger]():   words(judge.Triggers),
	reflect.TypeFor[radar.FieldType](): words([]radar.FieldType{radar.TypeText, radar.TypeNumber, radar.TypePrice, radar.TypeDate, radar.TypeURL, radar.TypeStock}),
}

func words[T ~string](values []T) []string {
	out := make([]string, len(values))
	for i, value := range values {
		out[i] = string(value)
	}
	return out
}

// checker decodes and checks one target, group or channel, or the settings.
// The library's decoder is not used: it stops at a node's first fault, and words its errors for programmers.
type checker struct {
	node    *yaml.Node
	subject string
	fresh   bool
	author  *radar.User
	// mistakes and warnings are shared by all the checkers of one configuration.
	mistakes, warnings *Mistakes
}

func (c checker) at(path []string, phrase radar.Phrase) Mistake {
	_, line := locate(c.node, path)
	return Mistake{Line: line, Subject: c.subject, Path: slices.Clone(path), Phrase: phrase}
}

func (c checker) fail(path []string, en, zh string, args ...any) {
	m := c.at(path, radar.Say(en, zh, args...))
	if n, _ := locate(c.node, path); n != nil && !strings.HasSuffix(m.Phrase.EN, signHint(n.Value).EN) {
		m.add(punctuationHint(n.Value))
	}
	*c.mistakes = append(*c.mistakes, m)
}

func (c checker) warn(path []string, en, zh string, args ...any) {
	*c.warnings = append(*c.warnings, c.at(path, radar.Say(en, zh, args...)))
}

// report adds another package's problems, unless the same setting is already known to be wrong.
func (c checker) report(problems radar.Problems) {
	known := len(*c.mistakes)
	for _, problem := range problems {
		repeats := false
		for i := known - 1; i >= 0 && (*c.mistakes)[i].Subject == c.subject && !repeats; i-- {
			earlier := (*c.mistakes)[i].Path
			repeats = len(earlier) > 0 && len(earlier) <= len(problem.Path) && slices.Equal(earlier, problem.Path[:len(earlier)])
		}
		if !repeats {
			c.fail(problem.Path, "%s", "%s", problem.Phrase)
		}
	}
}

// selfDecoder is a type that can be written in more than one shape.
type selfDecoder interface {
	decode(c checker, n *yaml.Node, path []string)
}

func decode[T any](c checker, n *yaml.Node, path []string) (out T) {
	c.value(n, path, reflect.ValueOf(&out).Elem())
	return out
}

func (c checker) value(n *yaml.Node, path []string, into reflect.Value) {
	if isNull(n) {
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	_, textual := into.Addr().Interface().(encoding.TextUnmarshaler)
	switch custom, ok := into.Addr().Interface().(selfDecoder); {
	case ok:
		custom.decode(c, n, path)
	case into.Kind() == reflect.Slice:
		c.list(n, path, into)
	case !textual && (into.Kind() == reflect.Struct || into.Kind() == reflect.Map):
		c.object(n, path, into)
	case n.Kind != yaml.ScalarNode:
		c.fail(path, "%s takes a single value; put it in quotes if it starts with [ or {", "%s 只能填一个值；以 [ 或 { 开头的内容请加引号", nameOf(path))
	default:
		if err := setScalar(n.Value, into); err != nil {
			c.fail(path, "%s: %s", "%s：%s", nameOf(path), radar.Explain(err))
		}
	}
}

// nameOf spells a path for a message, leaving out the positions in lists.
func nameOf(path []string) radar.Phrase {
	names := slices.DeleteFunc(slices.Clone(path), func(step string) bool { return strings.Trim(step, "0123456789") == "" })
	if len(names) == 0 {
		return radar.Say("this", "此项")
	}
	return radar.Verbatim(strings.Join(names, "."))
}

// list takes a single value for a list of one.
func (c checker) list(n *yaml.Node, path []string, into reflect.Value) {
	into.Set(reflect.MakeSlice(into.Type(), 0, len(n.Content)))
	add := func(element *yaml.Node, path []string) {
		if !isNull(element) {
			into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
			c.value(element, path, into.Index(into.Len()-1))
		}
	}
	if n.Kind != yaml.SequenceNode {
		add(n, path)
		return
	}
	for i, element := range n.Content {
		add(element, append(path, strconv.Itoa(i)))
	}
}

func (c checker) object(n *yaml.Node, path []string, into reflect.Value) {
	if !isMapping(n) {
		c.fail(path, "%s takes keys and values%s", "%s 应写成“名称: 值”的形式%s", nameOf(path), signHint(n.Value))
		return
	}
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
		for key, value := range members(n) {
			element := reflect.New(into.Type().Elem()).Elem()
			c.value(value, append(path, key.Value), element)
			into.SetMapIndex(reflect.ValueOf(key.Value), element)
		}
		return
	}
	fields := keysOf(into.Type())
	for key, value := range members(n) {
		if index, known := fields[key.Value]; known {
			c.value(value, append(path, key.Value), into.FieldByIndex(index))
			continue
		}
		name := keyAlone(key.Value)
		c.fail(append(path, key.Value), "unknown key %q%s",
			"没有 %q 这个设置项%s", name, cmp.Or(signHint(key.Value), hintOrList(name, slices.Sorted(maps.Keys(fields)))))
	}
}

var keyCache sync.Map

// keysOf maps the keys of a spec to its fields.
func keysOf(spec reflect.Type) map[string][]int {
	if cached, ok := keyCache.Load(spec); ok {
		return cached.(map[string][]int)
	}
	keys := map[string][]int{}
	for _, field := range reflect.VisibleFields(spec) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			keys[name] = field.Index
		}
	}
	keyCache.Store(spec, keys)
	return keys
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func setScalar(text string, into reflect.Value) error {
	if textual, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return textual.UnmarshalText([]byte(text))
	}
	switch into.Kind() {
	case reflect.Bool:
		truth, ok := truths[typed(text)]
		if !ok {
			return radar.Say("%q is neither true nor false", "%q 无效，请填 true 或 false", text).Err()
		}
		into.SetBool(truth)
	case reflect.Int:
		whole, err := strconv.ParseInt(typed(text), 10, 32)
		if err != nil || whole < 0 {
			return radar.Say("%q is not a whole number from 0 up", "%q 无效，请填 0 或更大的整数", text).Err()
		}
		into.SetInt(whole)
	case reflect.Float64:
		number, err := strconv.ParseFloat(typed(text), 64)
		if err != nil || !(math.Abs(number) < 1e12) {
			return radar.Say("%q is not a number", "%q 不是数字", text).Err()
		}
		into.SetFloat(number)
	default:
		if known := choices[into.Type()]; known != nil {
			if text = typed(text); !slices.Contains(known, text) {
				return radar.Say("unknown value %q%s", "%q 不是可选的值%s", text, hintOrList(text, known)).Err()
			}
		}
		into.SetString(text)
	}
	return nil
}
