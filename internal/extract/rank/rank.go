// Package rank chooses among candidates by their named features, with a table of weights that tools/reading fits.
package rank

import (
	"cmp"
	"math"
	"slices"
)

// Feature is one thing known about a candidate. Values should stay near the range from 0 to 1, since all weights are
// held back alike. A name that starts with "+" can only count for a candidate, and one with "-" only against it.
type Feature struct {
	Name  string
	Value float64
}

// Features describe a candidate. What is absent is zero.
type Features []Feature

// Add records a feature that has a degree.
func (f *Features) Add(name string, value float64) {
	if value != 0 {
		*f = append(*f, Feature{name, value})
	}
}

// Flag records a feature that holds or does not.
func (f *Features) Flag(name string, holds bool) {
	if holds {
		*f = append(*f, Feature{name, 1})
	}
}

// Candidate is a possible answer to a question.
type Candidate struct {
	// Answer is the same for candidates that say the same, which then pool their confidence. If empty, it stands alone.
	Answer   string
	Features Features
}

// Choice is a candidate's place in a ranking.
type Choice struct {
	// Index is the candidate's position among those given.
	Index int
	Score float64
	// Confidence, from 0 to 1, is the chance that the candidate's answer is the right one.
	Confidence float64
}

// Ranking is the candidates from the best to the worst.
type Ranking struct {
	Choices []Choice
	// None is the chance that no candidate is right.
	None float64
}

// Best is the first choice; ok is false if it is likelier that no candidate is right.
func (r Ranking) Best() (best Choice, ok bool) {
	if len(r.Choices) == 0 {
		return Choice{}, false
	}
	return r.Choices[0], r.Choices[0].Confidence > r.None
}

// Sure is the first choice; ok is false unless it is likelier right than wrong.
func (r Ranking) Sure() (best Choice, ok bool) {
	best, _ = r.Best()
	return best, best.Confidence > 0.5
}

// Bias is the weight that every candidate has, against "none of them", which scores zero.
const Bias = "bias"

// Weights say how much each feature counts.
type Weights map[string]float64

// Score is a candidate's log-odds against "none of them".
func (w Weights) Score(features Features) float64 {
	score := w[Bias]
	for _, f := range features {
		score += w[f.Name] * f.Value
	}
	return score
}

// Rank orders candidates by the confidence of their answer, then by their own score. Equals keep their order.
func (w Weights) Rank(candidates []Candidate) Ranking {
	choices := make([]Choice, len(candidates))
	highest := 0.0
	for i, c := range candidates {
		choices[i] = Choice{Index: i, Score: w.Score(c.Features)}
		highest = max(highest, choices[i].Score)
	}
	none := math.Exp(-highest)
	total := none
	pooled := map[string]float64{}
	for i, c := range candidates {
		odds := math.Exp(choices[i].Score - highest)
		choices[i].Confidence = odds
		pooled[c.Answer] += odds
		total += odds
	}
	for i, c := range candidates {
		if c.Answer != "" {
			choices[i].Confidence = pooled[c.Answer]
		}
		choices[i].Confidence /= total
	}
	slices.SortStableFunc(choices, func(a, b Choice) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(b.Score, a.Score))
	})
	return Ranking{Choices: choices, None: none / total}
}
