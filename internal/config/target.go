package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

var defaultIntervals = map[radar.Kind]time.Duration{
	radar.KindPage: time.Hour, radar.KindProduct: 5 * time.Minute, radar.KindJSON: 5 * time.Minute,
	radar.KindList: 10 * time.Minute, radar.KindRank: time.Minute, radar.KindFeed: 10 * time.Minute,
	radar.KindAuto: 5 * time.Minute, // between tries, until it is known what it is
	radar.KindPush: time.Minute,     // only for noticing that it is stale
}

// Kinds lists the kinds of target, push and auto among them.
func Kinds() []string { return words(slices.Sorted(maps.Keys(defaultIntervals))) }

// inherit lays a target over its template, its preset and the defaults.
func inherit(settings, target *yaml.Node) *yaml.Node {
	defaults := member(settings, "defaults")
	name := cmp.Or(textOf(target, "use"), textOf(defaults, "use"))
	own := overlay(member(member(settings, "templates"), name), target)
	own = overlay(presetNode(cmp.Or(textOf(own, "preset"), textOf(defaults, "preset")), textOf(own, "url"), settings), own)
	merged := overlay(defaults, own)
	if kind := typed(textOf(merged, "kind")); defaults != nil && (kind != "" && kind != string(radar.KindPage) || member(merged, "fields") != nil) {
		// Defaults are for all targets, and these only make sense for some.
		merged = overlay(without(defaults, "select", "exclude", "filters", "ignore_lines", "tolerance"), own)
	}
	return merged
}

func (c *compiler) addTarget(e entry) {
	for _, t := range c.targets(e) {
		c.plan.targets.add(t)
	}
}

// targets compiles one definition: to one target, or to a search's terms.
func (c *compiler) targets(e entry) (targets []*Target) {
	e = c.parsed(e)
	n := e.node
	if e.origin != store.OriginFile {
		n = inherit(c.plan.basis.settings, n)
	}
	check, identified := c.identify(e, n, func(id string) bool { return c.plan.definition(store.KindTarget, id) != nil })
	spec := decode[targetSpec](check, n, nil)
	if !isMapping(n) {
		return nil
	}
	if !c.checkTemplate(check, spec.Use) || !checkPreset(check, spec.Preset) {
		return nil
	}
	spec.Name = cmp.Or(spec.Name, spec.ID)
	if e.origin != store.OriginFile && spec.Preset == "" && member(e.node, "url") == nil && spec.Link == "" {
		// The address is the file's, and may have had secrets from the environment put into it.
		spec.Link, _ = linkBehindVariables("", spec.URL.Reveal())
	}
	logins := c.plan.basis.logins
	for term, one := range searches(check, spec) {
		known := len(c.mistakes)
		switch {
		case e.origin == store.OriginFile && c.whole:
			logins.note(n, one.URL.Reveal())
		case e.origin != store.OriginFile && one.Kind != radar.KindPush:
			one = logins.confine(check, e.node, one, c.withheld)
		}
		t := c.target(check, one, e.origin)
		t.definition, t.term = e.stored, term
		c.shareTreatment(t)
		if identified {
			targets = append(targets, t)
		}
		if len(c.mistakes) > known {
			break // every other term has the same
		}
	}
	return targets
}

func (c *compiler) target(check checker, spec targetSpec, origin string) *Target {
	t := &Target{
		ID: spec.ID, Name: spec.Name, Origin: origin, Template: spec.Use, Enabled: spec.Enabled == nil || *spec.Enabled,
		kind: cmp.Or(spec.Kind, radar.KindPage), ObeyRobots: spec.Robots == "obey", Pages: pages(check, spec), FullText: spec.FullText,
		LearnNoise: spec.LearnNoise == nil || *spec.LearnNoise, Confirm: spec.Confirm, StaleAfter: time.Duration(spec.StaleAfter), timing: spec.Alerts,
		Groups: c.groupsNamed(check, spec.Group), channels: c.channelsNamed(check, spec.Channels, "channels"),
	}
	if len(t.Groups) == 0 {
		t.Groups = []*Group{c.plan.Ungrouped}
	}
	if c.push(check, spec, t); t.Push == nil {
		c.request(check, spec, t)
	} else {
		// A pushed list withdraws nothing, so an empty one is harmless.
		spec.Kind, spec.AllowEmpty = pushedKind(spec.extractionSpec), spec.Items != nil
	}
	if t.kind == radar.KindAuto {
		spec.Kind = auto(check, spec, t)
	}
	t.Extraction = c.extraction(check, spec.extractionSpec)
	c.pace(check, spec.scheduleSpec, t)
	t.Treatment = &Treatment{Ignore: c.ignore(spec.IgnoreFields)}
	t.Judging = c.judging(check, spec, t)
	t.wish = c.wish(check, spec.Wish)
	t.Judging.Interested = t.wish.hasInterest()
	t.SameAs = strings.TrimSpace(spec.SameAs)
	if t.Pages > 1 {
		// Reading further brings rows that are not news.
		t.Judging.Shape.Rows += "/" + strconv.Itoa(t.Pages)
	}
	t.Fingerprint = fingerprint(t.RequestKey, t.fingerprint, strconv.Itoa(extract.Version), strconv.Itoa(t.Pages),
		strings.Join(t.Ignore.Patterns(), "\n"), strconv.FormatBool(spec.AllowEmpty))
	if t.kind == radar.KindAuto {
		t.Fingerprint = fingerprint(t.Fingerprint, string(t.kind))
	}
	return t
}

