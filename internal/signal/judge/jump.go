package judge

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"plfm-radar/internal/radar"
)

const (
	// priceJump is the percentage from which one step of a price is high.
	priceJump = 10
	// A step is compared with up to pastSteps earlier ones, and only if there are fewestSteps.
	pastSteps, fewestSteps = 30, 7
	// farOut is how many robust standard deviations make a jump.
	farOut = 6
)

// priceMove returns how a price moved from the last known one: -1, 0 or 1, and by how many percent.
func priceMove(e radar.Event) (sign int, percent decimal.Decimal) {
	last, known := e.Last.Decimal()
	now, ok := e.New.Decimal()
	if e.FieldType != radar.TypePrice || !known || !ok {
		return 0, decimal.Zero
	}
	if !last.IsZero() {
		percent = now.Sub(last).Shift(2).Div(last).Abs()
	}
	return now.Cmp(last), percent
}

func priceRuling(e radar.Event) (ruling, bool) {
	sign, percent := priceMove(e)
	if sign == 0 {
		return ruling{}, false
	}
	reason := radar.Say("fell", "下跌")
	if sign > 0 {
		reason = radar.Say("rose", "上涨")
	}
	if !percent.IsZero() {
		reason = radar.Say("%s %s%%", "%s %s%%", reason, Percent(percent.InexactFloat64()))
	}
	if e.Old.IsNull() {
		reason = radar.Say("%s from the last known %s", "较上次的 %[2]s %[1]s", reason, e.Last)
	}
	if percent.LessThan(decimal.NewFromInt(priceJump)) {
		return rule(radar.Normal, reason), true
	}
	if !e.Old.IsNull() {
		reason = radar.Say("%s in one step", "一次%s", reason)
	}
	return rule(radar.High, reason), true
}

// Percent spells a percentage with one decimal, or with two digits if it is tiny.
func Percent(p float64) string {
	if p = math.Abs(p); p < 0.1 && p > 0 {
		return strconv.FormatFloat(p, 'f', 1-int(math.Floor(math.Log10(p))), 64)
	}
	return strconv.FormatFloat(math.Round(p*10)/10, 'f', -1, 64)
}

func isRestock(e radar.Event) bool {
	return e.FieldType == radar.TypeStock && e.Last.Equal(radar.Bool(false)) && e.New.Equal(radar.Bool(true))
}

// outlier says why a number's step is far outside its past ones; zero if it is not.
func (s *Scan) outlier(e radar.Event) radar.Phrase {
	old, wasNumber := e.Old.Float()
	now, isNumber := e.New.Float()
	if !wasNumber || !isNumber || e.FieldType == radar.TypePrice {
		return radar.Phrase{}
	}
	steps, gaps := differences(s.Past.Recent(e.Item, e.Field, e.At, pastSteps+1))
	if len(steps) < fewestSteps {
		return radar.Phrase{}
	}
	usual := median(steps)
	size := median(distances(steps, 0))
	// The MAD of a steady counter is 0, so half its usual step is the least spread.
	spread := max(1.4826*median(distances(steps, usual)), size/2)
	// After downtime a number has had many steps' time to move.
	missed := max(1, s.Elapsed.Seconds()/max(median(gaps), s.Rules.Interval.Seconds(), time.Second.Seconds()))
	step := now - old
	if min(math.Abs(step-usual), math.Abs(step-usual*missed)) <= farOut*spread*math.Sqrt(missed) ||
		step*usual > 0 && math.Abs(step) <= math.Abs(usual*missed) {
		return radar.Phrase{}
	}
	return radar.Say("moved by %s, where its usual step is about %s", "变动 %s，而平时每次约 %s", rounded(step), rounded(size))
}

func differences(points []radar.Point) (steps, gaps []float64) {
	for i := 1; i < len(points); i++ {
		before, known := points[i-1].Value.Float()
		after, ok := points[i].Value.Float()
		if known && ok && before != after {
			steps, gaps = append(steps, after-before), append(gaps, points[i].At.Sub(points[i-1].At).Seconds())
		}
	}
	return steps, gaps
}

func distances(values []float64, from float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.Abs(v - from)
	}
	return out
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// rounded spells a computed number without the noise of floating point.
func rounded(f float64) radar.Value {
	return radar.NumberLiteral(strconv.FormatFloat(f, 'g', 10, 64))
}
