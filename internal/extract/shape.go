package extract

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// digest is a short hash that is stored, so its recipe must never change.
func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// recipe lists the settings behind a value. Unset ones are left out, so that
// adding an option to the program leaves every stored digest as it is.
type recipe []string

// add takes a setting's values in any order.
func (r *recipe) add(setting string, values ...string) {
	for _, v := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if v != "" {
			*r = append(*r, setting+"="+v)
		}
	}
}

// fingerprint gives each field its Rule.
func (c *compiler) fingerprint(l *layout, settings []Field) {
	for _, i := range l.order {
		f, setting := l.fields[i], settings[i]
		var r recipe
		r.add("select", strings.TrimSpace(setting.Select))
		r.add("type", string(f.Type))
		r.add("exclude", setting.Exclude)
		r.add("regex", setting.Regex)
		r.add("template", setting.Template)
		r.add("encoding", c.x.encoding)
		c.addReshaping(&r)
		if !f.Named {
			r.add("kind", string(c.rules.Kind))
		}
		if f.template != nil {
			for _, h := range f.template.holes {
				r.add("part", l.fields[h.field].Rule)
			}
		}
		c.addConventions(&r, f.Type)
		// A price and its currency each help to settle the other.
		partner := -1
		if f.Type == radar.TypePrice {
			partner = l.index(radar.FieldCurrency)
		} else if f.name == radar.FieldCurrency && c.rules.Kind == radar.KindProduct {
			partner = l.index(radar.FieldPrice)
			c.addConventions(&r, radar.TypePrice)
		}
		if partner >= 0 && l.fields[partner].Named {
			s := settings[partner]
			r.add("partner", digest(strings.TrimSpace(s.Select), s.Exclude, s.Regex, s.Template))
		}
		f.Rule = digest(r...)
	}
}

func (c *compiler) addConventions(r *recipe, t radar.FieldType) {
	locale := strings.ReplaceAll(strings.ToLower(c.rules.Locale), "_", "-")
	switch t {
	case radar.TypeNumber:
		r.add("locale", locale)
	case radar.TypePrice:
		r.add("locale", locale)
		r.add("currency", c.x.currency)
	case radar.TypeDate:
		r.add("locale", locale)
		r.add("timezone", c.x.zone.String())
	case radar.TypeURL:
		r.add("ignore_params", c.rules.IgnoreParams...)
	case radar.TypeStock:
		r.add("in_stock", c.rules.StockPhrases.InStock...)
		r.add("out_of_stock", c.rules.StockPhrases.OutOfStock...)
	}
}

func (c *compiler) shape() radar.Shape {
	rules, x := c.rules, c.x
	shape := radar.Shape{
		Kind:      rules.Kind,
		WholePage: x.page != nil,
		WholeJSON: rules.Kind == radar.KindJSON && len(rules.Fields) == 0,
		Fields:    x.fields.traits(),
	}
	if shape.WholePage {
		var r recipe
		r.add("region", strings.TrimSpace(rules.Select))
		r.add("exclude", rules.Exclude...)
		r.add("filters", strings.Join(rules.Filters, "\n"))
		r.add("ignore_lines", rules.IgnoreLines...)
		r.add("encoding", x.encoding)
		shape.Fields = map[string]radar.Trait{radar.FieldText: {Type: radar.TypeText, Named: len(rules.Filters) > 0, Rule: digest(r...)}}
	}
	var origin recipe
	c.addReshaping(&origin)
	origin.add("next", strings.TrimSpace(rules.Next))
	if shape.WholeJSON && len(origin) > 0 {
		shape.Rows = digest(origin...)
	}
	if x.fields.hasVariants() {
		shape.ItemFields = x.fields.variantTraits()
	}
	if x.items != nil {
		x.items.origin = origin
		shape.ItemFields, shape.KeyFields = x.items.traits(), x.items.keyFields
		shape.Rows, shape.Keys = x.items.rowsDigest(), x.items.keysDigest(rules.IgnoreParams)
	}
	return shape
}

func (l *layout) traits() map[string]radar.Trait {
	if len(l.fields) == 0 {
		return nil
	}
	traits := make(map[string]radar.Trait, len(l.fields))
	for _, f := range l.fields {
		traits[f.name] = f.Trait
	}
	return traits
}

func (rules *itemRules) traits() map[string]radar.Trait {
	traits := rules.layout.traits()
	if rules.addSummary {
		traits[radar.FieldSummary] = radar.Trait{Derived: true, Rule: digest("summary", traits[radar.FieldContent].Rule)}
	}
	if rules.addRank {
		traits[radar.FieldRank] = radar.Trait{Type: radar.TypeNumber, Quiet: true, Rule: digest("position", rules.rowsDigest())}
	}
	return traits
}

func (rules *itemRules) rowsDigest() string {
	r := slices.Clone(rules.origin)
	if rules.rows != nil {
		r.add("select", rules.rows.text)
	}
	// Required fields choose rows too.
	var required []string
	for _, f := range rules.fields {
		if f.required {
			required = append(required, f.Rule)
		}
	}
	r.add("required", required...)
	return digest(r...)
}

func (rules *itemRules) keysDigest(ignoreParams []string) string {
	// The first choice only: adding a title to items keyed by id rekeys nothing.
	var r recipe
	r.add("key", rules.keyFields[0])
	if slices.ContainsFunc(rules.keyFields, func(name string) bool { return rules.fields[rules.index(name)].Type == radar.TypeURL }) {
		r.add("ignore_params", ignoreParams...)
	}
	return digest(r...)
}
