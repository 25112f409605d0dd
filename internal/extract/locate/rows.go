package locate

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// maxJoined is how many selectors may be joined for rows that are built in several ways.
const maxJoined = 3

// Rows returns the selector that comes closest to matching just the rows. Other
// blocks do no harm unless they would give an item. Marks are selectors for what rows hold.
func Rows(rows []*page.Block, givesItem func(*page.Block) bool, marks []string) string {
	s := rowSearch{wanted: map[*page.Block]bool{}, gives: map[*page.Block]bool{}, givesItem: givesItem, marks: marks}
	for _, row := range rows {
		s.wanted[row] = true
	}
	var joined []string
	for len(rows) > 0 && len(joined) < maxJoined {
		best := s.best(rows)
		if len(joined) > 0 && best.mistakes() >= 2*len(rows) {
			break
		}
		joined = append(joined, best.selector)
		rows = best.missing
	}
	return strings.Join(joined, ", ")
}

type rowSearch struct {
	wanted, gives map[*page.Block]bool
	givesItem     func(*page.Block) bool
	marks         []string
}

type attempt struct {
	selector        string
	missing, strays []*page.Block
}

func (a attempt) mistakes() int { return 2*len(a.missing) + len(a.strays) }

// rowOptions returns selectors for rows in three grades: by names that last, by
// second-best names and the tags from the top, and by counting siblings.
func rowOptions(rows []*page.Block) [3][]string {
	model := rows[len(rows)/2]
	options := selectors(model, model.Labels())
	if anchors := model.Parent.Anchors(); len(anchors) > 0 {
		step := model.Step()
		if classes := model.Classes(); len(classes) > 0 && page.IsLayout(classes[0]) {
			step = model.Tag()
		}
		options = slices.Insert(options, 0, anchors[0]+" > "+step)
	}
	counts := func(option string) bool { return strings.Contains(option, ":nth") }
	named := seq.Filter(options, func(option string) bool { return !counts(option) })
	marked, counted := model.Marks(), seq.Filter(options, counts)
	for _, mark := range model.Parent.Marks() {
		marked = append(marked, mark+" > "+model.Tag())
	}
	around := rows[0].Parent.Shared(rows[len(rows)-1])
	top := around.Closest(nil, func(b *page.Block) bool { return b.ID() != "" || b.Depth <= 2 })
	if top.Parent != nil {
		start := append(top.Anchors(), top.Tag())[0]
		marked = append(marked, start+tagsBetween(top, model))
		counted = append(counted, start+spelledOut(top, around)+tagsBetween(around, model))
	}
	return [3][]string{named, marked, counted}
}

func (s rowSearch) best(rows []*page.Block) attempt {
	var finalists []attempt
	for _, options := range rowOptions(rows) {
		var attempts []attempt
		for _, option := range options {
			a := s.try(option, rows)
			if a.mistakes() == 0 {
				return a
			}
			attempts = append(attempts, a)
		}
		slices.SortStableFunc(attempts, fewerMistakes)
		for _, a := range seq.Head(attempts, 2) {
			a = s.refine(a, rows)
			if a.mistakes() == 0 {
				return a
			}
			finalists = append(finalists, a)
		}
	}
	return slices.MinFunc(finalists, fewerMistakes)
}

func fewerMistakes(a, b attempt) int { return a.mistakes() - b.mistakes() }

func (s rowSearch) try(selector string, rows []*page.Block) attempt {
	model := rows[len(rows)/2]
	a := attempt{selector: selector}
	for _, b := range matching(model.Page(), selector, model.Data) {
		// Both are in the page's order.
		for len(rows) > 0 && rows[0].Order <= b.Order {
			if rows[0] != b {
				a.missing = append(a.missing, rows[0])
			}
			rows = rows[1:]
		}
		if s.isStray(b) {
			a.strays = append(a.strays, b)
		}
	}
	a.missing = append(a.missing, rows...)
	return a
}

func (s rowSearch) isStray(b *page.Block) bool {
	if s.wanted[b] {
		return false
	}
	if _, known := s.gives[b]; !known {
		s.gives[b] = s.givesItem(b)
	}
	return s.gives[b]
}

// refine adds up to two tests that shed strays.
func (s rowSearch) refine(a attempt, rows []*page.Block) attempt {
	for range 2 {
		start := a
		for _, test := range rowTests(start.strays, s.marks) {
			// A row that is lost costs more than any stray.
			next := s.try(start.selector+test, rows)
			if len(next.missing) == len(start.missing) && next.mistakes() < a.mistakes() {
				a = next
			}
			if a.mistakes() == 0 {
				return a
			}
		}
		if a.selector == start.selector {
			break
		}
	}
	return a
}

// rowTests returns endings for a selector that may shed its strays.
func rowTests(strays []*page.Block, marks []string) []string {
	if len(strays) == 0 {
		return nil
	}
	var tests []string
	for _, stray := range seq.Sample(strays, 4) {
		for _, class := range seq.Head(stray.Classes(), 2) {
			tests = append(tests, ":not(."+class+")")
		}
		if stray.Hidden {
			tests = append(tests, `:not([style*=none], [style*=none] *, [hidden], [hidden] *)`)
		}
	}
	for _, mark := range marks {
		if IsPlain(mark) {
			tests = append(tests, ":has("+mark+")")
		}
		if test, ok := strings.CutPrefix(mark, "a["); ok && strays[0].DataAtom == atom.A {
			tests = append(tests, "["+test)
		}
	}
	if strays[0].DataAtom == atom.Tr || strays[0].DataAtom == atom.Table {
		tests = append(tests, ":not(:has(table))", ":not(:has(th))", ":not(:has([colspan]))")
	}
	// The first place may be a header's for good, but a row that has it today will leave it to the newest.
	if !slices.ContainsFunc(strays, func(b *page.Block) bool { return b.Place == 0 && b.Headlines > 0 }) {
		tests = append(tests, ":not(:first-child)")
	}
	return seq.Distinct(append(tests, ":not(:last-child)"))
}
