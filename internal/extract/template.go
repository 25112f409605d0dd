package extract

import (
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// template builds a value from the other fields of its record.
type template struct {
	holes []hole
	tail  string
}

// hole is a placeholder with the text that comes before it.
type hole struct {
	before string
	field  int
	escape func(string) string
}

var (
	placeholder = lazy.Regexp(`\{([^{}]*)\}`)
	originOnly  = lazy.Regexp(`^(?:\w+:)?//[^/]+$`)
)

func compileTemplate(text string, isURL bool, names []string) (*template, error) {
	t := &template{}
	end := 0
	for _, m := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		name := strings.TrimSpace(text[m[2]:m[3]])
		h := hole{before: text[end:m[0]], field: slices.Index(names, name)}
		if h.field < 0 {
			return nil, radar.Say("the template %q uses {%s}, which is not a field here; add it, or use one of: %s",
				"模板 %q 用到了 {%s}，但没有这个字段；请添加它，或改用：%s", text, name, strings.Join(names, ", ")).Err()
		}
		if isURL {
			h.escape = escapeAfter(text[:m[0]])
		}
		t.holes, end = append(t.holes, h), m[1]
	}
	t.tail = text[end:]
	return t, nil
}

// escapeAfter chooses the escaping for a value that follows the start of an address.
func escapeAfter(start string) func(string) string {
	switch {
	case start == "":
		return nil
	case strings.Contains(start, "?"):
		return url.QueryEscape
	case originOnly().MatchString(start):
		return func(text string) string {
			if strings.HasPrefix(text, "/") { // a ready-made path, perhaps with a query
				return text
			}
			return url.PathEscape(text)
		}
	default:
		// Slashes stay, for values such as "owner/repository".
		return func(text string) string { return strings.ReplaceAll(url.PathEscape(text), "%2F", "/") }
	}
}

func (t *template) fill(fields radar.Fields) radar.Value {
	var text strings.Builder
	for _, h := range t.holes {
		v := fields[h.field].Value
		if v.IsNull() {
			return radar.Value{}
		}
		part := v.String()
		if h.escape != nil {
			part = h.escape(part)
		}
		text.WriteString(h.before)
		text.WriteString(part)
	}
	return textValue(text.String() + t.tail)
}
