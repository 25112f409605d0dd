package judge

import (
	"fmt"
	"slices"
	"testing"
)

func TestAmongManyKeywordsTheSameAreFoundAsAmongFew(t *testing.T) {
	var few []Keyword
	for _, word := range []string{"battery", "city", "AI", "GPT-5", "关税", "税", "/v\\d+/", "ev + charger", "absent"} {
		few = append(few, Keyword{word, 1})
	}
	many := slices.Clone(few)
	for n := range indexFrom {
		many = append(many, Keyword{fmt.Sprint("filler", n), 1})
	}
	const text = "Batteries in cities: ＡＩ, GPT 5 and v12 加征关税 on EV chargers"
	for _, keywords := range [][]Keyword{few, many} {
		k, _ := NewKeywords(KeywordRules{Keywords: keywords})
		if found := k.Match(text).Found; !slices.Equal(found, few[:len(few)-1]) {
			t.Errorf("among %d: %v", len(keywords), found)
		}
	}
}
