package value

import (
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"plfm-radar/internal/radar"
)

// Locale settles what a text leaves open: whether 1.234 has a fraction, which
// month 01/02/2026 is in, and whose $, ¥ or kr is meant. The zero Locale is
// unknown, and leaves these to heuristics.
type Locale struct {
	point    byte
	order    dateOrder
	currency string
}

type dateOrder uint8

const (
	unknownOrder dateOrder = iota
	dayFirst
	monthFirst
	yearFirst
)

const (
	commaLanguages wordList = "af|az|be|bg|bs|ca|cs|da|de|el|es|et|eu|fi|fo|fr|gl|hr|hu|hy|id|is|it|ka|kk|lb|lt|lv|" +
		"mk|nb|nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|tr|uk|uz|vi"
	// pointRegions write a decimal point even in those languages.
	pointRegions       wordList = "CH|LI|MX|US|PR|PE|DO|GT|HN|NI|PA|SV"
	yearFirstLanguages wordList = "zh|ja|ko|hu|lt|mn"
)

// ParseLocale reads a language tag such as de, en_GB or zh-CN. An empty tag gives the zero Locale.
func ParseLocale(tag string) (Locale, error) {
	// POSIX names add an encoding, as in de_DE.UTF-8.
	name, _, _ := strings.Cut(strings.TrimSpace(tag), ".")
	if strings.TrimSpace(tag) == "" {
		return Locale{}, nil
	}
	parsed, err := language.Parse(name)
	base, sure := parsed.Base()
	if err != nil || sure != language.Exact {
		return Locale{}, radar.Say("unknown locale %q: write a language with an optional region, such as de, en-GB or zh-CN",
			"无法识别语言区域 %q，请填语言代码，可带地区，如 de、en-GB 或 zh-CN", tag).Err()
	}
	region, sure := parsed.Region()
	lang, country := base.String(), region.String()

	l := Locale{point: '.', order: dayFirst}
	if commaLanguages.has(lang) && !pointRegions.has(country) {
		l.point = ','
	}
	switch {
	case yearFirstLanguages.has(lang):
		l.order = yearFirst
	case lang == "en" && (sure != language.Exact || country == "CA"):
		l.order = unknownOrder // both orders are in use
	case country == "US" || country == "PH":
		l.order = monthFirst
	}
	if unit, ok := currency.FromRegion(region); ok {
		l.currency = unit.String()
	}
	return l, nil
}
