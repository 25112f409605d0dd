package value

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSearch is how many bytes of a text are searched for a value.
const maxSearch = 2048

// fold gives digits, punctuation and white space one spelling each, and drops invisible marks.
func fold(text string) string {
	text = head(strings.TrimSpace(text))
	if isFolded(text) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	space := false
	for i, r := range text {
		switch {
		case unicode.IsSpace(r):
			space = b.Len() > 0
			continue
		case r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
			continue
		case space:
			b.WriteByte(' ')
			space = false
		}
		// A Chinese comma ends a clause (售价59，3件起) unless it sets off thousands.
		if r != '，' || startsWithThreeDigits(text[i+len("，"):]) {
			r = foldRune(r)
		}
		b.WriteRune(r)
	}
	return b.String()
}

// isFolded is true of ASCII with single spaces between its words, which most text is.
func isFolded(text string) bool {
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c >= utf8.RuneSelf || c == ' ' && (i+1 == len(text) || text[i+1] == ' ') {
			return false
		}
	}
	return true
}

// head cuts text to maxSearch bytes, and leaves no part of a number at the cut.
func head(text string) string {
	if len(text) <= maxSearch {
		return text
	}
	return strings.TrimRightFunc(text[:maxSearch], func(r rune) bool {
		return r == utf8.RuneError || unicode.IsDigit(r) || unicode.IsPunct(r) || unicode.IsSpace(r)
	})
}

func foldRune(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	for _, zero := range [...]rune{'٠', '۰', '०', '০', '๐'} {
		if r >= zero && r <= zero+9 {
			return r - zero + '0'
		}
	}
	switch r {
	case '−', '‐', '‑':
		return '-'
	case '’', 'ʼ':
		return '\''
	case '٫':
		return '.'
	case '٬':
		return ','
	case '٪':
		return '%'
	case '￥':
		return '¥'
	case '￡':
		return '£'
	case '￦':
		return '₩'
	}
	return r
}

func startsWithThreeDigits(s string) bool {
	rest := strings.TrimLeftFunc(s, unicode.IsDigit)
	return utf8.RuneCountInString(s[:len(s)-len(rest)]) == 3
}

// lower keeps every byte offset valid, which strings.ToLower does not.
func lower(s string) string {
	if isFolded(s) {
		return strings.ToLower(s)
	}
	return strings.Map(func(r rune) rune {
		if l := unicode.ToLower(r); utf8.RuneLen(l) == utf8.RuneLen(r) {
			return l
		}
		return r
	}, s)
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isHan(r rune) bool { return r >= '⺀' && unicode.Is(unicode.Han, r) }

// isAlpha reports whether r is a letter of a script that puts spaces around its words.
func isAlpha(r rune) bool { return r < '⺀' && unicode.IsLetter(r) }

// countDigits returns how many digits s starts with.
func countDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(rune(s[n])) {
		n++
	}
	return n
}

func skipSpace(s string) string { return strings.TrimPrefix(s, " ") }

// splitsWord reports whether offset i lies inside a word.
func splitsWord(s string, i int) bool {
	if i > 0 && i < len(s) && s[i-1]|s[i] < utf8.RuneSelf {
		return isASCIILetter(s[i-1]) && isASCIILetter(s[i])
	}
	return isAlpha(lastRune(s[:i])) && isAlpha(firstRune(s[i:]))
}

func isASCIILetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
