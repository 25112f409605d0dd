// Package clue finds the words without which a pattern cannot match. Looking for those is many times quicker than running it.
package clue

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// Clues are caseless, and every match holds one of them. There may be none.
type Clues []string

// Allow reports whether the pattern may match a text, which is given as Caseless returns it.
func (clues Clues) Allow(text string) bool {
	return len(clues) == 0 || slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(text, clue) })
}

// Caseless gives one spelling to all the letters that a pattern takes as alike, such as σ, ς and Σ.
func Caseless(text string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
}

// Of returns the clues of a pattern.
func Of(re *syntax.Regexp) (clues Clues) {
	switch re.Op {
	case syntax.OpLiteral:
		return Clues{Caseless(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		return Of(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return Of(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if other := Of(sub); other.Shortest() > clues.Shortest() {
				clues = other
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			branch := Of(sub)
			if len(branch) == 0 {
				return nil
			}
			clues = append(clues, branch...)
		}
	default:
	}
	return clues
}

// Shortest is the length of the shortest, and 0 for none.
func (clues Clues) Shortest() int {
	if len(clues) == 0 {
		return 0
	}
	return len(slices.MinFunc(clues, func(a, b string) int { return len(a) - len(b) }))
}
