package story

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar/lazy"
)

const (
	// decisive is how many differences make two ample texts different news: one
	// may be a corrected figure. In a shorter text any difference is the news.
	decisive = 2
	// maxSwap is the most tokens that a name can take.
	maxSwap = 10
	// minContext is the weight of the words that show two facts to be in the same position.
	minContext = 6 * glyphWeight
	// maxChecks bounds the work on texts with a great many differences.
	maxChecks = 24
)

// factsDiffer reports whether the bodies fill one template with other figures, dates or names.
func (p pair) factsDiffer() bool {
	allowed := decisive - 1
	if p.shared < ample {
		allowed = 0
	}
	allowed -= p.changedFacts()
	return allowed < 0 || p.changedNames() > allowed
}

// changedFacts counts, up to decisive, the numbers and dates that differ in the same position.
func (p pair) changedFacts() (count int) {
	a, b := p.short.body, p.long.body
	checks := 0
	for k, r := range p.runs {
		if !p.placed(k) {
			continue
		}
		n := r.n
		if r.short+n < len(a.tokens) || r.long+n < len(b.tokens) {
			n-- // a number that ends a run may begin another sentence, or be cut short
		}
		for i := range n {
			x, y := a.tokens[r.short+i], b.tokens[r.long+i]
			if x.hash == y.hash {
				continue
			}
			switch checks++; {
			case checks > maxChecks:
				return decisive
			case a.inStamp(r.short+i) || b.inStamp(r.long+i):
			case a.inDate(x) || p.short.title.holds(x) && p.long.title.holds(y):
				return decisive
			default:
				if count++; count == decisive {
					return count
				}
			}
		}
	}
	return count
}

// placed reports whether run k is one position in both texts, and not a chance
// likeness such as any two dates have.
func (p pair) placed(k int) bool {
	r, context := p.runs[k], 0
	for _, t := range p.short.body.tokens[r.short : r.short+r.n] {
		if !t.isFact() {
			context += t.weight()
		}
	}
	_, _, follows := p.gapBefore(k)
	return context >= minContext || follows
}

// gapBefore returns what each text has between run k and the run before it (or
// its start), if both are few tokens.
func (p pair) gapBefore(k int) (short, long gap, ok bool) {
	var last run
	if k > 0 {
		last = p.runs[k-1]
	}
	short = gap{p.short, last.short + last.n, p.runs[k].short}
	long = gap{p.long, last.long + last.n, p.runs[k].long}
	return short, long, short.size() <= maxSwap && long.size() >= 0 && long.size() <= maxSwap
}

// changedNames counts the places where each text names something that the other never does.
func (p pair) changedNames() (count int) {
	var seen []string
	var inShort, inLong []uint64
	for k := range p.runs {
		x, y, ok := p.gapBefore(k)
		// What stands before a short shared text may be the story, and the rest a footer.
		openings := k == 0 && p.shared < ample
		if !ok && !openings || x.size() == 0 || y.size() == 0 {
			continue
		}
		if inShort == nil {
			inShort = append(terms(p.short.body.tokens), p.short.title.terms...)
			inLong = append(terms(p.long.body.tokens), p.long.title.terms...)
		}
		onlyX, onlyY := x.termsNotIn(inLong), y.termsNotIn(inShort)
		if len(onlyX) == 0 || len(onlyY) == 0 {
			continue
		}
		swap := x.String() + "\n" + y.String()
		switch {
		case p.short.title.holdsAny(onlyX) && p.long.title.holdsAny(onlyY):
			return decisive
		case !ok || x.inByline() || y.inByline():
		case x.couldBeName() && y.couldBeName() && slices.Contains(seen, swap):
			return decisive
		case x.isName() && y.isName():
			count++
		}
		if seen = append(seen, swap); count == decisive || len(seen) == maxChecks {
			break
		}
	}
	return count
}

// gap is the tokens of one body between two runs.
type gap struct {
	of       *Print
	from, to int
}

func (g gap) size() int       { return g.to - g.from }
func (g gap) tokens() []token { return g.of.body.tokens[g.from:g.to] }

func (g gap) String() string {
	body := g.of.body
	return body.source[body.tokens[g.from].from:body.tokens[g.to-1].to]
}

// termsNotIn returns the gap's terms that others lacks. A single character is
// read with its neighbours: 湖南 and 湖北 differ in one.
func (g gap) termsNotIn(others []uint64) []uint64 {
	tokens := g.tokens()
	if len(tokens) == 1 && tokens[0].kind == glyph {
		tokens = g.of.body.tokens[max(g.from-1, 0) : g.to+1]
	}
	return slices.DeleteFunc(terms(tokens), func(term uint64) bool { return slices.Contains(others, term) })
}

