package value

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/radar/lazy"
)

// Money is an amount in a currency.
type Money struct {
	Amount decimal.Decimal
	// Currency is an ISO code, or "" if the text names none.
	Currency string
}

const (
	freeWords wordList = "free|for free|free of charge|免费|免費|無料|무료|gratis|grátis|gratuit|gratuito|kostenlos|" +
		"za darmo|zdarma|бесплатно"
	// A bare number before one of these is a count or a share.
	counters wordList = "%|折|件|个|個|人|条|條|期|天|年|月|日|小时|pcs|pieces|items|left|sold|reviews|ratings|stars|days"
	// rangeWords join the two ends of a price range.
	rangeWords wordList = "-|–|—|~|〜|至|到|to|bis|à"
	// resolutions stand before a frame rate.
	resolutions wordList = "4k|6k|8k|hd|fhd|uhd|720|1080|2160"
)

// evidence grades how much a number looks like a price.
type evidence uint8

const (
	notPrice   evidence = iota
	partOfWord          // the 15 of X15
	bare
	priceLike
)

// candidate is one number of a text, with what stands around it.
type candidate struct {
	amount   decimal.Decimal
	mark     mark
	evidence evidence
	// digitsEnd is before any multiplier, and end after it.
	digitsEnd, end int
	inPence        bool
}

// scientific is how programs print a large amount, as in 1.25E7.
var scientific = lazy.Regexp(`^\d\.\d{1,20}[eE]\+?\d\d?$`)

// Price reads the first price of a text. A number with a currency beats an
// earlier count, a percentage is never a price, and "free" alone is 0.
func Price(text string, l Locale) (Money, bool) {
	s := fold(text)
	if scientific().MatchString(s) {
		amount, err := decimal.NewFromString(s)
		return Money{Amount: amount}, err == nil
	}
	if money, ok := firstPrice(s, l); ok {
		return money, true
	}
	word := strings.TrimFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !isDigit(r) })
	if _, after, labelled := strings.Cut(word, ":"); labelled {
		word = skipSpace(after)
	}
	return Money{Amount: decimal.Zero}, freeWords.has(lower(word))
}

// AmbiguousPrice reports whether a text is a price such as $3.459, whose dot only a locale can settle.
func AmbiguousPrice(text string) bool {
	if !dotBeforeThree().MatchString(text) {
		return false
	}
	grouped, _ := CurrentPrice(text, Locale{})
	pointed, _ := CurrentPrice(text, Locale{point: '.'})
	return !grouped.Amount.Equal(pointed.Amount)
}

var dotBeforeThree = lazy.Regexp(`\.\d{3}`)

func firstPrice(s string, l Locale) (Money, bool) {
	var best candidate
	for from := 0; best.evidence < priceLike; {
		n, ok := nextNumeral(s, from)
		if !ok {
			break
		}
		c := readCandidate(s, n, l)
		if c.evidence == bare || c.evidence == priceLike {
			c.shareRange(s, l)
		}
		if c.evidence > best.evidence {
			best = c
		}
		from = c.end
	}
	return Money{Amount: best.amount, Currency: best.mark.code(s, l)}, best.evidence > notPrice
}

func readCandidate(s string, n numeral, l Locale) candidate {
	before, beforeAt := markBefore(s[:n.start])
	if n.groups[0] == "0" && s[n.start] == '.' && len(n.groups[1]) > 2 {
		n.groups, n.seps = n.groups[1:], nil // the dot of $.750 is stray
	}
	inner := n.takeCents(s, n.start == 0 || before != "" && beforeAt == 0)
	_, multiplied := multiplier(s[n.end:], before != "")
	after, afterEnd := markAfter(s, n.end+multiplied)

	point := l.point
	if point == 0 && (multiplied > 0 || thousandthCodes.has(string(before)) || thousandthCodes.has(string(after))) {
		point = '.'
	}
	c := candidate{digitsEnd: n.end, end: n.end}
	whole, fraction, ok := n.split(point)
	if ok {
		c.amount, ok = toDecimal(whole, fraction)
	}
	if !ok {
		return c
	}
	if before == "" && len(whole) <= 2 && len(fraction) < 2 && isPence(s, n, l) {
		return candidate{amount: c.amount.Shift(-2), mark: "GBP", evidence: priceLike, digitsEnd: n.end, end: n.end + len("p"), inPence: true}
	}
	if c.amount, c.end = scale(c.amount, s, n.end, before != ""); c.end > n.end+multiplied {
		after, afterEnd = markAfter(s, c.end)
	}
	if after != "" && s[c.end] == ' ' && fraction == "" && opensNextPrice(s, afterEnd) {
		after = ""
	}
	c.mark = cmp.Or(before, inner, after)
	if c.mark != "" && !c.mark.exact() {
		// NZD $10, $10 AUD and ¥10 日元 say which dollar or yen they mean.
		outer, _ := markBefore(s[:beforeAt])
		trailing, _ := markAfter(s, afterEnd)
		for _, m := range [...]mark{outer, after, trailing} {
			if m.exact() && strings.Contains(string(c.mark), string(m)) {
				c.mark = m
			}
		}
	}
	c.evidence = c.grade(s[:n.start], s[c.end:], len(fraction) == 2)
	return c
}

