package extract

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/prune"
)

// skim is the fast way to parse a page for simple selectors. Building a tree
// costs many times more than reading tags, so the parser is given only the
// elements that might match, whole, inside their ancestors. Simple selectors
// look at nothing else, and so find in that tree what they would in the full one.
type skim struct {
	wants []prune.Want
	// matchers are the selectors that start from the document.
	matchers []cascadia.Matcher
}

const (
	cssName      = `(?:[\w-]|[^[:ascii:]])+`
	cssAttribute = `\[\s*([A-Za-z][\w-]*)\s*(?:[~|^$*]?=\s*(?:` + cssName + `|"[^"\\,]*"|'[^'\\,]*')\s*)?\]`
	cssCompound  = `(?:(\*|[A-Za-z][A-Za-z0-9-]*)|[.#]` + cssName + `|` + cssAttribute + `)(?:[.#]` + cssName + `|` + cssAttribute + `)*`
	cssAncestors = `^\s*(?:` + cssCompound + `(?:\s*>\s*|\s+))*`
	cssPosition  = `:(?:first|last)-(?:child|of-type)|:nth-(?:last-)?(?:child|of-type)\(\w+\)`
)

var (
	// simpleCSS looks only at an element and its ancestors.
	simpleCSS = regexp.MustCompile(cssAncestors + `(?P<subject>` + cssCompound + `)\s*$`)
	// innerCSS may also count the element's siblings, which are all there inside a match.
	innerCSS    = regexp.MustCompile(cssAncestors + cssCompound + `(?:` + cssPosition + `)?\s*$`)
	subjectPart = regexp.MustCompile(`(^[A-Za-z0-9-]+)|\.(` + cssName + `)|#(` + cssName + `)|` + cssAttribute)
)

// newSkim returns nil if the rules may look at more than a skim keeps.
func newSkim(x *Extractor) *skim {
	s := &skim{wants: []prune.Want{{Tag: "base"}}}
	ok := !x.fields.product && !x.readsJSON
	if x.page != nil {
		ok = x.page.region != nil && s.add(x.page.region)
		for _, exclude := range x.page.exclude {
			ok = ok && isCSS(simpleCSS, exclude.source)
		}
	}
	for _, f := range x.fields.fields {
		ok = ok && (f.selector == nil || s.add(f.selector)) && f.excludesInside()
	}
	if x.items != nil {
		ok = ok && x.items.rows != nil && s.add(x.items.rows)
		for _, f := range x.items.fields {
			ok = ok && (f.selector == nil || f.selector.staysInside()) && f.excludesInside()
		}
	}
	if !ok {
		return nil
	}
	return s
}

func isCSS(grammar *regexp.Regexp, group string) bool {
	return !slices.ContainsFunc(strings.Split(group, ","), func(css string) bool { return !grammar.MatchString(css) })
}

func (s *selector) staysInside() bool {
	return s.xpath == nil && (s.css == nil || isCSS(innerCSS, s.source))
}

func (f *field) excludesInside() bool { return f.exclude == nil || isCSS(innerCSS, f.excludeSource) }

// add reports whether a selector is simple, and if so notes what its matches have in common.
func (s *skim) add(from *selector) bool {
	for css := range strings.SplitSeq(from.source, ",") {
		m := simpleCSS.FindStringSubmatch(css)
		if m == nil {
			return false
		}
		var w prune.Want
		for _, part := range subjectPart.FindAllStringSubmatch(m[simpleCSS.SubexpIndex("subject")], -1) {
			switch tag, class, id, attribute := part[1], part[2], part[3], part[4]; {
			case tag != "":
				w.Tag = strings.ToLower(tag)
			case class != "":
				w.Attribute, w.Value = "class", class
			case id != "":
				w.Attribute, w.Value = "id", id
			case w.Attribute == "":
				w.Attribute = attribute
			}
		}
		s.wants = append(s.wants, w)
	}
	s.matchers = append(s.matchers, from.css)
	return true
}

// parse returns nil where only the full tree will do.
func (s *skim) parse(page []byte, b *budget) *tree {
	kept, rest := prune.Page(page, s.wants)
	t, err := readHTML(io.MultiReader(bytes.NewReader(kept), bytes.NewReader(rest)), b)
	if err != nil {
		return nil
	}
	// These elements exist without a tag, or gain attributes from a late one, so a
	// match among them was not foreseen. A frameset depends on all that came before it.
	for top := range t.root.ChildNodes() {
		if s.matches(top) {
			return nil
		}
		for n := range top.ChildNodes() {
			if s.matches(n) || n.DataAtom == atom.Frameset {
				return nil
			}
		}
	}
	return t
}

func (s *skim) matches(n *html.Node) bool {
	return slices.ContainsFunc(s.matchers, func(m cascadia.Matcher) bool { return m.Match(n) })
}
