package manage

import (
	"strings"

	"plfm-radar/internal/radar"
)

// Consent says how an action treats consequences that the user may not expect.
type Consent int

// The kinds of consent.
const (
	// AskIfNeeded goes ahead only if there are none.
	AskIfNeeded Consent = iota
	// AskAlways never goes ahead, for a page that asks before it deletes anything.
	AskAlways
	// Confirmed goes ahead, whatever they are.
	Confirmed
)

// ConfirmedIf is Confirmed if the user has said yes, and otherwise AskIfNeeded.
func ConfirmedIf(yes bool) Consent {
	if yes {
		return Confirmed
	}
	return AskIfNeeded
}

// Question is the error of an action that changed nothing, and goes ahead if it is repeated as Confirmed.
type Question struct {
	// Consequences are whole sentences.
	Consequences []radar.Phrase
}

func (q Question) Error() string { return radar.Join(q.Consequences...).EN }

// check returns the Question that has to be answered first, if any.
func (c Consent) check(consequences []radar.Phrase) error {
	if c == Confirmed || c == AskIfNeeded && len(consequences) == 0 {
		return nil
	}
	return Question{consequences}
}

// listed names the first few of some things, and counts the rest.
func listed(names []string) radar.Phrase {
	const most = 5
	shown := names[:min(most, len(names))]
	phrase := radar.Phrase{EN: strings.Join(shown, ", "), ZH: strings.Join(shown, "、")}
	if len(names) > most {
		return radar.Say("%s and %d more", "%s 及另外 %d 个", phrase, len(names)-most)
	}
	return phrase
}
