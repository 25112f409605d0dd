package extract

import (
	"strings"

	"plfm-radar/internal/radar"
)

// reshaping compiles Unwrap and JQ, which come before every selector and hand it JSON.
func (c *compiler) reshaping() {
	var setting string
	var err error
	if c.rules.JQ != "" {
		setting = "jq"
		if c.x.jq, err = compileJQ(c.rules.JQ); err != nil {
			c.problems.Addf(radar.At(setting), "%v", err)
		}
	}
	if c.rules.Unwrap != "" {
		setting = "unwrap"
		if c.x.unwrap, err = compileUnwrap(c.rules.Unwrap); err != nil {
			c.problems.Addf(radar.At(setting), "%v", err)
		}
	}
	switch {
	case setting == "":
	case c.first != nil && c.first.readsMarkup():
		c.problems.Addf(radar.At(setting), "`%s` gives JSON, but %q reads HTML or XML; use JSONPath, as in $.price", setting, c.first.text)
	case c.first == nil && c.rules.Kind != radar.KindJSON && len(c.problems) == 0:
		c.problems.Addf(radar.At(setting), "`%s` gives JSON, and nothing reads it; use `kind: json`, or name `fields` or `items` in JSONPath", setting)
	}
}

func (c *compiler) next() {
	if c.rules.Next == "" {
		return
	}
	path := radar.At("next")
	s, err := compileSelector(c.rules.Next, false)
	switch {
	case err != nil:
		c.problems.Addf(path, "%v", err)
	case c.x.items == nil:
		c.problems.Addf(path, "`next` applies only to lists, rankings and feeds; give each page a target of its own")
	case s.jsonPath == nil && !s.readsMarkup():
		c.problems.Addf(path, "%q must match the link to the next page, as in a.next or $.next", s.text)
	// A page that carries its rows as JSON may still have an ordinary link.
	case c.first != nil && c.first.readsMarkup() != s.readsMarkup() && c.rules.Unwrap == "":
		c.problems.Addf(path, "%q and %q read different formats; use JSONPath for both, or for neither", s.text, c.first.text)
	default:
		c.x.next = &field{name: "next", Trait: radar.Trait{Type: radar.TypeURL}, selector: s}
	}
}

// addReshaping adds the settings that every value passes through.
func (c *compiler) addReshaping(r *recipe) {
	r.add("unwrap", strings.TrimSpace(c.rules.Unwrap))
	r.add("jq", strings.TrimSpace(c.rules.JQ))
}
