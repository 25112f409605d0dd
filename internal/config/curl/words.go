package curl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	errUnclosed = radar.Say("a quote in the command is never closed; copy the whole command again", "命令中有未闭合的引号，请重新复制完整的命令").Err()
	errExpands  = radar.Say("the command has a $ or ` that a shell would expand, and nothing is run here; write the value out, in single quotes",
		"命令中含有会被 shell 展开的 $ 或 `，而这里不会执行任何内容；请直接写出其值，并用单引号括起").Err()
	errPowerShell = radar.Say(`the command is written for PowerShell; in the browser's Network panel, choose "Copy as cURL" for bash or cmd`,
		"这是 PowerShell 格式的命令；请在浏览器的“网络”面板中选择“以 cURL 格式复制”（bash 或 cmd）").Err()
	errCurly = radar.Say("the command has curly quotes, as a chat or a word processor makes them; copy it again from the browser",
		"命令中含有弯引号（聊天软件或文字处理软件会这样替换）；请从浏览器重新复制").Err()

	// expansion is the start of a variable or command that bash would replace.
	expansion = lazy.Regexp("^(`|\\$[A-Za-z_({])")
	// escape is one in a $'...' string. Firefox and Safari write an emoji as the two halves that UTF-16 has for it.
	escape = lazy.Regexp(`^\\(u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|x[[:xdigit:]]{1,2}|u[[:xdigit:]]{1,4}|U[[:xdigit:]]{1,8}|[0-7]{1,3}|(?s:.))`)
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
	if text = strings.ReplaceAll(text, "\r\n", "\n"); forCmd(text) {
		return splitCmd(text)
	}
	var s splitter
	for text != "" && err == nil {
		switch c, size := utf8.DecodeRuneInString(text); {
		case strings.HasPrefix(text, "\\\n"):
			text = text[2:]
		case c == '\\' && len(text) > 1 && (s.begun || text[1] != ' '):
			s.add(text[1:2])
			text = text[2:]
		// A text box turns a continued line into a backslash and a space.
		case c != '\n' && unicode.IsSpace(c) || c == '\\', c == '\n' && strings.HasPrefix(strings.TrimSpace(text), "-"):
			if s.end(); c == '\n' {
				text = strings.TrimLeftFunc(text, unicode.IsSpace)
			} else {
				text = strings.TrimLeft(text[size:], "\n")
			}
		case !s.begun && strings.ContainsRune("“”‘’", c):
			err = errCurly
		case strings.ContainsRune("\n;|<>", c), c == '&' && (!s.begun || strings.HasPrefix(text, "&&")):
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
		case strings.HasPrefix(text, "`\n"):
			err = errPowerShell
		case expands(text):
			err = errExpands
		default:
			s.add(text[:size])
			text = text[size:]
		}
	}
	return s.end(), "", err
}

func expands(text string) bool { return expansion().MatchString(text[:min(len(text), 2)]) }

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
		sequence := escape().FindString(text[i:min(len(text), i+len(`\ud83d\ude00`))])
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
	if high, low, paired := strings.Cut(code[1:], `\u`); paired {
		first, _ := strconv.ParseInt(high, 16, 32) // escape has checked both
		second, _ := strconv.ParseInt(low, 16, 32)
		return string(utf16.DecodeRune(rune(first), rune(second)))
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
