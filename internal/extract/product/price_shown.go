package product

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

// mayBePaid is false if a tag's words, class or look make it anything but the price to pay.
func (t *tag) mayBePaid() bool {
	notToPay := page.WordStruck | page.WordFormer | page.WordUsed
	if !t.named {
		notToPay |= page.WordIncidental
	}
	return t.role <= value.Fallback && !t.words.Has(notToPay)
}

func (s *shop) classed(t *tag) bool {
	return (t.words | s.nearWords(t.block, 2*tagRuns)).Has(page.WordPrice)
}

// isClear reports whether a tag is presented as a price to pay, near the headline.
func (s *shop) isClear(t *tag) bool {
	presented := t.marked && t.alone && (t.named || s.classed(t))
	if !presented || !t.mayBePaid() || t.role == value.Fallback {
		return false
	}
	return s.own(t.block) && s.byHeadline(t.first)
}

// isExtra reports whether a tag looks like that of something to add to the product.
func (s *shop) isExtra(t *tag) bool { return s.ticked(t.block) || s.inRepeatedRow(t) }

// adjoins reports whether at most one run parts two tags.
func (t *tag) adjoins(other *tag) bool { return other.first <= t.end+1 && t.first <= other.end+1 }

// shownPrices are the candidates that a visitor sees.
func (s *shop) shownPrices(tags []*tag) []Price {
	payable := slices.DeleteFunc(slices.Clone(tags), func(t *tag) bool { return !t.mayBePaid() || !t.alone || !s.own(t.block) || s.isExtra(t) })
	var button *page.Block
	if b := s.nearestButton(s.headline); b != nil {
		button = b.block
	}
	hasBlank := s.hasBlankPrice()
	summary := value.Mentions(s.summary, s.Locale)
	prices := make([]Price, len(tags))
	for i, t := range tags {
		prices[i] = Price{Claim: Claim{Source: Shown, Block: s.whole(t)}, Amount: t.Amount, tag: t}
		f := &prices[i].Features
		s.describeWords(f, t)
		s.describeLook(f, t)
		f.Flag("-not classed a price, where one is left blank", hasBlank && !t.named && !s.classed(t))
		s.describePlace(f, t)
		s.describeOrder(f, t, payable, button)
		s.describeNeighbours(f, tags, i)
		s.describeSupport(f, t)
		described := slices.ContainsFunc(summary, func(m value.Mention) bool { return m.Amount.Equal(t.Amount) })
		f.Flag("+in the page's description", described)
		if !t.mayBePaid() {
			// A former price or a fee is set as a price is, so its look says nothing for it.
			*f = slices.DeleteFunc(*f, func(f rank.Feature) bool { return f.Name[0] == '+' })
		}
	}
	return prices
}

// hasBlankPrice reports whether the place for the price, by the headline, waits for a script to fill it.
func (s *shop) hasBlankPrice() bool {
	return slices.ContainsFunc(s.nearBlocks(), func(b *page.Block) bool {
		if runCount(b) > 0 || b.Hidden || !s.byHeadline(b.FirstRun) || b.Order < s.headline.Order {
			return false
		}
		return b.Says(page.WordPrice) && !b.Says(page.WordFormer|page.WordIncidental|page.WordFallback) && s.own(b)
	})
}

func (s *shop) describeWords(f *rank.Features, t *tag) {
	f.Flag("+has a currency", t.marked)
	f.Flag("-in a sentence", !t.alone)
	f.Flag("-among other words", t.wordy)
	f.Flag("-among other words, and not classed a price", t.wordy && !s.classed(t))
	f.Flag("+labelled a price", t.named)
	f.Flag("+labelled a sale price", t.role == value.Sale && (t.alone || t.named))
	f.Flag("-labelled regular, or for members", t.role == value.Fallback)
	f.Flag("-labelled without tax", t.role == value.Net)
	f.Flag("-labelled former", t.role == value.Former)
	f.Flag("-labelled used", t.role == value.Used || t.words.Has(page.WordUsed))
	f.Flag("-labelled a fee, a rate or a saving", t.role == value.Incidental)
	f.Flag("-not to pay", !t.mayBePaid())
}

func (s *shop) describeLook(f *rank.Features, t *tag) {
	classed := s.classed(t)
	f.Flag("+classed a price", classed)
	f.Flag("+classed a sale price", classed && t.words.Has(page.WordSale))
	f.Flag("-classed regular, or for members", classed && t.words.Has(page.WordFallback) && !t.words.Has(page.WordSale))
	f.Flag("-classed former", t.words.Has(page.WordFormer))
	f.Flag("-classed a fee, a rate or a saving", t.words.Has(page.WordIncidental) && !t.named)
	f.Flag("-classed an option", t.words.Has(page.WordOption))
	f.Flag("-struck out", t.words.Has(page.WordStruck))
	f.Flag("+stands out", t.words.Has(page.WordLarge) || t.block.Closest(t.block.Parent, isEmphasis) != nil)
	f.Flag("-beside a checkbox", s.ticked(t.block))
	f.Flag("-in a link", linked(t.block))
}

