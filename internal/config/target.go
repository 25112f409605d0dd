package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/diff"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/judge"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/value"
)

var defaultIntervals = map[radar.Kind]time.Duration{
	radar.KindPage: time.Hour, radar.KindProduct: 5 * time.Minute, radar.KindJSON: 5 * time.Minute,
	radar.KindList: 10 * time.Minute, radar.KindRank: time.Minute, radar.KindFeed: 10 * time.Minute,
}

// Kinds lists the kinds of target.
func Kinds() []string { return words(slices.Sorted(maps.Keys(defaultIntervals))) }

// inherit lays a target over its template and the defaults.
func inherit(settings, target *yaml.Node) *yaml.Node {
	defaults := member(settings, "defaults")
	name := cmp.Or(textOf(target, "use"), textOf(defaults, "use"))
	own := overlay(member(member(settings, "templates"), name), target)
	merged := overlay(defaults, own)
	if kind := typed(textOf(merged, "kind")); defaults != nil && (kind != "" && kind != string(radar.KindPage) || member(merged, "fields") != nil) {
		// Defaults are for all targets, and these only make sense for some.
		merged = overlay(without(defaults, "select", "exclude", "ignore_lines", "tolerance"), own)
	}
	return merged
}

func (c *compiler) addTarget(e entry) {
	n := e.node
	if e.origin != store.OriginFile {
		n = inherit(c.settings, n)
	}
	check, identified := c.identify(e, n, func(id string) bool { return c.plan.targets[id] != nil })
	spec := decode[targetSpec](check, n, nil)
	if !isMapping(n) {
		return
	}
	if spec.Use != "" && !slices.Contains(c.plan.Templates, spec.Use) {
		check.fail(radar.At("use"), "unknown template %q%s", spec.Use, cmp.Or(hintOrList(spec.Use, c.plan.Templates), " (define it under `templates`)"))
		return
	}
	t := &Target{
		ID: spec.ID, Name: cmp.Or(spec.Name, spec.ID), Origin: e.origin, Template: spec.Use, Enabled: spec.Enabled == nil || *spec.Enabled,
		LearnNoise: spec.LearnNoise == nil || *spec.LearnNoise, Confirm: spec.Confirm, StaleAfter: time.Duration(spec.StaleAfter), timing: spec.Alerts,
		Groups: named(check, spec.Group, c.plan.groups, "group", "group"), channels: c.channelsNamed(check, spec.Channels, "channels"),
	}
	if len(t.Groups) == 0 {
		t.Groups = []*Group{c.plan.Ungrouped}
	}
	c.request(check, spec, t)
	t.Extraction = c.extraction(check, spec.extractionSpec)
	t.Interval = spec.Interval.or(defaultIntervals[cmp.Or(spec.Kind, radar.KindPage)])
	if t.Interval < time.Second {
		check.report(radar.Problems{{Path: radar.At("interval"), Message: "interval must be 1s at least"}})
	}
	t.Ignore = c.ignore(spec.IgnoreFields)
	t.Judging = judging(check, spec, t)
	t.Fingerprint = fingerprint(t.RequestKey, t.fingerprint, strconv.Itoa(extract.Version), strings.Join(t.Ignore.Patterns(), "\n"), strconv.FormatBool(spec.AllowEmpty))
	if identified {
		c.plan.Targets, c.plan.targets[t.ID] = append(c.plan.Targets, t), t
		for _, g := range t.Groups {
			g.Targets = append(g.Targets, t)
		}
	}
}

func (c *compiler) extraction(check checker, spec extractionSpec) *Extraction {
	zone := cmp.Or(spec.Timezone.Location, c.plan.Zone)
	rules := extract.Rules{
		Kind: cmp.Or(spec.Kind, radar.KindPage), Fields: spec.Fields, Select: spec.Select, Exclude: spec.Exclude, IgnoreLines: spec.IgnoreLines,
		IgnoreParams: spec.IgnoreParams, Encoding: spec.Encoding, Locale: spec.Locale, Currency: spec.Currency, Zone: zone,
		StockPhrases: value.StockPhrases(spec.StockPhrases), AllowEmpty: spec.AllowEmpty,
	}
	if spec.Items != nil {
		rules.Items = &extract.Items{Select: spec.Items.Select, Key: spec.Items.Key, Fields: spec.Items.Fields}
	}
	encoded, _ := json.Marshal(rules) // plain data always encodes
	key := zone.String() + string(encoded)
	if shared := c.extractions[key]; shared != nil {
		return shared
	}
	x := &Extraction{Rules: rules}
	if spec.Kind == "" && textOf(check.node, "kind") != "" {
		return x // the kind is misspelt, and the rest cannot be judged without it
	}
	var problems radar.Problems
	if x.Extractor, problems = extract.Compile(rules); x.Extractor == nil {
		check.report(problems)
		return x
	}
	shape, _ := json.Marshal(x.Extractor.Shape())
	var required []string
	for _, field := range slices.Concat(rules.Fields, cmp.Or(rules.Items, &extract.Items{}).Fields) {
		required = append(required, strconv.FormatBool(field.Required))
	}
	x.fingerprint, c.extractions[key] = fingerprint(append(required, string(shape))...), x
	return x
}

// ignore adds a target's own patterns to the global ones.
func (c *compiler) ignore(own []string) diff.Ignore {
	key := strings.Join(own, "\n")
	compiled, found := c.ignores[key]
	if !found {
		compiled = diff.NewIgnore(slices.Concat(c.ignoreFields, own))
		c.ignores[key] = compiled
	}
	return compiled
}

func judging(check checker, spec targetSpec, t *Target) judge.Rules {
	const bits = 64
	rules := judge.Rules{Interval: t.Interval, QuietVersions: spec.QuietVersions, Tolerance: spec.Tolerance}
	if t.Extractor == nil {
		return rules
	}
	rules.Shape = t.Extractor.Shape()
	var fields []string
	if len(spec.When) > 0 {
		fields = slices.AppendSeq(slices.Collect(maps.Keys(rules.Shape.Fields)), maps.Keys(rules.Shape.ItemFields))
	}
	rules.Conditions = spec.compile(check, fields)
	if spec.Tolerance != nil && (!rules.Shape.WholePage || *spec.Tolerance > bits) {
		check.fail(radar.At("tolerance"), "tolerance is for a whole page, without `fields`, and counts bits from 0 to %d; 3 is usual", bits)
	}
	return rules
}
