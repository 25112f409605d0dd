package suggest

import (
	_ "embed"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
)

//go:embed kind.weights
var kindTable string

// KindModel chooses between a page's best list and its product. Where it chooses neither, the page is text.
var KindModel = rank.Load(kindTable)

// option is a way to read a page as more than text.
type option struct {
	Choice
	features rank.Features
	// name is set where the option knows a better one than the page's title.
	name string
	// runnerUp is true if the option is worth offering even when it is not what the page is for.
	runnerUp bool
	rows     []*page.Block
}

// findings are what a page has: its best lists that do not intersect, and its product, which may be nil.
type findings struct {
	lists   []*option
	product *option
}

func (a *adviser) find(parsed *extract.Parsed) (found findings) {
	finder := list.NewFinder(parsed, a.base, a.now)
	if a.kind != radar.KindProduct {
		found.lists = a.lists(parsed, finder)
	}
	if a.wants(radar.KindProduct) {
		found.product = a.product(parsed, finder, found.lists)
	}
	return found
}

// rivals are the options that compete for the page's kind.
func (f findings) rivals() (options []*option, candidates []rank.Candidate) {
	options = seq.Distinct(append(slices.Clone(seq.Head(f.lists, 1)), f.product))
	return options, seq.Map(options, func(o *option) rank.Candidate { return rank.Candidate{Features: o.features} })
}

// choose returns what the page is for, or nil for its text, and the chance that it is for its text.
func (f findings) choose(kind radar.Kind) (main *option, text float64) {
	options, candidates := f.rivals()
	switch {
	case kind == radar.KindPage || kind == radar.KindFeed || len(options) == 0:
		return nil, 1
	case kind != "":
		return options[0], 0
	}
	ranking := KindModel.Rank(candidates)
	for _, choice := range ranking.Choices {
		options[choice.Index].Confidence *= choice.Confidence
	}
	if best, ok := ranking.Best(); ok {
		return options[best.Index], ranking.None
	}
	return nil, ranking.None
}

// others returns the choices that are worth offering after the main one.
func (f findings) others(main *option) (choices []Choice) {
	for _, o := range append([]*option{f.product}, f.lists...) {
		if o == nil || o == main {
			continue
		}
		mayBeProduct := o.Confidence > 0.1 && o.Rules.Kind == radar.KindProduct
		if o.runnerUp || mayBeProduct {
			choices = append(choices, o.Choice)
		}
	}
	return choices
}

// Kinds returns the choices that compete for a page's kind, with their features, for measuring KindModel.
func Kinds(parsed *extract.Parsed, now time.Time) ([]Choice, []rank.Candidate) {
	a := adviser{now: now}
	options, candidates := a.find(parsed).rivals()
	return seq.Map(options, func(o *option) Choice { return o.Choice }), candidates
}

func (a *adviser) product(parsed *extract.Parsed, finder *list.Finder, lists []*option) *option {
	fields, ok := parsed.Product(a.base, a.now)
	if !ok {
		return nil
	}
	why := radar.Say("a product with its stock state", "商品及其库存状态")
	if price := fields.Get(radar.FieldPrice); !price.IsNull() {
		amount := strings.TrimSpace(price.String() + " " + fields.Get(radar.FieldCurrency).String())
		why = radar.Say("a product at %s", "售价 %s 的商品", amount)
	}
	o := &option{
		Choice: Choice{Rules: extract.Rules{Kind: radar.KindProduct}, Why: why, Confidence: 1},
		name:   shortName(fields.Get(radar.FieldTitle).String()),
	}
	o.features.Flag("product", true)
	found := parsed.ReadProduct()
	o.features = append(o.features, found.Evidence...)
	holdsPrice := func(row *page.Block) bool { return row.Holds(found.PriceBlock) && !row.Landmark }
	inRow := slices.ContainsFunc(lists, func(l *option) bool { return l.runnerUp && slices.ContainsFunc(l.rows, holdsPrice) })
	o.features.Flag("-product: its price is in a row of a list", inRow)
	o.features.Flag("+product: its price comes before the list", !inRow && len(lists) > 0 && precedes(found.PriceBlock, lists[0].rows[0]))
	o.features.Flag("+product: the site has a cart", slices.ContainsFunc(parsed.Page().Blocks, (*page.Block).LeadsToCart))
	o.features = append(o.features, finder.TextFeatures()...)
	return o
}

func precedes(b, other *page.Block) bool { return b != nil && b.End <= other.Order }

func (a *adviser) lists(parsed *extract.Parsed, finder *list.Finder) (options []*option) {
	var taken []*page.Block
	tries := 0
	for _, group := range finder.Groups() {
		if a.tooMany(len(group.Rows)) || intersect(group.Rows, taken) {
			continue
		}
		tries++
		if tries > 2*maxLists || len(options) == maxLists || parsed.Abandoned() {
			break
		}
		l := finder.Describe(group.Rows)
		if l == nil {
			continue
		}
		choice, items := a.rowsChoice(parsed, &l.Draft)
		if 2*items < len(l.Rows) {
			continue
		}
		if l.Table {
			choice.Why = radar.Say("a table with %s", "有 %s的表格", radar.Count(items, "row", "rows", "行"))
		}
		choice.Rules.Fields = finder.Notes(l)
		if choice.Rules.Kind == radar.KindList {
			choice.Rules.Next = finder.Next(l)
		}
		// Rules that read more or fewer rows than were meant are in doubt themselves.
		choice.Confidence = group.Confidence * float64(min(items, len(l.Rows))) / float64(max(items, len(l.Rows)))
		options = append(options, &option{Choice: choice, features: finder.KindFeatures(group), runnerUp: l.Informative(), rows: l.Rows})
		taken = append(taken, l.Rows...)
		slices.SortFunc(taken, func(a, b *page.Block) int { return a.Order - b.Order })
	}
	return options
}

// intersect reports whether a block of one set is in, or around, a block of the other. Both are in the page's order.
func intersect(some, others []*page.Block) bool {
	for len(some) > 0 && len(others) > 0 {
		switch {
		case some[0].End <= others[0].Order:
			some = some[1:]
		case others[0].End <= some[0].Order:
			others = others[1:]
		default:
			return true
		}
	}
	return false
}
