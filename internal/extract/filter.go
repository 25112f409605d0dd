package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"plfm-radar/internal/radar"
)

const (
	maxFilters = 100
	// maxFiltered bounds the text between two filters. It is above the largest reply.
	maxFiltered = 64 << 20
)

var errFilteredTooLong = radar.Say("a filter gives more than the limit of %d MiB; keep less of the reply",
	"某个过滤器的输出超过 %d MiB 的上限；请减少保留的内容", maxFiltered>>20).Err()

// filter is one step from a reply's source to the text that is watched.
type filter struct {
	written string
	apply   filterFunc
	// also gives it the input of the filter before it, and adds to that one's output.
	also bool
	// selects says that an empty output means that a part of the reply is missing.
	selects bool
}

type filterFunc func(r *reply, in content) (content, error)

// content is what passes between filters: the reply itself, or pieces of it.
type content struct {
	isReply bool
	pieces  []piece
}

// piece is an element, or else text.
type piece struct {
	element *html.Node
	text    string
}

func textContent(text string) content {
	if text == "" {
		return content{}
	}
	return content{pieces: []piece{{text: text}}}
}

// source spells the content out, each piece on a line of its own.
func (c content) source(r *reply) (string, error) {
	if c.isReply {
		text, err := r.text()
		return strings.ReplaceAll(text, "\r\n", "\n"), err
	}
	var out strings.Builder
	for i, p := range c.pieces {
		if i > 0 {
			out.WriteByte('\n')
		}
		if p.element != nil {
			writeMarkup(&out, p.element)
		}
		out.WriteString(p.text)
		if out.Len() > maxFiltered {
			return "", errFilteredTooLong
		}
	}
	return out.String(), nil
}

// filters compiles the steps. The page's own `select` and `exclude` go first.
func (c *compiler) filters(p *pageRules) (filters []filter) {
	if len(c.rules.Filters) == 0 {
		return nil
	}
	if len(c.rules.Filters) > maxFilters {
		c.problems.Add(radar.At("filters"), "there are more than the limit of %d filters", "过滤器超过 %d 个的上限", maxFilters)
		return nil
	}
	for _, s := range p.exclude {
		filters = append(filters, filter{apply: excludeFilter(s)})
	}
	if p.region != nil {
		filters = append(filters, filter{written: p.region.text, apply: selectFilter(p.region), selects: true})
	}
	for i, written := range c.rules.Filters {
		filters = append(filters, c.filter(radar.At("filters", strconv.Itoa(i)), strings.TrimSpace(written)))
	}
	return filters
}

var plainFilters = map[string]filterFunc{
	"source":   func(_ *reply, in content) (content, error) { return in, nil },
	"text":     textFilter(false),
	"checksum": checksumFilter,
	"trim":     onLines(trimLines),
	"sort":     onLines(sortLines),
	"unique":   onLines(uniqueLines),
}

func (c *compiler) filter(path []string, written string) filter {
	f := filter{written: written}
	written, f.also = strings.CutPrefix(written, "also ")
	name, argument, _ := strings.Cut(strings.TrimSpace(written), " ")
	argument = strings.TrimSpace(argument)
	if argument == "" {
		f.apply = plainFilters[name]
	} else {
		f.apply = c.filterWith(path, name, argument)
	}
	if f.apply == nil {
		c.problems.Add(path, "%q is no filter; write source, text, trim, sort, unique or checksum alone, "+
			"or select, exclude, jq, keep, drop, find, replace, skip or first followed by what it takes",
			"%q 不是有效的过滤器；source、text、trim、sort、unique、checksum 单独写，"+
				"select、exclude、jq、keep、drop、find、replace、skip、first 后面要跟参数", f.written)
	}
	f.selects = name == "select" || name == "jq"
	return f
}

// filterWith compiles a filter that takes an argument; nil if there is no such filter.
func (c *compiler) filterWith(path []string, name, argument string) filterFunc {
	note := func(err error) {
		if err != nil {
			c.problems.Add(path, "%s", "%s", radar.Explain(err))
		}
	}
	switch name {
	case "select":
		s, err := compileSelector(argument, false)
		note(err)
		return selectFilter(s)
	case "text":
		if argument == "all" {
			return textFilter(true)
		}
	case "exclude":
		return excludeFilter(c.elements(path, argument))
	case "jq":
		text, raw := strings.CutPrefix(argument, "-r ")
		program, err := compileJQ(text)
		note(err)
		return jqFilter(program, raw)
	case "keep", "drop":
		return lineFilter(c.regex(path, argument), name == "keep")
	case "find", "replace":
		pattern, template, _ := strings.Cut(argument, " => ")
		if unquoted, err := strconv.Unquote(template); err == nil {
			template = unquoted
		}
		return matchFilter(c.regex(path, pattern), template, name == "replace")
	case "skip", "first":
		if count, err := strconv.Atoi(argument); err == nil && count >= 0 {
			return countFilter(count, name == "first")
		}
	}
	return nil
}

// filtered reads a page through its filters. That no line matches is a state like any other, so the text may be empty.
func (p *pageRules) filtered(r *reply) (Result, error) {
	var result Result
	in, out := content{isReply: true}, content{isReply: true}
	for i, f := range p.filters {
		var earlier content
		if f.also {
			earlier = out
		} else {
			in = out
		}
		var err error
		if out, err = f.apply(r, in); err != nil {
			return Result{}, err
		}
		out.pieces = slices.Concat(earlier.pieces, out.pieces)
		moreToCome := i+1 < len(p.filters) && p.filters[i+1].also
		if f.selects && len(out.pieces) == 0 && !moreToCome && !p.allowEmpty {
			why := radar.Say("%q matches nothing; the reply is %s", "%q 没有匹配到内容；响应是%s", f.written, r.describe())
			result.Defect = Defect{"no_text", why}
			out = content{}
			break
		}
	}
	text, err := out.source(r)
	if err != nil {
		return Result{}, err
	}
	text = withoutNUL(strings.TrimSpace(p.keptLines(text, false, r.budget)))
	if text == "" && result.Defect.IsZero() {
		result.Warnings = []radar.Phrase{radar.Say("`filters` leave nothing of this reply, so the first change will be that something appears",
			"此响应经 `filters` 处理后没有内容；出现内容时才会有变化")}
	}
	result.Snapshot.Fields = radar.Fields{{Name: radar.FieldText, Value: r.budget.admit(radar.FieldText, radar.Text(text))}}
	return result, nil
}