// couldBeName accepts capitalised words, and two or more characters.
func (g gap) couldBeName() bool {
	for _, t := range g.tokens() {
		first, _ := utf8.DecodeRuneInString(g.of.body.source[t.from:])
		if t.kind == figure || t.kind == word && !unicode.IsUpper(first) {
			return false
		}
	}
	return g.size() > 1 || g.tokens()[0].kind == word
}

var (
	nameSuffix = lazy.Regexp(`^\p{Han}{0,4}?(?:[省县镇]|市[^场民值]|区[^域别块]|公司|集团|股份|银行|大学|学院|中学|小学|医院)`)
	pronoun    = lazy.Regexp(`[本该我全此这]$`)
	midPhrase  = lazy.Regexp(`[\pL,] $`)
)

// isName accepts capitals inside a sentence, and what comes before 市, 公司 and the like.
func (g gap) isName() bool {
	body, first, last := g.of.body, g.tokens()[0], g.tokens()[g.size()-1]
	if last.kind == word {
		return g.couldBeName() && midPhrase().MatchString(body.before(first))
	}
	return nameSuffix().MatchString(body.after(last)) && !pronoun().MatchString(g.String())
}

var (
	bylineBefore = lazy.Regexp(`(?:记者|编辑|责编|作者|通讯员|实习生|来源|摄影|[文图]/)[^。,)]{0,10}$|` +
		`(?:^by|(?:reporting|editing|writing|written|posted|photo) by|source:|credit:)[^.]{0,30}$`)
	bylineAfter = lazy.Regexp(`^\p{Han}{0,3}(?:[报网社]讯|记者|报道|消息)`)
)

// inByline reports whether the gap names who wrote or carried the story.
func (g gap) inByline() bool {
	body, last := g.of.body, g.tokens()[g.size()-1]
	return bylineBefore().MatchString(body.before(last)) || bylineAfter().MatchString(body.after(last)) || body.inStamp(g.to-1)
}

// stampPart is a piece of a written date or time.
const stampPart = `(?:[\d\s年月日时分秒,.:/-]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*|[ap]\.?m\b|\b(?:at|on|utc|gmt|[ecp][sd]?t)\b)`

var (
	stampBefore = lazy.Regexp(`(?:(?:发布|发表|更新)(?:时间|日期|于)|(?:阅读|浏览|点击|评论)(?:量|数|次数)?:|` +
		`来源:[^。,]{1,12}|\b(?:published|updated|posted|copyright)|^by [^.]{3,30})` + stampPart + `*$`)
	stampAfter = lazy.Regexp(`^` + stampPart +
		`*(?:(?:专?电|讯)(?:[^力信网视话影子池动商]|$)|消息|报道|来源|作者|版\)|min(?:ute)? read|views\b|comments\b)`)
	// "LONDON, March 5 (Reuters) -", "March 5, 2026 /PRNewswire/ --"
	datelineAfter = lazy.Regexp(`^` + stampPart + `*(?:\([a-z .]+\)|[a-z]*newswire|[—–|]|-- |- )`)
	timestamp     = lazy.Regexp(`^\d{4}[-/年]\d\d?[-/月]\d\d?日? ?\d\d:\d\d(?::\d\d)? `)
	dateBefore    = lazy.Regexp(`(?:周|星期|\d{4}[-/](?:\d\d?[-/])?|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? )$`)
	dateAfter     = lazy.Regexp(`^(?:[月日]| (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))`)
)

// inStamp reports whether a token tells when an outlet ran the story, or how often it was read.
// It keeps the answer, which is most of the work of comparing bulletins of one template.
func (t text) inStamp(i int) bool {
	at := &t.tokens[i]
	if !at.stampKnown {
		at.stamp, at.stampKnown = t.readStamp(*at), true
	}
	return at.stamp
}

func (t text) readStamp(at token) bool {
	after := t.after(at)
	early := at.from <= t.tokens[min(opening, len(t.tokens)-1)].from
	return stampAfter().MatchString(after) || stampBefore().MatchString(t.before(at)) ||
		early && (datelineAfter().MatchString(after) || int(at.to) < len(timestamp().FindString(t.source)))
}

func (t text) inDate(at token) bool {
	return at.kind == dayName || dateAfter().MatchString(t.after(at)) || dateBefore().MatchString(t.before(at))
}

// reach is how many bytes around a token are searched for cues.
const reach = 64

func (t text) before(at token) string {
	return strings.ToLower(t.source[max(int(at.from)-reach, 0):at.from])
}

func (t text) after(at token) string {
	return strings.ToLower(t.source[at.to:min(int(at.to)+reach, len(t.source))])
}
