package config

import (
	"errors"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// This file names what editors and input methods do to YAML. It never quotes a line, which may hold a secret.

var (
	curlyHint     = radar.Say(" (use straight quotes, not curly ones)", "（请用英文引号，不要用中文引号）")
	fullWidthHint = radar.Say(" (use plain signs, not full-width ones such as ，：【】)", "（请用英文标点，不要用 ，：【】 等全角标点）")
)

// syntaxMistake adds the likely cause to what the YAML parser says.
func syntaxMistake(raw []byte, err error) Mistake {
	m := Mistake{Line: 1, Phrase: radar.Explain(err)}
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return m
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // as the parser read it; a part is enough for a hint
	lines := lineEnd().Split(string(text), -1)
	for i, line := range lines {
		if fault.Stage == yaml.ReaderStage && (!utf8.ValidString(line) || strings.ContainsRune(line, 0)) {
			return Mistake{Line: i + 1, Phrase: radar.Say("the file is not UTF-8 text; save it again with that encoding", "文件不是 UTF-8 文本；请用这种编码重新保存")}
		}
		if fault.Stage == yaml.ReaderStage && strings.ContainsFunc(line, func(r rune) bool { return r < ' ' && r != '\t' }) {
			return Mistake{Line: i + 1, Phrase: radar.Say("the line holds an invisible control character; type it again", "这一行含有看不见的控制字符；请重新输入")}
		}
	}
	m.Line, m.Phrase = min(max(fault.Mark.Line, 1), len(lines)), radar.Say("not valid YAML: %s", "YAML 格式有误：%s", fault.Message)
	for _, number := range []int{m.Line, fault.ContextMark.Line, m.Line - 1} {
		if number < 1 || number > len(lines) {
			continue
		}
		if hint := lineHint(lines[number-1]); !hint.IsZero() {
			m.Line = number
			m.add(hint)
			return m
		}
	}
	m.add(radar.Say(" (check the indentation, and put quotes around a value that holds : or # or starts with a sign)",
		"（请检查缩进；含有 : 或 #、或以符号开头的值要加引号）"))
	return m
}

var (
	lineEnd       = lazy.Regexp(`\r\n?|\n`)
	unspacedKey   = lazy.Regexp(`^[\s-]*[\pL_][\pL\pN_-]*:(?:[^\s/]|/[^/])`)
	fullWidthKey  = lazy.Regexp(`^[\s-]*[\pL_][\pL\pN_-]*\s*：`)
	signFirst     = lazy.Regexp(`:\s+[@*%` + "`" + `]`)
	fullWidthList = lazy.Regexp(`^【.*[,，].*】$`)
	unspacedDash  = lazy.Regexp(`^\s*-\pL`)
	// curlyQuoted is a value, or what a selector or condition compares with, in quotes that quote nothing.
	curlyQuoted = lazy.Regexp(`^[“”‘’].*[“”‘’]$|=\s*[“”‘’]`)
)

func lineHint(line string) radar.Phrase {
	indent := line[:len(line)-len(strings.TrimLeft(line, "- \t\u3000\u00a0"))]
	switch {
	case strings.Trim(indent, "- ") != "":
		return radar.Say(" (indent with plain spaces, not tabs or full-width spaces)", "（请用半角空格缩进，不要用制表符或全角空格）")
	case strings.HasPrefix(line, "```"):
		return radar.Say(" (remove the ``` that came along with the text)", "（请删去随文本一起复制来的 ```）")
	case unspacedDash().MatchString(line):
		return radar.Say(" (put a space after the dash)", "（请在短横线后加一个空格）")
	case signFirst().MatchString(line):
		return radar.Say(" (put quotes around a value that starts with @, * or %)", "（以 @、* 或 % 开头的值要加引号）")
	case strings.Contains(line, `"`) && strings.Contains(line, `\`):
		return radar.Say(` (use single quotes around text with a \)`, `（含有 \ 的文本请用单引号）`)
	default:
		return signHint(line)
	}
}

// signHint is for a key, a value or a line that is known to be wrong.
func signHint(text string) radar.Phrase {
	switch {
	case strings.HasPrefix(text, "\u3000") || strings.HasPrefix(text, "\u00a0") || strings.Contains(text, ":\u3000") || strings.Contains(text, ":\u00a0"):
		return radar.Say(" (use plain spaces, not full-width or non-breaking ones)", "（请用半角空格，不要用全角空格或不换行空格）")
	case fullWidthKey().MatchString(text):
		return radar.Say(" (use a plain colon and a space, not the full-width ：)", "（请用英文冒号加空格，不要用全角的 ：）")
	case unspacedKey().MatchString(text):
		return radar.Say(" (put a space after the colon)", "（请在冒号后加一个空格）")
	default:
		return punctuationHint(text)
	}
}

func punctuationHint(text string) radar.Phrase {
	switch {
	case strings.ContainsAny(text, "“”‘’"):
		return curlyHint
	case strings.ContainsAny(text, "，、：；【】｛｝［］"):
		return fullWidthHint
	default:
		return radar.Phrase{}
	}
}

// keyAlone cuts a key that ran into its value, which may be a secret.
func keyAlone(key string) string {
	key = strings.TrimSpace(key)
	if i := strings.IndexAny(key, ":：=; "); i >= 0 {
		return key[:i]
	}
	return key
}

// noteSlips warns of a value that is valid as it stands, but was hardly meant so. Straight quotes around it say that it was.
func (p *parser) noteSlips(key string, n *yaml.Node, inBrackets bool) {
	switch {
	case key == "name" || key == "keywords" || !strings.ContainsAny(n.Value, "“”‘’，、【"): // keywords are checked with their group
	case curlyQuoted().MatchString(n.Value) && (n.Style == 0 || selectorKeys[key] || key == "if"):
		p.warn(n, "the quotes in this value are read as part of it%s", "这里的引号会被当作值的一部分%s", curlyHint)
	case n.Style != 0:
	case fullWidthList().MatchString(n.Value), inBrackets && strings.ContainsAny(n.Value, "，、"):
		p.warn(n, "this is one entry; for several, write [a, b] with plain brackets and commas", "这会被当作一项；多项请写成 [a, b]，用英文方括号和逗号")
	}
}
