package editor

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
)

// widget is how a control is drawn, and how its text becomes a setting.
type widget string

const (
	asText     widget = "text"
	asPassword widget = "password" // kept as typed, spaces and all
	asNumber   widget = "number"
	asDuration widget = "duration"
	asChoice   widget = "choice"
	asSwitch   widget = "switch"
	asChecks   widget = "checks"
	asBlock    widget = "block"
	asLines    widget = "lines"
	asWords    widget = "words" // lines, or parted by commas
	asHeaders  widget = "headers"
	asKeywords widget = "keywords"
	asExcluded widget = "excluded" // keywords without weights
	asFields   widget = "fields"
	asRules    widget = "rules"
)

// control edits one setting. Its Name is the setting's dotted path.
type control struct {
	Name        string
	Widget      widget
	Label, Hint radar.Phrase
	// Example shows while the control is empty.
	Example radar.Phrase
	// Options are the choices; for text, suggestions.
	Options []option
	// Types lists the types of channel that have the setting; empty for all.
	Types string
	// Locked is a setting that the file makes, as Fixed. Hidden is one of another type of channel.
	Locked, Hidden bool
	Fixed          radar.Phrase
	Problems       []problem
	values         url.Values
}

type option struct {
	Value string
	Label radar.Phrase
}

func field(name string, w widget, en, zh string) *control {
	return &control{Name: name, Widget: w, Label: radar.Say(en, zh)}
}

func (c *control) hint(en, zh string) *control { c.Hint = radar.Say(en, zh); return c }

func (c *control) like(example string) *control { c.Example = radar.Verbatim(example); return c }

func (c *control) lasting(d time.Duration) *control { c.Example = describe.Span(d); return c }

func (c *control) of(options ...option) *control { c.Options = options; return c }

func (c *control) only(types string) *control { c.Types = types; return c }

func choice(value, en, zh string) option { return option{value, radar.Say(en, zh)} }

func verbatim(values ...string) (options []option) {
	for _, value := range values {
		options = append(options, option{value, radar.Verbatim(value)})
	}
	return options
}

// Value is the control's text.
func (c *control) Value() string { return c.values.Get(c.Name) }

// Concealed reports whether a saved secret stands behind the text.
func (c *control) Concealed() bool { return strings.Contains(c.Value(), config.Placeholder) }

// Has reports whether an option is chosen.
func (c *control) Has(value string) bool { return slices.Contains(c.values[c.Name], value) }

// Invalid reports whether the control holds a mistake, not just a warning.
func (c *control) Invalid() bool {
	return slices.ContainsFunc(c.Problems, func(p problem) bool { return !p.Warning })
}

// Height is the number of lines for a box.
func (c *control) Height() int { return min(12, max(2, strings.Count(c.Value(), "\n")+2)) }

func (c *control) clear(values url.Values) {
	values.Del(c.Name)
	for _, column := range columns[c.Widget] {
		values.Del(c.Name + ":" + column)
	}
}

func (c *control) write(values url.Values, v radar.Value) {
	switch c.Widget {
	case asChecks:
		values[c.Name] = tree.Texts(v)
	case asFields, asRules:
		c.writeRows(values, v)
	case asKeywords, asExcluded:
		values.Set(c.Name, writeKeywords(v))
	case asLines, asWords, asHeaders:
		var lines []string
		for _, pair := range v.Object() {
			lines = append(lines, pair.Name+": "+pair.Value.String())
		}
		if lines == nil {
			lines = tree.Texts(v)
		}
		values.Set(c.Name, strings.Join(lines, "\n"))
	default:
		values.Set(c.Name, v.String())
	}
}

// offers reports whether a browser could show what write wrote, and send it back.
func (c *control) offers(values url.Values) bool {
	unlisted := func(options []option) func(string) bool {
		return func(value string) bool {
			return value != "" && !slices.ContainsFunc(options, func(o option) bool { return o.Value == value })
		}
	}
	broken := func(value string) bool { return strings.ContainsAny(value, "\r\n") }
	switch c.Widget {
	case asChoice, asSwitch, asChecks:
		return !slices.ContainsFunc(values[c.Name], unlisted(c.Options))
	case asFields:
		return !slices.ContainsFunc(values[c.Name+":type"], unlisted(c.Options)) && !slices.ContainsFunc(values[c.Name+":select"], broken)
	case asRules:
		return !slices.ContainsFunc(values[c.Name+":level"], unlisted(c.Options)) && !slices.ContainsFunc(values[c.Name+":if"], broken)
	case asText, asPassword, asNumber, asDuration:
		return !broken(values.Get(c.Name))
	default:
		return true
	}
}

// read returns null for a control that is left empty.
func (c *control) read(values url.Values) (radar.Value, error) {
	typed := strings.ReplaceAll(values.Get(c.Name), "\r\n", "\n")
	text := strings.TrimSpace(typed)
	switch {
	case c.Widget == asFields:
		return c.readFields(values)
	case c.Widget == asRules:
		return c.readRules(values), nil
	case text == "":
		return radar.Value{}, nil
	}
	switch c.Widget {
	case asPassword, asBlock:
		return radar.Text(typed), nil
	case asNumber:
		return radar.NumberLiteral(width.Fold.String(text)), nil
	case asSwitch:
		return radar.Bool(text == "true"), nil
	case asChecks:
		return radar.TextList(values[c.Name]), nil
	case asLines:
		return radar.TextList(lines(text)), nil
	case asWords:
		return radar.TextList(words(text)), nil
	case asHeaders:
		return readHeaders(text)
	case asKeywords:
		return readKeywords(text)
	case asExcluded:
		return readExcluded(text)
	case asDuration:
		return readDuration(text)
	default:
		return radar.Text(text), nil
	}
}

// lines returns those that are not blank, trimmed.
func lines(text string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			found = append(found, line)
		}
	}
	return found
}

var commas = strings.NewReplacer(",", "\n", "，", "\n", "、", "\n", "；", "\n", ";", "\n")

// words parts a text at line ends and commas.
func words(text string) []string { return lines(commas.Replace(text)) }

var headerLine = lazy.Regexp(`^([^:：]+?)\s*[:：]\s*(.*)$`)

func readHeaders(text string) (radar.Value, error) {
	var headers radar.Fields
	for i, line := range lines(text) {
		parts := headerLine().FindStringSubmatch(line)
		if parts == nil {
			return radar.Value{}, radar.Say("Line %d has no colon; write each header as Name: value.", "第 %d 行没有冒号，请按“名称: 值”填写。", i+1).Err()
		}
		if !headers.Get(parts[1]).IsNull() {
			return radar.Value{}, radar.Say("Line %d repeats a header; keep one of the two.", "第 %d 行的请求头重复了，请只保留一个。", i+1).Err()
		}
		headers.Set(parts[1], radar.Text(parts[2]))
	}
	return radar.Object(headers), nil
}
