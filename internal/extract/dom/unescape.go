package dom

import (
	"strings"

	"golang.org/x/net/html"
)

// unescape resolves character references, in one copy of the text.
func unescape(text string, inAttribute bool) string {
	i := strings.IndexByte(text, '&')
	if i < 0 {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for ; i >= 0; i = strings.IndexByte(text, '&') {
		plain.WriteString(text[:i])
		end := i + referenceLength(text[i:])
		reference := text[i:end]
		text = text[end:]
		plain.WriteString(resolve(reference, text, inAttribute))
	}
	plain.WriteString(text)
	return plain.String()
}

func referenceLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == ';':
			return i + 1
		case isLetter(c), c >= '0' && c <= '9', c == '#' && i == 1:
		default:
			return i
		}
	}
	return len(text)
}

func resolve(reference, after string, inAttribute bool) string {
	// JSON in an attribute has thousands of these.
	switch reference {
	case "&quot;", "&#34;":
		return `"`
	case "&amp;":
		return "&"
	}
	meaning := html.UnescapeString(reference)
	if !inAttribute || strings.HasPrefix(reference, "&#") {
		return meaning
	}
	// In "?a=1&copy=2&notes", these are the names of parameters.
	last := reference[len(reference)-1]
	isPartly := len(meaning) > 1 && meaning[len(meaning)-1] == last
	if isPartly || last != ';' && strings.HasPrefix(after, "=") {
		return reference
	}
	return meaning
}
