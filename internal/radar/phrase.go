package radar

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Language is one that the radar speaks.
type Language string

// The languages of alerts, reports and the dashboard.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Phrase is something the radar says, in both languages. Reasons and errors
// are stored this way, so each reader gets history in their own language.
type Phrase struct {
	EN string `json:"en"`
	ZH string `json:"zh"`
}

// Say formats a phrase. An argument that is a Phrase appears in the matching language.
func Say(en, zh string, args ...any) Phrase {
	if len(args) == 0 {
		return Phrase{en, zh}
	}
	return Phrase{English.format(en, args), Chinese.format(zh, args)}
}

func (l Language) format(format string, args []any) string {
	local := make([]any, len(args))
	for i, arg := range args {
		if phrase, ok := arg.(Phrase); ok {
			arg = phrase.In(l)
		}
		local[i] = arg
	}
	return fmt.Sprintf(format, local...)
}

// Verbatim wraps text that has no translation.
func Verbatim(s string) Phrase { return Phrase{s, s} }

// Count says "1 change" or "6 changes"; zh is the Chinese noun with its measure word.
func Count(n int, one, many, zh string) Phrase {
	if n == 1 {
		many = one
	}
	return Phrase{fmt.Sprintf("%d %s", n, many), fmt.Sprintf("%d %s", n, zh)}
}

// Join puts the phrases that are not empty into one sentence.
func Join(phrases ...Phrase) Phrase {
	var en, zh []string
	for _, p := range phrases {
		if !p.IsZero() {
			en, zh = append(en, p.EN), append(zh, p.ZH)
		}
	}
	return Phrase{strings.Join(en, "; "), strings.Join(zh, "；")}
}

// In returns the phrase in one language.
func (p Phrase) In(l Language) string {
	if l == Chinese {
		return p.ZH
	}
	return p.EN
}

// IsZero reports whether nothing is said.
func (p Phrase) IsZero() bool { return p == Phrase{} }

// Err returns the phrase as an error; Explain gets it back.
func (p Phrase) Err() error { return phraseError{p} }

type phraseError struct{ phrase Phrase }

func (e phraseError) Error() string { return e.phrase.EN }

// Explain returns the Phrase inside err, or else its text, in which only Go's words for a timeout are translated.
func Explain(err error) Phrase {
	if e, ok := errors.AsType[phraseError](err); ok {
		return e.phrase
	}
	text, timeout := err.Error(), context.DeadlineExceeded.Error()
	return Phrase{EN: strings.ReplaceAll(text, timeout, "no answer came in time"), ZH: strings.ReplaceAll(text, timeout, "等待超时")}
}
