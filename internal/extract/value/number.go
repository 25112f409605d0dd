package value

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
)

// Number reads the first number of a text, with its sign and any multiplier:
// "1.2万", "3.4k", "130 points", "-3.5%". A lone dot is a decimal point unless
// the locale says otherwise.
func Number(text string, l Locale) (decimal.Decimal, bool) {
	if len(text) <= 18 && text != "" && countDigits(text) == len(text) {
		n, err := strconv.ParseInt(text, 10, 64)
		return decimal.NewFromInt(n), err == nil
	}
	s := fold(text)
	n, ok := nextNumeral(s, 0)
	if !ok {
		return decimal.Zero, false
	}
	whole, fraction, ok := n.split(cmp.Or(l.point, '.'))
	if !ok {
		// Of a list, date or version only the first part is a number.
		whole, n.end = n.groups[0], n.start+len(n.groups[0])
	}
	d, ok := toDecimal(whole, fraction)
	if !ok {
		return decimal.Zero, false
	}
	before := strings.TrimRightFunc(s[:n.start], func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	if power, ok := exponent(s[n.end:]); ok {
		d = d.Shift(power)
	} else {
		d, _ = scale(d, s, n.end, len(before) < n.start)
	}
	if endsWithMinus(before) {
		d = d.Neg()
	}
	return d, true
}

// endsWithMinus tells a sign from the hyphen of COVID-19 and from a rule of dashes.
func endsWithMinus(s string) bool {
	s, found := strings.CutSuffix(s, "-")
	if !found {
		s, found = strings.CutSuffix(s, "–")
	}
	return found && !isAlpha(lastRune(s)) && lastRune(s) != '-'
}

// exponent reads the e-3 of 1.5e-3.
func exponent(s string) (int32, bool) {
	if s == "" || s[0] != 'e' && s[0] != 'E' {
		return 0, false
	}
	digits := strings.TrimLeft(s[1:], "+-")
	rest := digits[countDigits(digits):]
	power, err := strconv.ParseInt(s[1:len(s)-len(rest)], 10, 8)
	return int32(power), err == nil && !isAlpha(firstRune(rest))
}
