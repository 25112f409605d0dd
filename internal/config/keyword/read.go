package keyword

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	separators   = ",，、;；|｜"
	colons       = ":："
	pluses       = "+＋"
	minuses      = "-－−–"
	doubleQuotes = `"“”„＂`
	// longestLiteral bounds the search for the end of a quotation or a pattern, in bytes.
	longestLiteral = 4096
	longestAmount  = 16
)

// closers gives, for each mark that can open a quotation or a pattern, those that can close it.
var closers = map[rune]string{
	'"': doubleQuotes, '“': doubleQuotes, '”': doubleQuotes, '„': doubleQuotes, '＂': doubleQuotes,
	'\'': "'’", '‘': "'’", '「': "」", '『': "』", '«': "»", '/': "/",
}

// reader takes a line apart from left to right.
type reader struct {
	Reading
	// grouped is set if a bracket held several keywords.
	grouped bool

	rest string
	// parts are the finished parts of the keyword in hand, and part is the one being read.
	parts []string
	part  []rune
	// literal is true if the part was quoted or is a pattern, so that nothing more belongs to it.
	literal, excluded bool
}

func (r *reader) readLine(line string) {
	r.rest = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
	_ = r.take("- ", "* ", "• ", "· ") // a list's bullet
	for r.rest != "" {
		after := strings.TrimLeftFunc(r.rest, unicode.IsSpace)
		gap := r.rest[:len(r.rest)-len(after)]
		r.rest = after
		if len(r.part) == 0 {
			r.begin()
		} else {
			r.goOn(gap)
		}
	}
	r.finish("")
}

// begin reads what stands at the start of a part.
func (r *reader) begin() {
	next, after := first(r.rest)
	following, _ := first(after)
	opensWord := unicode.IsLetter(following) || closers[following] != ""
	switch {
	case strings.ContainsRune(separators, next):
		r.finish("")
		r.rest = after
	case r.take("OR "):
	case r.take("NOT "):
		r.finish("")
		r.excluded = true
	case strings.ContainsRune(minuses, next) && opensWord:
		r.finish("")
		r.rest, r.excluded = after, true
	case strings.ContainsRune(pluses, next) && opensWord:
		r.rest = after
	case r.takeLiteral():
	case strings.ContainsRune(doubleQuotes, next) && !strings.ContainsAny(head(after), doubleQuotes):
		r.rest = after // it was never closed
	default:
		r.part, r.rest = append(r.part, next), after
	}
}

// goOn reads what follows some of a part, after a gap that may be empty.
func (r *reader) goOn(gap string) {
	last := r.part[len(r.part)-1]
	next, after := first(r.rest)
	spaced := gap != ""
	if weight, ok := r.takeWeight(last); ok {
		r.finish(weight)
		return
	}
	switch {
	case strings.ContainsRune(separators, next) && (spaced || !r.withinNumber(next, after)):
		r.finish("")
	case spaced && r.take("OR ", "或 ", "或者 ", "/ "):
		r.finish("")
	case spaced && r.take("AND ", "且 "):
		r.finishPart()
	case strings.ContainsRune(pluses, next) && r.joins(spaced, after):
		r.rest = after
		r.finishPart()
	case next == '/' && isUnspaced(last) && startsWith(after, isUnspaced):
		r.rest = after
		r.finish("")
	case r.literal || spaced && r.startsAnother(gap):
		r.finish("")
	default:
		if spaced {
			r.part = append(r.part, ' ')
		}
		r.part, r.rest = append(r.part, next), after
	}
}

// withinNumber is true of the commas in 1,599 and 1.599,00 and 19,99 €, and not of those in 4090,5090 and 15,16.
func (r *reader) withinNumber(mark rune, after string) bool {
	beyond := strings.TrimLeft(head(after), "0123456789")
	digits := len(head(after)) - len(beyond)
	if mark != ',' && mark != '，' || !unicode.IsDigit(r.part[len(r.part)-1]) {
		return false
	}
	isCurrency := func(c rune) bool { return unicode.Is(unicode.Sc, c) }
	before := strings.TrimRightFunc(string(r.part[max(0, len(r.part)-longestAmount):]), unicode.IsDigit)
	sign, _ := utf8.DecodeLastRuneInString(before)
	isAmount := sign == '.' || sign == '€' || startsWith(strings.TrimSpace(beyond), isCurrency)
	return digits == 3 || digits == 2 && isAmount && !strings.HasPrefix(beyond, ".")
}

