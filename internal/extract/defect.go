package extract

import "plfm-radar/internal/radar"

// Defect is why a reply is broken. The zero value means that it is not.
type Defect struct {
	// Code tells one defect from another, whatever its wording. It is stored
	// when a user accepts a page, so a released code is never changed.
	Code string
	radar.Phrase
}

// CodeUnreadable is the code of a reply that could not be read at all, such as a damaged file or one past a limit.
const CodeUnreadable = "unreadable"

// Unreadable is the defect of such a reply.
func Unreadable(why radar.Phrase) Defect { return Defect{Code: CodeUnreadable, Phrase: why} }
