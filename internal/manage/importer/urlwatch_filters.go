package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// maxJobFilters leaves room for those that take several of the radar's.
const maxJobFilters = 25

// filter is one stage of a job's pipeline.
type filter struct {
	name string
	// argument is what `name: argument` gave, and options what `name: {...}` did.
	argument string
	options  options
}

func (f filter) main(option string) string {
	return cmp.Or(f.options[option].String(), f.argument)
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
		return f.xpath(f.main("path"))
	case "element-by-tag":
		return clean(f.main("tag"))
	case "element-by-id", "element-by-class", "element-by-style":
		attribute := strings.TrimPrefix(f.name, "element-by-")
		return fmt.Sprintf("[%s=%q]", attribute, clean(f.main(attribute)))
	default:
		return ""
	}
}

// xpath takes out the job's own prefixes for namespaces, which need not be the document's.
func (f filter) xpath(path string) string {
	for _, namespace := range f.options["namespaces"].Object() {
		if prefixed, err := regexp.Compile(`\b` + regexp.QuoteMeta(namespace.Name) + `:([\w.-]+)`); err == nil {
			path = prefixed.ReplaceAllString(path, "*[local-name()='$1']")
		}
	}
	return rooted(clean(path))
}

// pattern returns what a filter looks for, as Python would read it.
func (f filter) pattern() string {
	text := f.options["text"].String()
	if strings.HasSuffix(f.name, "_containing") {
		text = cmp.Or(text, f.argument)
	}
	return cmp.Or(f.options["re"].String(), f.options["pattern"].String(), regexp.QuoteMeta(text), f.argument)
}

// matchesText is true of a filter whose result hangs on the very lines that it is given.
func (f filter) matchesText() bool {
	return slices.Contains([]string{"grep", "grepi", "re.findall", "re.sub"}, f.name) || strings.HasSuffix(f.name, "_containing")
}

var markdownSign = lazy.Regexp(`^\^?#+(?: |$)|^\^#|\\\*|\\\|`)

// needsMarkdown is true of a filter that keeps text by the marks of a heading, a list, bold type or a table.
func (f filter) needsMarkdown() bool {
	keeps := f.name == "grep" || f.name == "keep_lines_containing" || f.name == "re.findall"
	return keeps && markdownSign().MatchString(f.pattern())
}

// picks is true of a filter that finds nothing unless those before it did their part.
func (f filter) picks() bool { return f.matchesText() || f.selector() != "" || f.name == "jq" }

// jobFilters carries a pipeline over stage by stage. Like its own, it starts from the source.
func (d *draft) jobFilters(filters []filter, isWebchanges bool) {
	if len(filters) > maxJobFilters {
		d.refuse(radar.Say("it has more than the limit of %d filters", "过滤器超过 %d 个的上限", maxJobFilters))
		return
	}
	for i, f := range filters {
		later := filters[i+1:]
		why := d.jobFilter(f, later, isWebchanges)
		switch {
		case why.IsZero():
		case slices.ContainsFunc(later, filter.picks):
			d.refuse(radar.Say("its later filters need `%s`, and %s", "后面的过滤器依赖 `%s`，而%s", f.name, why))
		default:
			d.leaveOut(f.name, why)
		}
	}
	if d.settings.Get("filters").IsNull() {
		d.addFilter("source")
	}
}

func onlyJSON(filters []filter) bool {
	return len(filters) > 0 && !slices.ContainsFunc(filters, func(f filter) bool { return f.name != "jq" && f.name != "format-json" })
}

func jqProgram(filters []filter) string {
	var stages []string
	for _, f := range filters {
		if f.name == "jq" {
			stages = append(stages, clean(f.main("query")))
		}
	}
	return strings.Join(stages, " | ")
}

