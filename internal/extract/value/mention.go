package value

import (
	"strings"
	"unicode"

	"plfm-radar/internal/radar/lazy"
)

// Mention is an amount with its currency in running text.
type Mention struct {
	Money
	// Before and After reach to the neighbouring mentions, or to the ends of the text.
	Before, After string
}

// Mentions finds every amount of a text that has a currency sign, word or code.
func Mentions(text string, l Locale) []Mention {
	s := fold(text)
	var found []Mention
	last := 0 // where the mention before ended
	for n, ok := nextNumeral(s, 0); ok; {
		c := readCandidate(s, n, l)
		if c.evidence == bare {
			c.shareRange(s, l)
		}
		if c.mark != "" && c.evidence == priceLike {
			start, end := n.start, c.end
			if m, at := markBefore(s[:start]); m != "" && at >= last {
				start = at
			} else {
				_, end = markAfter(s, end)
			}
			between := strings.TrimSpace(s[min(last, start):start])
			if len(found) > 0 {
				found[len(found)-1].After = between
			}
			found = append(found, Mention{Money{c.amount, c.mark.code(s, l)}, between, skipSpace(s[end:])})
			last = end
		}
		n, ok = nextNumeral(s, c.end)
	}
	return found
}

// CurrentPrice is Price, but passes over a former price if the text goes on to
// label a lower one as the price now, as in "Was $20, now $15".
func CurrentPrice(text string, l Locale) (Money, bool) {
	first, ok := Price(text, l)
	// A bare amount, which is the usual case, has no label to read.
	if !ok || !strings.ContainsFunc(text, unicode.IsLetter) {
		return first, ok
	}
	all := Mentions(text, l)
	if len(all) < 2 || !all[0].Amount.Equal(first.Amount) || RoleBefore(all[0].Before) != Former {
		return first, true
	}
	for _, m := range all[1:] {
		if role := RoleBefore(m.Before); (role == Sale || role == Plain) && m.Amount.IsPositive() && m.Amount.LessThan(first.Amount) {
			return m.Money, true
		}
	}
	return first, true
}

// IsCurrency reports whether a text is a currency sign, word or code and nothing else.
func IsCurrency(text string) bool { return len(text) <= maxMark && lookUpMark(fold(text)) != "" }

// Role is what the words around an amount make of it.
type Role uint8

// The roles of an amount. Where words disagree, the later one holds.
const (
	Unlabelled Role = iota
	// Plain is called a price and no more.
	Plain
	// Sale is the price now, as against an earlier one.
	Sale
	// Fallback is paid only where there is no better offer, or only by some: a regular or members' price.
	Fallback
	// Net is without tax.
	Net
	// Former is a price that no longer holds, or one that is merely recommended.
	Former
	// Used is the price of a second-hand or refurbished copy.
	Used
	// Incidental is no price of the product: shipping, an instalment, a saving, a rate per kilo.
	Incidental
)

// labelReach is how many bytes before an amount its label may start.
const labelReach = 60

var (
	timesBefore = lazy.Regexp(`\d ?[x×]( de| of)?$|\d ?期$`)
	timesAfter  = lazy.Regexp(`^[x×*] ?\d`)
)

// RoleBefore reads the words that lead up to an amount. The nearest label decides.
func RoleBefore(text string) Role {
	s := lower(fold(text))
	s = s[max(0, len(s)-labelReach):]
	s = strings.TrimRight(s, " :(*~")
	if strings.HasSuffix(s, "+") || s == "-" || timesBefore().MatchString(s) {
		return Incidental
	}
	// Chinese shops space a label out to align it.
	if isHan(lastRune(s)) {
		s = strings.ReplaceAll(s, " ", "")
	}
	s = s[strings.LastIndexAny(s, "!|;")+1:]
	if formerAlone.has(strings.TrimSpace(s)) {
		return Former
	}
	for perk := range strings.SplitSeq(string(perks), "|") {
		if lead, ok := strings.CutSuffix(s, perk); ok {
			s = lead
		}
	}
	role, nearest := Unlabelled, 0
	if s == "" {
		return role
	}
	for _, labels := range priceLabels {
		if !labels.words.in(s) {
			continue
		}
		for _, word := range labels.words.index().words {
			if at := indexWord(s, word); at >= 0 && at+len(word) >= nearest {
				role, nearest = labels.role, at+len(word)
			}
		}
	}
	// "New & used from" has the lowest of both, and "used, now" is still used.
	if role < Used && saysUsed(s) {
		return Used
	}
	if role == Unlabelled && plainLabels.in(s) {
		return Plain
	}
	return role
}

