package diff

import (
	"strconv"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestABoundedComparisonGivesUp(t *testing.T) {
	all := func(count int, v radar.Value) (s radar.Snapshot) {
		for n := range count {
			s.Fields = append(s.Fields, radar.Field{Name: "k" + strconv.Itoa(n), Value: v})
		}
		return s
	}
	changed := Compare(all(maxEvents+9, radar.Bool(true)), all(maxEvents+9, radar.Bool(false)), Rules{Bounded: true})
	if !strings.Contains(changed.Excess.EN, "250,000") || len(changed.Events) > maxEvents+1 {
		t.Errorf("%d events, and %q", len(changed.Events), changed.Excess.EN)
	}
	first := Compare(radar.Snapshot{}, all(maxSteps+9, radar.Int(1)), Rules{Bounded: true, Edit: Baseline()})
	if !strings.Contains(first.Excess.EN, "500,000") || len(first.Steps) > maxSteps+1 {
		t.Errorf("%d steps, and %q", len(first.Steps), first.Excess.EN)
	}
}
