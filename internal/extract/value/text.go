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
func splitsWord(s string, i int) bool { return isAlpha(lastRune(s[:i])) && isAlpha(firstRune(s[i:])) }

// wordList holds words or phrases with | between them. As a constant it costs nothing at start-up.
type wordList string

func (w wordList) has(word string) bool {
	for candidate := range strings.SplitSeq(string(w), "|") {
		if candidate == word {
			return true
		}
	}
	return false
}

// starts reports whether s begins with one of the words, whole.
func (w wordList) starts(s string) bool {
	for word := range strings.SplitSeq(string(w), "|") {
		if strings.HasPrefix(s, word) && !splitsWord(s, len(word)) {
			return true
		}
	}
	return false
}

// ends reports whether s ends with one of the words, whole.
func (w wordList) ends(s string) bool {
	for word := range strings.SplitSeq(string(w), "|") {
		if strings.HasSuffix(s, word) && !splitsWord(s, len(s)-len(word)) {
			return true
		}
	}
	return false
}

// find returns the first of the words that s holds, and where; -1 if there is none.
func (w wordList) find(s string) (word string, at int) {
	// Lists are long and texts short, so most words are ruled out by a byte that s lacks.
	var has [256]bool
	for i := range len(s) {
		has[s[i]] = true
	}
	start, possible := 0, true
	for i := 0; i <= len(w); i++ {
		if i < len(w) && w[i] != '|' {
			possible = possible && has[w[i]]
			continue
		}
		if word := string(w[start:i]); possible {
			if at := indexWord(s, word); at >= 0 {
				return word, at
			}
		}
		start, possible = i+1, true
	}
	return "", -1
}

func (w wordList) in(s string) bool {
	_, at := w.find(s)
	return at >= 0
}

// indexWord is strings.Index for whole words.
func indexWord(s, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(s[from:], word)
		if i < 0 {
			break
		}
		if i += from; !splitsWord(s, i) && !splitsWord(s, i+len(word)) {
			return i
		}
		from = i + 1
	}
	return -1
}
