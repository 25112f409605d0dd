package importer

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar/lazy"
)

// This file respells Python's regular expressions where Go would read them otherwise, and so never match.

var (
	patternToken = lazy.Regexp(`(?s)\\u[[:xdigit:]]{4}|\\.|\[\^?\]?|\{,\d+\}|=>|.`)
	// Python's classes take in every script and every kind of space.
	inClass    = map[string]string{`\w`: `\pL\pN_`, `\s`: `\s\pZ`}
	outOfClass = map[string]string{`\w`: `[\pL\pN_]`, `\W`: `[^\pL\pN_]`, `\s`: `[\s\pZ]`, `\Z`: `\z`}
)

// fromPython also keeps the pattern to one line without spaces at its ends, as a filter needs it.
func fromPython(pattern string) string {
	// Go sees the edge of a word only beside ASCII.
	anyScript := strings.Contains(pattern, `\w`) || strings.ContainsFunc(pattern, func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.IsLetter(r)
	})
	tokens := patternToken().FindAllString(pattern, -1)
	class := false
	for i, token := range tokens {
		atEnd := i == 0 || i == len(tokens)-1
		switch {
		case class && inClass[token] != "":
			tokens[i] = inClass[token]
		case !class && outOfClass[token] != "":
			tokens[i] = outOfClass[token]
		case !class && token[0] == '[', class && strings.HasSuffix(token, "]") && token[0] != '\\':
			class = !class
		case token == `\ `:
			tokens[i] = `\x20`
		case token == `\b` && anyScript:
			tokens[i] = ""
		case strings.HasPrefix(token, `\u`):
			tokens[i] = `\x{` + token[2:] + `}`
		case len(token) > 2 && token[0] == '\\':
			tokens[i] = token[1:]
		case !class && strings.HasPrefix(token, "{,"):
			tokens[i] = "{0" + token[1:]
		case token == "=>":
			tokens[i] = `=\>`
		case token == "\n":
			tokens[i] = `\n`
		case atEnd && strings.TrimSpace(token) == "":
			tokens[i] = "[" + token + "]"
		}
	}
	return strings.Join(tokens, "")
}

var (
	lookBehind = lazy.Regexp(`^((?:\(\?[a-z]+\))*)\(\?<=((?:[^()\\]|\\.)*)\)`)
	lookAhead  = lazy.Regexp(`\(\?=((?:[^()\\]|\\.)*)\)$`)
)

// searchPattern is fromPython for a pattern that only looks for text, so that the look-around at its ends may be part of the match.
func searchPattern(pattern string) string {
	behind, ahead := lookBehind().FindStringSubmatch(pattern), lookAhead().FindStringSubmatch(pattern)
	if behind != nil && ahead != nil && behind[2] == ahead[1] {
		return fromPython(pattern) // neighbouring matches share that text, and every other one would be lost
	}
	pattern = lookBehind().ReplaceAllString(pattern, "${1}(?:${2})")
	return fromPython(lookAhead().ReplaceAllString(pattern, "(?:${1})"))
}

// literal matches text however it is spaced.
func literal(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = strings.ReplaceAll(regexp.QuoteMeta(word), "=>", `=\>`)
	}
	return strings.Join(words, `[\s\pZ]+`)
}

var templateToken = lazy.Regexp(`\\g<\w+>|\\\d\d?|\\[nt\\]|\$`)

// fromPythonTemplate respells what a match is replaced with.
func fromPythonTemplate(template string) string {
	escapes := map[string]string{`\n`: "\n", `\t`: "\t", `\\`: `\`, "$": "$$"}
	return templateToken().ReplaceAllStringFunc(template, func(token string) string {
		if plain, found := escapes[token]; found {
			return plain
		}
		group := strings.TrimSuffix(strings.TrimPrefix(token[1:], "g<"), ">")
		return "${" + group + "}"
	})
}

func anyOf(patterns []string) string {
	if len(patterns) == 1 {
		return patterns[0]
	}
	return "(?:" + strings.Join(patterns, ")|(?:") + ")"
}
