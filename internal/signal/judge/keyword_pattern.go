package judge

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// pattern is a /pattern/ among keywords. There may be thousands, so one is compiled and run only for a text with one of its clues.
type pattern struct {
	// clues are caseless, and every match holds one of them. There may be none.
	clues    []string
	compiled func() *regexp.Regexp
}

func newPattern(source string, matchCase bool) (*pattern, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if !matchCase {
		source = "(?i)" + source
	}
	compile := func() *regexp.Regexp { return regexp.MustCompile(source) }
	return &pattern{clues: cluesOf(parsed), compiled: sync.OnceValue(compile)}, nil
}

func (p *pattern) mayMatch(caselessText string) bool {
	return len(p.clues) == 0 || slices.ContainsFunc(p.clues, func(clue string) bool { return strings.Contains(caselessText, clue) })
}

// caseless gives one spelling to all the letters that a pattern takes as alike, such as σ, ς and Σ.
func caseless(text string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
}

func cluesOf(re *syntax.Regexp) (clues []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{caseless(string(re.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		return cluesOf(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return cluesOf(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if other := cluesOf(sub); shortest(other) > shortest(clues) {
				clues = other
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			branch := cluesOf(sub)
			if len(branch) == 0 {
				return nil
			}
			clues = append(clues, branch...)
		}
	default:
	}
	return clues
}

// shortest is 0 for no clues.
func shortest(clues []string) int {
	if len(clues) == 0 {
		return 0
	}
	return len(slices.MinFunc(clues, func(a, b string) int { return len(a) - len(b) }))
}
