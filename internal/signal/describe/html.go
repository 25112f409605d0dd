package describe

import (
	"html/template"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

const (
	// A message quotes what it fetched, so a backtick in a quotation is not ours.
	quotation = `"(?:[^"\\]|\\.)*"|“[^”]*”`
	code      = "`([^`\n]+)`"
	// Advice in brackets that names one of our commands is for terminals and chats: on a page, a button does the same.
	commandAside = " ?[(（][^()（）\"]*`radar [^`]+`[^()（）]*[)）]"
)

var marked = lazy.Regexp("(" + quotation + ")|" + code + "|" + commandAside)

// HTML escapes one of the radar's messages, sets what it has between backticks as code, and leaves out a commandAside.
func HTML(message string) template.HTML {
	var out strings.Builder
	done := 0
	for _, at := range marked().FindAllStringSubmatchIndex(message, -1) {
		if quoted := at[2] >= 0; quoted {
			continue
		}
		out.WriteString(template.HTMLEscapeString(message[done:at[0]]))
		if start, end := at[4], at[5]; start >= 0 {
			out.WriteString("<code>" + template.HTMLEscapeString(message[start:end]) + "</code>")
		}
		done = at[1]
	}
	return template.HTML(out.String() + template.HTMLEscapeString(message[done:]))
}
