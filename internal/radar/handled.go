package radar

import "time"

// Mark says that someone has dealt with an event.
type Mark struct {
	By   string    `json:"by" doc:"A user's name. It is empty for the radar's owner, who has no account."`
	At   time.Time `json:"at"`
	Note string    `json:"note"`
}

// Someone names a user, or for the empty name the owner.
func Someone(name string) Phrase {
	if name == "" {
		return Say("the owner", "所有者")
	}
	return Verbatim(name)
}

// Phrase says who handled the event, with their note.
func (m Mark) Phrase() Phrase {
	if m.Note == "" {
		return Say("handled by %s", "已由 %s 处理", Someone(m.By))
	}
	return Say("handled by %s: %s", "已由 %s 处理：%s", Someone(m.By), m.Note)
}
