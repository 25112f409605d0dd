package extract

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"plfm-radar/internal/radar/lazy"
)

var (
	// readsInside finds the pseudo-classes that go through all that an element holds.
	readsInside = lazy.Regexp(`(?i):(?:has|contains)`)
	// looseCSS has a pattern or an escape, in which a quote or a bracket need not be one.
	looseCSS = lazy.Regexp(`(?i):matches|#=|\\`)
)

// step is one element in CSS such as `table:contains("Fees") > tbody tr`.
type step struct {
	cascadia.Matcher
	isChild bool
}

// stepsOf takes CSS apart if it looks inside an ancestor, which cascadia would do anew for each of its rows.
// It is nil for any other CSS, and for what is more than a line of descent.
func stepsOf(css string) (steps []step) {
	if looseCSS().MatchString(css) {
		return nil
	}
	words := cssWords(css)
	if len(words) < 2 || !slices.ContainsFunc(words[:len(words)-1], readsInside().MatchString) {
		return nil
	}
	for i, word := range words {
		if word == ">" {
			continue
		}
		element, err := cascadia.Parse(word)
		if err != nil {
			return nil
		}
		steps = append(steps, step{element, i > 0 && words[i-1] == ">"})
	}
	return steps
}

// cssWords cuts valid CSS into its elements and each ">". It is nil for one with siblings, alternatives or comments.
func cssWords(css string) (words []string) {
	var quote rune
	depth, start := 0, 0
	for i, r := range css + " " {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '/', depth == 0 && strings.ContainsRune("+~,", r):
			return nil
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth == 0 && strings.ContainsRune("> \t\r\n\f", r):
			if i > start {
				words = append(words, css[start:i])
			}
			if r == '>' {
				words = append(words, ">")
			}
			start = i + 1
		}
	}
	return words
}

// descent matches steps during one search, and tries each of them on an ancestor once.
type descent struct {
	steps []step
	tried map[attempt]bool
}

type attempt struct {
	step int
	node *html.Node
}

func (d descent) Match(n *html.Node) bool { return d.leadsTo(len(d.steps)-1, n) }

// leadsTo reports whether the steps up to one end at a node.
func (d descent) leadsTo(last int, n *html.Node) bool {
	if !d.steps[last].Match(n) {
		return false
	}
	if last == 0 {
		return true
	}
	for above := n.Parent; above != nil; above = above.Parent {
		matches, known := d.tried[attempt{last - 1, above}]
		if !known {
			matches = d.leadsTo(last-1, above)
			d.tried[attempt{last - 1, above}] = matches
		}
		if matches || d.steps[last].isChild {
			return matches
		}
	}
	return false
}