// joins tells the plus of tax+vat from those of C++, 1+1 and "Disney+ price".
func (r *reader) joins(spaced bool, after string) bool {
	last := r.part[len(r.part)-1]
	beyond := strings.TrimLeftFunc(after, unicode.IsSpace)
	following, _ := first(beyond)
	touches := beyond == after
	switch {
	case beyond == "" || strings.ContainsRune(separators+pluses+colons, following):
		return false
	case r.literal:
		return true
	case spaced:
		return !touches || !unicode.IsDigit(following)
	case strings.ContainsRune(pluses, last), unicode.IsDigit(last) && unicode.IsDigit(following):
		return false
	default:
		return touches || isUnspaced(last) && isUnspaced(following)
	}
}

// startsAnother reports whether a gap ends the keyword. Chinese puts no spaces within a phrase, except around a number.
func (r *reader) startsAnother(gap string) bool {
	next, after := first(r.rest)
	_, _, quoted := literalAt(r.rest)
	excludes := strings.HasPrefix(r.rest, "NOT ") ||
		strings.ContainsRune(minuses, next) && startsWith(after, func(c rune) bool { return unicode.IsLetter(c) || closers[c] != "" })
	isNextTag := r.part[0] == '#' && next == '#'
	switch {
	case quoted || excludes || isNextTag || strings.ContainsAny(gap, "\t\u3000"):
		return true
	case isUnspaced(r.part[len(r.part)-1]):
		return !unicode.IsDigit(next)
	default:
		return isUnspaced(next) && slices.ContainsFunc(r.part, unicode.IsLetter)
	}
}

// takeWeight reads ": 8". It leaves 16:9 a keyword: after a digit, a plain colon needs its space.
func (r *reader) takeWeight(last rune) (weight string, ok bool) {
	colon, after := first(r.rest)
	if !strings.ContainsRune(colons, colon) {
		return "", false
	}
	figure := strings.TrimLeftFunc(after, unicode.IsSpace)
	if colon == ':' && figure == after && unicode.IsDigit(last) {
		return "", false
	}
	unsigned := strings.TrimPrefix(figure, "-")
	beyond := strings.TrimLeftFunc(unsigned, func(c rune) bool { return unicode.IsDigit(c) || c == '.' })
	if !startsWith(unsigned, unicode.IsDigit) || !endsWord(beyond, separators) {
		return "", false
	}
	r.rest = beyond
	return width.Fold.String(figure[:len(figure)-len(beyond)]), true
}

func (r *reader) takeLiteral() bool {
	text, after, ok := literalAt(r.rest)
	if ok {
		r.part, r.rest, r.literal = []rune(text), after, true
	}
	return ok
}

// literalAt returns the quotation, without its marks, or the pattern that a text starts with.
func literalAt(text string) (literal, after string, ok bool) {
	opener, inside := first(text)
	if closers[opener] == "" || opener == '/' && startsWith(inside, unicode.IsSpace) && !strings.HasSuffix(inside, "/") {
		return "", "", false
	}
	for i, c := range head(inside) {
		if i == 0 || !strings.ContainsRune(closers[opener], c) {
			continue
		}
		after = inside[i+utf8.RuneLen(c):]
		switch {
		case opener == '/' && inside[i-1] != '\\' && endsWord(after, ",，、;；"+colons+pluses):
			return text[:len(text)-len(after)], after, true
		case opener != '/' && endsWord(after, separators+colons+pluses+"“「"):
			return strings.TrimSpace(inside[:i]), after, true
		}
	}
	return "", "", false
}

func (r *reader) take(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if after, ok := strings.CutPrefix(r.rest, prefix); ok {
			r.rest = after
			return true
		}
	}
	return false
}

func (r *reader) finishPart() {
	if part := string(r.part); part != "" {
		opensBracket := strings.ContainsRune("(（", r.part[0]) && !strings.ContainsAny(part, ")）")
		r.grouped = r.grouped || opensBracket && !r.literal
		r.parts = append(r.parts, part)
	}
	r.part, r.literal = nil, false
}

func (r *reader) finish(weight string) {
	r.finishPart()
	switch word := strings.Join(r.parts, And); {
	case word == "":
	case r.excluded:
		r.Excluded = append(r.Excluded, word)
	default:
		r.Wanted = append(r.Wanted, Keyword{word, weight})
	}
	r.parts, r.excluded = nil, false
}

func first(text string) (c rune, after string) {
	c, size := utf8.DecodeRuneInString(text)
	return c, text[size:]
}

func head(text string) string { return text[:min(len(text), longestLiteral)] }

func startsWith(text string, is func(rune) bool) bool {
	c, _ := first(text)
	return text != "" && is(c)
}

// endsWord reports whether what follows a word is nothing, a space or one of some marks.
func endsWord(after, marks string) bool {
	return after == "" || startsWith(after, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(marks, c) })
}

// isUnspaced reports whether a character is of a script that is written without spaces.
func isUnspaced(c rune) bool {
	return unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana) || c == 'ー'
}
