package report

import (
	"fmt"
	"strings"
	"time"

	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
)

// The sizes of the charts, which the template's viewBox attributes repeat.
const (
	curveWidth, curveHeight = 120, 24
	barsWidth, barsHeight   = 720, 64
	maxBars                 = 60
)

// curvePath draws a series as steps, with a gap where it had no value. A better rank is drawn higher.
func curvePath(s trend.Series, since, until time.Time) string {
	low, _ := s.Low.Float()
	high, _ := s.High.Float()
	if s.Field == radar.FieldRank {
		low, high = high, low
	}
	if low == high {
		return ""
	}
	if first := s.Points[0].At; first.After(since) { // a new entry would be a sliver at the end of a week
		since = first
	}
	x := func(t time.Time) int {
		return int(curveWidth * max(t.Sub(since).Seconds(), 0) / until.Sub(since).Seconds())
	}
	var path strings.Builder
	var drawing bool
	var lastX, lastY int
	for _, p := range s.Points {
		value, known := p.Value.Float()
		if drawing && x(p.At) > lastX {
			fmt.Fprintf(&path, "H%d", x(p.At))
		}
		y := int(curveHeight * (high - value) / (high - low))
		switch {
		case known && !drawing:
			fmt.Fprintf(&path, "M%d %d", x(p.At), y)
		case known && y != lastY:
			fmt.Fprintf(&path, "V%d", y)
		}
		drawing, lastX, lastY = known, x(p.At), y
	}
	if drawing {
		fmt.Fprintf(&path, "H%d", curveWidth+2)
	}
	return path.String()
}

type bar struct {
	X, Y, Width, Height int
	Label               string
}

// activity is the chart of changes over time.
type activity struct {
	Bars              []bar
	From, To, Caption string
}

// activity is nil if nothing changed, or the span is too short to show a course.
func (r *Report) activity() *activity {
	start := r.Since.Truncate(time.Hour)
	hours := int(r.Until.Sub(start).Hours()) + 1
	if r.Changes == 0 || hours < 3 {
		return nil
	}
	each := (hours + maxBars - 1) / maxBars
	counts := make([]int, (hours+each-1)/each)
	most := 0
	for hour, n := range r.hours {
		i := min(int(hour-start.Unix())/3600/each, len(counts)-1)
		counts[i] += n
		most = max(most, counts[i])
	}
	clock := func(t time.Time) string { return t.In(r.words.Zone).Format("01-02 15:04") }
	a := &activity{From: clock(r.Since), To: clock(r.Until), Caption: r.words.Say("a bar is %s; the highest has %d", "每柱 %s，最高 %d 条", radar.Count(each, "hour", "hours", "小时"), most)}
	for i, n := range counts {
		height := max(barsHeight*n/most, 1+min(n, 1))
		a.Bars = append(a.Bars, bar{
			X: i * barsWidth / len(counts), Y: barsHeight - height, Width: barsWidth/len(counts) - 2, Height: height,
			Label: fmt.Sprintf("%s · %d", clock(start.Add(time.Duration(i*each)*time.Hour)), n),
		})
	}
	return a
}
