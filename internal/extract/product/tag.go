package product

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

// tag is an amount that the page shows.
type tag struct {
	value.Mention
	spelling
	// block has the first digits.
	block *page.Block
	// marked is true if there is a currency.
	marked bool
	label
}

// spelling is an amount as written, put together from runs[first:end].
type spelling struct {
	text       string
	first, end int
}

var (
	// bareAmount may end in an abbreviation, since not every currency is known.
	bareAmount = lazy.Regexp(`^\d[\d.,' \x{a0}]*(?:[-–]|[.,]\d\d ?\pL{1,3}\.?)?$`)
	centsRun   = lazy.Regexp(`^([.,]?) ?(\d\d?)(\D{0,8})$`)
	// signedCents are as in 129<sup>€99</sup>.
	signedCents = lazy.Regexp(`^€ ?(\d\d)$`)
	// wholeRun ends in a number without decimals; its group is the mark for thousands.
	wholeRun = lazy.Regexp(`(?:^|[^\d.,]|\D[.,])\d+(?:([., \x{a0}])\d{3})*[.,]?$`)
)

// tags reads the amounts around the headline, in the order of the page.
func (s *shop) tags() (tags []*tag) {
	const limit = 120
	free := 0 // the first run that no tag has taken
	for i := s.from; i < s.to && len(tags) < limit; i++ {
		r := s.runs[i]
		if i < free || len(r.Text) > shortBytes || !hasDigit(r.Text) || !s.mayBePrice(i) {
			continue
		}
		written := s.assemble(i, free)
		mentions := value.Mentions(written.text, s.Locale)
		marked := len(mentions) > 0
		// Away from the headline, a number that nothing calls a price is a measure or a count.
		if !marked && (s.steps[i] <= 2*closeBy || s.nearWords(r.Block, 3).Has(page.WordPrice)) {
			mentions = s.bareMention(written)
		}
		for j, m := range mentions {
			t := &tag{Mention: m, spelling: written, block: r.Block, marked: marked}
			t.label = s.labelOf(t, j == 0, j == len(mentions)-1)
			if m.Amount.IsPositive() && (marked || t.named || s.nearWords(r.Block, 3).Has(page.WordPrice)) {
				tags = append(tags, t)
				free = written.end
			}
		}
	}
	return tags
}

// mayBePrice leaves out the digits of the name, and amounts that seem to be of other things unless they stand by the headline.
func (s *shop) mayBePrice(at int) bool {
	b := s.runs[at].Block
	if s.headline.Holds(b) {
		return b.Says(page.WordPrice)
	}
	if s.own(b) {
		return true
	}
	return s.headline != nil && s.place(b)&(amongOthers|inTile) == 0 && s.distance(at, s.headline) <= closeBy && at > s.headline.FirstRun
}

// bareMention reads a number without a currency, unless what follows makes it a count or a share, as 折 and % do.
func (s *shop) bareMention(written spelling) []value.Mention {
	text := written.text
	var label string
	if colon := strings.LastIndexAny(text, ":："); colon > 0 && page.HasLetter(text[:colon]) {
		label, text = text[:colon], strings.TrimLeft(text[colon:], ":： ")
	}
	if !bareAmount().MatchString(text) {
		return nil
	}
	money, ok := value.Price(text, s.Locale)
	if next := written.end; ok && next < len(s.runs) && s.runs[next].Line == s.runs[next-1].Line {
		word, _, _ := strings.Cut(s.runs[next].Text, " ")
		_, ok = value.Price(text+" "+word, s.Locale)
	}
	if !ok {
		return nil
	}
	return []value.Mention{{Money: money, Before: label}}
}

// assembly joins the runs that shops cut one price into: sign, whole part, mark, cents, sign.
type assembly struct {
	*shop
	spelling
	// at is the run with the first digits, and free the first run that may be taken.
	at, free int
}

func (s *shop) assemble(at, free int) spelling {
	a := assembly{shop: s, spelling: spelling{oneLine(s.runs[at].Text), at, at + 1}, at: at, free: free}
	if opening, _ := utf8.DecodeRuneInString(a.text); unicode.IsDigit(opening) && endsInCurrency(a.piece(at-1)) {
		a.text = oneLine(a.piece(at-1)) + " " + a.text
		a.first--
	}
	a.takeDigits()
	a.takeCents()
	a.takeUnit()
	return a.spelling
}

