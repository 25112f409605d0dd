package extract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// Merits are whole numbers that rest on structure and wording, and ties go to the
// first on the page, so that a line more or less between two tags changes no choice.
const (
	// enoughMerit makes a tag the price where nothing else names one.
	enoughMerit = 5
	// sureMerit lets it overrule markup.
	sureMerit = 7
)

// closeBy is how many steps part things that belong together.
const closeBy = 40

// shownPrice chooses the tag that the buyer pays; nil if none convinces. Other sources vouch for the amounts that they state.
func (s *storefront) shownPrice(tags []*priceTag, buttons []button, vouched ...radar.Value) *priceTag {
	reinstateGross(tags)
	s.demoteNet(tags)
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag *priceTag) bool {
		return tag.role >= value.Former || !tag.classed && (!tag.alone || !tag.labelled && !s.within(closeBy/2, tag, buttons) && !tag.among(vouched))
	})
	s.demoteDearer(tags)
	s.creditNearest(tags, s.headline, 3)
	if b := s.nearestButton(buttons, s.headline); b != nil {
		s.creditNearest(tags, b.box, 1)
		s.debitAfter(tags, b.box, buttons[len(buttons)-1].box)
	}
	var best *priceTag
	for _, tag := range tags {
		linked := tag.box.inside(nil, func(b *box) bool { return pageLink(b.node) != "" }) != nil
		for _, sign := range []struct {
			holds  bool
			weight int
		}{
			{tag.marked, 1}, {tag.classed || tag.labelled, 2}, {tag.alone, 1}, {tag.among(vouched), 2},
			{tag.role == value.Plain, 1}, {tag.role == value.Sale && (tag.alone || tag.labelled), 2}, {tag.role == value.Fallback, -1}, {tag.role == value.Net, -2},
			{linked, -3}, {!s.within(closeBy, tag, buttons), -3},
		} {
			if sign.holds {
				tag.merit += sign.weight
			}
		}
		if tag.merit >= enoughMerit && (best == nil || tag.merit > best.merit) {
			best = tag
		}
	}
	// Away from the headline, a choice among equals would be a guess.
	if best != nil && !best.among(vouched) && !s.within(closeBy/2, best, nil) && rivals(tags, best.merit) > 2 {
		return nil
	}
	return best
}

// rivals counts the different amounts that have some merit and may be the price to pay.
func rivals(tags []*priceTag, merit int) int {
	amounts := map[string]bool{}
	for _, tag := range tags {
		if tag.merit >= merit && tag.role < value.Fallback {
			amounts[tag.Amount.String()] = true
		}
	}
	return len(amounts)
}

// reinstateGross takes an amount that is followed by itself without tax for the price, though
// its class calls it old: some templates keep that name whether or not there is a new one.
func reinstateGross(tags []*priceTag) {
	for i := 1; i < len(tags); i++ {
		gross, net := tags[i-1], tags[i]
		if gross.role == value.Former && !gross.struck && net.role == value.Net && net.first <= gross.end+1 && taxApart(net, gross) {
			gross.role = value.Unlabelled
		}
	}
}

func taxApart(net, gross *priceTag) bool {
	return net.Amount.LessThan(gross.Amount) && net.Amount.Mul(decimal.New(128, -2)).GreaterThan(gross.Amount)
}

var withTax = regexp.MustCompile(`(?i)税込|含[税稅]|\binc(?:l|luding)?\.? (?:vat|tax|gst|btw)|\binkl\.? (?:mwst|moms)|\b(?:ttc|brutto|s dph|z ddv|con iva)\b|с ндс`)

// demoteNet takes an unlabelled amount to be without tax if the next, a little higher, says that it is with.
func (s *storefront) demoteNet(tags []*priceTag) {
	for i := 1; i < len(tags); i++ {
		net, gross := tags[i-1], tags[i]
		if net.role >= value.Fallback || gross.role >= value.Fallback || gross.first > net.end+1 || !taxApart(net, gross) {
			continue
		}
		said := gross.text
		if gross.first > net.end {
			said += s.runs[net.end].text
		}
		// Words between the two may as well be about the first, unless they open a bracket or end in a colon.
		if withTax.MatchString(gross.After) || withTax.MatchString(said) && strings.ContainsAny(said, "(（:：") && !withTax.MatchString(net.Before) {
			net.role = value.Net
		}
	}
}

