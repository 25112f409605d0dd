package diff

import (
	"strconv"
	"testing"

	"plfm-radar/internal/radar"
)

func TestABoundedComparisonOnlyCountsAFlood(t *testing.T) {
	all := func(count int, v radar.Value) (s radar.Snapshot) {
		for n := range count {
			s.Fields = append(s.Fields, radar.Field{Name: "k" + strconv.Itoa(n), Value: v})
		}
		return s
	}
	changed := Compare(all(maxEvents+9, radar.Bool(true)), all(maxEvents+9, radar.Bool(false)), Rules{Bounded: true})
	if changed.Flood == nil || changed.Flood.Counts[radar.Modified] != maxEvents+9 || len(changed.Events) > 0 {
		t.Errorf("%d events, and %+v", len(changed.Events), changed.Flood)
	}
	first := Compare(radar.Snapshot{}, all(maxSteps+9, radar.Int(1)), Rules{Bounded: true, Edit: Baseline()})
	if len(first.Steps) != maxSteps || len(first.Next.Fields) != maxSteps+9 || first.Flood != nil {
		t.Errorf("%d steps of %d numbers, and %+v", len(first.Steps), len(first.Next.Fields), first.Flood)
	}
}
