package diff

import (
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
)

// Ignore matches the field paths of `ignore_fields`. The zero value ignores nothing.
type Ignore struct {
	patterns     []string
	paths, names []wildcard
}

// NewIgnore compiles patterns in which * is any characters. A bare name matches at any depth.
func NewIgnore(patterns []string) Ignore {
	g := Ignore{patterns: patterns}
	for _, pattern := range patterns {
		if w := newWildcard(strings.TrimPrefix(pattern, "$.")); strings.ContainsAny(pattern, ".[") {
			g.paths = append(g.paths, w)
		} else {
			g.names = append(g.names, w)
		}
	}
	return g
}

// wildcard is what stands between a pattern's stars, each piece with its spellings.
// A regular expression would do, but a long list of patterns may not compile to one.
type wildcard [][]string

func newWildcard(pattern string) (w wildcard) {
	pieces := strings.Split(pattern, "*")
	for i, piece := range pieces {
		spellings := []string{piece}
		// "a.*" also covers a["b.c"] and a[id=7], whose members are not spelled with a dot.
		if stem, dotted := strings.CutSuffix(piece, "."); dotted && i < len(pieces)-1 {
			spellings = append(spellings, stem+"[")
		}
		w = append(w, spellings)
	}
	return w
}

func (w wildcard) matches(text string) bool {
	if len(w) == 1 {
		return text == w[0][0]
	}
	if !slices.ContainsFunc(w[0], func(start string) bool { return strings.HasPrefix(text, start) }) {
		return false
	}
	text = text[len(w[0][0]):]
	for _, spellings := range w[1 : len(w)-1] {
		first := absent
		for _, spelling := range spellings {
			if i := strings.Index(text, spelling); i >= 0 && (first == absent || i < first) {
				first = i
			}
		}
		if first == absent {
			return false
		}
		text = text[first+len(spellings[0]):]
	}
	return strings.HasSuffix(text, w[len(w)-1][0])
}

// Patterns returns what the matcher was made from.
func (g Ignore) Patterns() []string { return g.patterns }

// Covers reports whether a top-level field is ignored.
func (g Ignore) Covers(name string) bool { return g.matches(path{}.member(name)) }

// CoversPath reports whether an event's path, or anything that it lies in, is ignored.
func (g Ignore) CoversPath(text string) bool {
	for p := range prefixes(text) {
		if g.matches(p) {
			return true
		}
	}
	return false
}

func (g Ignore) matches(p path) bool {
	return p.isMember && slices.ContainsFunc(g.names, func(w wildcard) bool { return w.matches(p.name) }) ||
		p.text != "" && slices.ContainsFunc(g.paths, func(w wildcard) bool { return w.matches(p.text) })
}

// hides reports whether two unequal values differ only in ignored parts. An
// object or array that holds nothing else is as good as none.
func (g Ignore) hides(p path, a, b radar.Value) bool {
	members := len(a.Object()) + len(b.Object()) + len(a.List()) + len(b.List())
	if len(g.patterns) == 0 || members == 0 || a.Kind() != b.Kind() && !a.IsNull() && !b.IsNull() {
		return false
	}
	alike := func(p path, a, b radar.Value) bool {
		// Equal would read a deep value again at each of its levels.
		if len(a.Object())+len(a.List()) == 0 && a.Equal(b) {
			return true
		}
		return g.matches(p) || g.hides(p, a, b)
	}
	hidden := true
	pairs(a.Object(), b.Object(), func(name string, was radar.Value, i int) {
		hidden = hidden && alike(p.member(name), was, valueAt(b.Object(), i))
	})
	was, now := a.List(), b.List()
	for i := 0; hidden && i < max(len(was), len(now)); i++ {
		if inner := p.element(strconv.Itoa(i)); i < min(len(was), len(now)) {
			hidden = alike(inner, was[i], now[i])
		} else {
			hidden = g.matches(inner)
		}
	}
	return hidden
}
