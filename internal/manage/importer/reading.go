package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
)

// This file says in the radar's settings what other tools say with filters.

var (
	textStep = regexp.MustCompile(`//?text\(\)$`)
	// oneValue is XPath or CSS that gives an attribute or a computed value, not elements.
	oneValue = regexp.MustCompile(`@[\w:-]+$|^[a-z-]+\(`)
)

// readPart narrows a page to a CSS or XPath selector.
func (d *draft) readPart(selector string) {
	if selector = textStep.ReplaceAllString(selector, ""); !oneValue.MatchString(selector) {
		d.set("select", selector)
		return
	}
	d.setIn("fields", "value", radar.Text(selector))
	d.firstMatchOnly()
}

func (d *draft) firstMatchOnly() {
	d.note("only the first match of its selector is watched", "只监测选择器的第一个匹配项")
}

// rooted makes XPath that starts with a name tell itself from CSS.
func rooted(xpath string) string {
	if xpath == "" || strings.ContainsAny(xpath[:1], "/(.") || oneValue.MatchString(xpath) && strings.HasSuffix(xpath, ")") {
		return xpath
	}
	return "/*/" + xpath
}

var (
	plainPath   = regexp.MustCompile(`^\$(?:\.[A-Za-z_]\w*|\[\d+\]|\[\*\])+$`)
	manyMatches = regexp.MustCompile(`\*|\.\.|\[\?|\[[-\d]*[:,]`)
)

// readJSON watches the results of JSONPath selectors or of jq programs; with neither, the whole document.
func (d *draft) readJSON(paths, programs []string) {
	d.set("kind", string(radar.KindJSON))
	all := strings.Join(paths, " ")
	// A field holds one match, so paths that give more go through jq where they translate.
	viaJQ := len(programs) > 0 || strings.Contains(all, "[*]")
	for _, path := range paths {
		viaJQ = viaJQ && (plainPath.MatchString(path) || len(programs) > 0)
	}
	var fields radar.Fields
	for i, path := range paths {
		switch {
		case viaJQ && plainPath.MatchString(path):
			programs = append(programs, "["+"."+strings.TrimPrefix(strings.ReplaceAll(path[1:], "[*]", "[]"), ".")+"]")
		case viaJQ:
			d.leaveOut(path, radar.Say("it cannot be combined with jq", "无法与 jq 同时使用"))
		default:
			fields = append(fields, radar.Field{Name: strings.TrimSuffix("value_"+strconv.Itoa(i+1), "_1"), Value: radar.Text(path)})
			if manyMatches.MatchString(path) {
				d.firstMatchOnly()
			}
		}
	}
	if len(fields) > 0 {
		d.settings.Set("fields", radar.Object(fields))
	}
	if len(programs) > 1 {
		programs = []string{"(" + strings.Join(programs, "), (") + ")"}
	}
	d.set("jq", strings.Join(programs, ""))
}

// lowIf keeps the changes for which a condition holds from alerting.
func (d *draft) lowIf(format string, args ...any) {
	d.extend("when", radar.Object(radar.Fields{{Name: "if", Value: radar.Text(fmt.Sprintf(format, args...))}, {Name: "level", Value: radar.Text("low")}}))
}

// readsText reports whether the target is a page's text, and otherwise leaves out the setting that needs that.
func (d *draft) readsText(setting string) bool {
	page := cmp.Or(d.get("kind"), d.get("preset"), string(radar.KindPage)) == string(radar.KindPage) && d.settings.Get("fields").IsNull()
	if !page {
		d.leaveOut(setting, radar.Say("it works on a page's text, and this target reads values", "它作用于页面文本，而此目标读取的是字段值"))
	}
	return page
}

// Conditions on a page's text before and after a change.
const (
	sameWhereMatching = `type == "modified" && filter(split(old, "\n"), # matches %[1]q) == filter(split(new, "\n"), # matches %[1]q)`
	onlyReordered     = `type == "modified" && sort(split(old, "\n")) == sort(split(new, "\n"))`
	nothingAdded      = `type == "modified" && (let was = split(old, "\n"); all(split(new, "\n"), # in was))`
	nothingRemoved    = `type == "modified" && (let is = split(new, "\n"); all(split(old, "\n"), # in is))`
)

func (d *draft) ignoreLines(setting string, patterns ...string) {
	if len(patterns) > 0 && d.readsText(setting) {
		d.extend("ignore_lines", radar.TextList(patterns).List()...)
	}
}

// keepLines has only the lines that match a pattern alert.
func (d *draft) keepLines(setting string, patterns ...string) {
	if len(patterns) > 0 && d.readsText(setting) {
		d.lowIf(sameWhereMatching, anyOf(patterns))
		d.note("`%s` became a condition: the other lines are still shown, and changes outside the matching lines are low",
			"`%s` 已转为条件：其他行仍会显示，匹配行以外的变化为低级别", setting)
	}
}

func anyOf(patterns []string) string {
	if len(patterns) == 1 {
		return patterns[0]
	}
	return "(?:" + strings.Join(patterns, ")|(?:") + ")"
}
