package extract

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
)

// priceTag is an amount that the page shows.
type priceTag struct {
	value.Mention
	// text is the amount as written, put together from runs[first:end].
	text       string
	first, end int
	box        *box
	role       value.Role
	// marked is true if there is a currency, classed if the markup calls it a price, and alone if it is not part of a sentence.
	marked, classed, alone bool
	// labelled is true if words call it the price, and struck if a line goes through it.
	labelled, struck bool
	merit            int
}

// reach is how many steps from the headline the product's price, buttons and notices may be.
const reach = 200

// controls finds the amounts and the buttons. Where none is near the headline, a long description may
// stand before them; but a row of buttons down there sells other things.
func (s *storefront) controls() ([]*priceTag, []button) {
	tags, buttons := s.priceTags(), s.buttons()
	if len(tags)+len(buttons) > 0 || !s.anchored || s.notices(s.headline).out {
		return tags, buttons
	}
	s.reach = 5 * reach
	if buttons = s.buttons(); len(buttons) == 0 || len(buttons) > 2 {
		return nil, nil
	}
	return s.priceTags(), buttons
}

// priceTags reads the amounts around the headline, in the order of the page.
func (s *storefront) priceTags() []*priceTag {
	var tags []*priceTag
	free := 0 // the first run that no tag has taken
	for i, r := range s.runs {
		if i < free || len(r.text) > shortBytes || !s.inReach(i) || !hasDigit(r.text) || s.headline.holds(r.box) && !s.hint(r.box).has(hintPrice) {
			continue
		}
		text, first, end := s.assemble(i, free)
		mentions := value.Mentions(text, s.locale)
		marked := len(mentions) > 0
		if !marked && bareAmount.MatchString(text) {
			if money, ok := value.Price(text, s.locale); ok && !s.counts(text, end) {
				mentions = []value.Mention{{Money: money}}
			}
		}
		for j, m := range mentions {
			tag := &priceTag{Mention: m, text: text, first: first, end: end, box: r.box, marked: marked}
			s.describe(tag, j == 0, j == len(mentions)-1)
			if m.Amount.IsPositive() && (marked || s.nearHints(r.box, 3).has(hintPrice) || tag.labelled) {
				tags, free = append(tags, tag), end
			}
		}
	}
	return tags
}

// counts reports whether the run after a number makes it a count or a share, as with 折 or %.
func (s *storefront) counts(number string, next int) bool {
	if next >= len(s.runs) || s.runs[next].line != s.runs[next-1].line {
		return false
	}
	_, ok := value.Price(number+" "+firstRunes(s.runs[next].text, 8), s.locale)
	return !ok
}

func (s *storefront) inReach(at int) bool {
	if s.headline == nil {
		return s.own(s.runs[at].box) && s.runs[at].step <= 2*reach
	}
	return s.own(s.runs[at].box) && s.distance(at, s.headline) <= s.reach
}

var (
	// bareAmount may end in an abbreviation, since not every currency is known.
	bareAmount = regexp.MustCompile(`^\d[\d.,' \x{a0}]*(?:[-–]|[.,]\d\d ?\pL{1,3}\.?)?$`)
	centsRun   = regexp.MustCompile(`^([.,]?) ?(\d\d?)(\D{0,8})$`)
	// unitRun is what may follow a number: a word for ten thousand and a currency, up to any remark.
	unitRun     = regexp.MustCompile(`^([万萬만]?)([^/(（]*)`)
	signedCents = regexp.MustCompile(`^€ ?(\d\d)$`)
	wholeRun    = regexp.MustCompile(`(?:^|[^\d.,]|\D[.,])\d+(?:([., \x{a0}])\d{3})*[.,]?$`)
)

// assemble joins the runs that shops cut one price into: sign, whole part, mark, cents, sign.
func (s *storefront) assemble(at, free int) (text string, first, end int) {
	text, first, end = fold(s.runs[at].text), at, at+1
	home := s.runs[at].box
	next := func(i int) string {
		if i < free || i >= len(s.runs) || !s.beside(home, s.runs[i].box) || s.struck(home) != s.struck(s.runs[i].box) {
			return ""
		}
		return s.runs[i].text
	}
	if opening, _ := utf8.DecodeRuneInString(text); unicode.IsDigit(opening) && endsInCurrency(next(at-1)) {
		text, first = fold(next(at-1))+" "+text, at-1
	}
	// Some shops give each digit an element, to roll it or to hinder readers like this one.
	for loneDigit(s.runs[at].text) && loneDigit(next(end)) && s.runs[end].line == s.runs[at].line && s.runs[end].box == s.runs[end-1].box.next {
		text, end = text+next(end), end+1
	}
	if whole := wholeRun.FindStringSubmatch(text); whole != nil {
		i, sign := end, ""
		if between := next(i); between == "." || between == "," {
			i++
		} else if first == at && value.IsCurrency(between) {
			i, sign = i+1, between
		} else if cents := signedCents.FindStringSubmatch(between); cents != nil && first == at && bareAmount.MatchString(text) && s.raised(s.runs[i].box) {
			return text + "," + cents[1] + " €", first, i + 1
		}
		if cents := centsRun.FindStringSubmatch(next(i)); cents != nil && (cents[3] == "" || value.IsCurrency(cents[3])) {
			b := s.runs[i].box
			pointed := cents[1] != "" || i > end && sign == "" || strings.HasSuffix(text, ".") || strings.HasSuffix(text, ",")
			// Two digits that end the price's own box are its cents, whatever they are called.
			around := home.shared(b)
			closing := around.first >= first && around.end <= i+2 && (around == home || first < at) && !s.hint(b).has(hintFormer|hintSale|hintIncidental)
			if pointed || (closing || s.raised(b)) && len(cents[2]) == 2 {
				mark := "."
				if whole[1] == "." {
					mark = ","
				}
				text, end = strings.TrimRight(text, ".,")+mark+cents[2]+cents[3]+sign, i+1
			}
		}
	}
	unit := unitRun.FindStringSubmatch(next(end))
	myriads, sign := unit[1] != "", strings.TrimRight(unit[2], " *~起")
	if myriads && (sign == "" || value.IsCurrency(sign)) {
		return text + fold(next(end)), first, end + 1
	}
	if first == at && value.IsCurrency(sign) && value.Currency(text, s.locale) == "" {
		text, end = text+" "+fold(next(end)), end+1
	}
	return text, first, end
}

func loneDigit(text string) bool { return len(text) == 1 && hasDigit(text) }

// raised reports whether a box is set as cents are.
func (s *storefront) raised(b *box) bool {
	return b.node.DataAtom == atom.Sup || b.node.DataAtom == atom.Small || s.nearHints(b, 2).has(hintCents)
}

func endsInCurrency(text string) bool {
	if text == "" || hasDigit(text) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Sc, last) || value.IsCurrency(text[strings.LastIndexByte(text, ' ')+1:]) && !unicode.Is(unicode.Han, last)
}

// beside reports whether two boxes are close relatives.
func (s *storefront) beside(a, b *box) bool {
	around := a.shared(b).depth
	return a.depth-around <= 3 && b.depth-around <= 3 && s.own(b)
}

func (s *storefront) struck(b *box) bool { return s.nearHints(b, tagRuns).has(hintStruck) }

// tagRuns is the most pieces of text that one price with its label has.
const tagRuns = 6
