package manage

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"plfm-radar/internal/radar"
)

// Consent says how an action treats consequences that the user may not expect.
// It is one of the constants, or the Yes of a Question.
type Consent string

// The kinds of consent.
const (
	// AskIfNeeded goes ahead only if there are none.
	AskIfNeeded Consent = ""
	// AskAlways never goes ahead, for a page that asks before it deletes anything.
	AskAlways Consent = "ask"
	// Confirmed goes ahead, whatever they are.
	Confirmed Consent = "true"
)

// ConfirmedIf is Confirmed if the user has said yes, and otherwise AskIfNeeded.
func ConfirmedIf(yes bool) Consent {
	if yes {
		return Confirmed
	}
	return AskIfNeeded
}

// Question is the error of an action that changed nothing, and goes ahead if it is repeated with its Yes.
type Question struct {
	// Consequences are whole sentences.
	Consequences []radar.Phrase
}

func (q Question) Error() string { return radar.Join(q.Consequences...).EN }

// Yes agrees to these consequences alone. An action that has others by then asks again.
func (q Question) Yes() Consent {
	sum := sha256.Sum256([]byte(q.Error()))
	return Consent(hex.EncodeToString(sum[:8]))
}

// check returns the Question that has to be answered first, if any.
func (c Consent) check(consequences []radar.Phrase) error {
	question := Question{consequences}
	nothingToAsk := len(consequences) == 0 && c != AskAlways
	if nothingToAsk || c == Confirmed || c == question.Yes() {
		return nil
	}
	return question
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
