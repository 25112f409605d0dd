package judge

import (
	"regexp"
	"strings"
	"testing"
)

// FuzzKeywords wants a keyword to be found alike alone and through the index, and a pattern wherever it plainly matches.
func FuzzKeywords(f *testing.F) {
	f.Add(`/(rain|hail){1,2}\d+|[Ss]un/`, "RAİN12 and ſun", false)
	f.Add("battery + GPT-5", "Batteries for ＧＰＴ 5", false)
	f.Add("关税", "加征關稅，关税", true)
	var fillers []Keyword
	for n := range indexFrom {
		fillers = append(fillers, Keyword{strings.Repeat("ж", n+1), 1})
	}
	f.Fuzz(func(t *testing.T, word, text string, matchCase bool) {
		alone, problems := NewKeywords(KeywordRules{Keywords: []Keyword{{word, 1}}, MatchCase: matchCase})
		if len(problems) > 0 {
			return
		}
		found := len(alone.Match(text).Found) > 0
		among, _ := NewKeywords(KeywordRules{Keywords: append([]Keyword{{word, 1}}, fillers...), MatchCase: matchCase})
		if all := among.Match(text).Found; found != (len(all) > 0 && all[0].Word == word) {
			t.Errorf("found alone: %t; among many: %v", found, all)
		}
		if isPattern(word) && !strings.Contains(word, "/ + ") && text != "" {
			flags := map[bool]string{false: "(?i)"}[matchCase]
			if regexp.MustCompile(flags+word[1:len(word)-1]).MatchString(text) && !found {
				t.Error("the pattern matches, and is not found")
			}
		}
	})
}
