package suggest

import (
	"slices"
	"sync"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/product"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
)

// Fix replaces one selector of a target.
type Fix struct {
	// Path is where the file has the selector: {"fields", "price"}, {"items", "select"}, {"items", "fields", "title"} or {"select"}.
	Path []string
	// Old is empty for a field that is to be added.
	Old, New string
}

// InRows reports whether the selector is that of a list's rows, or of a field in them.
func (f Fix) InRows() bool { return f.Path[0] == Rows }

// Field names the field that the selector reads; it is empty for that of the rows or of a region.
func (f Fix) Field() string {
	if last := len(f.Path) - 1; last > 0 && f.Path[last-1] == "fields" {
		return f.Path[last]
	}
	return ""
}

// Rows stands for a list's rows among the names of fields.
const Rows = "items"

// Last is a target's last good reading, and the reply that gave it. The reply may be empty.
type Last struct {
	radar.Snapshot
	Reply radar.Document
}

// Remedy is what can be done for a target whose selectors stopped matching.
type Remedy struct {
	Fixes []Fix
	// Reads is the reply as the target would read it with the fixes, and Missing names the fields that would still be lost.
	Reads   radar.Snapshot
	Missing []string
}

// site is a new reply, in markup or in JSON, to look for old values in.
type site interface {
	// sightings returns selectors for what may be a field's value now, the likeliest first.
	sightings(f extract.Field, last radar.Value) []string
	// rowSets returns what may be the rows of a list now, the likeliest first.
	rowSets(items extract.Items, last *memory) []rowSet
}

// markupSite is a reply in HTML or XML.
type markupSite struct {
	parsed  *extract.Parsed
	page    *page.Page
	product func() *product.Product
	base    extract.Rules
	now     time.Time
}

func newMarkupSite(parsed *extract.Parsed, rules extract.Rules, now time.Time) markupSite {
	found := sync.OnceValue(func() *product.Product { return parsed.ReadProductUnder(rules, now) })
	return markupSite{parsed: parsed, page: parsed.Page(), product: found, base: rules, now: now}
}

// read returns what a field would give if it selected a block.
func (o markupSite) read(f extract.Field, b *page.Block) radar.Value {
	f.Select = "."
	probe := o.parsed.Probe(f, o.base, o.now)
	if probe == nil {
		return radar.Value{}
	}
	return probe.Markup(b.Node)
}

// Repair looks in a reply for the last values and shape of whatever stopped matching.
// It returns only fixes that work when extracting with them, and none for an obstacle.
func Repair(doc radar.Document, rules extract.Rules, last Last, now time.Time) Remedy {
	r := repairer{doc: doc, rules: rules, last: last, now: now}
	fixes := r.fixes()
	if len(fixes) == 0 {
		return Remedy{}
	}
	result, _ := r.try(fixes) // each has compiled
	return Remedy{Fixes: fixes, Reads: result.Snapshot, Missing: r.missing(result)}
}

func (r *repairer) fixes() (fixes []Fix) {
	current, ok := r.try(nil)
	if !ok || current.Unreadable {
		return nil
	}
	region := r.rules.Select != "" && !current.Defect.IsZero()
	fields, list := r.lostFields(current.Snapshot), r.listLost(current)
	if !region && !list && len(fields) == 0 || !Obstacle(r.doc).IsZero() {
		return nil
	}
	if parsed, ok := extract.ParseJSON(r.doc, r.rules.Encoding); ok {
		r.site = jsonSite{parsed, r.rules, r.now}
	} else if parsed, err := extract.ParseMarkup(r.doc, r.rules.Encoding); err == nil {
		o := newMarkupSite(parsed, r.rules, r.now)
		r.site = o
		if region {
			fixes = r.repairRegion(o)
		}
	} else {
		return nil
	}
	for _, f := range fields {
		fixes = append(fixes, r.repairField(f)...)
	}
	if list {
		fixes = append(fixes, r.repairList()...)
	}
	return fixes
}

