package describe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	// pathStep is a quoted name, the label of an array's element, or a plain name.
	pathStep = lazy.Regexp(`\[(?:[^\[\]"=]*=)?("(?:[^"\\]|\\.)*"|[^\]]*)\]|[^.\[\]]+`)
	wordJoin = lazy.Regexp(`[a-z][A-Z][a-z]`)
	// wrappers are the names that APIs put around everything.
	wrappers = []string{radar.FieldRoot, radar.FieldSpecs, "data", "result", "results", "response", "payload", "body"}
)

// maxSteps is how much of a path's end names a field.
const maxSteps = 4

// Name is Field in words: data.skus[id=7].list_price is "skus 7 · list price".
func (r Reader) Name(path string) string {
	if path == radar.FieldSpecs {
		return r.Field(path)
	}
	var words []string
	for _, step := range pathStep().FindAllStringSubmatch(path, -1) {
		if len(words) > 0 || !slices.Contains(wrappers, step[0]) {
			words = append(words, r.stepName(step[0], step[1]))
		}
	}
	if len(words) == 0 {
		return r.Say("value", "数据")
	}
	last := len(words) - 1
	within := strings.Join(words[max(len(words)-maxSteps, 0):last], " ")
	if strings.HasSuffix(path, "]") {
		return Clip(strings.TrimSpace(within+" "+words[last]), maxSubject)
	}
	return dotted(Clip(within, maxSubject), Clip(words[last], maxSubject))
}

func (r Reader) stepName(step, label string) string {
	if unquoted, err := strconv.Unquote(label); err == nil {
		return unquoted
	}
	if index, err := strconv.Atoi(label); err == nil && !strings.Contains(step, "=") {
		return r.Say("no. %d", "第 %d 项", index+1)
	}
	if label != "" {
		return label
	}
	spaced := wordJoin().ReplaceAllStringFunc(r.Field(step), func(join string) string { return join[:1] + " " + strings.ToLower(join[1:]) })
	return strings.TrimSpace(strings.ReplaceAll(spaced, "_", " "))
}

// spoken is Value without JSON's brackets and words.
func (r Reader) spoken(v radar.Value, e radar.Event) string {
	var parts []string
	for _, element := range v.List()[:min(len(v.List()), maxValue)] {
		parts = append(parts, r.spoken(element, radar.Event{}))
	}
	for _, member := range v.Object()[:min(len(v.Object()), maxValue)] {
		parts = append(parts, r.stepName(member.Name, "")+" "+r.spoken(member.Value, radar.Event{}))
	}
	switch {
	case isTrue(v):
		return r.Say("yes", "是")
	case isFalse(v):
		return r.Say("no", "否")
	case v.Kind() < radar.ListValue:
		parts = []string{r.Value(v, e.FieldType, e.Currency)}
	}
	return Clip(cmp.Or(strings.Join(parts, r.Say(", ", "，")), r.Say("empty", "空")), maxValue)
}
