package importer

import (
	"fmt"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// This file says in the radar's settings what other tools say with filters.

var (
	textStep = lazy.Regexp(`//?text\(\)$`)
	// oneValue is XPath or CSS that gives an attribute or a computed value, not elements.
	oneValue = lazy.Regexp(`@[\w:-]+$|^[a-z-]+\(`)
)

// readPart narrows a page to a CSS or XPath selector.
func (d *draft) readPart(selector string) {
	if selector = textStep().ReplaceAllString(selector, ""); !oneValue().MatchString(selector) {
		d.set("select", selector)
		return
	}
	d.needFilter("select " + selector)
}

// rooted makes XPath that starts with a name tell itself from CSS.
func rooted(xpath string) string {
	if xpath == "" || strings.ContainsAny(xpath[:1], "/(.") || oneValue().MatchString(xpath) && strings.HasSuffix(xpath, ")") {
		return xpath
	}
	return "/*/" + xpath
}

var manyMatches = lazy.Regexp(`\*|\.\.|\[\?|\[[-\d]*[:,]`)

// readJSON watches what a JSONPath or a jq program gives; with neither, the whole document.
func (d *draft) readJSON(path, program string) {
	if manyMatches().MatchString(path) { // a field holds one match
		d.needFilter("select " + path)
		return
	}
	d.set("kind", string(radar.KindJSON))
	d.set("jq", program)
	if path != "" {
		d.setIn("fields", "value", radar.Text(path))
	}
}

// lowIf keeps the changes for which a condition holds from alerting.
func (d *draft) lowIf(format string, args ...any) {
	condition := radar.Text(fmt.Sprintf(format, args...))
	d.extend("when", radar.Object(radar.Fields{{Name: "if", Value: condition}, {Name: "level", Value: radar.Text("low")}}))
}

// Conditions on a page's text before and after a change.
const (
	sameButWhereMatching = `type == "modified" && ` +
		`filter(split(old, "\n"), not (# matches %[1]q)) == filter(split(new, "\n"), not (# matches %[1]q))`
	nothingAdded   = `type == "modified" && (let was = split(old, "\n"); all(split(new, "\n"), # == "" || # in was))`
	nothingRemoved = `type == "modified" && (let is = split(new, "\n"); all(split(old, "\n"), # == "" || # in is))`
)

// showLinks is a filter that makes each link's address part of the text.
const showLinks = `replace (?is)<a\s[^>]*?href=["']([^"']*)["'][^>]*>(.*?)</a> => "[$2]($1)"`

// addFilter adds a step to the target's filters, or says why it is not a valid one.
func (d *draft) addFilter(filter string) (why radar.Phrase) {
	if why = filterFault(filter); why.IsZero() {
		d.extend("filters", radar.Text(filter))
	}
	return why
}

func filterFault(filter string) radar.Phrase {
	if _, problems := extract.Compile(extract.Rules{Filters: []string{filter}}); len(problems) > 0 {
		return problems[0].Phrase
	}
	return radar.Phrase{}
}

// needFilter adds a step without which the target would watch something else.
func (d *draft) needFilter(filter string) {
	if why := d.addFilter(filter); !why.IsZero() {
		d.refuse(why)
	}
}

// needFilters adds steps that all read the same input.
func (d *draft) needFilters(filters []string) {
	for i, filter := range filters {
		if i > 0 {
			filter = "also " + filter
		}
		d.needFilter(filter)
	}
}

func (d *draft) allowEmpty() { d.settings.Set("allow_empty", radar.Bool(true)) }

// tellOfCounters is for a part that someone picked, which alerted even if it is a count of votes or a time.
func (d *draft) tellOfCounters() { d.settings.Set("learn_noise", radar.Bool(false)) }
