package judge

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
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

func TestCluesHideNoMatchOfAPattern(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	some := func(most int, pieces ...string) string {
		var text strings.Builder
		for range 1 + chance.IntN(most) {
			text.WriteString(pieces[chance.IntN(len(pieces))])
		}
		return text.String()
	}
	var keywords []Keyword
	for range 200 {
		source := some(3, "rain", "Snow", "(rain|hail)", "(?:snow)?", "(?:rain|)", "(hail){0,2}", "(kiss){1,2}", `\d+`, `\b`, "[Ss]un", "暴雨，", "οδος", "|x")
		keywords = append(keywords, Keyword{"/" + source + "/", 1})
	}
	for _, matchCase := range []bool{false, true} {
		k, _ := NewKeywords(KeywordRules{Keywords: keywords, MatchCase: matchCase})
		flags := map[bool]string{false: "(?i)"}[matchCase]
		var plainly []*regexp.Regexp
		for _, keyword := range k.Keywords {
			plainly = append(plainly, regexp.MustCompile(flags+strings.Trim(keyword.Word, "/")))
		}
		for range 200 {
			text := some(6, "rain", "RAİN", "Snow", "ｈａｉｌ", "\u212aiſs", "12", " ", "Sun", "暴雨，", "ΟΔΟΣ", "\xff")
			var want []Keyword
			for i, re := range plainly {
				if re.MatchString(text) || re.MatchString(k.fold(text)) {
					want = append(want, k.Keywords[i])
				}
			}
			if got := k.Match(text).Found; !slices.Equal(got, want) {
				t.Fatalf("%q holds %v, want %v", text, got, want)
			}
		}
	}
}

func BenchmarkFiveThousandPatterns(b *testing.B) {
	var keywords []Keyword
	for n := range 5000 {
		keywords = append(keywords, Keyword{fmt.Sprintf(`/\b(model|type) ?%x-series\d+/`, n*7919), 1})
	}
	k, _ := NewKeywords(KeywordRules{Keywords: keywords})
	text := strings.Repeat("The new model has a larger battery, and ships in 3 weeks. ", 30) + "Type 1eef-series2"
	for b.Loop() {
		if found := k.Match(text).Found; len(found) != 1 {
			b.Fatal(found)
		}
	}
}

func TestKeywordsSeeARowsOtherColumns(t *testing.T) {
	var row radar.Fields
	for _, field := range []string{"id=7", "title=Lot 4", "buyer=Harbour Board", "author=Ann", "file=https://town.example/a.pdf", "content=Dredging"} {
		name, text, _ := strings.Cut(field, "=")
		row.Set(name, radar.Text(text))
	}
	if got := Text(row); got != "Lot 4\nDredging\nHarbour Board" {
		t.Errorf("got %q", got)
	}
}
