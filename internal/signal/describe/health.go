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
	switch {
	case !e.Remark.IsZero():
		n.Details = []string{e.Remark.In(r.Language)}
	case e.Type == radar.Failing && strings.Contains(strings.Join(n.Details, ""), `"`):
		n.Details = nil // a browser's step quotes its selector
	}
	return n
}

// adviceStart finds, in its group, where a reason's advice begins. It passes over what is quoted or in brackets,
// and over the clause that says what came in place of the page.
var adviceStart = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\([^()]*\)|（[^（）]*）|; the reply is|；响应是|(; |；|，请)`)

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
