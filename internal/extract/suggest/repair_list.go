package suggest

import (
	"cmp"
	"slices"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// maxArrays is how many of a document's arrays are searched for the last items.
const maxArrays = 60

// memory finds the last items by any text that only one of them had.
type memory struct {
	items  []radar.Item
	byText map[string]*radar.Item
	// reply is the one that they were read from.
	reply radar.Document
}

func remember(last Last) *memory {
	items := last.Items
	m := &memory{items, map[string]*radar.Item{}, last.Reply}
	for i := range items {
		for _, f := range items[i].Fields {
			text := f.Value.String()
			if _, isDate := f.Value.Time(); isDate || f.Value.Kind() != radar.TextValue && f.Name != radar.FieldID || page.Width(text) < 3 {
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
	// was holds the last item that each of the list.Studied rows is, or nil.
	was  []*radar.Item
	read list.Reader
	// options returns selectors that may find a field in these rows.
	options func(extract.Field) []string
	// guess is how the rows would be read unaided; it may be nil.
	guess *list.Draft
}

func filled(items []radar.Item, name string) int {
	return seq.Count(items, func(item radar.Item) bool { return !item.Fields.Get(name).IsNull() })
}

// lostItemFields returns the fields that most rows had and most now lack.
func (r *repairer) lostItemFields(items []radar.Item) []extract.Field {
	return seq.Filter(r.rules.Items.Fields, func(f extract.Field) bool {
		return f.Select != "" && 2*filled(r.last.Items, f.Name) > len(r.last.Items) && 2*filled(items, f.Name) <= len(items)
	})
}

func (r *repairer) listLost(current extract.Result) bool {
	return r.rules.Items != nil && r.rules.Items.Select != "" && len(r.last.Items) > 0 && len(r.lostItemFields(current.Snapshot.Items)) > 0
}

func (r *repairer) repairList() []Fix {
	last := remember(r.last)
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
		return score, len(list.Present(values))
	}
	known := seq.Count(s.was, func(item *radar.Item) bool { return item != nil && !item.Fields.Get(f.Name).IsNull() })
	best := f.Select
	top, found := judge(best)
	// In other rows, with no survivor to go by, an old selector that matches does so by accident.
	works := 2*found > len(s.was) && (known > 0 || !moved)
	if works && top >= 0.9*float64(known) {
		return best
	}
	guess := ""
	if s.guess != nil {
		guess = s.guess.Field(f.Name).Select
	}
	for _, option := range seq.Distinct(append([]string{guess}, s.options(f)...)) {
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

var addressDetail = lazy.Regexp(`[?#].*|[^/]*\d[^/]*|[^/]*$`)

// sameList reports whether items are the last list: some are the same or, in a list that turned over, all look it.
func (r *repairer) sameList(items []radar.Item, last *memory) bool {
	lost := r.lostItemFields(items)
	if len(items) == 0 || slices.ContainsFunc(lost, func(f extract.Field) bool { return f.Name == radar.FieldTitle || f.Name == r.rules.Items.Key }) {
		return false
	}
	survivors := seq.Count(items, func(item radar.Item) bool {
		return slices.ContainsFunc(item.Fields, func(f radar.Field) bool { return last.byText[f.Value.String()] != nil })
	})
	if survivors >= max(1, min(len(items), len(last.items))/5) {
		return true
	}
	folder := func(item radar.Item) string {
		return addressDetail().ReplaceAllString(item.Fields.Get(radar.FieldURL).String(), "")
	}
	return len(lost) == 0 && seq.Most(len(items), len(last.items)) && len(items) <= 2*len(last.items) &&
		seq.Commonest(seq.Head(items, list.Studied), folder) == seq.Commonest(seq.Head(last.items, list.Studied), folder)
}

// recognise returns, for each element, the last item that it holds, if it holds just one.
func (o markupSite) recognise(last *memory) []*radar.Item {
	was, several := make([]*radar.Item, len(o.page.Blocks)), make([]bool, len(o.page.Blocks))
	base := o.parsed.Base()
	for _, n := range slices.Backward(o.page.Blocks[1:]) {
		item := cmp.Or(last.byText[n.Own()], last.byText[n.Attr("title")])
		if item == nil && n.Link == n {
			link, _ := value.URL(n.Attr("href"), base, o.base.IgnoreParams)
			item = cmp.Or(last.byText[link], last.byText[extract.Text(n.Node)])
		}
		if was[n.Order] = cmp.Or(was[n.Order], item); was[n.Order] != nil {
			up := n.Parent.Order
			several[up] = several[up] || several[n.Order] || was[up] != nil && was[up] != was[n.Order]
			was[up] = was[n.Order]
		}
	}
	for i := range was {
		if several[i] {
			was[i] = nil
		}
	}
	return was
}

func (o markupSite) rowSets(items extract.Items, last *memory) (sets []rowSet) {
	was, finder := o.recognise(last), list.NewFinder(o.parsed, o.base, o.now)
	survivors := func(rows []*page.Block) int {
		return len(seq.Distinct(seq.Map(rows, func(row *page.Block) *radar.Item { return was[row.Order] })))
	}
	add := func(selector string, rows []*page.Block, guess *list.List) {
		// Survivors come first, since they show where each field went.
		surviving := seq.Filter(rows, func(n *page.Block) bool { return was[n.Order] != nil })
		arrivals := seq.Filter(rows, func(n *page.Block) bool { return was[n.Order] == nil })
		rows = seq.Head(slices.Concat(surviving, arrivals), list.Studied)
		set := rowSet{selector: selector, was: seq.Map(rows, func(row *page.Block) *radar.Item { return was[row.Order] }), read: finder.Reader(rows)}
		layout := cmp.Or(guess, &list.List{})
		set.guess = &layout.Draft
		set.options = func(f extract.Field) []string { return o.itemOptions(f, layout, rows, set.was) }
		sets = append(sets, set)
	}
	groups := finder.Rank(finder.Repeats(func(rows []*page.Block) bool { return survivors(rows) > 0 }))
	former := o.formerList(items, last)
	isAnother := func(g list.Group) bool { return former.rulesOut(finder, g, survivors(g.Rows)) }
	groups = slices.DeleteFunc(groups, isAnother)
	slices.SortStableFunc(groups, func(a, b list.Group) int { return survivors(b.Rows) - survivors(a.Rows) })
	turnedOver := len(groups) == 0
	if turnedOver {
		groups = slices.DeleteFunc(seq.Head(finder.Groups(), 1), isAnother)
	}

	current := seq.Distinct(seq.Map(o.parsed.Rows(items.Select), o.page.Of))
	if len(current) > 0 && (turnedOver || 2*survivors(current) >= survivors(groups[0].Rows)) {
		var guess *list.List
		if !slices.ContainsFunc(current, func(n *page.Block) bool { return n.Parent == nil || n.Data != current[0].Data }) {
			guess = finder.Describe(current)
		}
		add(items.Select, current, guess)
	}
	for _, g := range seq.Head(groups, maxLists) {
		if l := finder.Describe(g.Rows); l != nil && (!turnedOver || g.Score > 0) {
			add(l.Rules("").Items.Select, l.Rows, l)
		}
	}
	return sets
}

// itemOptions returns the selectors that lead to a field's last values in the rows that survive.
func (o markupSite) itemOptions(f extract.Field, l *list.List, rows []*page.Block, was []*radar.Item) (options []string) {
	known := seq.Filter(seq.Indexes(rows), func(i int) bool { return was[i] != nil && !was[i].Fields.Get(f.Name).IsNull() })
	for _, i := range seq.Sample(known, 4) {
		last := was[i].Fields.Get(f.Name)
		s := o.spotter(f, last)
		for _, n := range l.WholeRow(rows[i]) {
			s.each(n, func(at spot, v radar.Value) {
				if likeness(last, v, s.fieldType) == 0 {
					return
				}
				isUnpaid := s.fieldType == radar.TypePrice && n.Unpaid()
				if isUnpaid || at.attribute != "" && !rows[i].Holds(n) {
					return
				}
				options = append(options, seq.Map(locate.Paths(rows[i], n, at.attribute != ""), at.spell)...)
			})
		}
	}
	return seq.Head(seq.Distinct(options), maxParts)
}

func (s jsonSite) rowSets(items extract.Items, last *memory) []rowSet {
	sets := seq.Map(seq.Head(list.Arrays(s.parsed.JSON()), maxArrays), func(a list.Array) rowSet {
		rows := seq.Head(a.Rows, list.Studied)
		set := rowSet{selector: a.Path, read: list.JSONReader(s.parsed, rows, s.rules, s.now)}
		if a.Path == items.Select+"[*]" {
			set.selector = items.Select
		}
		set.guess = a.Describe(set.read)
		set.options = func(extract.Field) []string { return seq.Map(a.Members, func(m list.Member) string { return m.Path }) }
		set.was = seq.Map(rows, func(row any) (item *radar.Item) {
			list.WalkJSON(row, list.Member{}, 0, func(_ list.Member, v any) {
				text, _ := v.(string)
				item = cmp.Or(item, last.byText[extract.Fold(text)])
			})
			return item
		})
		return set
	})
	slices.SortStableFunc(sets, func(a, b rowSet) int { return len(seq.Distinct(b.was)) - len(seq.Distinct(a.was)) })
	return seq.Head(sets, maxLists)
}
