package keyword_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/config/keyword"
)

func TestKeywordsAreReadAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"关税 退税 公积金":                         "关税|退税|公积金",
		"关税\u3000退税、汇率，利率；补贴":               "关税|退税|汇率|利率|补贴",
		"关税/退税 或 汇率":                        "关税|退税|汇率",
		"芯片 OpenAI 小米 15 Ultra 发布":          "芯片|OpenAI|小米 15 Ultra|发布",
		"618 大促":                            "618 大促",
		"duty; levy | toll,fee\tfine":       "duty|levy|toll|fee|fine",
		"duty OR levy / toll":               "duty|levy|toll",
		"trick or treat":                    "trick or treat",
		"deep  learning\r\n- rust\n• go":    "deep learning|rust|go",
		`"deep learning" “edge case” rust`:  "deep learning|edge case|rust",
		"「关税 退税」“甲”“乙” 'a, b'":              "关税 退税|甲|乙|a, b",
		`"deep learning`:                    "deep learning",
		`27" screen, '90s, “十五五”规划`:         `27" screen|'90s|“十五五”规划`,
		"$2,499, 1,000,000,4090,5090":       "$2,499|1,000,000|4090|5090",
		"公积金+上限，公积金 ＋ 下限、公积金+ 比例":           "公积金 + 上限|公积金 + 下限|公积金 + 比例",
		`duty+steel, a AND b, "x y"+z`:      "duty + steel|a + b|x y + z",
		"C++, C++ + jobs, C++20, C#":        "C++|C++ + jobs|C++20|C#",
		"Disney+ price, 1+1, call +86":      "Disney+ price|1+1|call +86",
		"R&D, TCP/IP, A/B测试, /r/golang":     "R&D|TCP/IP|A/B测试|/r/golang",
		`duty -jobs -"for sale" NOT ad`:     "duty|-jobs|-for sale|-ad",
		"关税 -招聘\n－广告":                       "关税|-招聘|-广告",
		"duty AND NOT jobs":                 "duty|-jobs",
		"e-bike, -5%, Paris - Rome":         "e-bike|-5%|Paris - Rome",
		`/a{1,2}|b c/ + d, /第\d+号/: 6`:      `/a{1,2}|b c/ + d|/第\d+号/=6`,
		"融资：５ 合作:2 merger: 8.5 loss: -3":    "融资=5|合作=2|merger=8.5|loss=-3",
		`16:9, Dune: Part Two, "Round: 2"`:  "16:9|Dune: Part Two|Round: 2",
		"1.599,00 €, 19,99 €, €5,50, 15,16": "1.599,00 €|19,99 €|€5,50|15|16",
		"22.04,24.04, #duty #levy, Room #4": "22.04|24.04|#duty|#levy|Room #4",
		" ,，\n":                             "",
	} {
		reading, err := keyword.Read(typed)
		var got []string
		for _, k := range reading.Wanted {
			got = append(got, strings.TrimSuffix(k.Word+"="+k.Weight, "="))
			if back, _ := keyword.Read(keyword.Write(k)); len(back.Wanted) != 1 || back.Wanted[0] != k {
				t.Errorf("%v is written as %s, which reads as %v", k, keyword.Write(k), back)
			}
		}
		for _, word := range reading.Excluded {
			got = append(got, "-"+word)
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%q is read as %q (%v), want %q", typed, got, err, want)
		}
	}
}

func TestAKeywordThatLooksLikeSeveralIsWrittenInQuotes(t *testing.T) {
	for _, word := range []string{"a; b", "-x", "Ctrl+C", `"a b"`, "a OR b", "/a/ b/", "(a", "甲 乙 + a, b"} {
		if written := keyword.Write(keyword.Keyword{Word: word}); !keyword.ReadsAs(written, word) {
			t.Errorf("%s is written as %s", word, written)
		}
	}
}

func TestBracketsThatGroupAreRefused(t *testing.T) {
	for typed, refused := range map[string]bool{"(duty OR levy) AND steel": true, "钢材+（关税、退税）": true, "401(k), (draft)": false} {
		if _, err := keyword.Read(typed); (err != nil) != refused {
			t.Errorf("%s: %v", typed, err)
		}
	}
}