func isEmphasis(b *page.Block) bool {
	return b.Heading() > 0 || b.DataAtom == atom.Strong || b.DataAtom == atom.B || b.DataAtom == atom.Ins
}

func (s *shop) describePlace(f *rank.Features, t *tag) {
	where := s.place(t.block)
	f.Flag("-in a menu or a cart", where&inFurniture != 0)
	f.Flag("-in a dialog", where&inDialog != 0)
	f.Flag("-hidden by a class", where&inHiddenClass != 0)
	f.Flag("-in one of several like rows", s.inRepeatedRow(t))
	if s.headline == nil {
		f.Flag("-no headline", true)
		f.Add("-steps from the headline", scale(s.steps[t.first]))
		return
	}
	f.Add("-steps from the headline", scale(s.distance(t.first, s.headline)))
	if t.first < s.headline.FirstRun {
		f.Flag("-before the headline", true)
		f.Add("-steps before the headline", scale(s.distance(t.first, s.headline)))
		f.Flag("-before the headline, and far from it in the tree", s.headline.Depth-s.headline.Shared(t.block).Depth > 4)
	}
}

// inRepeatedRow reports whether a tag is in a block with a name and an amount that has a neighbour built like it.
func (s *shop) inRepeatedRow(t *tag) bool {
	for b := t.block; s.small(b, cardRuns); b = b.Parent {
		if runCount(b) <= t.end-t.first || b.FirstRun == t.first || t.named || t.role != value.Unlabelled {
			continue
		}
		for _, twin := range [...]*page.Block{b.Sibling(-1), b.Sibling(1)} {
			if twin != nil && sameLook(b, twin) && runCount(twin) == runCount(b) && s.amounts(twin) > 0 {
				return true
			}
		}
	}
	return false
}

// describeOrder compares a tag's place with that of the other amounts that may be paid.
func (s *shop) describeOrder(f *rank.Features, t *tag, payable []*tag, button *page.Block) {
	count := func(holds func(other *tag) bool) int {
		var amounts []*tag
		for _, other := range payable {
			same := func(t *tag) bool { return t.Amount.Equal(other.Amount) }
			if len(amounts) < 8 && holds(other) && !same(t) && !slices.ContainsFunc(amounts, same) {
				amounts = append(amounts, other)
			}
		}
		return len(amounts)
	}
	nearerTo := func(anchor *page.Block) int {
		depth := anchor.Shared(t.block).Depth
		return count(func(other *tag) bool { return anchor.Shared(other.block).Depth > depth })
	}
	start := 0
	if s.headline != nil {
		start = s.headline.FirstRun
		f.Flag("-another price shares more with the headline", nearerTo(s.headline) > 0)
	}
	earlier := count(func(other *tag) bool {
		rival := other.role != value.Fallback || t.role == value.Fallback
		return other.first >= start && other.first < t.first && !other.adjoins(t) && rival
	})
	f.Flag("-another price comes first", earlier > 0)
	f.Add("-prices that come first", 2*scale(earlier))
	f.Add("-other prices", 2*scale(count(func(*tag) bool { return true })))
	if button == nil {
		f.Flag("-no button that buys", true)
		return
	}
	f.Add("-steps from the button", scale(s.distance(t.first, button)))
	crowded := s.isCrowded(t.first)
	f.Flag("-among many buttons, away from the headline", crowded)
	f.Flag("+just before the button", !crowded && !t.wordy && t.end <= button.FirstRun && s.distance(t.first, button) <= tagRuns)
	f.Flag("+on the button", !crowded && button.Holds(t.block))
	f.Flag("-another price shares more with the button", nearerTo(button) > 0)
	f.Flag("-after the button", t.first >= button.EndRun && button.FirstRun >= start)
}

