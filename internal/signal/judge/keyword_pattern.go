package judge

import (
	"regexp"
	"regexp/syntax"
	"sync"

	"plfm-radar/internal/radar/clue"
)

// pattern is a /pattern/ among keywords. There may be thousands, so one is compiled and run only for a text with one of its clues.
type pattern struct {
	clues    clue.Clues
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
	return &pattern{clues: clue.Of(parsed), compiled: sync.OnceValue(compile)}, nil
}
