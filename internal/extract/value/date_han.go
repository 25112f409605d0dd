package value

import (
	"strconv"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

// A weekday is matched so that its numeral stays out of the time after it: 周三十点.
var hanNumeral = lazy.Regexp(`(?:星期|礼拜|禮拜|[周週])[一二三四五六]|一昨日|` +
	`[〇○零一二两兩三四五六七八九十廿]+[个個多]?(?:[年月日号號时時点點分秒天周週]|小[时時]|星期|礼拜|钟头|半)`)

// arabicDigits respells the Chinese numerals of dates and times: 二〇二六年三月, 十五分钟.
func arabicDigits(s string) string {
	if !strings.ContainsFunc(s, isHan) {
		return s
	}
	return hanNumeral().ReplaceAllStringFunc(s, func(word string) string {
		rest := strings.TrimLeftFunc(word, func(r rune) bool { return hanDigit(r) >= 0 })
		if rest == word || word == "一昨日" || len(word)-len(rest) > 4*len("二") {
			return word
		}
		n, afterTen := 0, false
		for _, r := range word[:len(word)-len(rest)] {
			switch digit := hanDigit(r); {
			case digit >= 10:
				n, afterTen = max(n, 1)*digit, true
			case afterTen:
				n += digit
			default:
				n = n*10 + digit
			}
		}
		return strconv.Itoa(n) + rest
	})
}

// hanDigit returns -1 for any other character.
func hanDigit(r rune) int {
	switch r {
	case '〇', '○':
		return 0
	case '两', '兩':
		return 2
	case '廿':
		return 20
	}
	if i := strings.IndexRune("零一二三四五六七八九十", r); i >= 0 {
		return i / len("一")
	}
	return -1
}
