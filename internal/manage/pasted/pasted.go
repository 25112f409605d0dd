// Package pasted finds addresses, and their names, in lines as people write and paste them.
package pasted

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Address is one that a line holds. Its URL has a scheme, and is otherwise unchecked.
type Address struct{ Name, URL string }

// NoAddress is why nothing came of a line.
var NoAddress = radar.Say("the line holds no address", "该行没有网址")

// span is where an address stands in a line.
type span struct{ from, to int }

var (
	// wideAddress was typed with an input method on.
	wideAddress = lazy.Regexp(`(?i)(?:https?：|ｈｔｔｐ)[^\s\p{Z}，；。、！（）]+`)
	listMark    = lazy.Regexp(`^(?:(?:[-*+>]|\d+[.):]|[a-z]\))\s+|\d+[、．）]|[(（\[]\d+[)）\]]|[一二三四五六七八九十]+、|` +
		`[•·●○▪■◆◦‣–—①-⑳]|\[[ xX]\]|\s)+`)
	// tightNumber is numbering without a space after it, which the start of an address such as 1.example is not.
	tightNumber  = lazy.Regexp(`^\d+[.)](\p{Han}|(?i:https?://|www\.))`)
	markdownLink = lazy.Regexp(`\[([^\[\]]*)\]\(<?((?:[^\s()<>]|\([^\s()]*\))+)>?(?:\s+"[^"]*")?\)`)
	// shareText is what an app puts around a link. Only what it quotes is a name.
	shareText = lazy.Regexp(`(?i)复制|点击链接|打开.{0,8}(?:app|淘宝|京东|抖音|小红书)|分享[给了自]|快来|` +
		`\bcheck (?:this |it )?out\b|\bshared (?:via|from)\b|\bsent from\b`)
	quoted = lazy.Regexp(`「([^」]+)」|《([^》]+)》|“([^”]+)”`)
)

// IsComment reports whether a line is not meant to be read.
func IsComment(line string) bool {
	line = strings.TrimSpace(visible(line))
	return strings.HasPrefix(line, "#") || strings.Trim(line, separators+`"' -=*_:`) == ""
}

// Narrow turns the full-width signs of addresses into plain ones.
func Narrow(text string) string { return wideAddress().ReplaceAllStringFunc(text, width.Fold.String) }

// Line returns the addresses of one line. The text around them is their names: before each, or else after each.
func Line(line string) []Address {
	line = listMark().ReplaceAllString(Narrow(visible(line)), "")
	line = tightNumber().ReplaceAllString(line, "$1")
	line = markdownLink().ReplaceAllStringFunc(line, spellLink)
	spans := addressSpans(line)
	if len(spans) == 0 {
		return nil
	}
	var texts []string
	at := 0
	for _, s := range append(spans, span{len(line), len(line)}) {
		texts, at = append(texts, line[at:s.from]), s.to
	}
	names := namesAmong(texts)
	addresses := make([]Address, len(spans))
	for i, s := range spans {
		addresses[i] = Address{names[i], withScheme(line[s.from:s.to])}
	}
	return addresses
}

// visible drops the marks of direction and the like that come along with copied text.
func visible(text string) string {
	const joiner = '\u200d' // part of emoji and of some scripts
	return strings.Map(func(r rune) rune {
		if r != joiner && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
}

func spellLink(link string) string {
	parts := markdownLink().FindStringSubmatch(link)
	name, address := parts[1], parts[2]
	if !strings.Contains(address, "://") && !IsBare(address) {
		return name
	}
	if strings.Contains(name, "://") || IsBare(name) {
		name = ""
	}
	return name + " <" + withScheme(address) + "> "
}

func withScheme(address string) string {
	if scheme, rest, found := strings.Cut(address, "://"); found && !strings.ContainsAny(scheme, "./") {
		return strings.ToLower(scheme) + "://" + rest
	}
	return "https://" + address
}

// namesAmong picks a name for each address from the texts before, between and after them.
func namesAmong(texts []string) []string {
	names := make([]string, len(texts))
	if all := strings.Join(texts, " "); shareText().MatchString(all) {
		if quote := quoted().FindStringSubmatch(all); quote != nil && len(texts) == 2 {
			names[0] = strings.Join(quote[1:], "")
		}
		return names
	}
	for i, text := range texts {
		names[i] = nameIn(text)
	}
	if names[0] == "" {
		return names[1:]
	}
	return names
}

func nameIn(text string) string {
	const around = separators + ` "'“”‘’「」『』<>《》:：-–—=→*#.。、!！?？` + "`"
	// Of a spreadsheet's other cells, the first that has words is the name.
	for cell := range strings.SplitSeq(text, "\t") {
		name := strings.Trim(strings.Join(strings.Fields(cell), " "), around)
		name = strings.TrimLeft(strings.TrimRight(name, "(（[【"+around), ")）]】"+around)
		name = unwrapped(name)
		isRowNumber := len(text) > len(cell) && !strings.ContainsFunc(name, unicode.IsLetter)
		if name != "" && !isRowNumber && !joinsTwo(name) {
			return name
		}
	}
	return ""
}

func joinsTwo(word string) bool { return word == "and" || word == "or" || word == "&" || word == "和" }

// unwrapped takes off brackets that hold the whole of a name.
func unwrapped(name string) string {
	for _, pair := range [][2]string{{"(", ")"}, {"（", "）"}, {"[", "]"}, {"【", "】"}} {
		rest, opens := strings.CutPrefix(name, pair[0])
		if inner, after, closes := strings.Cut(rest, pair[1]); opens && closes && after == "" {
			return inner
		}
	}
	return name
}
