package judge_test

import (
	"testing"

	"plfm-radar/internal/signal/judge"
)

func TestAKeywordMatchesItsModelsAndPlurals(t *testing.T) {
	for word, c := range map[string]struct{ in, notIn []string }{
		"pixel":      {[]string{"Pixel9发布", "新款ＰＩＸＥＬ９", "2026Pixel", "PixelFold", "two Pixels"}, []string{"pixelated", "megapixel"}},
		"pixel 9":    {[]string{"Pixel9a", "Pixel-9 review"}, []string{"Pixel 90"}},
		"rtx5090":    {[]string{"RTX 5090D"}, []string{"RTX 50900"}},
		"小米 15":      {[]string{"小米15发布", "小米 15 发布"}, []string{"小米150"}},
		"ai芯片":       {[]string{"国产 AI 芯片"}, []string{"Thai 芯片"}},
		"5090":       {[]string{"RTX5090"}, []string{"15090"}},
		"mac":        {[]string{"MacBook", "Macs", "İzmir mac"}, []string{"machine", "MACHINE", "sumac"}},
		"ev":         {[]string{"cheap EVs"}, []string{"every", "evs"}},
		"battery":    {[]string{"Batteries recalled"}, nil},
		"tax":        {[]string{"new taxes"}, []string{"taxi"}},
		"new":        {nil, []string{"news"}},
		"a4":         {[]string{"A4纸"}, []string{"a 4-day week"}},
		"/\\bv \\d/": {[]string{"v 2"}, nil},
	} {
		keywords, _ := judge.NewKeywords(judge.KeywordRules{Keywords: []judge.Keyword{{Word: word, Weight: 1}}})
		for want, texts := range [][]string{c.notIn, c.in} {
			for _, text := range texts {
				if got := len(keywords.Match(text).Found); got != want {
					t.Errorf("%q is found %d times in %q", word, got, text)
				}
			}
		}
	}
}
