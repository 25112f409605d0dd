package importer

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// selectors are a watch's filters, by their language.
type selectors struct {
	css, xpaths, paths []string
	// programs are jq, after "-r " where strings go without quotes.
	programs []string
}

// byLanguage sorts selectors by the prefixes that changedetection.io tells them apart with.
func byLanguage(written []string) (s selectors) {
	for _, selector := range written {
		prefix, rest, _ := strings.Cut(selector, ":")
		switch rest = clean(rest); {
		case prefix == "xpath" || prefix == "xpath1":
			s.xpaths = append(s.xpaths, rooted(rest))
		case strings.HasPrefix(selector, "/") || strings.HasPrefix(selector, "("):
			s.xpaths = append(s.xpaths, selector)
		case prefix == "json":
			s.paths = append(s.paths, strictPath(rest))
		case prefix == "jq":
			s.programs = append(s.programs, rest)
		case prefix == "jqraw":
			s.programs = append(s.programs, "-r "+rest)
		default:
			s.css = append(s.css, strings.ReplaceAll(selector, ":-soup-contains(", ":contains("))
		}
	}
	return s
}

func (s selectors) markup() []string { return slices.Concat(s.css, s.xpaths) }

func (s selectors) json() []string { return slices.Concat(s.paths, s.programs) }

var (
	looseName  = lazy.Regexp(`(\.?)\.([\pL\pN_]*[@-][\pL\pN_@-]*)`)
	looseEqual = lazy.Regexp(`(\[\?[^=!<>\]]*)=([^=~])`)
)

// strictPath respells what its JSONPath allows and the standard does not: no $, a hyphen or @ in a name, and = for ==.
func strictPath(path string) string {
	if strings.HasPrefix(path, "[") {
		path = "$" + path
	} else if !strings.HasPrefix(path, "$") {
		path = "$." + path
	}
	path = looseEqual().ReplaceAllString(path, "$1==$2")
	if strings.ContainsAny(path, `'"`) {
		return path
	}
	return looseName().ReplaceAllString(path, "$1$1['$2']")
}

// textRules are the settings that look at what the selectors gave, each as patterns.
type textRules struct{ lines, extracts, ignored, wanted, unwanted []string }

var quotedTag = lazy.Regexp(`(?:^|[^P?])<\\?/?[A-Za-z][\w:-]*(?:>|\[\\s)`)

func (r textRules) quoteTags() bool {
	return slices.ContainsFunc(slices.Concat(r.lines, r.extracts, r.wanted, r.unwanted), quotedTag().MatchString)
}

var slashed = lazy.Regexp(`(?s)^/(.+)/([a-zA-Z]*)$`)

// patterns reads a list of which each is a /pattern/ or text in any case.
func (w watch) patterns(key string) (patterns []string) {
	for _, text := range w.gather(key) {
		m := slashed().FindStringSubmatch(text)
		if m == nil {
			patterns = append(patterns, "(?i)"+literal(text))
			continue
		}
		// Python's other flags choose a character set.
		flags := strings.NewReplacer("a", "", "u", "", "L", "").Replace(cmp.Or(m[2], "i"))
		if flags != "" {
			flags = "(?" + flags + ")"
		}
		patterns = append(patterns, searchPattern(flags+m[1]))
	}
	return patterns
}

