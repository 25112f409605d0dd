package value

import (
	"cmp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/currency"

	"plfm-radar/internal/radar/lazy"
)

// currencyNames has a line for each meaning: the ISO codes, then the lower-case
// spellings. Of several codes the locale picks its own, else the first; "?" is none.
const currencyNames = `USD,CAD,AUD,NZD,HKD,SGD,TWD,MOP,MXN,ARS,CLP,COP,UYU,DOP,JMD,TTD $ dollar dollars
CNY,JPY ¥
CNY,TWD,HKD,MOP 元 圆 圓 块 塊
?,SEK,NOK,DKK,ISK kr kr. kronor kroner
?,MXN,ARS,CLP,COP,UYU,DOP,PHP peso pesos
?,RSD,KWD,BHD,JOD,DZD,TND,IQD din din. dinar dinara دينار
?,SAR,IRR,QAR,OMR,YER ﷼ ريال ریال
?,AED,MAD dh dhs درهم
? تومان :-
GBP,EGP £
INR,PKR,LKR,NPR,MUR rs rs. ₨ rupee rupees
RUB,BYN р р. руб руб. рубль рубля рублей
RON,MDL lei
USD us$ u$s u$ usd 美元 美金
EUR € eur euro euros евро 欧元 歐元
GBP gbp 英镑 英鎊
CNY cn¥ rmb cny yuan 人民币 人民幣
JPY jp¥ jpy yen 円 日元 日圓 日币 日幣
HKD hk$ hkd 港元 港币 港幣
TWD nt$ ntd 新台币 新台幣 新臺幣 台币 台幣
MOP mop$ 澳门元 澳門元
AUD a$ au$ aud 澳元
CAD c$ ca$ can$ cdn$ 加元
NZD nz$
SGD s$ sg$ 新元 新加坡元
MXN mx$ mex$
ARS ar$
DOP rd$
JMD j$
TTD tt$
BRL r$ reais
PEN s/ s/.
CHF fr. sfr sfr. chf
SEK sek
NOK nok
DKK dkk
PLN zł zl pln złotych
CZK kč czk
HUF ft huf
BGN лв лв.
RSD дин дин. рсд
RUB ₽ rub 卢布
UAH ₴ грн грн.
KZT ₸ тг тенге
TRY ₺ tl
GEL ₾
AMD ֏
AZN ₼
ILS ₪ nis
INR ₹
BDT ৳
KRW ₩ 원 韩元 韓元
VND ₫ đ vnđ vnd
THB ฿ baht บาท 泰铢
IDR rp rp.
MYR rm
PHP ₱
KHR ៛
LAK ₭
MNT ₮
AFN ؋
NGN ₦
GHS ₵
KES ksh
CRC ₡
PYG ₲
AED د.إ
SAR ر.س
EGP ج.م جنيه
KWD kd د.ك
BTC ₿`

const (
	// newerCodes came after the tables of x/text.
	newerCodes wordList = "VES|MRU|SLE|ZWG|XCG|BTC"
	// In running text these are words or brands far more often than currencies.
	wordlikeCodes wordList = "ALL|TOP|CUP|SOS|BOB|AMD"
	// These count in thousandths, so 1.250 is one and a quarter.
	thousandthCodes wordList = "KWD|BHD|OMR|JOD|TND"
	// maxMark is the length in bytes of the longest currency name.
	maxMark = 12
)

// mark is a currency symbol, word or code: the ISO codes that it can mean, with commas between.
type mark string

var marks = sync.OnceValue(func() map[string]mark {
	byName := map[string]mark{}
	for line := range strings.Lines(currencyNames) {
		names := strings.Fields(line)
		for _, name := range names[1:] {
			byName[name] = mark(names[0])
		}
	}
	for query := currency.Query(); query.Next(); {
		byName[query.Unit().String()] = mark(query.Unit().String())
	}
	for code := range strings.SplitSeq(string(newerCodes), "|") {
		byName[code] = mark(code)
	}
	return byName
})

// exact reports whether the mark has one meaning.
func (m mark) exact() bool { return len(m) == 3 }

// code chooses among the mark's meanings, given the text that it stands in.
func (m mark) code(s string, l Locale) string {
	if m == "CNY,JPY" && strings.Contains(s, "円") {
		return "JPY"
	}
	if l.currency != "" && strings.Contains(string(m), l.currency) {
		return l.currency
	}
	first, _, _ := strings.Cut(string(m), ",")
	return strings.TrimPrefix(first, "?")
}