// jobFilter adds one stage, or says why it cannot.
func (d *draft) jobFilter(f filter, later []filter, isWebchanges bool) (why radar.Phrase) {
	matched := slices.ContainsFunc(later, filter.matchesText)
	switch f.name {
	case "html2text":
		d.htmlToText(f, later, isWebchanges)
	case "grep", "keep_lines_containing":
		d.needFilter("keep " + searchPattern(f.pattern()))
	case "re.findall":
		d.needFilter(withTemplate("find "+searchPattern(f.pattern()), cmp.Or(f.options["repl"].String(), `\g<0>`)))
	case "grepi", "delete_lines_containing":
		// Without it more is watched, and the later stages still find theirs.
		if why := d.addFilter("drop " + searchPattern(f.pattern())); !why.IsZero() {
			d.leaveOut(f.name, why)
		}
	case "re.sub":
		return d.addFilter(withTemplate("replace "+fromPython(f.pattern()), f.options["repl"].String()))
	case "format-json":
		d.needFilter("jq .")
	case "jq":
		d.needFilter("jq " + clean(f.main("query")))
		if matched { // there each result is one line
			d.addFilter(`replace ,\n\s+ => ", "`)
			d.addFilter(`replace \n\s+|\n([\]}]) => "$1"`)
		}
		d.allowEmpty()
	case "strip", "striplines":
		if matched {
			d.addFilter("trim")
		}
	case "beautify":
		d.addFilter(`replace \s*(<[^>]*>)\s* => "\n$1\n"`)
		d.addFilter("trim")
	case "pretty-xml":
		d.addFilter(`replace >\s*< => ">\n<"`)
	case "sort", "remove-duplicate-lines", "remove_repeated":
		d.orderFilter(f)
	case "sha1sum", "sha256sum", "hexdump":
		return d.checksum(f, matched)
	case "reverse", "absolute_links": // they change how it is shown, and not when it changes
	case "shellpipe", "execute":
		return neverRun
	case "pdf2text", "pypdf":
		d.pdfToText(f, later)
	case "ocr":
		d.refuse(radar.Say("it reads the text in an image, which the radar cannot", "它识别图片中的文字，而雷达做不到"))
	default:
		if f.selector() == "" {
			return radar.Say("the radar has no such filter", "雷达没有对应的过滤器")
		}
		d.selectFilter(f)
	}
	return radar.Phrase{}
}

func withTemplate(filter, template string) string {
	if template == "" {
		return filter
	}
	return filter + " => " + strconv.Quote(fromPythonTemplate(template))
}

func (d *draft) selectFilter(f filter) {
	for _, excluded := range texts(f.options["exclude"]) {
		if f.name == "xpath" {
			excluded = f.xpath(excluded)
		}
		if why := d.addFilter("exclude " + excluded); !why.IsZero() {
			d.leaveOut(f.name+".exclude", why)
		}
	}
	d.needFilter("select " + f.selector())
	if skipped := int(number(f.options["skip"])); skipped > 0 {
		d.addFilter("skip " + strconv.Itoa(skipped))
	}
	if most := int(number(f.options["maxitems"])); most > 0 {
		d.addFilter("first " + strconv.Itoa(most))
	}
	d.allowEmpty() // people watch for an element to appear
}

func (d *draft) htmlToText(f filter, later []filter, isWebchanges bool) {
	usual := "re"
	if isWebchanges {
		usual = "html2text"
	}
	switch method := cmp.Or(f.main("method"), usual); {
	case method == "html2text" || method == "pyhtml2text" || method == "lynx":
		if slices.ContainsFunc(later, filter.needsMarkdown) {
			d.refuse(radar.Say("it looks for the Markdown that `html2text` writes, and the radar's text has none",
				"它查找的是 `html2text` 生成的 Markdown 符号，而雷达的文本中没有这些符号"))
		}
		if !isSet(f.options["ignore_links"]) {
			d.addFilter(showLinks)
		}
		d.addFilter("text all")
	case slices.ContainsFunc(later, filter.matchesText): // these methods take out the tags, and keep the lines of the source
		d.addFilter(`replace <[^>]*>`)
		d.addFilter(`replace \s+\n => "\n"`)
	default:
		d.addFilter("text all")
	}
}

func (d *draft) orderFilter(f filter) {
	if separator := f.main("separator"); separator != "" && separator != "\n" {
		d.note("`%s` works on lines, whatever its separator", "`%s` 按行处理，不使用其分隔符", f.name)
	}
	if f.name == "sort" {
		d.addFilter("sort")
	} else {
		d.addFilter("unique")
	}
}

// pdfToText reads paragraphs, where the other tools read printed lines.
func (d *draft) pdfToText(f filter, later []filter) {
	if f.options.text("password") != "" {
		d.refuse(radar.Say("it opens a PDF with a password, which the radar cannot", "它用密码打开 PDF，而雷达做不到"))
	}
	if slices.ContainsFunc(later, filter.matchesText) {
		d.note("a line of a PDF is a whole paragraph or table row here; check that the filters keep what you want",
			"在雷达中，PDF 的一行是一整段或表格的一行；请核对过滤器保留的内容")
	}
	d.addFilter("text")
}

// checksum stands in for a hash or a dump of the whole reply, which need not be text. Of a part, the text tells more.
func (d *draft) checksum(f filter, matched bool) (why radar.Phrase) {
	if matched {
		return radar.Say("the radar does not spell out what %s does", "雷达不会生成 %s 那样的输出", f.name)
	}
	if d.settings.Get("filters").IsNull() {
		d.addFilter("checksum")
	}
	return radar.Phrase{}
}