// describeNeighbours settles two prices side by side, where only a style sheet strikes one out, or one is without tax.
func (s *shop) describeNeighbours(f *rank.Features, tags []*tag, at int) {
	t := tags[at]
	var dearer, reduced, net, gross, slight bool
	for i := max(0, at-2); i < min(len(tags), at+3); i++ {
		other := tags[i]
		if other.Amount.Equal(t.Amount) || !t.adjoins(other) || !s.beside(t.block, other.block) {
			continue
		}
		ratio := ratioOf(t.Amount, other.Amount)
		lowerByTax := ratio < 1 && ratio > taxApart
		higherByTax := ratio > 1 && 1/ratio > taxApart
		switch {
		case lowerByTax && other.taxed && !t.taxed && i > at:
			net = true
		case higherByTax && i == at+1 && other.role == value.Net:
			gross = !t.words.Has(page.WordStruck)
		case higherByTax && i < at && t.taxed && !other.taxed:
			gross = true
		case isLadder(tags, min(i, at)):
			f.Flag("-a later price by quantity", i == at-1)
		case other.Currency != t.Currency:
		case ratio > 1:
			if !dearer && other.mayBePaid() && other.alone {
				dearer = ratio < 4 || s.tied(other, t)
			}
		case ratio > 0.25 || s.tied(t, other):
			reduced = reduced || other.role != value.Incidental
		default:
			slight = slight || other.mayBePaid()
		}
	}
	f.Flag("-the dearer of two side by side", dearer)
	f.Flag("+the cheaper of two side by side", reduced && t.alone && !page.HasLetter(t.After))
	f.Flag("-far below the price beside it", slight)
	f.Flag("-followed by itself with tax", net)
	f.Flag("+beside itself without tax", gross)
}

// reinstateGross clears the class "old" of an amount that is followed by itself without tax,
// since some templates keep that name whether or not there is a new price.
func reinstateGross(tags []*tag) {
	for i := 1; i < len(tags); i++ {
		gross, net := tags[i-1], tags[i]
		share := ratioOf(net.Amount, gross.Amount)
		if net.role == value.Net && gross.adjoins(net) && share < 1 && share > taxApart {
			gross.words &^= page.WordFormer
		}
	}
}

// taxApart is the lowest share of a price that is left without its tax.
const taxApart = 1 / 1.28

// isLadder reports whether a tag and the next are among three cells of one look with falling amounts, as prices by quantity are.
func isLadder(tags []*tag, at int) bool {
	falls := func(i int) bool {
		if i < 0 || i+1 >= len(tags) {
			return false
		}
		t, next := tags[i], tags[i+1]
		alike := sameLook(t.block, next.block) && t.block.Depth == next.block.Depth && t.block != next.block
		return alike && t.adjoins(next) && next.Amount.LessThan(t.Amount) && !next.named
	}
	return falls(at) && (falls(at-1) || falls(at+1))
}

var percentage = lazy.Regexp(`(\d\d) ?%`)

// tied reports whether a dash makes two tags a range, or a percentage beside them is the reduction from one to the other.
func (s *shop) tied(low, high *tag) bool {
	if high.first == low.end+1 && slices.Contains([]string{"-", "–", "—", "~", "～", "to"}, s.runs[low.end].Text) {
		return true
	}
	reduction := 100 * (1 - ratioOf(low.Amount, high.Amount))
	around := s.runs[max(0, min(low.first, high.first)-1):min(len(s.runs), max(low.end, high.end)+1)]
	return slices.ContainsFunc(around, func(r page.Run) bool {
		if !strings.Contains(r.Text, "%") {
			return false
		}
		m := percentage().FindStringSubmatch(r.Text)
		if m == nil {
			return false
		}
		stated, _ := strconv.Atoi(m[1])
		return math.Abs(float64(stated)-reduction) < 1
	})
}

// describeSupport adds what markup and scripts make of a shown amount.
func (s *shop) describeSupport(f *rank.Features, t *tag) {
	var marked, scripted, offered, contradicted, unlike bool
	for _, l := range s.listings {
		stated := l.terms.price
		switch {
		case l.doubtful || !l.terms.priced():
		case stated.Equal(t.Amount), stated.Round(2).Equal(t.Amount), stated.Equal(t.Amount.Shift(2)), stated.Equal(t.Amount.Shift(-3)):
			marked = marked || l.source != Script
			scripted = scripted || l.source == Script
		case l.has(t.Amount) || l.spans(t.Amount):
			offered = true
		case l.source != Script:
			contradicted = true
			converted := l.terms.currency != "" && t.marked && s.currencyShown(t, l.terms.currency) != l.terms.currency
			unlike = unlike || !isAlike(t.Amount, stated) && !converted
		}
	}
	supported := marked || scripted || offered
	f.Flag("+as markup states", marked)
	f.Flag("+as a script states", scripted)
	f.Flag("+one of the stated offers", offered && !marked)
	f.Flag("-markup states another price", contradicted && !supported)
	f.Flag("-far from what markup states", unlike && !supported)
	f.Flag("+a price in the scripts", s.scriptAmounts[t.Amount.String()])
}
