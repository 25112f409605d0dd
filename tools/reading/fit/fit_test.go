package fit

import (
	"math"
	"testing"

	"plfm-radar/internal/extract/rank"
)

// lone is a question with one candidate, which has one feature.
func lone(feature string, right bool) Example {
	return Example{[]rank.Candidate{{Features: rank.Features{{Name: feature, Value: 1}}}}, []bool{right}}
}

func TestConfidenceIsHowOftenACandidateWasRight(t *testing.T) {
	var examples []Example
	for i := range 40 {
		examples = append(examples, lone("often", i%4 != 0), lone("seldom", i%10 == 0))
	}
	weights := Weights(examples, Prior{Penalty: 0.001})
	for feature, want := range map[string]float64{"often": 0.75, "seldom": 0.1} {
		best, _ := weights.Rank(lone(feature, true).Candidates).Best()
		if math.Abs(best.Confidence-want) > 0.01 {
			t.Errorf("%s: confidence %.3f, want %.2f", feature, best.Confidence, want)
		}
	}
}

func TestAWeightKeepsTheSignOfItsName(t *testing.T) {
	weights := Weights([]Example{lone("+for", false), lone("-against", true), lone("free", false), lone("+good", true)},
		Prior{Penalty: 0.1})
	if weights["+for"] != 0 || weights["-against"] != 0 || weights["free"] >= 0 || weights["+good"] <= 0 {
		t.Errorf("got %v", weights)
	}
}
