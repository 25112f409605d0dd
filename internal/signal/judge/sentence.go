package judge

import (
	"slices"
	"sort"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// A long sentence is cut to this many characters before the end of its match, and after it.
const beforeMatch, afterMatch = 100, 60

var sentence = lazy.Regexp(`(?m).+?(?:[。！？；]+[”’」）]?|[.!?]+["”’)]?\s|$)`)

// Sentence returns the sentence of a text that has most of the keywords in an event's tags, or "" if none has any.
// One that only repeats the title is passed over.
func (k *Keywords) Sentence(text, title string, tags []string) (best string) {
	if k == nil {
		return ""
	}
	// The parts of "a + b" count by themselves, since they may lie in different sentences.
	parts := Keywords{KeywordRules: KeywordRules{MatchCase: k.MatchCase}}
	for i, keyword := range k.Keywords {
		if slices.Contains(tags, keyword.Word) {
			for _, p := range k.wanted[i] {
				parts.Keywords = append(parts.Keywords, keyword)
				parts.wanted = append(parts.wanted, term{p})
			}
		}
	}
	most := 0.0
	for _, candidate := range sentence().FindAllString(text, -1) {
		candidate = strings.TrimSpace(candidate)
		if score := parts.Match(candidate).Score; score > most && !strings.Contains(title, strings.TrimRight(candidate, ".。")) {
			best, most = candidate, score
		}
	}
	return parts.aroundMatch([]rune(best))
}

func (k *Keywords) aroundMatch(text []rune) string {
	if len(text) <= beforeMatch+afterMatch {
		return string(text)
	}
	end := sort.Search(len(text), func(n int) bool { return k.Match(string(text[:n])).Score > 0 })
	from, to := max(end-beforeMatch, 0), min(end+afterMatch, len(text))
	cut := string(text[from:to])
	if from > 0 {
		cut = "…" + cut
	}
	if to < len(text) {
		cut += "…"
	}
	return cut
}

// Searched returns the text of an event in which a keyword is news: an item's body, or the new lines of an edit.
func Searched(e radar.Event) string {
	if e.Field != "" {
		return addedLines(e)
	}
	_, body, _ := strings.Cut(Text(e.New.Object()), "\n")
	return body
}

// IsWord reports whether a keyword can be shown to someone who does not know patterns.
func IsWord(keyword string) bool {
	return !slices.ContainsFunc(strings.Split(keyword, " + "), isPattern)
}
