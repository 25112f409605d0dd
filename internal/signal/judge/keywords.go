package judge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/clue"
)

// Keyword is a word, a /pattern/, or several of them joined by " + " that must occur together.
type Keyword struct {
	Word   string
	Weight float64
}

// KeywordRules are a group's keywords as the user wrote them.
type KeywordRules struct {
	Keywords []Keyword
	// Weighted is false for a plain list, whose weights are all 1.
	Weighted  bool
	Exclude   []string
	MatchCase bool
	// Threshold replaces the moving one if it is above zero.
	Threshold float64
}

// Keywords scores text.
type Keywords struct {
	KeywordRules
	wanted, excluded           []term
	wantedIndex, excludedIndex *termIndex
	// texts is nil, except in what Sharing returns.
	texts Texts
}

// term matches if all its parts do.
type term []part

type part struct {
	// word has no space between a name and its number.
	word    string
	pattern *pattern
}

// NewKeywords compiles a group's keywords.
func NewKeywords(rules KeywordRules) (*Keywords, radar.Problems) {
	k := &Keywords{KeywordRules: rules}
	k.Keywords = nil
	var problems radar.Problems
	seen := map[string]bool{}
	for i, keyword := range rules.Keywords {
		at := radar.At("keywords", strconv.Itoa(i))
		if rules.Weighted {
			at[1] = keyword.Word
		}
		compiled := k.compile(keyword.Word, at, &problems)
		// "AI" and "ai" are one keyword, and it counts once.
		identity := keyword.Word
		if !slices.ContainsFunc(compiled, func(p part) bool { return p.pattern != nil }) { // \d is not \D
			identity = k.fold(identity)
		}
		if !seen[identity] {
			seen[identity] = true
			k.Keywords, k.wanted = append(k.Keywords, keyword), append(k.wanted, compiled)
		}
	}
	for i, word := range rules.Exclude {
		k.excluded = append(k.excluded, k.compile(word, radar.At("exclude", strconv.Itoa(i)), &problems))
	}
	k.wantedIndex = indexTerms(k.wanted)
	k.excludedIndex = indexTerms(k.excluded)
	return k, problems
}

func isPattern(s string) bool { return len(s) > 2 && s[0] == '/' && s[len(s)-1] == '/' }

func (k *Keywords) compile(keyword string, at []string, problems *radar.Problems) (t term) {
	pieces := strings.Split(keyword, " + ")
	if isPattern(keyword) && !strings.Contains(keyword, "/ + ") {
		pieces = []string{keyword}
	}
	for _, piece := range pieces {
		switch piece = strings.TrimSpace(piece); {
		case piece == "":
			problems.Add(at, "keyword %q is empty, or has nothing on one side of its +", "关键词 %q 是空的，或 + 的一侧没有内容", keyword)
		case isPattern(piece):
			compiled, err := newPattern(piece[1:len(piece)-1], k.MatchCase)
			if err != nil {
				problems.Add(at, "bad pattern %s: %v", "正则表达式 %s 的写法有误：%v", piece, err)
				continue
			}
			t = append(t, part{pattern: compiled})
		default:
			t = append(t, part{word: closeUp(k.fold(strings.Join(strings.Fields(piece), " ")))})
		}
	}
	return t
}

// typed undoes what publishers print in place of the letters, apostrophe and hyphen that people type.
func typed(s string) string {
	s = norm.NFC.String(width.Fold.String(s))
	s = strings.ReplaceAll(s, "’", "'")
	s = strings.ReplaceAll(s, "\u2010", "-")
	return strings.ReplaceAll(s, "\u2011", "-")
}

func (k *Keywords) fold(s string) string { return k.foldCase(typed(s)) }

func (k *Keywords) foldCase(s string) string {
	if k.MatchCase {
		return s
	}
	return strings.ToLower(s)
}

// Scores reports whether there are keywords to score by, and not only words to exclude.
func (k *Keywords) Scores() bool { return k != nil && len(k.wanted) > 0 }

// Excluded returns the first `exclude` word that an item holds, if any.
func (k *Keywords) Excluded(item radar.Fields) string {
	if k == nil || len(k.excluded) == 0 {
		return ""
	}
	return k.Match(Text(item)).Excluded
}

// Match is what was found in one text.
type Match struct {
	Score float64
	// Found has the heaviest keyword first.
	Found []Keyword
	// Excluded is the first `exclude` word found; the score is then 0.
	Excluded string
	// Files names the attachments in which something was found.
	Files []string
}

// searched is a text in the forms that words and patterns are looked for in.
type searched struct {
	words wording
	// A pattern is tried on both, since it may spell Chinese punctuation, which folding would have changed.
	written, folded string
	caseless        func() string
}

// Texts holds those of one item or event once they are ready to be searched, which costs more than most searches.
type Texts map[textKey]*searched

type textKey struct {
	text      string
	matchCase bool
}

