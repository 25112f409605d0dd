package suggest

import (
	"cmp"
	"regexp"
	"slices"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// memory finds the last items by any text that only one of them had.
type memory struct {
	items  []radar.Item
	byText map[string]*radar.Item
}

func remember(items []radar.Item) *memory {
	m := &memory{items, map[string]*radar.Item{}}
	for i := range items {
		for _, f := range items[i].Fields {
			text := f.Value.String()
			if _, isDate := f.Value.Time(); isDate || f.Value.Kind() != radar.TextValue && f.Name != radar.FieldID || width(text) < 3 {
				continue
			}
			if other, seen := m.byText[text]; seen && other != &items[i] {
				m.byText[text] = nil
			} else {
				m.byText[text] = &items[i]
			}
		}
	}
	return m
}

// rowSet is what may be a list's rows in a new reply.
type rowSet struct {
	selector string
	// was holds the last item that each of the studied rows is, or nil.
	was  []*radar.Item
	read reader
	// options returns selectors that may find a field in these rows.
	options func(extract.Field) []string
	// guess is how the rows would be read unaided; it may be nil.
	guess *draft
}

func filled(items []radar.Item, name string) int {
	return count(items, func(item radar.Item) bool { return !item.Fields.Get(name).IsNull() })
}

// lostItemFields returns the fields that most rows had and most now lack.
func (r *repairer) lostItemFields(items []radar.Item) []extract.Field {
	return filter(r.rules.Items.Fields, func(f extract.Field) bool {
		return f.Select != "" && 2*filled(r.last.Items, f.Name) > len(r.last.Items) && 2*filled(items, f.Name) <= len(items)
	})
}

func (r *repairer) listLost(current extract.Result) bool {
	return r.rules.Items != nil && r.rules.Items.Select != "" && len(r.last.Items) > 0 && len(r.lostItemFields(current.Snapshot.Items)) > 0
}

func (r *repairer) repairList() []Fix {
	last := remember(r.last.Items)
	for _, rows := range r.site.rowSets(*r.rules.Items, last) {
		var fixes []Fix
		moved := rows.selector != r.rules.Items.Select
		if moved {
			fixes = append(fixes, Fix{Path: []string{"items", "select"}, Old: r.rules.Items.Select, New: rows.selector})
		}
		for _, f := range r.rules.Items.Fields {
			if f.Select == "" || filled(r.last.Items, f.Name) == 0 {
				continue
			}
			if selector := rows.selectorFor(f, moved); selector != f.Select {
				fixes = append(fixes, Fix{Path: []string{"items", "fields", f.Name}, Old: f.Select, New: selector})
			}
		}
		// The page's own fields are repaired apart, and must not fail the list.
		rules := Apply(r.rules, fixes)
		rules.Fields = nil
		if result, ok := r.extract(rules); ok && len(fixes) > 0 && result.Defect.IsZero() && r.sameList(result.Snapshot.Items, last) {
			return fixes
		}
	}
	return nil
}

// selectorFor keeps a field's selector while it works, and else takes the one that gives most of the last values.
func (s rowSet) selectorFor(f extract.Field, moved bool) string {
	judge := func(selector string) (score float64, found int) {
		trial := f
		trial.Select = selector
		values := s.read(trial)
		for i, v := range values {
			if s.was[i] != nil {
				score += likeness(s.was[i].Fields.Get(f.Name), v, f.Type)
			}
		}
		return score, len(present(values))
	}
	known := count(s.was, func(item *radar.Item) bool { return item != nil && !item.Fields.Get(f.Name).IsNull() })
	best := f.Select
	top, found := judge(best)
	// In other rows, with no survivor to go by, an old selector that matches does so by accident.
	works := 2*found > len(s.was) && (known > 0 || !moved)
	if works && top >= 0.9*float64(known) {
		return best
	}
	guess := ""
	if s.guess != nil {
		guess = s.guess.field(f.Name).Select
	}
	for _, option := range distinct(append([]string{guess}, s.options(f)...)) {
		if score, _ := judge(option); score > top && score >= 0.45*float64(known) {
			best, top = option, score
		}
	}
	// Ranks and heat move too much to be known by their values.
	if best == f.Select && !works && guess != "" {
		return guess
	}
	return best
}

var addressDetail = regexp.MustCompile(`[?#].*|[^/]*\d[^/]*|[^/]*$`)

// sameList reports whether items are the last list: some are the same or, in a list that turned over, all look it.
func (r *repairer) sameList(items []radar.Item, last *memory) bool {
	lost := r.lostItemFields(items)
	if len(items) == 0 || slices.ContainsFunc(lost, func(f extract.Field) bool { return f.Name == radar.FieldTitle || f.Name == r.rules.Items.Key }) {
		return false
	}
	survivors := count(items, func(item radar.Item) bool {
		return slices.ContainsFunc(item.Fields, func(f radar.Field) bool { return last.byText[f.Value.String()] != nil })
	})
	if survivors >= max(1, min(len(items), len(last.items))/5) {
		return true
	}
	folder := func(item radar.Item) string {
		return addressDetail.ReplaceAllString(item.Fields.Get(radar.FieldURL).String(), "")
	}
	return len(lost) == 0 && most(len(items), len(last.items)) && len(items) <= 2*len(last.items) &&
		commonest(head(items, studied), folder) == commonest(head(last.items, studied), folder)
}

// recognise returns, for each element, the last item that it holds, if it holds just one.
func (o *outline) recognise(last *memory) []*radar.Item {
	was, several := make([]*radar.Item, len(o.nodes)), make([]bool, len(o.nodes))
	base := o.parsed.Base()
	for _, n := range slices.Backward(o.nodes[1:]) {
		item := cmp.Or(last.byText[n.own], last.byText[attr(n.Node, "title")])
		if item == nil && n.link == n {
			link, _ := value.URL(attr(n.Node, "href"), base, o.base.IgnoreParams)
			item = cmp.Or(last.byText[link], last.byText[extract.Text(n.Node)])
		}
		if was[n.order] = cmp.Or(was[n.order], item); was[n.order] != nil {
			up := n.up.order
			several[up] = several[up] || several[n.order] || was[up] != nil && was[up] != was[n.order]
			was[up] = was[n.order]
		}
	}
	for i := range was {
		if several[i] {
			was[i] = nil
		}
	}
	return was
}

func (o *outline) rowSets(items extract.Items, last *memory) (sets []rowSet) {
	was := o.recognise(last)
	survivors := func(rows []*node) int {
		return len(distinct(mapped(rows, func(row *node) *radar.Item { return was[row.order] })))
	}
	add := func(selector string, rows []*node, guess *listing) {
		// Survivors come first, since they show where each field went.
		rows = head(slices.Concat(filter(rows, func(n *node) bool { return was[n.order] != nil }), filter(rows, func(n *node) bool { return was[n.order] == nil })), studied)
		set := rowSet{selector: selector, was: mapped(rows, func(row *node) *radar.Item { return was[row.order] }), read: o.reader(rows)}
		layout := cmp.Or(guess, &listing{})
		set.guess = &layout.draft
		set.options = func(f extract.Field) []string { return o.itemOptions(f, layout, rows, set.was) }
		sets = append(sets, set)
	}
	groups := filter(mapped(o.repeats(), func(rows []*node) group { return group{rows, float64(survivors(rows))} }), func(g group) bool { return g.score > 0 })
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.score, a.score) })
	groups = head(groups, maxGroups)
	for i, g := range groups {
		groups[i].score *= g.score * o.score(g.rows, true)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.score, a.score) })
	turnedOver := len(groups) == 0
	if turnedOver {
		groups = head(o.groups(), 1)
	}

	current := distinct(mapped(o.parsed.Rows(items.Select), o.nodeOf))
	if len(current) > 0 && (turnedOver || 2*survivors(current) >= survivors(groups[0].rows)) {
		var guess *listing
		if !slices.ContainsFunc(current, func(n *node) bool { return n.up == nil || n.Data != current[0].Data }) {
			guess = o.describe(current)
		}
		add(items.Select, current, guess)
	}
	for _, g := range head(groups, maxLists) {
		if l := o.describe(g.rows); l != nil && (!turnedOver || o.isContent(l) && o.isMain(l, o.proseOutside([]*listing{l}))) {
			add(l.items.Select, l.rows, l)
		}
	}
	return sets
}

