package value

import (
	"slices"
	"strings"
	"unicode"

	"plfm-radar/internal/radar/lazy"
)

// StockPhrases are a user's own words for the two states, tried before the built-in ones.
type StockPhrases struct{ InStock, OutOfStock []string }

// negationReach is how many words before a phrase a negation may stand: "not currently in stock".
const negationReach = 4

// Stock reads whether a text says that something can be had now. Pre-orders and
// back-orders are out of stock. Where a text says both, out of stock wins, so
// that a doubt is never taken for a restock.
func Stock(text string, own StockPhrases) (inStock, known bool) {
	s := foldPhrase(text)
	if inStock, known = own.read(s); known {
		return inStock, true
	}
	if count, ok := strings.CutPrefix(strings.TrimSpace(text), "-"); ok && count != "" && countDigits(count) == len(count) {
		return false, true // oversold
	}
	return builtInStock(s)
}

func foldPhrase(text string) string {
	s := lower(fold(text))
	if isFolded(s) && !strings.ContainsAny(s, "-_") {
		return s
	}
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || r == '-' || r == '_' })
	return strings.Join(words, " ")
}

// read lets the longest phrase decide, since one of a user's phrases may contain another.
func (p StockPhrases) read(s string) (available, known bool) {
	longest := 0
	for i, phrase := range slices.Concat(p.OutOfStock, p.InStock) {
		phrase = foldPhrase(phrase)
		if at := indexWord(s, phrase); at >= 0 && len(phrase) > longest {
			longest = len(phrase)
			available = i >= len(p.OutOfStock) && !negated(s[:at], s[at+len(phrase):])
		}
	}
	return available, longest > 0
}

func builtInStock(s string) (available, known bool) {
	whole := s
	if strings.Contains(s, "schema") {
		whole = s[strings.LastIndexAny(strings.TrimSuffix(s, "/"), "/:#")+1:]
	}
	whole = strings.Trim(strings.ReplaceAll(whole, " ", ""), "/.!")
	if inStockValues.has(whole) || outOfStockValues.has(whole) {
		return inStockValues.has(whole), true
	}

	few, at := stillInStock.find(s)
	if at >= 0 {
		s = strings.ReplaceAll(s, few, ",")
	}
	if outOfStock.in(s) || availableLater(s) || isAwaited(s) {
		return false, true
	}
	if some, ok := quantity(s); ok {
		return some, true
	}
	if available, known = affirms(inStock, s); known {
		return available, true
	}
	if notifyButtons.in(s) {
		return false, true
	}
	if few != "" {
		return true, true
	}
	return affirms(buyButtons, s)
}

var (
	availableFrom = lazy.Regexp(`\b(?:(?:available|in stock)(?: again| to order| to buy)?:? (?:from|on|after|in|starting|by)|` +
		`available again|back in stock|` +
		`(?:auf lager|lieferbar|verfügbar) (?:ab|am)(?: dem)?|en stock (?:le|el|à partir du|a partir del?)|op voorraad (?:vanaf|op)|` +
		`disponibles? (?:à partir du|dès le|le|a partir del?|desde el|el)|disponibile dal|disponível a partir de|` +
		`(?:leverbaar|beschikbaar) vanaf|dostępn[yae] od):? (?:the |early |mid |late )?`)
	// dottedDay has dots that end no clause.
	dottedDay = lazy.Regexp(`\b(\d\d?)\.(\d\d?)\.`)
	// Hyphens are spaces by now. Without a year or a slash, two numbers could be a price.
	laterDay = lazy.Regexp(`^(?:` + fullYear + `[ ./]\d\d?[ ./]\d|\d\d?[ ./]\d\d?[ ./](?:` + fullYear + `|\d\d)\b|\d\d?/\d\d?\b|` +
		`tomorrow|next (?:week|month|year)|\d\d?(?: \d\d?)? (?:days?|weeks?|months?)\b|(?:\d\d?` + ordinal + `\.? ?(?:of |de )?)?(` + monthWord + `))`)
)

// availableLater reports whether s names a day from which the thing can be had.
// "Available from 3 sellers" names none, and a day of delivery says nothing of stock.
func availableLater(s string) bool {
	if !inStock.in(s) { // every lead has one of these, and the pattern is slow
		return false
	}
	return slices.ContainsFunc(findAll(availableFrom(), s), func(lead match) bool {
		rest := s[lead.end():]
		m := match{rest, laterDay().FindStringSubmatchIndex(rest)}
		if m.offsets == nil || optionWords.ends(strings.TrimSuffix(strings.TrimSpace(s[:lead.start()]), " is")) {
			return false
		}
		word := m.group(1)
		isWeekday := slices.ContainsFunc(weekdayNames[:], func(names wordList) bool { return names.has(word) })
		return word == "" || isWeekday || months()[word].month != 0 && !wordlikeMonths.has(word)
	})
}

// isAwaited reports whether the first clause that speaks of stock puts it off, as in "Due in stock 12 March".
// Words after the phrase count only directly after it: in "In stock and ships soon" it is the parcel that is awaited.
func isAwaited(s string) bool {
	if !awaited.in(s) {
		return false
	}
	s = dottedDay().ReplaceAllString(s, "$1/$2")
	for clause := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(".,;!()|。–—", r) }) {
		phrase, at := inStock.find(clause)
		if at < 0 {
			if awaited.in(clause) && stockNouns.in(clause) {
				return true
			}
			continue
		}
		after := strings.TrimLeft(clause[at+len(phrase):], " :")
		after = strings.TrimPrefix(after, "again ")
		return awaited.in(clause[:at]) || awaited.starts(after) && !aboutDelivery.in(after)
	}
	return false
}

// affirms reports whether s holds any of the phrases, and none of them negated.
func affirms(phrases wordList, s string) (affirmed, found bool) {
	if !phrases.in(s) {
		return false, false
	}
	for _, phrase := range phrases.index().words {
		if at := indexWord(s, phrase); at >= 0 && negated(s[:at], s[at+len(phrase):]) {
			return false, true
		}
	}
	return true, true
}

func negated(before, after string) bool {
	if answer, ok := strings.CutPrefix(skipSpace(after), ":"); ok && denials.starts(skipSpace(answer)) {
		return true
	}
	if hanNegations.ends(before) {
		return true
	}
	clause := before[strings.LastIndexAny(before, ".,;:!?()|")+1:]
	clause = strings.ReplaceAll(clause, "plus que", "") // "only", and not "no longer"
	words := strings.Fields(clause)
	return slices.ContainsFunc(words[max(0, len(words)-negationReach):], negations.has)
}

// quantity finds a count of stock, such as "库存 0 件", "3 left" or a number alone.
func quantity(s string) (some, found bool) {
	for n, ok := nextNumeral(s, 0); ok; n, ok = nextNumeral(s, n.end) {
		before := strings.TrimRight(s[:n.start], " :(>为為")
		after := strings.TrimLeft(s[n.end:], " +")
		if piece, at := pieceWords.find(after[:min(len(after), len("unidades "))]); at == 0 {
			after = skipSpace(after[len(piece):])
		} else if unicode.IsLetter(firstRune(after)) && !quantityTails.starts(after) {
			continue // "only 3 days left" counts something else
		}
		if before == "" && after == "" || quantityLabels.ends(before) && firstRune(after) != '%' || quantityTails.starts(after) {
			return strings.Trim(strings.Join(n.groups, ""), "0") != "", true
		}
	}
	return false, false
}