// missing names what a reading still lacks of the last one.
func (r *repairer) missing(result extract.Result) []string {
	lost := r.lostFields(result.Snapshot)
	rowsLost := r.listLost(result)
	if rowsLost && len(result.Snapshot.Items) == 0 {
		lost = append(lost, extract.Field{Name: Rows})
	} else if rowsLost {
		lost = append(lost, r.lostItemFields(result.Snapshot.Items)...)
	}
	return seq.Distinct(seq.Map(lost, func(f extract.Field) string { return f.Name }))
}

type repairer struct {
	doc   radar.Document
	rules extract.Rules
	last  Last
	now   time.Time
	site  site
}

// try extracts with fixes applied; ok is false if the rules do not compile.
func (r *repairer) try(fixes []Fix) (result extract.Result, ok bool) {
	return r.extract(Apply(r.rules, fixes))
}

func (r *repairer) extract(rules extract.Rules) (result extract.Result, ok bool) {
	x, _ := extract.Compile(rules)
	if x == nil {
		return extract.Result{}, false
	}
	return x.Extract(r.doc, r.now), true
}

// Apply returns rules with the fixes that Repair gave for them. The rules passed in are left as they are.
func Apply(rules extract.Rules, fixes []Fix) extract.Rules {
	set := func(fields []extract.Field, name, selector string) []extract.Field {
		fields = slices.Clone(fields)
		if i := slices.IndexFunc(fields, func(f extract.Field) bool { return f.Name == name }); i >= 0 {
			fields[i].Select = selector
			return fields
		}
		return append(fields, extract.Field{Name: name, Select: selector})
	}
	if rules.Items != nil {
		rules.Items = new(*rules.Items)
	}
	for _, fix := range fixes {
		switch path := fix.Path; {
		case len(path) == 1:
			rules.Select = fix.New
		case len(path) == 2 && path[0] == "fields":
			rules.Fields = set(rules.Fields, path[1], fix.New)
		case len(path) == 2 && rules.Items != nil:
			rules.Items.Select = fix.New
		case len(path) == 3 && rules.Items != nil:
			rules.Items.Fields = set(rules.Items.Fields, path[2], fix.New)
		}
	}
	return rules
}

func lastValue(record radar.Record, name string) radar.Value {
	if v := record.Fields.Get(name); !v.IsNull() {
		return v
	}
	return record.Notes[name].Last
}

func (r *repairer) lostFields(current radar.Snapshot) []extract.Field {
	fields := seq.Filter(r.rules.Fields, func(f extract.Field) bool { return f.Select != "" })
	if r.rules.Kind == radar.KindProduct && !slices.ContainsFunc(r.rules.Fields, func(f extract.Field) bool { return f.Name == radar.FieldPrice }) {
		fields = append(fields, extract.Field{Name: radar.FieldPrice})
	}
	// Shops take the price off what is sold out, and any other would be a neighbour's.
	soldOut := current.Fields.Get(radar.FieldInStock).Equal(radar.Bool(false))
	return seq.Filter(fields, func(f extract.Field) bool {
		return current.Fields.Get(f.Name).IsNull() && !lastValue(r.last.Record, f.Name).IsNull() && (f.Name != radar.FieldPrice || !soldOut)
	})
}

func (r *repairer) repairField(f extract.Field) []Fix {
	last := lastValue(r.last.Record, f.Name)
	for _, selector := range r.site.sightings(f, last) {
		fixes := []Fix{{Path: []string{"fields", f.Name}, Old: f.Select, New: selector}}
		if result, ok := r.try(fixes); ok && !result.Snapshot.Fields.Get(f.Name).IsNull() {
			return fixes
		}
	}
	return nil
}

func (r *repairer) repairRegion(o markupSite) []Fix {
	n := o.regionLike(r.last.Fields.Get(radar.FieldText).String())
	if n == nil {
		return nil
	}
	fixes := []Fix{{Path: []string{"select"}, Old: r.rules.Select, New: locate.Element(n)}}
	if result, ok := r.try(fixes); !ok || !result.Defect.IsZero() {
		return nil
	}
	return fixes
}