// RoleAfter reads the words that follow an amount. Unless they are its own, they
// may as well label what comes next, and only a rate such as "/kg" is believed.
func RoleAfter(text string, own bool) Role {
	s := strings.TrimLeft(lower(fold(text)), " (*")
	if timesAfter().MatchString(s) {
		return Incidental
	}
	for per := range strings.SplitSeq(string(perWords), "|") {
		if unit, ok := strings.CutPrefix(s, per); ok && !splitsWord(s, len(per)) {
			if rateUnits.starts(strings.TrimLeft(unit, " 0123456789")) {
				return Incidental
			}
			if soldByUnits.starts(skipSpace(unit)) {
				return Fallback
			}
		}
	}
	switch {
	case netWords.starts(s) && !strings.Contains(s, ":"):
		return Net
	case !own || strings.Contains(s, ":") || perks.starts(s):
		return Unlabelled
	case incidentalTails.starts(s):
		return Incidental
	case usedWords.starts(s) && saysUsed(s):
		return Used
	case formerTails.starts(s):
		return Former
	}
	return Unlabelled
}

// IsBuyLabel reports whether a text is what shops write on the button that buys.
func IsBuyLabel(text string) bool {
	s := strings.TrimFunc(foldPhrase(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return buyButtons.in(s) || moreBuyButtons.in(s) || buyVerbs.has(s)
}

// IsPreorder reports whether a text offers something that cannot be shipped yet.
func IsPreorder(text string) bool { return preorders.in(foldPhrase(text)) }

// IsAboutOption reports whether a remark on availability concerns a size, a branch
// or a way of delivery, and so says nothing of the product as a whole.
func IsAboutOption(text string) bool { return optionWords.in(foldPhrase(text)) }

// IntroducesOthers reports whether a heading stands over products other than the page's own.
func IntroducesOthers(text string) bool { return otherProducts.in(foldPhrase(text)) }

// IsUsed reports whether a text speaks of second-hand or refurbished goods.
func IsUsed(text string) bool { return saysUsed(foldPhrase(text)) }

func saysUsed(s string) bool { return usedWords.in(s) && !notSecondHand.in(s) }

// IsThreshold reports whether the words before and after an amount make it the least order for free delivery.
// Where they only say "from", it is sure to be one only if nothing else calls the amount a price.
func IsThreshold(before, after string) (likely, sure bool) {
	before, after = lower(fold(before)), lower(fold(after))
	speaksOfDelivery := false
	for stem := range strings.SplitSeq(string(deliveryStems), "|") {
		speaksOfDelivery = speaksOfDelivery || strings.Contains(before, stem) || strings.Contains(after, stem)
	}
	if !speaksOfDelivery {
		return false, false
	}
	sure = thresholdTails.starts(after) || after == "+"
	return sure || fromWords.ends(strings.TrimRight(before, " :")), sure
}

// IsFiller reports whether a text beside a price says nothing against it, as "from" and "each" do.
func IsFiller(text string) bool {
	s := strings.TrimFunc(lower(fold(text)), func(r rune) bool { return !unicode.IsLetter(r) })
	if s == "" || fromWords.has(s) || fillers.has(s) {
		return true
	}
	return perks.starts(s) || grossWords.starts(s) || IsCurrency(s)
}

// IncludesTax reports whether the words beside an amount say that it is with tax.
func IncludesTax(text string) bool { return text != "" && grossWords.in(lower(fold(text))) }
