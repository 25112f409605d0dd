package config

import (
	"cmp"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// presetNode returns the partial target of a preset, or nil.
func presetNode(id, address string, settings *yaml.Node) *yaml.Node {
	if id == "" {
		return nil
	}
	text, known := preset.Target(id, cmp.Or(radar.Language(typed(textOf(settings, "language"))), MachineLanguage()))
	if !known {
		return nil
	}
	var p parser
	node := p.parse([]byte(text))
	if source := preset.Source(id, address); source != "" {
		name := member(node, "name")
		name.Value = source + " · " + name.Value
	}
	return withoutLines(node)
}

// withoutLines keeps a mistake from being given a line of the preset, which the user cannot see.
func withoutLines(n *yaml.Node) *yaml.Node {
	n.Line = 0
	for _, inner := range n.Content {
		withoutLines(inner)
	}
	return n
}

func checkPreset(check checker, id string) bool {
	if id == "" || presetNode(id, "", nil) != nil {
		return true
	}
	var known []string
	for _, p := range preset.All() {
		known = append(known, p.ID)
	}
	check.fail(radar.At("preset"), "unknown preset %q%s", "没有预设 %q%s", id, cmp.Or(Hint(id, known), radar.Say("; `radar presets` lists them", "；可用 `radar presets` 查看")))
	return false
}

// Alone compiles one target by itself, in a plan's zone and language, without its templates or defaults.
func (p *Plan) Alone(settings radar.Fields, isTrusted bool) (*Target, error) {
	origin := store.OriginWeb
	if isTrusted {
		origin = store.OriginCommand
	}
	general := mapping(scalar("language"), scalar(string(p.Language)))
	if p.statedZone != nil {
		general.Content = append(general.Content, scalar("timezone"), scalar(p.statedZone.String()))
	}
	c := compile([]entry{{kind: store.KindSettings, node: general, stored: &store.Definition{}}})
	targets := c.targets(entry{kind: store.KindTarget, origin: origin, node: nodeOf(radar.Object(settings)), stored: &store.Definition{}})
	if len(c.mistakes) > 0 {
		return nil, c.mistakes
	}
	return targets[0], nil
}