// text sets up a watch of text: as an ordinary page or JSON where that reads the same, and otherwise through filters.
func (w watch) text() {
	included := slices.Concat(w.gather("include_filters"), texts(w.own["css_filter"]))
	if w.own["track_ldjson_price_data"].String() == "accepted" {
		included = append(included, "json:$..offers", "json:$..Offers")
	}
	include, exclude := byLanguage(included), byLanguage(w.gather("subtractive_selectors")).markup()
	rules := textRules{
		lines: w.patterns("extract_lines_containing"), extracts: w.patterns("extract_text"), ignored: w.patterns("ignore_text"),
		wanted: w.patterns("trigger_text"), unwanted: w.patterns("text_should_not_be_present"),
	}
	// XML other than a feed keeps its tags there, and only then can a pattern have found one.
	w.source = w.source || len(include.json()) == 0 && rules.quoteTags()
	plain := !w.source && !w.reshapesLines() && len(rules.lines)+len(rules.extracts)+len(rules.wanted)+len(rules.unwanted) == 0
	switch {
	case plain && len(rules.ignored)+len(included) == 0 && w.isWholeFeed():
		w.set("kind", string(radar.KindFeed))
		if w.wantsAdditions() {
			w.extend("alert_on", radar.Text("new_item"))
		}
		return
	case plain && len(rules.ignored) == 0 && w.isOneJSONValue(include):
		w.readJSON(strings.Join(include.paths, ""), strings.Join(include.programs, ""))
		if len(include.programs) > 0 {
			w.tellOfCounters()
		}
		return
	case plain && w.isOrdinaryPage(include, exclude, rules):
		w.set("select", cmp.Or(strings.Join(include.css, ", "), strings.Join(include.xpaths, " | ")))
		w.extend("exclude", radar.TextList(exclude).List()...)
		if len(include.markup()) > 0 {
			w.tellOfCounters()
		}
	default:
		w.selectingFilters(include, exclude)
		w.textFilters(rules)
	}
	w.textConditions(rules)
	w.changeConditions()
}

func (w watch) showsLinks() bool { return isSet(w.store.application["render_anchor_tag_content"]) }

func (w watch) reshapesLines() bool {
	return isSet(w.own["sort_text_alphabetically"]) || isSet(w.own["remove_duplicate_lines"])
}

// contentType is that of the watch's last reply; empty if the backup does not say.
func (w watch) contentType() string {
	return cmp.Or(w.own["content_type"].String(), w.own["content-type"].String())
}

func (w watch) wantsAdditions() bool {
	return isSet(w.own["check_unique_lines"]) || isOff(w.own["filter_text_removed"])
}

// isWholeFeed is true of a feed with nothing taken out. Read as a page, its newest entry would be an edit of its oldest.
func (w watch) isWholeFeed() bool {
	if isSet(w.own["subtractive_selectors"]) || isOff(w.own["filter_text_added"]) {
		return false
	}
	switch served := w.contentType(); {
	case strings.Contains(served, "rss"), strings.Contains(served, "atom"):
		return true
	case strings.Contains(served, "html"), strings.Contains(served, "json"):
		return false
	}
	u, err := url.Parse(w.get("url"))
	return err == nil && feedPath().MatchString(u.Path)
}

// isOneJSONValue is true where `kind: json` reads the same, and gives numbers their curves.
func (w watch) isOneJSONValue(include selectors) bool {
	all := include.json()
	if len(all) != 1 || len(include.markup()) > 0 || !strings.Contains(w.contentType(), "json") {
		return false
	}
	onChanges := w.wantsAdditions() || isOff(w.own["filter_text_added"])
	return !onChanges && !strings.HasPrefix(all[0], "-r ") && (len(include.programs) > 0 || !manyMatches().MatchString(all[0]))
}

var (
	// tablePart is in a selector that may count on a table having no tbody.
	tablePart = lazy.Regexp(`(?i)\b(?:table|tr|td|th)\b`)
	// acrossLines is a pattern with a flag that makes it look at the whole text.
	acrossLines = lazy.Regexp(`^\(\?\w*[sm]`)
)

