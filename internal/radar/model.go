package radar

// ModelNote is what the language model said of an event for one group. Each text is one line, without links or markup.
type ModelNote struct {
	Summary     string `json:"summary,omitempty"`
	Translation string `json:"translation,omitempty"`
	Lowered     string `json:"lowered,omitempty" doc:"Why the model made the event low."`
}

// Line marks the model's words as its own. It is empty if the model said nothing.
func (n ModelNote) Line() Phrase {
	switch {
	case n.Lowered != "":
		return Say("set aside by AI: %s", "AI 判断为无关：%s", n.Lowered)
	case n.Summary != "":
		return Say("AI summary: %s", "AI 摘要：%s", n.Summary)
	case n.Translation != "":
		return Say("AI translation: %s", "AI 翻译：%s", n.Translation)
	default:
		return Phrase{}
	}
}

// Above puts the model's line, if there is one, before the details of a change.
func (n ModelNote) Above(details []string, l Language) []string {
	if n == (ModelNote{}) {
		return details
	}
	return append([]string{n.Line().In(l)}, details...)
}
