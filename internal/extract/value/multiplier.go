package value

import (
	"strings"

	"github.com/shopspring/decimal"
)

// Measures that begin like a multiplier.
const kiloUnits wordList = "千克|千米|千瓦|千卡|千焦|千帕|千伏|千赫|千字节|百分"

// Things counted in millions, after which a small m is not metres or minutes.
const audiences wordList = "views|followers|subscribers|likes|users|downloads|plays|people|members|reads|sold"

// multiplier reads a word such as 万, k or million at the start of s, and
// returns its power of ten and its length. money says that a currency came before.
func multiplier(s string, money bool) (power int32, size int) {
	rest := skipSpace(s)
	if power, n := hanMultiplier(rest); n > 0 {
		return power, len(s) - len(rest) + n
	}
	after := strings.TrimLeftFunc(rest, isAlpha)
	word := rest[:len(rest)-len(after)]
	spaced := len(rest) < len(s)
	if len(word) == 1 && (spaced && money || isDigit(firstRune(after)) || strings.HasPrefix(after, "/") && !money) {
		return 0, 0 // a size after a price, a model number, or a rate such as m/s
	}
	if power = wordPower(word, after, money); power == 0 {
		return 0, 0
	}
	if len(word) > 1 {
		after = strings.TrimPrefix(after, ".")
	}
	return power, len(s) - len(after)
}

func wordPower(word, after string, money bool) int32 {
	switch word {
	case "":
		return 0
	case "w":
		return 4 // 万, as typed
	case "W":
		if money || strings.HasPrefix(after, "+") {
			return 4
		}
	case "M":
		return 6
	case "m":
		if money || audiences.starts(lower(skipSpace(after))) {
			return 6
		}
	case "B":
		return 9
	}
	switch lower(word) {
	case "k", "thousand", "tsd", "tys", "тыс":
		return 3
	case "lakh", "lakhs":
		return 5
	case "million", "millions", "millionen", "millones", "milioni", "mio", "mln", "mn", "млн":
		return 6
	case "crore", "crores":
		return 7
	case "billion", "bn", "milliard", "milliards", "milliarden", "mrd", "mld", "млрд":
		return 9
	}
	return 0
}

// hanMultiplier reads 万 and its kin, and products of two such as 千万 and 万亿.
func hanMultiplier(s string) (power int32, size int) {
	if !isHan(firstRune(s)) && hanPower(firstRune(s)) == 0 || kiloUnits.starts(s) {
		return 0, 0
	}
	for _, r := range s {
		p := hanPower(r)
		if p <= power {
			break
		}
		power, size = power+p, size+len(string(r))
	}
	return power, size
}

func hanPower(r rune) int32 {
	switch r {
	case '百':
		return 2
	case '千', '천':
		return 3
	case '万', '萬', '만':
		return 4
	case '亿', '億', '억':
		return 8
	}
	return 0
}

// scale applies the multiplier at s[end:], if any, to d, and adds the smaller
// parts of 1亿2000万, 1万2千 and 1万2. It returns where the quantity ends.
func scale(d decimal.Decimal, s string, end int, money bool) (decimal.Decimal, int) {
	power, size := multiplier(s[end:], money)
	d, end = d.Shift(power), end+size
	for power > 0 && hanPower(lastRune(s[:end])) > 0 {
		digits := countDigits(s[end:])
		if digits == 0 || digits > 4 {
			break
		}
		part, _ := toDecimal(s[end:end+digits], "")
		next, size := hanMultiplier(s[end+digits:])
		if size == 0 && digits == 1 {
			next = power - 1
		}
		if next+int32(digits) > power {
			break
		}
		d, end, power = d.Add(part.Shift(next)), end+digits+size, next
	}
	return d, end
}