func pages(check checker, spec targetSpec) int {
	const usual, most = 3, 50
	if spec.Pages > most || spec.Pages > 1 && spec.Next == "" {
		check.fail(radar.At("pages"), "pages goes with `next`, the selector of the link to the next page, and is %d at most",
			"pages 要与 `next`（“下一页”链接的选择器）一起使用，最多为 %d", most)
	}
	if spec.Next == "" {
		return 1
	}
	return cmp.Or(spec.Pages, usual)
}

func (c *compiler) extraction(check checker, spec extractionSpec) *Extraction {
	// The zone's name is part of the stored shape, so finding one for the machine's must not look like an edit.
	zone := cmp.Or(spec.Timezone.Location, c.plan.statedZone, time.Local)
	rules := extract.Rules{
		Kind: cmp.Or(spec.Kind, radar.KindPage), Fields: spec.Fields, Select: spec.Select, Exclude: spec.Exclude, IgnoreLines: spec.IgnoreLines,
		IgnoreParams: spec.IgnoreParams, Encoding: spec.Encoding, Locale: spec.Locale, Currency: spec.Currency, Zone: zone,
		Filters: spec.Filters,
		Unwrap:  spec.Unwrap, JQ: spec.JQ, Next: spec.Next, StockPhrases: value.StockPhrases(spec.StockPhrases), AllowEmpty: spec.AllowEmpty,
	}
	if spec.Items != nil {
		rules.Items = &extract.Items{Select: spec.Items.Select, Key: spec.Items.Key, Fields: spec.Items.Fields}
	}
	encoded, _ := json.Marshal(rules) // plain data always encodes
	digest := sha256.Sum256(append(encoded, zone.String()...))
	key := string(digest[:])
	if shared := c.extractions[key]; shared != nil {
		return shared
	}
	if alike := c.before.targets.first(byRules, key); alike != nil {
		return alike.Extraction
	}
	x := &Extraction{Rules: rules, key: key}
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
	for _, field := range x.named() {
		required = append(required, strconv.FormatBool(field.Required))
	}
	x.fingerprint, c.extractions[key] = fingerprint(append(required, string(shape))...), x
	return x
}

// named returns the fields that the user wrote, of the page and of its rows.
func (x *Extraction) named() []extract.Field {
	return slices.Concat(x.Rules.Fields, cmp.Or(x.Rules.Items, &extract.Items{}).Fields)
}

// ignore adds a target's own patterns to the global ones.
func (c *compiler) ignore(own []string) diff.Ignore {
	key := strings.Join(own, "\n")
	compiled, found := c.ignores[key]
	if !found {
		compiled = diff.NewIgnore(slices.Concat(c.plan.basis.ignoreFields, own))
		c.ignores[key] = compiled
	}
	return compiled
}

func (c *compiler) judging(check checker, spec targetSpec, t *Target) judge.Rules {
	const bits = 64
	rules := judge.Rules{Interval: t.Interval, QuietVersions: spec.QuietVersions, Tolerance: spec.Tolerance}
	rules.Overruled = overruled(check, spec.Overrule)
	rules.Goal = goal(check, spec)
	var fields []string
	for _, field := range t.named() {
		fields = append(fields, field.Name)
	}
	if rules.Conditions = c.conditions(check, spec.conditionsSpec, fields); t.Extractor == nil {
		return rules
	}
	rules.Shape = t.Extractor.Shape()
	if !rules.Goal.Price.IsNull() && !mayHavePrice(t) {
		check.warn(radar.At("target_price"), "target_price has no effect without a field named price; use `kind: product`",
			"没有名为 price 的字段时，目标价不起作用；请把类型改为商品（`kind: product`）")
	}
	if spec.Tolerance != nil && (!rules.Shape.WholePage || *spec.Tolerance > bits) {
		check.fail(radar.At("tolerance"), "tolerance is for a whole page, without `fields`, and counts bits from 0 to %d; 3 is usual",
			"tolerance 只用于没有 `fields` 的整页监测，取值为 0 到 %d，通常填 3", bits)
	}
	return rules
}
