package judge

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// shortestName is the fewest letters that take a plural, or a number after a space. Shorter words would turn into others.
const shortestName = 3

// wording is a text to find words in. Cased has the capitals that folded may have lost.
type wording struct{ cased, folded string }

// has finds "mac" in "新款Mac上市", "Mac2", "MacBook" and "Macs", but not in "machine".
func (w wording) has(word string) bool {
	if stem, ok := strings.CutSuffix(word, "y"); ok && len(stem) >= shortestName && w.hasForm(stem+"ies") {
		return true
	}
	return w.hasForm(word)
}

func (w wording) hasForm(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	for from := 0; ; from++ {
		i := strings.Index(w.folded[from:], word)
		if i < 0 {
			return false
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(w.folded[:from])
		if end := from + len(word); !joined(before, first) && (w.endsAt(end) || w.isPlural(word, end)) {
			return true
		}
	}
}

// endsAt reports whether a word can end at an offset: before another kind of character, or a capital that begins the next.
func (w wording) endsAt(end int) bool {
	last, next := w.around(end)
	return !joined(last, next) || unicode.IsLower(last) && unicode.IsUpper(next)
}

func (w wording) around(offset int) (last, next rune) {
	text := w.cased
	if len(text) != len(w.folded) { // a few letters change their length with their case
		text = w.folded
	}
	last, _ = utf8.DecodeLastRuneInString(text[:offset])
	next, _ = utf8.DecodeRuneInString(text[offset:])
	return last, next
}

// isPlural reports whether the word that ends at an offset goes on only to its plural.
func (w wording) isPlural(word string, end int) bool {
	ending := "s"
	if strings.ContainsAny(word[len(word)-1:], "sxz") || strings.HasSuffix(word, "ch") || strings.HasSuffix(word, "sh") {
		ending = "es"
	}
	if !strings.HasPrefix(w.folded[end:], ending) || !w.endsAt(end+len(ending)) {
		return false
	}
	last, next := w.around(end)
	if unicode.IsUpper(last) && unicode.IsLower(next) { // as in EVs
		return true
	}
	return len(word) >= shortestName && !strings.EqualFold(word, "new")
}

// joined reports whether two neighbouring characters belong to one number, or to one word of a script that uses spaces.
func joined(a, b rune) bool {
	return isSpelled(a) && isSpelled(b) || unicode.IsDigit(a) && unicode.IsDigit(b)
}

func isSpelled(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek) }

// closeUp takes out the space or hyphen between a name and its number, so that "GPT-5", "GPT 5" and "GPT5" read alike.
// It does the same for a space between Chinese and a Latin word or a number, which only some writers put.
func closeUp(text string) string {
	var closed strings.Builder
	copied, letters := 0, 0
	for i, r := range text {
		beforeDigit := i+1 < len(text) && '0' <= text[i+1] && text[i+1] <= '9'
		partsNumber := (r == ' ' || r == '-') && beforeDigit && letters >= shortestName
		if partsNumber || r == ' ' && partsScripts(text, i) {
			closed.WriteString(text[copied:i])
			copied = i + 1
		}
		if letters++; r > unicode.MaxLatin1 || !unicode.IsLetter(r) {
			letters = 0
		}
	}
	if copied == 0 {
		return text
	}
	return closed.String() + text[copied:]
}

// partsScripts reports whether the space at an offset has Chinese on one side only.
func partsScripts(text string, space int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:space])
	after, _ := utf8.DecodeRuneInString(text[space+1:])
	return max(before, after) > unicode.MaxLatin1 && unicode.Is(unicode.Han, before) != unicode.Is(unicode.Han, after)
}
