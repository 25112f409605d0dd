// Package fit finds the weights under which the right candidates are likeliest.
package fit

import (
	"math"
	"slices"
	"strings"

	"plfm-radar/internal/extract/rank"
)

// Example is one question with its candidates. If none is right, "none of them" is.
type Example struct {
	Candidates []rank.Candidate
	Right      []bool
}

// Prior is what is believed of the weights before any example is seen.
type Prior struct {
	// Penalty, on the square of a weight's distance from what is expected, keeps a rare feature from counting for much.
	Penalty float64
	// Signed is the size expected of a weight whose name has a sign. Of the others, zero is expected.
	Signed float64
}

// Weights fits a softmax over each example's candidates and "none of them".
// The same examples always give the same weights.
func Weights(examples []Example, prior Prior) rank.Weights {
	p := newProblem(examples, prior)
	weights := rank.Weights{}
	for i, weight := range p.minimise() {
		if rounded := math.Round(weight*1000) / 1000; rounded != 0 {
			weights[p.names[i]] = rounded
		}
	}
	return weights
}

// term is a feature, by the position of its weight.
type term struct {
	at    int
	value float64
}

type option struct {
	terms []term
	right bool
}

type problem struct {
	names     []string
	questions [][]option
	prior     Prior
}

func newProblem(examples []Example, prior Prior) *problem {
	p := &problem{names: []string{rank.Bias}, prior: prior}
	positions := map[string]int{rank.Bias: 0}
	for _, e := range examples {
		none := option{right: !slices.Contains(e.Right, true)}
		options := []option{none}
		for i, c := range e.Candidates {
			terms := []term{{0, 1}}
			for _, f := range c.Features {
				if _, known := positions[f.Name]; !known {
					positions[f.Name] = len(p.names)
					p.names = append(p.names, f.Name)
				}
				terms = append(terms, term{positions[f.Name], f.Value})
			}
			options = append(options, option{terms, e.Right[i]})
		}
		p.questions = append(p.questions, options)
	}
	return p
}

// loss is the penalty less the log of the chance of the right answers.
func (p *problem) loss(weights []float64) (loss float64, gradient []float64) {
	gradient = make([]float64, len(weights))
	for i, weight := range weights {
		penalty := p.prior.Penalty
		switch name := p.names[i]; {
		case name == rank.Bias:
			penalty /= 10 // the bias has to offset all the rest
		case strings.HasPrefix(name, "+"):
			weight -= p.prior.Signed
		case strings.HasPrefix(name, "-"):
			weight += p.prior.Signed
		}
		loss += penalty * weight * weight / 2
		gradient[i] = penalty * weight
	}
	var scores, rightScores []float64
	for _, options := range p.questions {
		scores, rightScores = scores[:0], rightScores[:0]
		for _, o := range options {
			score := 0.0
			for _, t := range o.terms {
				score += weights[t.at] * t.value
			}
			scores = append(scores, score)
			if o.right {
				rightScores = append(rightScores, score)
			}
		}
		all, right := logSumExp(scores), logSumExp(rightScores)
		loss += all - right
		for i, o := range options {
			excess := math.Exp(scores[i] - all)
			if o.right {
				excess -= math.Exp(scores[i] - right)
			}
			for _, t := range o.terms {
				gradient[t.at] += excess * t.value
			}
		}
	}
	return loss, gradient
}

func logSumExp(scores []float64) float64 {
	highest, sum := slices.Max(scores), 0.0
	for _, score := range scores {
		sum += math.Exp(score - highest)
	}
	return highest + math.Log(sum)
}

// minimise is the spectral projected gradient method (Birgin, Martínez and Raydan, 2000).
func (p *problem) minimise() []float64 {
	const rounds, memory, settled = 600, 10, 1e-9
	weights := make([]float64, len(p.names))
	loss, gradient := p.loss(weights)
	recent := []float64{loss}
	step := 0.01
	for range rounds {
		next := p.descend(weights, gradient, step)
		nextLoss, nextGradient := p.loss(next)
		if nextLoss > slices.Max(recent) {
			step /= 4
			continue
		}
		var distance, curvature float64
		for i := range weights {
			moved := next[i] - weights[i]
			distance += moved * moved
			curvature += moved * (nextGradient[i] - gradient[i])
		}
		weights, gradient = next, nextGradient
		if distance < settled {
			break
		}
		if curvature > 0 {
			step = distance / curvature
		}
		recent = append(recent[max(0, len(recent)-memory+1):], nextLoss)
	}
	return weights
}

// descend takes one step, keeping each weight to the sign that its name demands.
func (p *problem) descend(weights, gradient []float64, step float64) []float64 {
	next := make([]float64, len(weights))
	for i, name := range p.names {
		next[i] = weights[i] - step*gradient[i]
		switch {
		case strings.HasPrefix(name, "+"):
			next[i] = max(next[i], 0)
		case strings.HasPrefix(name, "-"):
			next[i] = min(next[i], 0)
		}
	}
	return next
}