// piece is the text of a run that may be part of the same price; "" for any other.
func (a *assembly) piece(i int) string {
	if i < a.free || i >= len(a.runs) {
		return ""
	}
	home, other := a.runs[a.at].Block, a.runs[i].Block
	if !a.beside(home, other) || a.struck(home) != a.struck(other) {
		return ""
	}
	return a.runs[i].Text
}

// takeDigits is for shops that give each digit an element, to roll it or to hinder readers like this one.
func (a *assembly) takeDigits() {
	lone := func(text string) bool { return len(text) == 1 && hasDigit(text) }
	const mostDigits = 12
	for lone(a.runs[a.at].Text) && lone(a.piece(a.end)) && a.end-a.at < mostDigits {
		last, next := a.runs[a.end-1], a.runs[a.end]
		if next.Line != last.Line || next.Block != last.Block.Sibling(1) {
			return
		}
		a.text += next.Text
		a.end++
	}
}

func (a *assembly) takeCents() {
	between := a.piece(a.end)
	if between == "" || !hasDigit(between) && !hasDigit(a.piece(a.end+1)) {
		return
	}
	whole := wholeRun().FindStringSubmatch(a.text)
	if whole == nil {
		return
	}
	unsigned := a.first == a.at
	if cents := signedCents().FindStringSubmatch(between); cents != nil && unsigned {
		if bareAmount().MatchString(a.text) && a.raised(a.runs[a.end].Block) {
			a.text += "," + cents[1] + " €"
			a.end++
		}
		return
	}
	i, sign := a.end, ""
	pointed := strings.HasSuffix(a.text, ".") || strings.HasSuffix(a.text, ",")
	switch {
	case between == "." || between == ",":
		i++
		pointed = true
	case unsigned && value.IsCurrency(between):
		i++
		sign = between
	}
	cents := centsRun().FindStringSubmatch(a.piece(i))
	if cents == nil || cents[3] != "" && !value.IsCurrency(cents[3]) {
		return
	}
	if !pointed && cents[1] == "" && (len(cents[2]) != 2 || !a.setAsCents(i)) {
		return
	}
	mark := "."
	if whole[1] == "." {
		mark = ","
	}
	a.text = strings.TrimRight(a.text, ".,") + mark + cents[2] + cents[3] + sign
	a.end = i + 1
}

// setAsCents reports whether a run is raised, or ends the price's own block.
func (a *assembly) setAsCents(i int) bool {
	home, b := a.runs[a.at].Block, a.runs[i].Block
	around := home.Shared(b)
	closing := around.FirstRun >= a.first && around.EndRun <= i+2 && (around == home || a.first < a.at)
	return a.raised(b) || closing && !b.Says(page.WordFormer|page.WordSale|page.WordIncidental)
}

// takeUnit adds a word for ten thousand and a currency, with any remark that follows them.
func (a *assembly) takeUnit() {
	next := a.piece(a.end)
	unit := next
	if remark := strings.IndexAny(next, "/(（"); remark >= 0 {
		unit = next[:remark]
	}
	sign := strings.TrimLeft(unit, "万萬만")
	myriads := sign != unit
	sign = strings.TrimRight(sign, " *~起")
	switch {
	case myriads && (sign == "" || value.IsCurrency(sign)):
		a.text += oneLine(next)
		a.end++
	case a.first == a.at && value.IsCurrency(sign) && value.Currency(a.text, a.Locale) == "":
		a.text += " " + oneLine(next)
		a.end++
	}
}

func (s *shop) raised(b *page.Block) bool {
	return b.DataAtom == atom.Sup || b.DataAtom == atom.Small || s.nearWords(b, 2).Has(page.WordCents)
}

func (s *shop) struck(b *page.Block) bool { return s.nearWords(b, tagRuns).Has(page.WordStruck) }

func endsInCurrency(text string) bool {
	if text == "" || hasDigit(text) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	return unicode.Is(unicode.Sc, last) || value.IsCurrency(lastWord) && !unicode.Is(unicode.Han, last)
}

// whole is the smallest block that has all of a tag.
func (s *shop) whole(t *tag) *page.Block {
	return s.runs[t.first].Block.Shared(s.runs[t.end-1].Block).Shared(t.block)
}
