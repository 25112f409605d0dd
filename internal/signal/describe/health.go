package describe

import (
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var troubles = map[radar.EventType]radar.Phrase{
	radar.Failing: {EN: "unreachable", ZH: "无法访问"},
	radar.Broken:  {EN: "unreadable", ZH: "读不到内容"},
	radar.Stale:   {EN: "not updated", ZH: "久未更新"},
}

func (r Reader) healthNews(e radar.Event) News {
	n := News{Headline: Type(e.Type).In(r.Language), Details: r.lead(e.Reason), Sort: Other}
	if trouble, ok := troubles[e.Type]; ok {
		n.Headline = trouble.In(r.Language)
	}
	quotesSelector := strings.Contains(strings.Join(n.Details, ""), `"`)
	switch {
	case !e.Remark.IsZero():
		n.Details = []string{e.Remark.In(r.Language)}
	case quotesSelector && e.Type == radar.Failing:
		n.Details = nil
	case (quotesSelector || len(n.Details) == 0) && e.Type == radar.Broken:
		n.Details = []string{NotFound.In(r.Language)}
	}
	if title := replyTitle().FindStringSubmatch(e.Reason.EN); title != nil {
		n.Details = append(n.Details, r.Say("The page's title is %s.", "页面的标题是 %s。", title[1]))
	}
	return n
}

// NotFound stands for a defect whose own words name selectors and fields.
var NotFound = radar.Say("The site answers, but what is watched is not found on it. It may have been redesigned.",
	"网站可以访问，但找不到要监测的内容，可能是改版了。")

const quoted = `"(?:[^"\\]|\\.)*"`

// replyTitle finds the title of what came in place of the page, which often says why.
var replyTitle = lazy.Regexp(`the reply is an HTML page titled (` + quoted + `)`)

// adviceStart finds, in its group, where a reason's first clause ends. It passes over what is quoted or in brackets.
var adviceStart = lazy.Regexp(quoted + `|\([^()]*\)|（[^（）]*）|(; |；|，请)`)

// lead returns the start of a reason, if anything is left of it. Reasons say what happened before
// they give advice or name a rule, and they set whatever must be typed between backticks.
func (r Reader) lead(reason radar.Phrase) []string {
	text := reason.In(r.Language)
	for _, at := range adviceStart().FindAllStringSubmatchIndex(text, -1) {
		if isAdvice := at[2] >= 0; isAdvice {
			text = text[:at[0]]
			break
		}
	}
	if before, _, hasCode := strings.Cut(text, "`"); hasCode {
		text = before[:max(strings.LastIndexAny(before, ",:，："), 0)]
	}
	if text == "" {
		return nil
	}
	return []string{text}
}
