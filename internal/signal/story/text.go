package story

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// kind is the sort of a token. From figure on, a token states a fact that a
// template leaves open.
type kind uint8

const (
	glyph   kind = iota // one character of a script written without spaces
	word                // a run of letters
	figure              // 1,299.50
	numeral             // 三十五
	dayName             // March, Monday
)

// Lengths are weights, so that one threshold suits every script: four Chinese
// characters are about as distinctive as three English words.
const (
	glyphWeight = 3
	wordWeight  = 4
)

// token is a character, word or number, without case, width or punctuation.
type token struct {
	hash     uint64
	from, to uint16 // in text.source
	kind     kind
	// stamp is what text.inStamp has found, if stampKnown.
	stamp, stampKnown bool
}

func (t token) isFact() bool { return t.kind >= figure }

// shape is the hash with facts blanked, so that two bulletins of one template line up.
func (t token) shape() uint64 {
	if t.isFact() {
		return uint64(t.kind)
	}
	return t.hash
}

func (t token) weight() int {
	if t.kind == glyph || t.kind == numeral {
		return glyphWeight
	}
	return wordWeight
}

func weigh(tokens []token) (sum int) {
	for _, t := range tokens {
		sum += t.weight()
	}
	return sum
}

// text is a title or a body, cut into tokens.
type text struct {
	source string
	tokens []token
	weight int
}

// longer orders any two different texts.
func (t text) longer(u text) bool {
	return t.weight > u.weight || t.weight == u.weight && t.source > u.source
}

// maxBytes holds 2,000 Chinese characters or about 1,000 English words.
const maxBytes = 6000

// fold keeps the part of s that is compared, with full-width forms made plain.
func fold(s string) string {
	return width.Fold.String(s[:min(len(s), maxBytes)])
}

// tokenize cuts up what fold returned. Addresses are left out: outlets rewrite
// them, and they would give weight to a body that says nothing.
func tokenize(s string) text {
	tokens := make([]token, 0, len(s)/3)
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		t, end := token{}, i+size
		switch {
		case isNumeral(r):
			end = i + span(s[i:], isNumeral)
			t = token{kind: numeral, hash: hashString(s[i:end])}
		case isGlyph(r):
			t = token{kind: glyph, hash: mix(uint64(r))}
		case isDigit(r) || r == '-' && isMinus(s, i):
			end = figureEnd(s, end)
			t = token{kind: figure, hash: hashString(plainFigure(s[i:end]))}
		case strings.HasPrefix(s[i:], "http://") || strings.HasPrefix(s[i:], "https://"):
			i += span(s[i:], func(r rune) bool { return r > ' ' && r < utf8.RuneSelf })
			continue
		case isLetter(r):
			end = i + span(s[i:], func(r rune) bool { return isLetter(r) || isApostrophe(r) })
			t = token{kind: word, hash: hashWord(s[i:end])}
			if day, ok := dayNames[t.hash]; ok && unicode.IsUpper(r) {
				t = token{kind: dayName, hash: day}
			}
		default:
			i = end
			continue
		}
		t.from, t.to = uint16(i), uint16(end)
		tokens = append(tokens, t)
		i = end
	}
	return text{source: s, tokens: tokens, weight: weigh(tokens)}
}

// span returns how many leading bytes of s hold runes that pass.
func span(s string, pass func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, pass))
}

func isDigit(r rune) bool      { return '0' <= r && r <= '9' }
func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

func isNumeral(r rune) bool {
	switch r {
	case '〇', '零', '一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千':
		return true
	}
	return false
}

func isGlyph(r rune) bool {
	// The main block of Han comes first because a table lookup is slow.
	return 0x4E00 <= r && r <= 0x9FFF ||
		r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isLetter(r rune) bool {
	return !isGlyph(r) && (unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Mc, r))
}

// isMinus tells the sign in "气温-5℃" from the hyphens in "GPT-5" and "3日-5日".
func isMinus(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	return i+1 < len(s) && isDigit(rune(s[i+1])) &&
		(i == 0 || before == ' ' || isGlyph(before) && !strings.ContainsRune("年月日号时点分元", before))
}

// figureEnd reads on through digits, decimal points and thousands separators.
func figureEnd(s string, i int) int {
	for {
		i += span(s[i:], isDigit)
		if i == len(s) {
			return i
		}
		digits := span(s[i+1:], isDigit)
		if joined := s[i] == '.' && digits > 0 || s[i] == ',' && digits == 3; !joined {
			return i
		}
		i++
	}
}

func plainFigure(s string) string {
	for len(s) > 1 && s[0] == '0' && s[1] != '.' {
		s = s[1:]
	}
	return strings.ReplaceAll(s, ",", "")
}

// dayNames maps the names of months and weekdays, and their short forms, to one hash each.
var dayNames = func() map[uint64]uint64 {
	names := map[uint64]uint64{hashWord("sept"): hashWord("september")}
	for name := range strings.FieldsSeq(`january february march april may june july august september
		october november december monday tuesday wednesday thursday friday saturday sunday`) {
		names[hashWord(name)], names[hashWord(name[:3])] = hashWord(name), hashWord(name)
	}
	return names
}()

// wordSet holds words by their hash.
type wordSet map[uint64]bool

func wordsOf(list string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(list) {
		set[hashWord(w)] = true
	}
	return set
}

var stopWords = wordsOf(`a about after all an and are as at be been but by can for from had has have he her his
	how i if in into is it its more my new no not now of on or our out over she so than that the their they
	this to up us was we were what when who why will with you your`)

// termAt returns the least that carries a meaning at tokens[i]: a word that is
// no stop word, or two characters.
func termAt(tokens []token, i int) (hash uint64, ok bool) {
	switch t := tokens[i]; {
	case t.kind == word:
		return t.hash, !stopWords[t.hash]
	case t.kind == glyph && i+1 < len(tokens) && tokens[i+1].kind == glyph:
		return chain(t.hash, tokens[i+1].hash), true
	}
	return 0, false
}

// terms lists the terms of tokens, in order.
func terms(tokens []token) []uint64 {
	list := make([]uint64, 0, len(tokens))
	for i := range tokens {
		if term, ok := termAt(tokens, i); ok {
			list = append(list, term)
		}
	}
	return list
}
