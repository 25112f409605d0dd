package main

import (
	"slices"

	"plfm-radar/internal/extract/rank"
	"plfm-radar/tools/reading/fit"
)

// part is one ranker of the reader.
type part struct {
	name  string
	model *rank.Model
	// table is the file that the model embeds, from the project's root.
	table string
	// penalty and signed are those of fit.Prior.
	penalty, signed float64
	// sure is true if the reader answers by Ranking.Sure, and not by Ranking.Best.
	sure bool
	// ask gives the questions that a page's labels answer; none if they say nothing to this part.
	ask func(*labelled) ([]question, error)
}

// question is a choice that a page puts to a ranker.
type question struct {
	fit.Example
	// unoffered is true if there is a right answer, but no candidate has it.
	unoffered bool
	// drill is true for a question that is only fitted on, and is not reported.
	drill bool
	// group, if set, has figures of its own, as the pages of one kind do.
	group string
	// weak, if set, tells whether users are asked to check the answer of a ranking.
	weak func(rank.Ranking) bool
	// describe, if set, names a candidate for -explain, in place of its answer.
	describe func(candidate int) string

	page *labelled
}

type outcome string

const (
	right outcome = "right"
	// missed is no answer where there is one, and wrong is an answer that is not it.
	missed outcome = "missed"
	wrong  outcome = "wrong"
)

func (o outcome) worseThan(other outcome) bool {
	order := []outcome{right, missed, wrong}
	return slices.Index(order, o) > slices.Index(order, other)
}

func (p *part) judge(q question, weights rank.Weights) outcome {
	ranking := weights.Rank(q.Candidates)
	best, answered := ranking.Best()
	if p.sure {
		best, answered = ranking.Sure()
	}
	switch {
	case answered && q.Right[best.Index]:
		return right
	case answered:
		return wrong
	case q.unoffered || slices.Contains(q.Right, true):
		return missed
	default:
		return right
	}
}
