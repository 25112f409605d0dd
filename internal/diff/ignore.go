package diff

import (
	"regexp"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
)

// Ignore matches the field paths of `ignore_fields`. The zero value ignores nothing.
type Ignore struct {
	patterns     []string
	paths, names *regexp.Regexp
}

// NewIgnore compiles patterns in which * is any characters. A bare name matches at any depth.
func NewIgnore(patterns []string) Ignore {
	var paths, names []string
	// "a.*" also covers a["b.c"] and a[id=7], whose members are not spelled with a dot.
	wildcards := strings.NewReplacer(`\.\*`, `[.\[].*`, `\*`, `.*`)
	for _, pattern := range patterns {
		expression := wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimPrefix(pattern, "$."), "")))
		if strings.ContainsAny(pattern, ".[") {
			paths = append(paths, expression)
		} else {
			names = append(names, expression)
		}
	}
	return Ignore{patterns, anyOf(paths), anyOf(names)}
}

func anyOf(expressions []string) *regexp.Regexp {
	if len(expressions) == 0 {
		return nil
	}
	return regexp.MustCompile(`(?s)^(?:` + strings.Join(expressions, "|") + `)$`)
}

// Patterns returns what the matcher was made from.
func (g Ignore) Patterns() []string { return g.patterns }

// Covers reports whether a top-level field is ignored.
func (g Ignore) Covers(name string) bool { return g.matches(memberPath("", name), name) }

func (g Ignore) matches(path, name string) bool {
	return g.names != nil && g.names.MatchString(name) || g.paths != nil && g.paths.MatchString(path)
}

// differ reports whether two unequal values still differ without their ignored parts.
func (g Ignore) differ(path string, a, b radar.Value) bool {
	return len(g.patterns) == 0 || !g.prune(path, a).Equal(g.prune(path, b))
}

// prune drops the ignored parts of a value; one that held nothing else becomes null.
func (g Ignore) prune(path string, v radar.Value) radar.Value {
	var members radar.Fields
	for _, member := range v.Object() {
		if inner := memberPath(path, member.Name); !g.matches(inner, member.Name) {
			if kept := g.prune(inner, member.Value); !kept.IsNull() {
				members = append(members, radar.Field{Name: member.Name, Value: kept})
			}
		}
	}
	var elements []radar.Value
	for i, element := range v.List() {
		if inner := path + "[" + strconv.Itoa(i) + "]"; g.paths == nil || !g.paths.MatchString(inner) {
			elements = append(elements, g.prune(inner, element))
		}
	}
	switch {
	case members != nil:
		return radar.Object(members)
	case elements != nil:
		return radar.List(elements)
	case len(v.Object())+len(v.List()) > 0:
		return radar.Value{}
	default:
		return v
	}
}

// CoversPath reports whether an event's path, or anything that it lies in, is ignored.
func (g Ignore) CoversPath(path string) bool {
	for end := 0; end < len(path); {
		rest := strings.TrimPrefix(path[end:], ".")
		name, length := TopField(rest), 0
		switch quoted, err := strconv.QuotedPrefix(strings.TrimPrefix(rest, "[")); {
		case strings.HasPrefix(rest, "[") && err == nil:
			length = len(quoted) + len("[]")
		case strings.HasPrefix(rest, "["):
			length = strings.IndexByte(rest+"]", ']') + 1
		default:
			length = max(len(name), 1)
		}
		if end = min(len(path)-len(rest)+length, len(path)); g.matches(path[:end], name) {
			return true
		}
	}
	return false
}
