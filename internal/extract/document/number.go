package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar/lazy"
)

// numberFormat is what a cell's format says about the meaning of its number. Its looks, such as separators, are no change.
type numberFormat struct {
	date, clock, percent bool
	// digits is the length of a code with leading zeros.
	digits int
}

// formatLiterals are quoted text, escapes, padding, colours and locales. Elapsed time, as in [h], is none of them.
var formatLiterals = lazy.Regexp(`"[^"]*"|[\\_*].|\[[^\]]{3,}\]|general|am/pm|e[+-]`)

func parseNumberFormat(code string) numberFormat {
	code, _, _ = strings.Cut(formatLiterals().ReplaceAllString(strings.ToLower(code), ""), ";")
	f := numberFormat{clock: strings.ContainsAny(code, "hs"), percent: strings.Contains(code, "%")}
	f.date = strings.ContainsAny(code, "yd") || strings.Contains(code, "m") && !f.clock
	if strings.Trim(code, "0") == "" {
		f.digits = len(code)
	}
	return f
}

// builtInFormat follows ECMA-376 part 1, 18.8.30, with the ids of East Asian versions.
func builtInFormat(id string) numberFormat {
	n, _ := strconv.Atoi(id) // 0 is the general format
	within := func(low, high int) bool { return low <= n && n <= high }
	return numberFormat{
		percent: within(9, 10),
		date:    within(14, 17) || n == 22 || within(27, 31) || n == 36 || within(50, 54) || within(57, 58),
		clock:   within(18, 22) || within(32, 35) || within(45, 47) || within(55, 56),
	}
}

func (f numberFormat) show(value string, from1904 bool) string {
	const day, lastDay = 24 * 60 * 60, 2958465
	number, err := strconv.ParseFloat(value, 64)
	isTime := number >= 0 && number <= lastDay
	seconds := int64(math.Round(number * day))
	switch {
	case err != nil:
		return value
	case f.date && isTime:
		epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
		if from1904 {
			epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
		}
		moment := time.Unix(epoch.Unix()+seconds, 0).UTC()
		if f.clock {
			return moment.Format(time.DateTime)
		}
		return moment.Format(time.DateOnly)
	case f.clock && isTime:
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case f.percent:
		return plainNumber(100*number) + "%"
	case f.digits > 1 && number == math.Trunc(number):
		return fmt.Sprintf("%0*.0f", min(f.digits, 30), number)
	case !strings.ContainsAny(value, ".eE"): // a long id keeps all its digits
		return value
	default:
		return plainNumber(number)
	}
}

// withExponent is a number as programs export it. The sign tells it from a code such as 12E3.
var withExponent = lazy.Regexp(`^-?\d(?:\.\d+)?[eE][-+]\d\d$`)

// withoutExponent spells out 1.25E+01 as a workbook's cell is, and leaves any other text.
func withoutExponent(cell string) string {
	const exponent = len("E+01")
	if len(cell) <= exponent || !strings.ContainsAny(cell[len(cell)-exponent:], "+-") || !withExponent().MatchString(cell) {
		return cell
	}
	return numberFormat{}.show(cell, false)
}

// plainNumber keeps the 15 digits that spreadsheets show. Programs differ in the rest, as in 9.9900000000000002.
func plainNumber(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // it was just written
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