func (w watch) isOrdinaryPage(include selectors, exclude []string, rules textRules) bool {
	givesValues := func(xpath string) bool { return oneValue().MatchString(xpath) || strings.HasSuffix(xpath, ")") }
	switch {
	case w.showsLinks(), len(include.json()) > 0, len(include.css) > 0 && len(include.xpaths) > 0:
		return false
	case slices.ContainsFunc(include.xpaths, givesValues), slices.ContainsFunc(rules.ignored, acrossLines().MatchString):
		return false
	case slices.ContainsFunc(include.markup(), func(selector string) bool { return !filterFault("select " + selector).IsZero() }):
		return false // as a filter it refuses the watch, where `select` would only be left out
	case slices.ContainsFunc(slices.Concat(include.markup(), exclude), tablePart().MatchString):
		return false
	}
	// JSON comes as one line, which any pattern to ignore would take away whole.
	isMarkup := len(include.markup()) > 0 || strings.Contains(w.contentType(), "html")
	return isMarkup || len(rules.ignored) == 0
}

func (w watch) selectingFilters(include selectors, exclude []string) {
	onlyJSON := len(include.json()) > 0 && len(include.markup()) == 0
	if onlyJSON {
		exclude = nil
	}
	for _, selector := range exclude {
		if why := w.addFilter("exclude " + selector); !why.IsZero() {
			w.leaveOut("subtractive_selectors", why)
		}
	}
	var steps []string
	for _, selector := range slices.Concat(include.markup(), include.paths) {
		steps = append(steps, "select "+selector)
	}
	for _, program := range include.programs {
		steps = append(steps, "jq "+program)
	}
	w.needFilters(steps)
	isCondition := func(selector string) bool {
		return strings.Contains(selector, "[?") || strings.Contains(selector, "select(")
	}
	if slices.ContainsFunc(include.json(), isCondition) {
		w.allowEmpty()
	}
	switch {
	case w.source:
		w.addFilter("source")
	case onlyJSON:
	case w.showsLinks():
		w.addFilter(showLinks)
		w.addFilter("text")
	default:
		w.addFilter("text")
	}
}

func (w watch) textFilters(rules textRules) {
	if isSet(w.own["trim_text_whitespace"]) {
		w.addFilter("trim")
	}
	if len(rules.lines) > 0 {
		w.needFilter("keep " + anyOf(rules.lines))
	}
	var steps []string
	for _, pattern := range rules.extracts {
		steps = append(steps, "find "+pattern)
	}
	w.needFilters(steps)
	if isSet(w.own["remove_duplicate_lines"]) {
		w.addFilter("unique")
	}
	if isSet(w.own["sort_text_alphabetically"]) {
		w.addFilter("sort")
	}
}

func (w watch) textConditions(rules textRules) {
	if len(rules.wanted) > 0 {
		w.lowIf("not (text matches %q)", "(?m)"+anyOf(rules.wanted))
	}
	if len(rules.unwanted) > 0 {
		w.lowIf("text matches %q", "(?m)"+anyOf(rules.unwanted))
	}
	if len(rules.ignored) > 0 && len(rules.wanted)+len(rules.unwanted) > 0 {
		// Those look at the ignored lines too, so the lines have to stay.
		w.lowIf(sameButWhereMatching, anyOf(rules.ignored))
		return
	}
	for _, pattern := range rules.ignored {
		if !acrossLines().MatchString(pattern) {
			w.extend("ignore_lines", radar.Text(pattern))
		} else if why := w.addFilter(`replace .*(?:` + pattern + `).*`); !why.IsZero() {
			w.leaveOut("ignore_text", why)
		}
	}
}

// changeConditions carry over the choice of which kinds of change count.
func (w watch) changeConditions() {
	if isSet(w.own["check_unique_lines"]) {
		w.note("`check_unique_lines` compares with the last scan, not with all history", "`check_unique_lines` 只与上一次扫描比较，而非全部历史")
	}
	if w.wantsAdditions() {
		w.lowIf("%s", nothingAdded)
	}
	if isOff(w.own["filter_text_added"]) {
		w.lowIf("%s", nothingRemoved)
	}
	if isOff(w.own["filter_text_replaced"]) {
		w.leaveOut("filter_text_replaced", noCounterpart)
	}
}