// itemOptions returns the selectors that lead to a field's last values in the rows that survive.
func (o *outline) itemOptions(f extract.Field, l *listing, rows []*node, was []*radar.Item) (options []string) {
	known := filter(indexes(rows), func(i int) bool { return was[i] != nil && !was[i].Fields.Get(f.Name).IsNull() })
	for _, i := range sample(known, 4) {
		last := was[i].Fields.Get(f.Name)
		s := o.spotter(f, last)
		for _, n := range o.wholeRow(l, rows[i]) {
			s.each(n, func(at spot, v radar.Value) {
				if likeness(last, v, s.fieldType) == 0 || s.fieldType == radar.TypePrice && n.notPaid() || at.attribute != "" && !rows[i].holds(n) {
					return
				}
				options = append(options, mapped(pathsTo(rows[i], n, at.attribute != ""), at.spell)...)
			})
		}
	}
	return head(distinct(options), maxParts)
}

func (s jsonSite) rowSets(items extract.Items, last *memory) []rowSet {
	sets := mapped(head(arrays(s.parsed.JSON()), maxGroups), func(a array) rowSet {
		rows := head(a.rows, studied)
		set := rowSet{selector: a.path, read: jsonReader(s.parsed, rows, s.rules, s.now)}
		if a.path == items.Select+"[*]" {
			set.selector = items.Select
		}
		set.guess = a.describe(set.read)
		set.options = func(extract.Field) []string { return mapped(a.members, func(m member) string { return m.path }) }
		set.was = mapped(rows, func(row any) (item *radar.Item) {
			walkJSON(row, member{}, 0, func(_ member, v any) {
				text, _ := v.(string)
				item = cmp.Or(item, last.byText[extract.Fold(text)])
			})
			return item
		})
		return set
	})
	slices.SortStableFunc(sets, func(a, b rowSet) int { return len(distinct(b.was)) - len(distinct(a.was)) })
	return head(sets, maxLists)
}
