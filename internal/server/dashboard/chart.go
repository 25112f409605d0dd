package dashboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// slots is into how many stretches a long series is cut; each keeps four points at most.
const slots = 160

// chart is what charts.js draws. Times are seconds since 1970.
type chart struct {
	Lines   []line   `json:"lines"`
	Markers []marker `json:"markers"`
	Until   float64  `json:"until"`
	// Zone is a name that browsers know.
	Zone string `json:"zone"`
	// Ranks puts the smallest number at the top.
	Ranks bool `json:"ranks"`
}

type line struct {
	Name string    `json:"name"`
	At   []float64 `json:"at"`
	// Values are null where the number went away.
	Values []*float64 `json:"values"`
	// URL is where its legend leads.
	URL string `json:"-"`
}

type marker struct {
	At   float64 `json:"at"`
	Text string  `json:"text"`
}

func seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func (v *visit) newChart(p period, ranks bool) chart {
	return chart{Markers: []marker{}, Until: seconds(p.Until), Ranks: ranks, Zone: zoneName(p.Until.In(v.Zone))}
}

// zoneName keeps a chart's axis in step with the times beside it, wherever the
// browser is. The machine's own zone has no name, so its offset stands for it.
func zoneName(t time.Time) string {
	switch _, offset := t.Zone(); {
	case t.Location() != time.Local:
		return t.Location().String()
	case offset%3600 == 0:
		return fmt.Sprintf("Etc/GMT%+d", -offset/3600) // these names count westwards
	default:
		return t.Format("-07:00")
	}
}

// JSON is the value of the attribute data-chart.
func (c chart) JSON() (string, error) {
	data, err := json.Marshal(c)
	return string(data), err
}

// add draws a series, if it has a value in the period.
func (c *chart) add(name, address string, points []radar.Point, p period) {
	l := line{Name: describe.Clip(name, 60), URL: address}
	for _, point := range points {
		var shown *float64
		if value, known := plottable(point.Value); known {
			shown = &value
		}
		l.At, l.Values = append(l.At, max(seconds(point.At), seconds(p.Since))), append(l.Values, shown)
	}
	if slices.ContainsFunc(l.Values, func(value *float64) bool { return value != nil }) {
		c.Lines = append(c.Lines, l.thinned())
	}
}

// thinned keeps the first, lowest, highest and last point of each slot, so that no peak is lost.
func (l line) thinned() line {
	if len(l.At) <= 4*slots {
		return l
	}
	thin := line{Name: l.Name, URL: l.URL}
	width := (l.At[len(l.At)-1] - l.At[0]) / slots
	for first, end := 0, 0; first < len(l.At); first = end {
		low, high := first, first
		for end = first + 1; end < len(l.At) && l.At[end]-l.At[first] < width; end++ {
			if value := l.Values[end]; value != nil {
				if l.Values[low] == nil || *value < *l.Values[low] {
					low = end
				}
				if l.Values[high] == nil || *value > *l.Values[high] {
					high = end
				}
			}
		}
		for _, i := range slices.Compact([]int{first, min(low, high), max(low, high), end - 1}) {
			thin.At, thin.Values = append(thin.At, l.At[i]), append(thin.Values, l.Values[i])
		}
	}
	return thin
}

func (v *visit) markers(events []radar.Event) []marker {
	markers := make([]marker, len(events))
	for i, e := range events {
		change := v.Event(e, 1)
		text := change.Line()
		if e.Type.IsHealth() {
			text = change.Label // its cause is too long for a tooltip
		}
		markers[i] = marker{seconds(e.At), describe.Clip(text, 80)}
	}
	return markers
}

func titleOf(key string, fields radar.Fields) string {
	return describe.Clip(cmp.Or(fields.Get(radar.FieldTitle).String(), key), 200)
}
