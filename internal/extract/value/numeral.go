package value

import (
	"strings"

	"github.com/shopspring/decimal"
)

// maxDigits bounds a numeral; a longer run of digits is no quantity.
const maxDigits = 100

// numeral is a run of digits with the separators inside it, not yet interpreted.
type numeral struct {
	start, end int
	groups     []string
	// seps[i] stands between groups[i] and groups[i+1].
	seps []byte
}

// nextNumeral finds the first numeral of s at or after from.
func nextNumeral(s string, from int) (numeral, bool) {
	i := strings.IndexFunc(s[from:], isDigit)
	if i < 0 {
		return numeral{}, false
	}
	n := numeral{start: from + i}
	n.end = n.start + countDigits(s[n.start:])
	n.groups = []string{s[n.start:n.end]}
	for n.end < len(s) {
		sep, rest := s[n.end], s[n.end+1:]
		size := countDigits(rest)
		if size == 0 || !n.continuesWith(sep, size, rest[size:]) {
			break
		}
		n.add(sep, rest[:size], n.end+1+size)
	}
	// A bare fraction is .75, but not Rs.75, S/.75 or more...75.
	if before := s[from:n.start]; len(n.seps) == 0 && strings.HasSuffix(before, ".") {
		r := lastRune(strings.TrimRight(s[:n.start], "."))
		if !isAlpha(r) && !isHan(r) && !isDigit(r) && r != '/' {
			n.start--
			n.groups, n.seps = []string{"0", n.groups[0]}, []byte{'.'}
		}
	}
	return n, true
}

func (n *numeral) add(sep byte, group string, end int) {
	n.seps, n.groups, n.end = append(n.seps, sep), append(n.groups, group), end
}

// continuesWith reports whether size digits after sep, with rest after them, belong to the numeral.
func (n numeral) continuesWith(sep byte, size int, rest string) bool {
	switch sep {
	case '.', ',':
		return true
	case ' ', '\'':
		if size != 3 || len(n.groups[0]) > 3 || n.groups[0][0] == '0' || len(n.seps) > 0 && n.seps[len(n.seps)-1] != sep {
			return false
		}
		// In "¥59 100人付款" and "25 100%" the space parts two numbers.
		r := firstRune(rest)
		return r != '%' && (!isHan(r) || r == '元' || r == '円')
	}
	return false
}

// split tells the whole part from the fraction. point is the decimal separator to
// assume in 1.234 and 1,234, or 0 if both group thousands. Dates, versions and lists are not ok.
func (n numeral) split(point byte) (whole, fraction string, ok bool) {
	last := len(n.seps)
	if last == 0 {
		return n.groups[0], "", true
	}
	sep, first, tail := n.seps[last-1], n.groups[0], n.groups[last]
	var isPoint bool
	switch {
	case sep != '.' && sep != ',':
	case len(tail) != 3:
		isPoint = true
	case last == 1:
		isPoint = sep == point || len(first) > 3 || first[0] == '0'
	default:
		isPoint = sep != n.seps[0]
	}
	groups := n.groups
	if isPoint {
		groups, fraction = groups[:last], tail
	}
	for i := 1; i < len(groups); i++ {
		// India groups by two above the last three digits.
		indian := len(groups[i]) == 2 && i < len(groups)-1 && n.seps[0] == ','
		if len(groups[i]) != 3 && !indian || n.seps[i-1] != n.seps[0] {
			return "", "", false
		}
	}
	return strings.Join(groups, ""), fraction, true
}

func toDecimal(whole, fraction string) (decimal.Decimal, bool) {
	if len(whole)+len(fraction) > maxDigits {
		return decimal.Zero, false
	}
	d, err := decimal.NewFromString(whole + fraction)
	return d.Shift(-int32(len(fraction))), err == nil
}
