package extract

import "plfm-radar/internal/radar"

// Defect is why a reply is broken. The zero value means that it is not.
type Defect struct {
	// Code tells one defect from another, whatever its wording. It is stored
	// when a user accepts a page, so a released code is never changed.
	Code string
	radar.Phrase
}

// Unreadable is the defect of a reply that could not be read at all.
func Unreadable(why radar.Phrase) Defect { return Defect{Code: "unreadable", Phrase: why} }
