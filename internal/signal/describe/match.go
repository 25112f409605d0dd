package describe

import (
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
)

// Matched quotes the sentence in which an event's keywords matched, by preference from an attachment. It may be empty.
func (r Reader) Matched(keywords *judge.Keywords, e radar.Event) string {
	for _, file := range e.New.Object().Attachments() {
		if sentence := keywords.Sentence(file.Text, e.Title, e.Tags); sentence != "" {
			return r.Quote(sentence, file.Name)
		}
	}
	if sentence := keywords.Sentence(judge.Searched(e), e.Title, e.Tags); sentence != "" {
		return r.Quote(sentence, "")
	}
	return ""
}
