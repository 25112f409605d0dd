package importer

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// byLanguage sorts selectors by the prefixes that changedetection.io tells them apart with.
func byLanguage(selectors []string) (css, xpaths, paths, programs []string) {
	for _, selector := range selectors {
		prefix, rest, _ := strings.Cut(selector, ":")
		switch rest = clean(rest); {
		case prefix == "xpath" || prefix == "xpath1":
			xpaths = append(xpaths, rooted(rest))
		case strings.HasPrefix(selector, "/") || strings.HasPrefix(selector, "("):
			xpaths = append(xpaths, selector)
		case prefix == "json" && strings.HasPrefix(rest, "$"):
			paths = append(paths, rest)
		case prefix == "json":
			paths = append(paths, "$."+rest)
		case prefix == "jq" || prefix == "jqraw":
			programs = append(programs, rest)
		default:
			css = append(css, selector)
		}
	}
	return css, xpaths, paths, programs
}

func (w watch) selection() {
	css, xpaths, paths, programs := byLanguage(append(w.gather("include_filters"), texts(w.own["css_filter"])...))
	switch isJSON := len(paths)+len(programs) > 0; {
	case len(css) > 0 && len(xpaths) > 0 || isJSON && len(css)+len(xpaths) > 0:
		// Keeping only some would miss changes without a word.
		w.leaveOut("include_filters", radar.Say("they mix selector languages, so the whole page is watched", "其中混用了多种选择器语言，改为监测整个页面"))
	case isJSON:
		w.readJSON(paths, programs)
	default:
		for i := range xpaths {
			xpaths[i] = textStep.ReplaceAllString(xpaths[i], "")
		}
		w.readPart(cmp.Or(strings.Join(css, ", "), strings.Join(xpaths, " | ")))
	}
	css, xpaths, _, _ = byLanguage(w.gather("subtractive_selectors"))
	if excluded := slices.Concat(css, xpaths); len(excluded) > 0 && w.readsText("subtractive_selectors") {
		w.extend("exclude", radar.TextList(excluded).List()...)
	}
}

var slashed = regexp.MustCompile(`^/(.+)/([a-zA-Z]*)$`)

// patterns reads a list of which each is a /pattern/ or text in any case.
func (w watch) patterns(key string) (patterns []string) {
	for _, text := range w.gather(key) {
		flags, pattern := "i", regexp.QuoteMeta(text)
		if m := slashed.FindStringSubmatch(text); m != nil {
			flags, pattern = cmp.Or(m[2], flags), m[1]
		}
		if strings.Contains(flags, "i") {
			pattern = "(?i)" + pattern
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

func (w watch) textRules() {
	w.ignoreLines("ignore_text", w.patterns("ignore_text")...)
	w.keepLines("extract_lines_containing", w.patterns("extract_lines_containing")...)
	w.keepLines("extract_text", w.patterns("extract_text")...)
	if wanted := w.patterns("trigger_text"); len(wanted) > 0 && w.readsText("trigger_text") {
		w.lowIf("not (text matches %q)", "(?m)"+anyOf(wanted))
	}
	if unwanted := w.patterns("text_should_not_be_present"); len(unwanted) > 0 && w.readsText("text_should_not_be_present") {
		w.lowIf("text matches %q", "(?m)"+anyOf(unwanted))
	}
	for _, rule := range []struct {
		key, condition string
		applies        bool
	}{
		{"sort_text_alphabetically", onlyReordered, isSet(w.own["sort_text_alphabetically"])},
		{"check_unique_lines", nothingAdded, isSet(w.own["check_unique_lines"])},
		{"filter_text_removed", nothingAdded, isOff(w.own["filter_text_removed"])},
		{"filter_text_added", nothingRemoved, isOff(w.own["filter_text_added"])},
	} {
		if rule.applies && w.readsText(rule.key) {
			w.lowIf("%s", rule.condition)
		}
	}
	if isSet(w.own["check_unique_lines"]) {
		w.note("`check_unique_lines` compares with the last scan, not with all history", "`check_unique_lines` 只与上一次扫描比较，而非全部历史")
	}
	if isOff(w.own["filter_text_replaced"]) {
		w.leaveOut("filter_text_replaced", noCounterpart)
	}
}

// restockSettings looks in each place where some version keeps them. A tag may override its watches.
func (w watch) restockSettings() options {
	of := func(uuid string, holder options) radar.Value {
		file, _ := w.store.object(path.Join(w.store.root, uuid, "restock_diff.json")) // only the newest layout has it
		return cmp.Or(file["restock_diff"], holder["processor_config_restock_diff"], holder["restock_settings"])
	}
	for _, tag := range w.tags {
		if isSet(tag["overrides_watch"]) {
			return optionsOf(of(tag["uuid"].String(), tag))
		}
	}
	return optionsOf(of(w.uuid, w.own))
}

func (w watch) restock() {
	w.set("kind", string(radar.KindProduct))
	if currency := w.own["restock"].Object().Get("currency").String(); len(currency) == len("EUR") && letters(currency) != "" {
		w.set("currency", currency)
	}
	if len(w.gather("include_filters")) > 0 {
		w.leaveOut("include_filters", radar.Say("a product's price and stock are found without selectors", "商品的价格和库存无需选择器即可识别"))
	}
	w.store.prices(w.draft, w.uuid, w.own["history"])

	settings := w.restockSettings()
	var triggers []string
	stock, follow := settings.text("in_stock_processing"), !isOff(settings["follow_price_changes"])
	if follow {
		triggers = []string{"price_drop", "price_rise"}
	}
	if stock != "off" {
		triggers = append(triggers, "restock")
	}
	switch {
	case stock == "all_changes" && !follow:
		w.lowIf(`field == "price"`)
	case len(triggers) == 0:
		w.lowIf("true")
	case stock != "all_changes":
		w.settings.Set("alert_on", radar.TextList(triggers))
	}
	switch least, most := number(settings["price_change_min"]), number(settings["price_change_max"]); {
	case least > 0 && most > 0:
		w.lowIf(`field == "price" && new >= %v && new <= %v`, least, most)
	case least > 0:
		w.lowIf(`field == "price" && new >= %v`, least)
	case most > 0:
		w.lowIf(`field == "price" && new <= %v`, most)
	}
	if percent := number(settings["price_change_threshold_percent"]); percent > 0 {
		w.lowIf(`field == "price" && change <= %[1]v && change >= -%[1]v`, percent)
	}
}
