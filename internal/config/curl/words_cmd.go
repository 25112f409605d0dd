package curl

import (
	"strings"

	"plfm-radar/internal/radar/lazy"
)

var (
	// cmdLayout is a caret before the first quote, or at the end of a line.
	cmdLayout = lazy.Regexp(`^[^'"]*(\^"|"(?s:.*?)[^\\]" \^\n)`)
	// cmdEscapes is an escaped quote or percent sign, in a command that may be all on one line.
	cmdEscapes = lazy.Regexp(`[^\s\\"]""[^\s"]|"\^?%"|` + innerCarets().String())
	// innerCarets gives away the versions of Chrome that escape with carets inside plain quotes too, though cmd itself would keep those.
	innerCarets = lazy.Regexp(`\^%\^|\^\\\^"`)
)

// forCmd reports whether a command is written for Windows' cmd, which has no single quotes.
func forCmd(text string) bool {
	beforeSingle, _, _ := strings.Cut(strings.ReplaceAll(text, " $'", " '"), " '")
	return cmdLayout().MatchString(text) || cmdEscapes().MatchString(beforeSingle)
}

// splitCmd undoes the two layers of the Windows form: cmd's carets, then the program's own quotes.
func splitCmd(text string) (words []string, rest string, err error) {
	line, rest := withoutCarets(text)
	var s splitter
	quoted := false
	for ; line != ""; line = line[1:] {
		switch {
		// Firefox also escapes what PowerShell would expand.
		case quoted && len(line) > 1 && (line[0] == '\\' && strings.IndexByte("\\\"$`", line[1]) >= 0 || line[:2] == `""`):
			line = line[1:]
			s.add(line[:1])
		case line[0] == '"':
			quoted, s.begun = !quoted, true
		case !quoted && (line[0] == ' ' || line[0] == '\t'):
			s.end()
		default:
			s.add(line[:1])
		}
	}
	if quoted {
		return nil, "", errUnclosed
	}
	return s.end(), rest, nil
}

// withoutCarets returns the first command as cmd passes it on, and what follows it.
func withoutCarets(text string) (command, rest string) {
	var line []byte
	everywhere := innerCarets().MatchString(text)
	// quoted is what cmd sees, and inArgument what curl does: Firefox leaves an & bare between quotes that only curl sees.
	var quoted, inArgument, escaped bool
	for ; text != "" && (quoted || inArgument || strings.IndexByte("\n&|<>", text[0]) < 0); text = text[1:] {
		if text[0] == '"' {
			quoted = !quoted
		} else if text[0] == '^' && (!quoted || everywhere) {
			// A caret takes the next character as it is, looking past one line end.
			if text = strings.TrimPrefix(text[1:], "\n"); text == "" {
				break
			}
		}
		inArgument, escaped = inArgument != (text[0] == '"' && !escaped), text[0] == '\\' && !escaped
		line = append(line, text[0])
	}
	return string(line), text
}
