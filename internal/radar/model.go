package radar

// ModelNote is what the language model said of an event for one group. Each text is one line, without links or markup.
type ModelNote struct {
	Summary     string `json:"summary,omitempty"`
	Translation string `json:"translation,omitempty"`
	Lowered     string `json:"lowered,omitempty" doc:"Why the model made the event low."`
}

// ModelNotes is a note as it is stored. One that was asked for in both languages is English, with its Chinese beside it.
type ModelNotes struct {
	ModelNote
	Chinese ModelNote `json:"zh,omitzero"`
}

// In returns the note in a language, or else in the only one that it has.
func (n ModelNotes) In(l Language) ModelNote {
	if l == Chinese && n.Chinese != (ModelNote{}) {
		return n.Chinese
	}
	return n.ModelNote
}

// Line marks the model's words as its own. It is empty if the model said nothing.
func (n ModelNotes) Line() Phrase {
	zh := n.In(Chinese)
	switch {
	case n.Lowered != "":
		return Say("set aside by AI: %s", "AI 判断为无关：%s", Phrase{n.Lowered, zh.Lowered})
	case n.Summary != "":
		return Say("AI summary: %s", "AI 摘要：%s", Phrase{n.Summary, zh.Summary})
	case n.Translation != "":
		return Say("AI translation: %s", "AI 翻译：%s", Phrase{n.Translation, zh.Translation})
	default:
		return Phrase{}
	}
}

// Above puts the model's line, if there is one, before the details of a change.
func (n ModelNotes) Above(details []string, l Language) []string {
	if n == (ModelNotes{}) {
		return details
	}
	return append([]string{n.Line().In(l)}, details...)
}