// isPence tells the p of 85p from that of 4K 60p and 5p.m., and from a rouble sign typed in Latin.
func isPence(s string, n numeral, l Locale) bool {
	after, ok := strings.CutPrefix(s[n.end:], "p")
	if !ok || isAlpha(firstRune(after)) || isDigit(firstRune(after)) || strings.HasPrefix(after, ".m") || isAlpha(lastRune(s[:n.start])) {
		return false
	}
	foreign := strings.ContainsFunc(s, func(r rune) bool {
		return r != '£' && unicode.Is(unicode.Sc, r) || unicode.In(r, unicode.Cyrillic, unicode.Han)
	})
	return !foreign && l.point != ',' && !resolutions.ends(lower(strings.TrimRight(s[:n.start], " /@")))
}

func (c candidate) grade(before, after string, hasCents bool) evidence {
	next := skipSpace(after)
	switch {
	case strings.HasPrefix(next, "%") && !isDigit(firstRune(next[1:])):
		return notPrice
	case c.mark != "":
		return priceLike
	case counters.starts(lower(next)), before == "%" || strings.HasSuffix(before, " %") || strings.HasSuffix(before, "-%"):
		return notPrice
	case isAlpha(lastRune(before)):
		return partOfWord
	case hasCents && !unicode.IsLetter(firstRune(next)) && firstRune(next) != '/':
		return priceLike
	}
	return bare
}

// opensNextPrice reports whether the mark that ends at s[i] belongs to the number
// after it, as in "2 $59", and not to the one before, as in "59 €79 €".
func opensNextPrice(s string, i int) bool {
	if !isDigit(firstRune(s[i:])) || isHan(lastRune(s[:i])) {
		return false
	}
	next, _ := nextNumeral(s, i)
	own, _ := markAfter(s, next.end)
	return own == ""
}

// takeCents joins cents that are set apart, as in 12€99, 392. 00 and 9块9, and
// returns the currency between the parts. opening says that no words came before.
func (n *numeral) takeCents(s string, opening bool) mark {
	if _, fraction, ok := n.split(0); !ok || fraction != "" {
		return ""
	}
	rest := s[n.end:]
	i := strings.IndexFunc(rest[:min(len(rest), len(" € 9"))], isDigit)
	if i < 0 {
		return ""
	}
	gap, cents := rest[:i], rest[i:i+countDigits(rest[i:])]
	end := n.end + i + len(cents)
	next, _ := nextNumeral(s, n.end+i)
	if next.end > end || counters.starts(lower(skipSpace(s[end:]))) {
		return ""
	}
	follower, followerEnd := markAfter(s, end)
	var inner mark
	ok := len(cents) == 2 && (follower != "" || !unicode.IsLetter(firstRune(s[end:])))
	switch gap {
	case ". ", ", ", " .", " ,", " . ", " , ", "'":
	case " ":
		ok = ok && opening && followerEnd == len(s) && (n.start > 0 || follower != "")
	case "€", "€ ", " €", " € ":
		inner, ok = "EUR", ok && follower == "" && !strings.HasSuffix(strings.TrimRight(s[:n.start], " "), "€")
	case "·", "。":
		ok = ok && followerEnd == len(s)
	case "元":
		inner, ok = lookUpMark(gap), len(cents) == 1 && s[end:] == "角"
	case "块":
		inner, ok = lookUpMark(gap), len(cents) <= 2 && follower == ""
	default:
		ok = false
	}
	if !ok {
		return ""
	}
	n.add('.', cents, end)
	return inner
}

// shareRange gives the low end of 10–20 € or 12.98-15.98万 what only the high end spells out.
func (c *candidate) shareRange(s string, l Locale) {
	n, ok := nextNumeral(s, c.end)
	if !ok || !rangeWords.has(strings.TrimSpace(s[c.end:n.start])) {
		return
	}
	high := readCandidate(s, n, l)
	if c.evidence == bare && c.amount.LessThan(high.amount) && high.evidence == notPrice && counters.starts(lower(skipSpace(s[high.end:]))) {
		c.evidence = notPrice // 10-20%
		return
	}
	if c.mark == "" && high.mark != "" {
		c.mark, c.evidence = high.mark, priceLike
		if pounds := c.amount.Shift(-2); high.inPence && pounds.LessThan(high.amount) {
			c.amount = pounds
		}
	}
	if power, _ := multiplier(s[high.digitsEnd:], c.mark != ""); c.end == c.digitsEnd && c.amount.Shift(power).LessThanOrEqual(high.amount) {
		c.amount = c.amount.Shift(power)
	}
}
