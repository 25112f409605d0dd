package manage

import (
	"errors"

	"plfm-radar/internal/radar"
)

// Reason sorts refusals, so that each interface can give its own status.
type Reason int

// The reasons for a refusal.
const (
	// Invalid means that something typed is wrong.
	Invalid Reason = iota + 1
	// Missing means that what was named does not exist.
	Missing
	// Taken means that something else has the id.
	Taken
	// InFile means that only the configuration file can change it.
	InFile
	// Stale means that someone else changed it meanwhile.
	Stale
	// Unfit means that the action does not fit the present state.
	Unfit
	// Unreachable means that the site or the channel failed.
	Unreachable
	// Forbidden means that the user may not do it. What they may not even see is Missing.
	Forbidden
)

// Refusal is the error of an action that changed nothing, for a cause that the user can act on.
type Refusal struct {
	Reason Reason
	Phrase radar.Phrase
}

func (r Refusal) Error() string { return r.Phrase.EN }

// Unwrap lets radar.Explain find the phrase.
func (r Refusal) Unwrap() error { return r.Phrase.Err() }

func refuse(reason Reason, en, zh string, args ...any) error {
	return Refusal{reason, radar.Say(en, zh, args...)}
}

// ReasonOf returns why an action was refused, or 0 if the error is no Refusal.
func ReasonOf(err error) Reason {
	refusal, _ := errors.AsType[Refusal](err)
	return refusal.Reason
}
