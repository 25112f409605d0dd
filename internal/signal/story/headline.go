package story

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// MaxHeadline is how many bytes of a title are compared for its topic.
const MaxHeadline = 400

// headline is a title as topics are compared by it. Its tokens hold words by their stems.
type headline struct {
	text
	// wording has the terms as they are written, and terms has them distinct and sorted. readWording leaves that empty.
	wording, terms []term
	// claims and negated are empty until readClaims.
	claims  []claim
	negated []uint64
}

// term is a character, two characters, a word or a number. Its lowest bits are its termKind.
type term uint32

type termKind uint32

const (
	oneGlyph termKind = iota
	twoGlyphs
	oneWord
	oneFigure
)

func newTerm(hash uint64, kind termKind) term { return term(mix(hash))&^3 | term(kind) }
func (t term) kind() termKind                 { return termKind(t & 3) }

func readHeadline(title string) headline {
	h := readWording(title)
	h.terms = slices.Clone(h.wording)
	slices.Sort(h.terms)
	h.terms = slices.Compact(h.terms)
	return h
}

func readWording(title string) headline {
	const longestLabel = len("第一现场丨") // the name of a column
	if end := strings.IndexAny(title[:min(len(title), longestLabel)], "丨｜"); end >= 0 {
		title = strings.TrimLeft(title[end:], "丨｜")
	}
	h := headline{text: stemmed(frames().Replace(title))}
	h.wording = make([]term, 0, 2*len(h.tokens))
	for i, t := range h.tokens {
		switch {
		case h.isFiller(t):
		case t.kind == figure:
			h.wording = append(h.wording, newTerm(t.hash, oneFigure))
		case t.isWord():
			h.wording = append(h.wording, newTerm(sense(t), oneWord))
		default:
			h.wording = append(h.wording, newTerm(t.hash, oneGlyph))
			if next := h.at(i + 1); next.from == t.to && next.isGlyph() && !h.isFiller(next) {
				h.wording = append(h.wording, newTerm(chain(t.hash, next.hash), twoGlyphs))
			}
		}
	}
	return h
}

// stemmed cuts a title into tokens, so that "recalls" and "recalled" are one.
func stemmed(title string) text {
	t := tokenize(fold(title))
	for i, token := range t.tokens {
		if token.kind == word && !stopWords[token.hash] {
			t.tokens[i].hash = hashWord(stem(lowerASCII(t.spelling(token))))
		}
	}
	return t
}

// sense is one hash for the words of one side of a pair of opposites, such as "cut" and "lower".
func sense(t token) uint64 {
	if cue := cues()[t.hash]; cue.question >= whichWay {
		return cue.answer
	}
	return t.hash
}

func stem(word string) string {
	for _, ending := range []string{"'s", "’s", "s", "ing", "ed", "e"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= 3 {
			word = rest
		}
	}
	switch last := len(word) - 1; {
	case last < 3:
		return word
	case word[last] == word[last-1]: // banned, dropping
		return word[:last]
	case word[last] == 'y': // deny, denies
		return word[:last] + "i"
	}
	return word
}

func (t token) isWord() bool  { return t.kind == word || t.kind == dayName }
func (t token) isGlyph() bool { return t.kind == glyph || t.kind == numeral }

func (t text) spelling(of token) string { return t.source[of.from:of.to] }

// at returns a token, or the zero one beyond either end.
func (t text) at(i int) token {
	if i < 0 || i >= len(t.tokens) {
		return token{}
	}
	return t.tokens[i]
}

func (t text) has(hash uint64) bool {
	return slices.ContainsFunc(t.tokens, func(own token) bool { return own.hash == hash })
}

func (t text) isCapital(of token) bool {
	first, _ := utf8.DecodeRuneInString(t.spelling(of))
	return unicode.IsUpper(first)
}

// frames are the words in which question sites, offices and buyers wrap any piece of news.
var frames = sync.OnceValue(func() *strings.Replacer {
	return remover(`如何看待 如何评价 如何理解 如何解读 怎么看待 怎样看待 怎么看 意味着什么 哪些信息值得关注 有哪些 为什么 本场比赛 这场比赛 ` +
		`关于印发 关于开展 关于做好 的通知 的公告 的通告 的公示 ` +
		`采购项目 建设项目 服务项目 工程项目 项目公开招标 项目招标 公开招标 竞争性磋商 竞争性谈判 单一来源 资格预审 招标 询价 采购 ` +
		`中标候选人 中标结果 成交结果 结果公告 公告 公示 征求意见稿 公开征求`)
})

// fillers are to Chinese what stop words are to English.
const fillers = "的了着吗呢吧啊与和及或在被把将已是这那么何"

func (t text) isFiller(of token) bool {
	if of.kind == glyph {
		return strings.Contains(fillers, t.spelling(of))
	}
	return stopWords[of.hash]
}