func (tag *priceTag) is(price radar.Value) bool {
	amount, ok := price.Decimal()
	return ok && amount.Equal(tag.Amount)
}

func (tag *priceTag) among(prices []radar.Value) bool { return slices.ContainsFunc(prices, tag.is) }

// within reports whether a tag is at most some steps from the headline or from a button that buys.
func (s *storefront) within(steps int, tag *priceTag, buttons []button) bool {
	if s.headline == nil && len(s.runs) <= closeBy || s.headline != nil && s.distance(tag.first, s.headline) <= steps {
		return true
	}
	return slices.ContainsFunc(buttons, func(b button) bool { return s.distance(tag.first, b.box) <= steps })
}

// creditNearest gives merit to the tags in the smallest box around an anchor that has any, and less to those in each larger one.
func (s *storefront) creditNearest(tags []*priceTag, anchor *box, merit int) {
	if anchor == nil {
		for _, tag := range tags {
			tag.merit++
		}
		return
	}
	var depths []int
	for _, tag := range tags {
		depths = append(depths, -anchor.shared(tag.box).depth)
	}
	rings := slices.Compact(slices.Sorted(slices.Values(depths)))
	for i, tag := range tags {
		tag.merit += max(0, merit-slices.Index(rings, depths[i]))
	}
}

// debitAfter takes merit from what follows the last button, such as a bundle, if a clear price stands between the headline and its button.
func (s *storefront) debitAfter(tags []*priceTag, button, last *box) {
	leads := func(tag *priceTag) bool {
		return tag.first >= s.headline.first && tag.end <= button.first && tag.classed && tag.marked && tag.alone && tag.role < value.Fallback
	}
	if !s.anchored || !slices.ContainsFunc(tags, leads) {
		return
	}
	for _, tag := range tags {
		if tag.first >= last.end {
			tag.merit -= 2
		}
	}
}

// demoteDearer settles two prices side by side, where only a style sheet strikes
// one out or the two are a range. A far lower amount is no reduction, but a fee or a rate,
// unless a dash or a percentage ties the two together.
func (s *storefront) demoteDearer(tags []*priceTag) {
	for i := 1; i < len(tags); i++ {
		low, high := tags[i-1], tags[i]
		if high.first > low.end+1 || !s.beside(low.box, high.box) || low.Currency != high.Currency || low.Amount.Equal(high.Amount) {
			continue
		}
		if i > 1 && ladder(tags[i-2:i+1]) || i+1 < len(tags) && ladder(tags[i-1:i+2]) {
			high.role = max(high.role, value.Fallback) // the later one
			continue
		}
		tied := high.first == low.end+1 && low.Amount.LessThan(high.Amount) && rangeMark.MatchString(s.runs[low.end].text) || s.percentApart(low, high)
		if high.Amount.LessThan(low.Amount) {
			low, high = high, low
		}
		paired := low.marked == high.marked && low.alone && (low.classed || !high.classed) && (low.role == value.Sale || high.role != value.Sale)
		if paired && low.role < value.Fallback && (tied || low.Amount.Mul(decimal.NewFromInt(4)).GreaterThan(high.Amount)) {
			high.role = max(high.role, value.Fallback)
		}
	}
}

// ladder reports whether tags are cells of one look with falling amounts, as prices by quantity are.
func ladder(tags []*priceTag) bool {
	for i, next := range tags[1:] {
		tag := tags[i]
		if next.first > tag.end+1 || !next.Amount.LessThan(tag.Amount) || next.labelled || next.box.depth != tag.box.depth ||
			attribute(next.box.node, "class") != attribute(tag.box.node, "class") || next.box.inside(nil, isCell) == tag.box.inside(nil, isCell) {
			return false
		}
	}
	return true
}

func isCell(b *box) bool { return b.node.DataAtom == atom.Td || b.node.DataAtom == atom.Li }

var (
	rangeMark  = regexp.MustCompile(`^(?:[-–—~～]|to)$`)
	percentage = regexp.MustCompile(`(\d\d) ?%`)
)

