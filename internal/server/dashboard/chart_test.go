package dashboard

import (
	"flag"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestThinningKeepsThePeaksAndTheEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Int64Range(-1000, 1000), 4*slots, 8*slots).Draw(t, "values")
		var points []radar.Point
		for i, value := range values {
			points = append(points, radar.Point{At: time.Unix(int64(i*i), 0), Value: radar.Int(value)})
		}
		var c chart
		c.add("", "", points, period{})
		var kept []int64
		for _, value := range c.Lines[0].Values {
			kept = append(kept, int64(*value))
		}
		summary := func(v []int64) [4]int64 { return [4]int64{v[0], slices.Min(v), slices.Max(v), v[len(v)-1]} }
		if summary(kept) != summary(values) || len(kept) > 4*(slots+1) || !slices.IsSorted(c.Lines[0].At) {
			t.Fatalf("kept %d points with %v, from %v", len(kept), summary(kept), summary(values))
		}
	})
}

func TestABetterRankIsDrawnHigher(t *testing.T) {
	points := []radar.Point{{Value: radar.Int(9)}, {}, {Value: radar.Int(1)}}
	if rank, number := sparkOf(points, true), sparkOf(points, false); rank.Y >= number.Y {
		t.Errorf("no. 1 ends at y=%g, and the number 1 at y=%g", rank.Y, number.Y)
	}
}