func lookUpMark(name string) mark {
	if m, ok := marks()[name]; ok {
		if wordlikeCodes.has(name) {
			return ""
		}
		return m
	}
	// Shops write both US$ and US $.
	if plain := strings.Replace(lower(name), " $", "$", 1); plain != name {
		return marks()[plain]
	}
	return ""
}

// markAt returns the longest mark that starts at s[i], and where it ends.
func markAt(s string, i int) (mark, int) {
	for end := min(len(s), i+maxMark); end > i; end-- {
		if end < len(s) && !utf8.RuneStart(s[end]) || s[i] == ' ' || splitsWord(s, end) {
			continue
		}
		if m := lookUpMark(s[i:end]); m != "" {
			return m, end
		}
	}
	return "", i
}

// markAfter is markAt past what may stand between an amount and its currency, as in 50,- Kč.
func markAfter(s string, i int) (mark, int) {
	rest := s[i:]
	if strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ".") {
		if dashed := strings.TrimLeft(skipSpace(rest[1:]), "-–—"); len(dashed) < len(skipSpace(rest[1:])) {
			rest = dashed
		}
	}
	if m, end := markAt(s, len(s)-len(skipSpace(rest))); m != "" {
		return m, end
	}
	return "", i
}

// markBefore returns the longest mark that ends s, past spaces, colons and dots, and where it starts.
func markBefore(s string) (mark, int) {
	for _, s := range [...]string{strings.TrimRight(s, " :"), strings.TrimRight(s, " :.")} {
		for start := max(0, len(s)-maxMark); start < len(s); start++ {
			if !utf8.RuneStart(s[start]) || s[start] == ' ' || splitsWord(s, start) {
				continue
			}
			// 元 only follows its amount; before a number it ends a word such as 单元.
			if m := lookUpMark(s[start:]); m != "" && (m.exact() || !isHan(firstRune(s[start:]))) {
				return m, start
			}
		}
	}
	return "", len(s)
}

// Currency returns the ISO code that a symbol, word or code stands for, or ""
// if the text names none. A text with a price gives the currency of that price.
func Currency(text string, l Locale) string {
	s := fold(text)
	if m := marks()[strings.ToUpper(s)]; m.exact() {
		return string(m)
	}
	if money, ok := firstPrice(s, l); ok && money.Currency != "" {
		return money.Currency
	}
	var found mark
	for i := 0; i < len(s) && !found.exact(); i++ {
		if !utf8.RuneStart(s[i]) || splitsWord(s, i) {
			continue
		}
		m, end := markAt(s, i)
		// One character inside a Chinese word, as in 元旦, names no currency.
		inWord := end-i == len("元") && isHan(firstRune(s[i:])) && (isHan(lastRune(s[:i])) || isHan(firstRune(s[end:])))
		if m != "" && !inWord && (found == "" || m.exact()) {
			found, i = m, end-1
		}
	}
	return found.code(s, l)
}

// sharedSign is a sign that several currencies use, without letters to narrow it as in US$.
var sharedSign = lazy.Regexp(`(?i)(^|[^a-z])(?:[$＄¥￥元圓]|kr\b|rs\b)`)

// SettleCurrency chooses between the currency read from a text and the one stated for it.
func SettleCurrency(text, read, stated string, l Locale) string {
	if read == "" || stated == "" || read == stated {
		return cmp.Or(read, stated)
	}
	if Currency(sharedSign().ReplaceAllString(text, "$1 "), l) == "" {
		return stated
	}
	return read
}

// CurrencyCode reads a text that is a code, a sign or a name. A shared sign means the stated currency, if there is one.
func CurrencyCode(text, stated string, l Locale) string {
	if text == "" {
		return ""
	}
	if code, ok := ISOCode(text); ok {
		return code
	}
	return SettleCurrency(text, Currency(text, l), stated, l)
}

// ISOCode reads a currency's code in any case.
func ISOCode(text string) (code string, ok bool) {
	if len(text) != 3 {
		return "", false
	}
	code = strings.ToUpper(text)
	_, err := currency.ParseISO(code)
	return code, err == nil || Currency(code, Locale{}) == code
}
