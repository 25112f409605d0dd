package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"plfm-radar/internal/radar"
)

// filter is one stage of a job's pipeline.
type filter struct {
	name string
	// argument is what `name: argument` gave, and options what `name: {...}` did.
	argument string
	options  options
}

func (f filter) main(option string) string {
	return cmp.Or(f.options.take(option).String(), f.argument)
}

// filtersOf reads a list of filters, or the old form `a:argument,b`.
func filtersOf(v radar.Value) (filters []filter) {
	stages := v.List()
	if v.Kind() == radar.ObjectValue {
		stages = []radar.Value{v}
	} else if v.Kind() == radar.TextValue {
		stages = radar.TextList(strings.Split(v.String(), ",")).List()
	}
	for _, stage := range stages {
		if stage.Kind() == radar.TextValue {
			name, argument, _ := strings.Cut(stage.String(), ":")
			filters = append(filters, filter{name: clean(name), argument: argument})
		}
		for _, member := range stage.Object() {
			f := filter{name: member.Name, options: optionsOf(member.Value)}
			if member.Value.Kind() < radar.ListValue {
				f.argument = member.Value.String()
			}
			filters = append(filters, f)
		}
	}
	return filters
}

// selector returns the CSS or XPath of a filter that picks elements.
func (f filter) selector() string {
	switch f.name {
	case "css":
		return clean(f.main("selector"))
	case "xpath":
		return rooted(clean(f.main("path")))
	case "element-by-tag":
		return clean(f.main("tag"))
	case "element-by-id", "element-by-class", "element-by-style":
		attribute := strings.TrimPrefix(f.name, "element-by-")
		return fmt.Sprintf("[%s=%q]", attribute, clean(f.main(attribute)))
	default:
		return ""
	}
}

// pattern returns what a filter on lines looks for.
func (f filter) pattern() []string {
	pattern := cmp.Or(f.options.take("re", "pattern").String(), regexp.QuoteMeta(f.options.take("text").String()))
	if pattern == "" && strings.HasSuffix(f.name, "_containing") {
		pattern = regexp.QuoteMeta(f.argument)
	}
	if pattern = cmp.Or(pattern, f.argument); pattern == "" {
		return nil
	}
	return []string{pattern}
}

func (d *draft) jobFilters(filters []filter) {
	for _, f := range d.selectingFilters(filters) {
		switch f.name {
		case "html2text", "strip", "striplines", "beautify", "pretty-xml", "absolute_links", "sha1sum", "sha256sum", "hexdump", "reverse":
			// These only tidy what is shown, which the radar does its own way.
		case "grepi", "delete_lines_containing":
			d.ignoreLines(f.name, f.pattern()...)
		case "grep", "keep_lines_containing", "re.findall":
			d.keepLines(f.name, f.pattern()...)
		case "sort":
			if d.readsText(f.name) {
				d.lowIf("%s", onlyReordered)
			}
		case "shellpipe", "execute":
			d.leaveOut(f.name, neverRun)
		case "pdf2text", "pypdf", "ocr":
			d.refuse(radar.Say("it reads a PDF or an image, and the radar reads only text", "它读取 PDF 或图片，而雷达只读取文本"))
		default:
			d.leaveOut(f.name, radar.Say("the radar has no such filter", "雷达没有对应的过滤器"))
		}
	}
}

// selectingFilters applies the filters that decide what is read, and returns the others.
func (d *draft) selectingFilters(filters []filter) (others []filter) {
	var part string
	var programs []string
	isJSON := false
	for _, f := range filters {
		selector := f.selector()
		switch {
		case f.name == "format-json":
			isJSON = true
		case f.name == "jq":
			isJSON, programs = true, append(programs, clean(f.main("query")))
		case selector == "":
			others = append(others, f)
		case part != "" && !nestable(part, selector):
			d.leaveOut(f.name, radar.Say("it cannot be combined with the selector before it", "无法与前一个选择器合并"))
		default:
			part = strings.TrimSpace(part + " " + selector)
			d.extend("exclude", radar.TextList(texts(f.options.take("exclude"))).List()...)
			f.options.take("method")
			for _, option := range f.options.rest() {
				d.leaveOut(f.name+"."+option, noCounterpart)
			}
		}
	}
	switch {
	case isJSON && len(programs) > 0:
		d.readJSON(nil, []string{strings.Join(programs, " | ")})
		d.set("unwrap", part)
	case isJSON:
		d.readJSON(nil, nil)
		d.set("unwrap", part)
	case part != "":
		d.readPart(part)
	}
	return others
}

// nestable reports whether two selectors are single ones in CSS, so that a space joins them.
func nestable(outer, inner string) bool {
	return !strings.ContainsAny(outer+inner, ",/")
}
