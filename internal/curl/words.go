package curl

import (
	"regexp"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
)

var (
	errUnclosed = radar.Say("a quote in the command is never closed; copy the whole command again", "命令中有未闭合的引号，请重新复制完整的命令").Err()
	errExpands  = radar.Say("the command has a $ or ` that a shell would expand, and nothing is run here; write the value out, in single quotes",
		"命令中含有会被 shell 展开的 $ 或 `，而这里不会执行任何内容；请直接写出其值，并用单引号括起").Err()

	// forCmd knows the Windows form by a caret before its first quote, or at the end of a line.
	forCmd = regexp.MustCompile(`^[^'"]*(\^"|"(?s:.*?)[^\\]" \^\n)`)
	// expansion is the start of a variable or command that bash would replace.
	expansion = regexp.MustCompile("^(`|\\$[A-Za-z_({])")
	// escape is one in a $'...' string.
	escape = regexp.MustCompile(`^\\(x[[:xdigit:]]{1,2}|u[[:xdigit:]]{1,4}|U[[:xdigit:]]{1,8}|[0-7]{1,3}|(?s:.))`)
)

// splitter gathers the words of a command.
type splitter struct {
	words []string
	word  []byte
	// begun tells an empty word from none.
	begun bool
}

func (s *splitter) add(text string) { s.word, s.begun = append(s.word, text...), true }

func (s *splitter) end() []string {
	if s.begun {
		s.words, s.word, s.begun = append(s.words, string(s.word)), s.word[:0], false
	}
	return s.words
}

// split returns the words of the first command in text, and what follows it.
func split(text string) (words []string, rest string, err error) {
	if text = strings.ReplaceAll(text, "\r\n", "\n"); forCmd.MatchString(text) {
		return splitCmd(text)
	}
	var s splitter
	for text != "" && err == nil {
		switch c := text[0]; {
		case strings.HasPrefix(text, "\\\n"):
			text = text[2:]
		case c == '\\' && len(text) > 1 && (s.begun || text[1] != ' '):
			s.add(text[1:2])
			text = text[2:]
		// A text box turns a continued line into a backslash and a space.
		case c == ' ' || c == '\t' || c == '\\', c == '\n' && strings.HasPrefix(strings.TrimLeft(text, " \t\n"), "-"):
			s.end()
			text = strings.TrimLeft(text[1:], "\n")
		case strings.IndexByte("\n;|<>", c) >= 0, c == '&' && (!s.begun || strings.HasPrefix(text, "&&")):
			return s.end(), text, nil
		case c == '\'':
			quoted, after, closed := strings.Cut(text[1:], "'")
			if s.add(quoted); !closed {
				err = errUnclosed
			}
			text = after
		case c == '"':
			text, err = s.doubleQuoted(text[1:])
		case strings.HasPrefix(text, "$'"):
			text, err = s.dollarQuoted(text[2:])
		case expands(text):
			err = errExpands
		default:
			s.add(text[:1])
			text = text[1:]
		}
	}
	return s.end(), "", err
}

func expands(text string) bool { return expansion.MatchString(text[:min(len(text), 2)]) }

func (s *splitter) doubleQuoted(text string) (rest string, err error) {
	for s.add(""); text != ""; text = text[1:] {
		switch {
		case text[0] == '"':
			return text[1:], nil
		case expands(text):
			return "", errExpands
		case strings.HasPrefix(text, "\\\n"):
			text = text[1:]
			continue
		case text[0] == '\\' && len(text) > 1 && strings.IndexByte("$`\"\\", text[1]) >= 0:
			text = text[1:]
		}
		s.add(text[:1])
	}
	return "", errUnclosed
}

func (s *splitter) dollarQuoted(text string) (rest string, err error) {
	for {
		i := strings.IndexAny(text, `'\`)
		if i < 0 || text[i:] == `\` {
			return "", errUnclosed
		}
		if s.add(text[:i]); text[i] == '\'' {
			return text[i+1:], nil
		}
		sequence := escape.FindString(text[i:min(len(text), i+len(`\U0010ffff`))])
		s.add(unescape(sequence[1:]))
		text = text[i+len(sequence):]
	}
}

func unescape(code string) string {
	if i := strings.Index(`abefnrtv\'"?`, code); i >= 0 && len(code) == 1 {
		return "\a\b\x1b\f\n\r\t\v\\'\"?"[i : i+1]
	}
	if n, err := strconv.ParseUint(code, 8, 8); err == nil {
		return string([]byte{byte(n)})
	}
	switch n, err := strconv.ParseInt(code[1:], 16, 32); {
	case err != nil:
		return `\` + code
	case code[0] == 'x':
		return string([]byte{byte(n)}) //nolint:gosec // It has two digits at most.
	default:
		return string(rune(n))
	}
}

// splitCmd undoes the two layers of the Windows form: cmd's carets, then the program's own quotes.
func splitCmd(text string) (words []string, rest string, err error) {
	var line []byte
	for quoted := false; text != "" && (quoted || strings.IndexByte("\n&|<>", text[0]) < 0); text = text[1:] {
		if text[0] == '"' {
			quoted = !quoted
		} else if text[0] == '^' && !quoted {
			// A caret takes the next character as it is, looking past one line end.
			if text = strings.TrimPrefix(text[1:], "\n"); text == "" {
				break
			}
		}
		line = append(line, text[0])
	}
	var s splitter
	quoted := false
	for line := string(line); line != ""; line = line[1:] {
		switch {
		case quoted && (strings.HasPrefix(line, `\\`) || strings.HasPrefix(line, `\"`) || strings.HasPrefix(line, `""`)):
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
	return s.end(), text, nil
}