// percentApart reports whether a percentage beside two tags is the reduction from one to the other.
func (s *storefront) percentApart(a, b *priceTag) bool {
	left := decimal.Min(a.Amount, b.Amount).Shift(2).Div(decimal.Max(a.Amount, b.Amount))
	return slices.ContainsFunc(s.runs[max(0, a.first-1):min(len(s.runs), b.end+1)], func(r textRun) bool {
		m := percentage.FindStringSubmatch(r.text)
		return m != nil && left.Add(decimal.RequireFromString(m[1])).Sub(decimal.NewFromInt(100)).Abs().LessThan(decimal.NewFromInt(1))
	})
}

// overrules reports whether the chosen tag is better evidence than a price that markup states.
func (s *storefront) overrules(best *priceTag, tags []*priceTag, markup offer) bool {
	amount, _ := markup.price.Decimal()
	// Markup in cents, or with a mark for thousands that machines take for a point.
	if best.Amount.Shift(2).Equal(amount) || best.Amount.Shift(-3).Equal(amount) {
		return true
	}
	role, shown := value.Incidental, false
	for _, tag := range tags {
		if tag.is(markup.price) {
			role, shown = min(role, tag.role), true
		}
	}
	plain := s.anchored && best.merit >= sureMerit && best.marked && best.role < value.Fallback && s.distance(best.first, s.headline) <= closeBy
	switch {
	case plain && role >= value.Fallback && best.Amount.GreaterThan(amount) && !best.Amount.GreaterThan(markup.highest):
		return true // markup has every variant or seller, and the page the one on offer
	case plain && !shown && markup.currency != "" && s.currencyShown(best, markup.currency) != markup.currency:
		return true // the shop converts its prices for the visitor
	case best.Amount.Sub(amount).Abs().LessThan(decimal.NewFromInt(1)) && (best.Amount.IsInteger() || !shown && amount.Exponent() < -2):
		return !best.Amount.IsInteger() // markup is unrounded, or the page has its cents apart
	case role == value.Net:
		return best.role != value.Net && best.Amount.GreaterThan(amount)
	case !shown:
		// Stale markup is not far off; a very different amount is the price of something else.
		alike := best.Amount.LessThan(amount.Add(amount)) && amount.LessThan(best.Amount.Mul(decimal.NewFromInt(3)))
		return alike && plain
	case role == value.Fallback:
		return best.role == value.Sale && best.Amount.LessThan(amount)
	default:
		return role == value.Former && best.role != value.Net && best.Amount.LessThan(amount) ||
			role == value.Incidental && best.merit >= sureMerit && best.Amount.GreaterThan(amount.Add(amount))
	}
}

// currencyShown reads a tag's sign in the light of what other sources state.
func (s *storefront) currencyShown(tag *priceTag, stated string) string {
	read := tag.Currency
	if read == value.Currency(tag.text, s.locale) {
		read = value.Currency(tag.text, s.regional)
	}
	return s.currencyOf(tag.text, read, stated)
}

// proseBytes is how much running text makes a page an article, unless it has a button that buys or a word on stock.
const proseBytes = 1500

// sellsOne reports whether the page is clearly about one product at the chosen price.
func (s *storefront) sellsOne(best *priceTag, tags []*priceTag, stockKnown bool) bool {
	if best == nil || s.headline == nil {
		return false
	}
	// The rows of a price list or a table of plans are all as good as each other.
	equals := rivals(tags, best.merit-1)
	if equals > 2 || equals == 2 && !s.besideHeadline(best) {
		return false
	}
	if stockKnown {
		return true
	}
	prose := 0
	for _, r := range s.runs {
		if len(r.text) > shortBytes {
			prose += len(r.text)
		}
	}
	return (best.classed || best.labelled) && best.marked && best.alone && equals <= 1 && s.besideHeadline(best) && prose < proseBytes
}

func (s *storefront) besideHeadline(tag *priceTag) bool {
	return s.distance(tag.first, s.headline) <= closeBy/2 && tag.box.inside(s.headline.shared(tag.box), func(b *box) bool {
		return !b.holds(s.headline) && s.repeated(b)
	}) == nil
}

// repeated reports whether a box with a name and an amount has a neighbour that is built like it.
func (s *storefront) repeated(b *box) bool {
	next := b.next
	return next != nil && b.end-b.first > 1 && next.node.Data == b.node.Data && attribute(next.node, "class") == attribute(b.node, "class") &&
		next.end-next.first == b.end-b.first && s.amounts(next) > 0 && value.RoleBefore(s.runs[b.first].text) == value.Unlabelled
}
