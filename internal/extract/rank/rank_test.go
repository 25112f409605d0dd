package rank

import (
	"maps"
	"math"
	"testing"
)

func having(answer string, names ...string) Candidate {
	c := Candidate{Answer: answer}
	for _, name := range names {
		c.Features.Flag(name, true)
	}
	return c
}

func TestRank(t *testing.T) {
	weights := Weights{Bias: -1, "large": 3, "near": 2.6, "struck": -4, "huge": 5000}
	for name, tt := range map[string]struct {
		candidates []Candidate
		want       int
	}{
		"the higher score":        {[]Candidate{having("", "near"), having("", "large")}, 1},
		"the first of equals":     {[]Candidate{having("", "near"), having("", "near")}, 0},
		"two that agree":          {[]Candidate{having("a", "large"), having("b", "near"), having("b", "near")}, 1},
		"the best of an answer":   {[]Candidate{having("a", "near"), having("a", "large")}, 1},
		"a score beyond exp":      {[]Candidate{having("", "near"), having("", "huge")}, 1},
		"none that convinces":     {[]Candidate{having("", "large", "struck"), having("", "unknown")}, -1},
		"no candidates to choose": {nil, -1},
	} {
		best, ok := weights.Rank(tt.candidates).Best()
		if !ok {
			best.Index = -1
		}
		if best.Index != tt.want {
			t.Errorf("%s: chose %d, want %d", name, best.Index, tt.want)
		}
	}
}

func TestATieIsBestButNotSure(t *testing.T) {
	ranking := Weights{"near": math.Log(2)}.Rank([]Candidate{having("a", "near"), having("b", "near")})
	best, ok := ranking.Best()
	if _, sure := ranking.Sure(); !ok || sure || math.Abs(best.Confidence-0.4) > 1e-9 || math.Abs(ranking.None-0.2) > 1e-9 {
		t.Errorf("got %+v", ranking)
	}
}

func TestATableReadsBack(t *testing.T) {
	weights := Weights{Bias: -1.25, "+in the heading": 12.5, "-struck out": -0.125}
	if got := Load(weights.Table()).Weights(); !maps.Equal(got, weights) {
		t.Errorf("got %v", got)
	}
	for _, table := range []string{"heavy thing", "1.5"} {
		if _, err := ParseTable(table); err == nil {
			t.Errorf("%q was accepted", table)
		}
	}
}
