package config

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/store"
)

// Export writes definitions as one configuration file, with variables in place of the secrets.
func Export(definitions []store.Definition) (string, error) {
	text, _, err := exportWithValues(definitions)
	return text, err
}

func exportWithValues(definitions []store.Definition) (text string, values map[string]string, err error) {
	entries, err := parseStored(definitions)
	if err != nil {
		return "", nil, err
	}
	fromFile, settings := mapping(), mapping()
	for _, e := range entries {
		if e.kind == store.KindSettings && e.origin == store.OriginFile {
			fromFile = e.node
		} else if e.kind == store.KindSettings {
			settings = e.node
		}
	}
	settings = overlay(settings, fromFile)

	// In the file, every target would get the shared logins.
	withheld := compile(entries).withheld
	vars := variables{names: map[string]string{}, values: map[string]string{}}
	var legend strings.Builder
	spell := func(kind store.DefinitionKind, n *yaml.Node, origin func(secret) string) radar.Fields {
		original := valueOf(n).Object()
		return replaceSecrets(kind, escaped(valueOf(n)).Object(), func(s secret) radar.Value {
			if s.readable(origin(s)) || strings.TrimSpace(s.value.String()) == "" {
				return s.value
			}
			// The end of a variable's last line is dropped when it is read, so that stays in the file.
			whole := valueAt(original, s.path).String()
			value, place := strings.TrimRight(whole, "\r\n"), strings.Join(s.path, ".")
			if kind != store.KindSettings {
				place = fmt.Sprintf("%s %s: %s", kind, textOf(n, "id"), place)
			}
			name, fresh := vars.of(value, place)
			if fresh {
				fmt.Fprintf(&legend, "#   %s  (%s)\n", name, strings.Trim(strconv.Quote(place), `"`))
			}
			return radar.Text("${" + name + "}" + whole[len(value):])
		})
	}
	filed := valueOf(fromFile).Object()
	file := spell(store.KindSettings, settings, func(s secret) string {
		if valueAt(filed, s.path).IsNull() {
			return store.OriginWeb
		}
		return store.OriginFile
	})
	for _, kind := range []store.DefinitionKind{store.KindChannel, store.KindGroup, store.KindTarget} {
		var list []radar.Value
		for _, e := range entries {
			if e.kind != kind {
				continue
			}
			if kind == store.KindTarget && e.origin == store.OriginFile {
				e.node = disinherit(e.node, inherit(settings, e.node))
			} else if kind == store.KindTarget {
				e.node = turnedDown(e.node, withheld[textOf(e.node, "id")])
			}
			idFirst := mapping(slices.Concat([]*yaml.Node{scalar("id"), scalar(textOf(e.node, "id"))}, without(e.node, "id").Content)...)
			spelled := spell(kind, idFirst, func(secret) string { return e.origin })
			if kind == store.KindTarget {
				keepLink(&spelled, inherit(settings, e.node))
			}
			list = append(list, radar.Object(spelled))
		}
		if len(list) > 0 {
			file.Set(string(kind)+"s", radar.List(list))
		}
	}
	if legend.Len() == 0 {
		return YAML(radar.Object(file)), nil, nil
	}
	return "# Secrets are left out. Set these environment variables to them:\n" + legend.String() + "\n" + YAML(radar.Object(file)), vars.values, nil
}

// variables holds the name of each secret, and the secret of each name.
type variables struct{ names, values map[string]string }

var notInName = lazy.Regexp(`[^A-Z0-9]+`)

// of returns the variable for a value, named for the first place in which it was met.
func (v variables) of(value, place string) (name string, fresh bool) {
	if name, known := v.names[value]; known {
		return name, false
	}
	stem := strings.Trim(notInName().ReplaceAllString(strings.ToUpper(place), "_"), "_")
	name = stem
	for n := 2; v.values[name] != ""; n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	v.values[name], v.names[value] = value, name
	return name, true
}

// escaped protects all that the file would take for a variable.
func escaped(v radar.Value) radar.Value {
	if v.Kind() == radar.TextValue {
		return radar.Text(variable().ReplaceAllString(v.String(), "$$$0"))
	}
	return v.Map(escaped)
}

// disinherit adds a null for all that a file's target had turned down of its
// template and the defaults: its stored form just lacks that, and would inherit it again.
func disinherit(own, inherited *yaml.Node) *yaml.Node {
	if !isMapping(own) {
		return own
	}
	out := mapping()
	for key, value := range members(own) {
		out.Content = append(out.Content, key, disinherit(value, member(inherited, key.Value)))
	}
	for key := range members(inherited) {
		if member(own, key.Value) == nil {
			out.Content = append(out.Content, key, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"})
		}
	}
	return out
}

// keepLink spells out a target's link if its address now reads as a variable, which would cut the link down to the host.
func keepLink(spelled *radar.Fields, target *yaml.Node) {
	address, err := url.Parse(strings.TrimSpace(textOf(target, "url")))
	if err == nil && textOf(target, "link") == "" && strings.Contains(spelled.Get("url").String(), "${") {
		spelled.Set("link", escaped(radar.Text(withoutSecrets(address))))
	}
}
