package diff

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
)

// A value whose path has reached either limit is compared as a whole. Every level reads
// what lies below it again, and every change repeats its path, so both must be bounded.
const (
	maxDepth = 100
	maxPath  = 1000
)

// path leads from a record to one of its values. The zero path is the record.
type path struct {
	// text is the spelling, such as data.skus[id=7].price. It is empty past the limits.
	text  string
	depth int
	// name is the last member's, if the path ends in one and not in an array's element.
	name     string
	isMember bool
}

func (p path) atLimit() bool { return p.depth >= maxDepth || len(p.text) >= maxPath }

// member spells data.price, or data["a.b"] for a name that would be misread.
func (p path) member(name string) path {
	inner := path{depth: p.depth + 1, name: name, isMember: true}
	switch {
	case p.atLimit():
		inner.depth = maxDepth
	case !isPlain(name):
		inner.text = p.text + "[" + strconv.Quote(name) + "]"
	case p.text == "":
		inner.text = name
	default:
		inner.text = p.text + "." + name
	}
	return inner
}

// FieldPath spells the path of a record's own field.
func FieldPath(name string) string { return path{}.member(name).text }

// element spells data[id=7] or data[0].
func (p path) element(label string) path {
	if p.atLimit() {
		return path{depth: maxDepth}
	}
	return path{text: p.text + "[" + label + "]", depth: p.depth + 1}
}

func isPlain(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r == '.' || r == '[' || r == ']' || r == '"' || unicode.IsControl(r)
	})
}

// prefixes reads a spelled path, and yields the paths that it lies in, outermost first, and then itself.
func prefixes(text string) iter.Seq[path] {
	return func(yield func(path) bool) {
		for rest, depth := text, 1; rest != ""; depth++ {
			p := path{depth: depth}
			if inside, bracketed := strings.CutPrefix(rest, "["); bracketed {
				// Only a quoted name or label can hold a bracket.
				start := strings.IndexAny(inside, `"]`)
				quoted, err := strconv.QuotedPrefix(inside[max(start, 0):])
				if start == 0 && err == nil {
					p.name, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
					p.isMember = true
				}
				_, rest, _ = strings.Cut(inside[max(start, 0)+len(quoted):], "]")
			} else {
				rest = strings.TrimPrefix(rest, ".")
				end := strings.IndexAny(rest, ".[")
				if end < 0 {
					end = len(rest)
				}
				p.name, p.isMember, rest = rest[:end], true, rest[end:]
			}
			if p.text = text[:len(text)-len(rest)]; !yield(p) {
				return
			}
		}
	}
}

// TopField returns the name of the top-level field that a path lies in.
func TopField(text string) string {
	for p := range prefixes(text) {
		return p.name
	}
	return ""
}
