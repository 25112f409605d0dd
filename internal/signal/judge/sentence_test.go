package judge

import (
	"strings"
	"testing"
)

func TestSentence(t *testing.T) {
	k, _ := NewKeywords(KeywordRules{Keywords: []Keyword{{"mac", 1}, {"tax + rate", 1}, {"补贴", 1}}})
	for _, c := range []struct{ text, tag, want string }{
		{"The machine runs. A Mac costs 1.5 more! It is new.", "mac", "A Mac costs 1.5 more!"},
		{"The tax is due.\nIts rate and the tax base fall", "tax + rate", "Its rate and the tax base fall"},
		{"A Mac. The tax is due. So is the rate.", "tax + rate", "The tax is due."},
		{"补贴通知\n各单位：“补贴下月发放。”特此通知。", "补贴", "各单位：“补贴下月发放。”"},
		{strings.Repeat("甲", 500) + "补贴" + strings.Repeat("乙", 500), "补贴", "…" + strings.Repeat("甲", 98) + "补贴" + strings.Repeat("乙", 60) + "…"},
		{"Nothing here.", "mac", ""},
	} {
		if got := k.Sentence(c.text, "补贴通知", []string{c.tag}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
