package importer

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
)

// keywordBlock is one of TrendRadar's word groups, in the radar's spelling.
type keywordBlock struct {
	Entry
	wanted, excluded []string
	required         []string
	// lostRequired and lostWanted are set if such a word was left out.
	lostRequired, lostWanted bool
}

var (
	keywordSign = lazy.Regexp(`(?mi)^\s*(?:\[(?:WORD_GROUPS|GLOBAL_FILTER)\]|[+!＋！][^\s+!].*|[@＠]\d+|/.+/[a-z]*(?: *=>.*)?|[^=(){}\n]+ => [^=(){}\n]+)[ \t]*$`)
	// An input method makes these of the signs; taken for a word, ！广告 would ask for what it is meant to keep out.
	leadingSign   = lazy.Regexp(`^[＋！＠]`)
	plainBrackets = strings.NewReplacer("【", "[", "】", "]")
	notAfter      = lazy.Regexp(`(^|[|(]|\(\?:)\(\?<!\[([^\]^]+)\]\)`)
	notBefore     = lazy.Regexp(`\(\?!\[([^\]^]+)\]\)($|[|)])`)
	// latinEdge is a word that TrendRadar finds inside longer ones, as GPT in ChatGPT. One of two letters would be in most bodies.
	latinEdge   = lazy.Regexp(`^[A-Za-z]{3}|[A-Za-z]{3}$`)
	escapedRune = lazy.Regexp(`\\u([0-9a-fA-F]{4})`)
)

// readKeywords reads a frequency_words.txt, in which blank lines part the word groups.
func readKeywords(c *contents, text string) error {
	var block *keywordBlock
	global := false
	for number, line := range lines(text + "\n\n") {
		line = leadingSign().ReplaceAllStringFunc(line, width.Fold.String)
		section := strings.ToUpper(plainBrackets.Replace(line))
		if section == "[GLOBAL_FILTER]" || section == "[WORD_GROUPS]" {
			global, line = section == "[GLOBAL_FILTER]", ""
		}
		switch {
		case c.full():
			return nil
		case line == "" && block != nil:
			block.finish()
			block = nil
		case line != "" && block == nil:
			block = &keywordBlock{Entry: Entry{Kind: KindKeywords, Status: Added, Line: number}}
			if c.keywords = append(c.keywords, block); !global && strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
				block.Name = describe.Clip(line[1:len(line)-1], maxName)
				continue
			}
			fallthrough
		case line != "":
			block.read(line, global)
		}
	}
	c.whole.note("keywords are looked for in an item's body too, and one of one or two Latin letters matches only as a whole word",
		"关键词也会在正文中查找；只有一两个拉丁字母的词按整词匹配")
	return nil
}

func (b *keywordBlock) read(line string, global bool) {
	if strings.HasPrefix(line, "@") && strings.Trim(line[1:], "0123456789 ") == "" {
		b.leaveOut(line, radar.Say("the radar shows every match", "雷达会显示全部匹配项"))
		return
	}
	word, label, _ := strings.Cut(line, "=>")
	b.Name = cmp.Or(b.Name, describe.Clip(cmp.Or(clean(label), clean(word)), 40))
	into := &b.wanted
	switch {
	case global:
		into, word = &b.excluded, strings.TrimPrefix(word, "!")
	case line[0] == '!':
		into, word = &b.excluded, word[1:]
		b.note("its ! words exclude an item whichever keyword it matches, as in TrendRadar itself", "与 TrendRadar 的实际行为一致，! 词对所有关键词生效")
	case line[0] == '+':
		into, word = &b.required, word[1:]
	}
	keyword := spellKeyword(clean(word))
	if into != &b.excluded && keyword == clean(word) && latinEdge().MatchString(keyword) {
		keyword = "/" + regexp.QuoteMeta(keyword) + "/"
	}
	if _, problems := judge.NewKeywords(judge.KeywordRules{Exclude: []string{keyword}}); len(problems) > 0 {
		b.leaveOut(line, problems[0].Phrase)
		b.lostRequired, b.lostWanted = b.lostRequired || into == &b.required, b.lostWanted || into == &b.wanted
		return
	}
	*into = append(*into, keyword)
}

// spellKeyword rewrites what Python's patterns have and Go's lack, and keeps " + " from joining two words.
func spellKeyword(word string) string {
	pattern := regexp.QuoteMeta(word)
	if m := slashed().FindStringSubmatch(word); m != nil {
		pattern = notAfter().ReplaceAllString(m[1], `${1}(?:^|[^${2}])`)
		pattern = notBefore().ReplaceAllString(pattern, `(?:[^${1}]|$$)${2}`)
		pattern = escapedRune().ReplaceAllString(pattern, `\x{${1}}`)
	} else if !strings.Contains(" "+word+" ", " + ") {
		return word
	}
	return "/" + strings.ReplaceAll(pattern, " + ", ` +\x20`) + "/"
}

// finish joins the required words to each of the others.
func (b *keywordBlock) finish() {
	const maxRequired = 20
	switch required := strings.Join(b.required, " + "); {
	case b.lostRequired || b.lostWanted && len(b.wanted) == 0 && required != "":
		b.refuse(radar.Say("without what is left out, it would match too much", "缺少未导入的部分，它会匹配过多内容"))
	case len(b.required) > maxRequired:
		b.refuse(radar.Say("it has more than the limit of %d + words", "其中的 + 词超过 %d 个的上限", maxRequired))
	case len(b.wanted)+len(b.required)+len(b.excluded) == 0:
		b.refuse(radar.Say("it has no word that can be carried over", "没有可导入的词"))
	case required != "" && len(b.wanted) == 0:
		b.wanted = []string{required}
	case required != "":
		for i := range b.wanted {
			b.wanted[i] += " + " + required
		}
	}
}
