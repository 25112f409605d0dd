package dashboard

import (
	"fmt"
	"math"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	sparkWidth, sparkHeight = 96, 28
	sparkPoints             = 24
)

// spark is an SVG path through a series' latest values, and where it ends.
type spark struct {
	Path string
	Y    float64
}

// spark draws a series up to and including a moment. It is nil with fewer than two values.
func (v *visit) spark(id store.SeriesID, upTo time.Time) (*spark, error) {
	points, err := v.Store.PointsBefore(v.ctx, id, upTo.Add(time.Millisecond), sparkPoints)
	return sparkOf(points, id.Field == radar.FieldRank), err
}

// sparkOf gives each value an equal step, so that a burst of changes stays legible.
func sparkOf(points []radar.Point, ranks bool) *spark {
	var values []float64
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range points {
		if value, known := plottable(p.Value); known {
			if ranks {
				value = -value
			}
			values, low, high = append(values, value), min(low, value), max(high, value)
		}
	}
	if len(values) < 2 || low == high {
		return nil
	}
	const margin = 3
	var s spark
	var path strings.Builder
	for i, value := range values {
		s.Y = math.Round(margin + (high-value)/(high-low)*(sparkHeight-2*margin))
		if i == 0 {
			fmt.Fprintf(&path, "M0 %g", s.Y)
		}
		fmt.Fprintf(&path, "V%gH%d", s.Y, (i+1)*sparkWidth/len(values))
	}
	s.Path = path.String()
	return &s
}

// plottable returns a number that a drawing can place.
func plottable(v radar.Value) (float64, bool) {
	value, known := v.Float()
	return value, known && math.Abs(value) < 1e300
}
