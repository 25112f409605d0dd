package main

import (
	"fmt"
	"hash/crc32"
	"slices"

	"plfm-radar/internal/extract/rank"
	"plfm-radar/tools/reading/fit"
)

const folds = 10

// everywhere is the fold of written pages: they are fitted on in every fold.
const everywhere = folds

// fold keeps a site's pages together, and does not move when pages are added.
func (l *labelled) fold() int {
	if l.Written {
		return everywhere
	}
	return int(crc32.ChecksumIEEE([]byte(l.Site)) % folds)
}

// measured is a part with its questions and the weights that they give.
type measured struct {
	*part
	questions []question
	embedded  rank.Weights
	// without holds, for each fold, the weights fitted on the other folds. The last is fitted on all pages.
	without [folds + 1]rank.Weights
}

func (m *measured) fitted() rank.Weights { return m.without[everywhere] }

// unseen is weights that were not fitted on the site of a question.
func (m *measured) unseen(q question) rank.Weights { return m.without[q.page.fold()] }

// measure fits the parts in turn. While a page is read, the earlier parts use weights that were not fitted on its site.
func measure(parts []*part, pages []*labelled) ([]*measured, error) {
	var done []*measured
	defer func() {
		for _, m := range done {
			m.model.Use(m.embedded)
		}
	}()
	for _, p := range parts {
		m := &measured{part: p, embedded: p.model.Weights()}
		for _, page := range pages {
			for _, earlier := range done {
				earlier.model.Use(earlier.without[page.fold()])
			}
			questions, err := p.ask(page)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", page.File, err)
			}
			for _, q := range questions {
				q.page = page
				m.questions = append(m.questions, q)
			}
		}
		if len(m.questions) > 0 {
			m.fitFolds()
			done = append(done, m)
		}
	}
	return done, nil
}

func (m *measured) fitFolds() {
	for fold := range m.without {
		var examples []fit.Example
		for _, q := range m.questions {
			if fold == everywhere || q.page.fold() != fold {
				examples = append(examples, q.Example)
			}
		}
		m.without[fold] = fit.Weights(examples, fit.Prior{Penalty: m.penalty, Signed: m.signed})
	}
}

// withoutFolds leaves out the sites of the first few folds.
func withoutFolds(pages []*labelled, count int) []*labelled {
	return slices.DeleteFunc(pages, func(l *labelled) bool { return l.fold() < min(count, folds) })
}