// Sharing returns the keywords as ones that get a text ready only if no other group's have.
func (k *Keywords) Sharing(texts Texts) *Keywords {
	sharing := *k
	sharing.texts = texts
	return &sharing
}

func (k *Keywords) search(text string) *searched {
	if k.texts == nil {
		return k.prepare(text)
	}
	key := textKey{text, k.MatchCase}
	if k.texts[key] == nil {
		k.texts[key] = k.prepare(text)
	}
	return k.texts[key]
}

func (k *Keywords) prepare(text string) *searched {
	plain := typed(text)
	folded := k.foldCase(plain)
	words := wording{cased: closeUp(plain), folded: folded}
	if len(words.cased) != len(plain) {
		words.folded = k.foldCase(words.cased)
	}
	return &searched{words: words, written: text, folded: folded, caseless: sync.OnceValue(func() string {
		if plain == text {
			return clue.Caseless(text)
		}
		return clue.Caseless(text + "\n" + plain)
	})}
}

func (s *searched) has(p part) bool {
	if p.pattern == nil {
		return s.words.has(p.word)
	}
	if !p.pattern.clues.Allow(s.caseless()) {
		return false
	}
	re := p.pattern.compiled()
	return re.MatchString(s.folded) || s.written != s.folded && re.MatchString(s.written)
}

func (s *searched) holds(t term) bool {
	return !slices.ContainsFunc(t, func(p part) bool { return !s.has(p) })
}

// FirstMentions returns what tells, of one stretch of text after another, whether
// it is the first to hold some word or pattern of the groups' keywords and exclusions.
func (s *Scan) FirstMentions() func(stretch string) bool {
	var unseen map[*Keywords][]part
	return func(stretch string) (first bool) {
		if unseen == nil { // only now, since most events have no long text
			unseen = s.keywordParts()
		}
		texts := Texts{}
		for k, parts := range unseen {
			unseen[k] = slices.DeleteFunc(parts, k.Sharing(texts).search(stretch).has)
			first = first || len(unseen[k]) < len(parts)
		}
		return first
	}
}

func (s *Scan) keywordParts() map[*Keywords][]part {
	parts := map[*Keywords][]part{}
	for _, group := range s.Groups {
		if k := group.Keywords; k != nil {
			parts[k] = slices.Concat(slices.Concat(k.wanted, k.excluded)...)
		}
	}
	return parts
}

// Match scores a text, counting each keyword once.
func (k *Keywords) Match(text string) (m Match) {
	in := k.search(text)
	for i, t := range k.excludedIndex.candidates(k.excluded, in) {
		if in.holds(t) {
			return Match{Excluded: k.Exclude[i]}
		}
	}
	for i, t := range k.wantedIndex.candidates(k.wanted, in) {
		if in.holds(t) {
			m.Score += k.Keywords[i].Weight
			m.Found = append(m.Found, k.Keywords[i])
		}
	}
	slices.SortStableFunc(m.Found, func(a, b Keyword) int { return cmp.Compare(b.Weight, a.Weight) })
	return m
}

// MatchItem scores an item with its attachments. An `exclude` word in one of them rules out that file alone,
// since a long document mentions all sorts of things.
func (k *Keywords) MatchItem(item radar.Fields) Match {
	texts := []string{Text(item)}
	own := k.Match(texts[0])
	if own.Excluded != "" {
		return own
	}
	var matching []string
	var ruledOut Match
	for _, file := range item.Attachments() {
		text := file.Name + "\n" + file.Text
		m := k.Match(text)
		if m.Excluded != "" {
			ruledOut = Match{Excluded: m.Excluded, Files: []string{file.Name}}
			continue
		}
		texts = append(texts, text)
		if len(m.Found) > 0 {
			matching = append(matching, file.Name)
		}
	}
	all := own
	if len(texts) > 1 {
		wanted := *k
		wanted.excluded = nil
		all = wanted.Match(strings.Join(texts, "\n"))
	}
	if len(all.Found) == 0 && k.Scores() {
		return ruledOut
	}
	all.Files = matching
	return all
}

// notColumns are the fields that are read by themselves, or say nothing of what an item is about.
var notColumns = []string{
	radar.FieldTitle, radar.FieldContent, radar.FieldSummary, radar.FieldID, radar.FieldURL, radar.FieldPublished, radar.FieldCurrency, "author",
}

// Text is what is scored of an item: its title, its body and its other columns of words, such as a tender's buyer.
func Text(item radar.Fields) string {
	body := item.Get(radar.FieldContent)
	if body.IsNull() {
		body = item.Get(radar.FieldSummary)
	}
	lines := []string{item.Get(radar.FieldTitle).String(), body.String()}
	for _, column := range item {
		if column.Value.Kind() != radar.TextValue || slices.Contains(notColumns, column.Name) {
			continue
		}
		if text := column.Value.String(); !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}
