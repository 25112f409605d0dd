// Package list finds the lists in a reply and works out the rules that read them. Whatever repeats is a candidate,
// and rankers with fitted weights choose the main list, and the link and the title of each row.
package list

import (
	_ "embed"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
)

const (
	// Studied is how many rows a list's fields are worked out from.
	Studied = 40
	// maxParts bounds how much of one row is Studied, which keeps the work linear.
	maxParts = 200
)

var (
	//go:embed list.weights
	listTable string
	//go:embed link.weights
	linkTable string
	//go:embed title.weights
	titleTable string

	// Model chooses a page's main list.
	Model = rank.Load(listTable)
	// LinkModel chooses a row's link.
	LinkModel = rank.Load(linkTable)
	// TitleModel chooses a row's title.
	TitleModel = rank.Load(titleTable)
)

// Finder looks for lists in one page.
type Finder struct {
	parsed *extract.Parsed
	page   *page.Page
	// base holds the conventions by which values are read.
	base extract.Rules
	now  time.Time

	*census
	mainLinks map[*page.Block]*page.Block
}

// NewFinder takes the conventions of base, such as its locale, and nothing else.
func NewFinder(parsed *extract.Parsed, base extract.Rules, now time.Time) *Finder {
	p := parsed.Page()
	return &Finder{parsed: parsed, page: p, base: base, now: now, census: newCensus(p), mainLinks: map[*page.Block]*page.Block{}}
}

// Group is blocks that repeat, and so may be the rows of a list.
type Group struct {
	Rows     []*page.Block
	Features rank.Features
	// Score is the log-odds that these rows are what the page is for, against the page having no main list.
	Score float64
	// Confidence is the chance that the main list is this one or one with the same entries, if there is a main list.
	Confidence float64
}

// Groups returns what repeats in the page, the likeliest main list first.
func (f *Finder) Groups() []Group {
	groups := f.Rank(f.Repeats(func([]*page.Block) bool { return true }))
	if len(groups) > 0 {
		groups[0].Rows = f.withFeatured(groups[0].Rows)
	}
	return groups
}

// Rank orders sets of rows by how much they look like the main list.
func (f *Finder) Rank(sets [][]*page.Block) []Group {
	candidates := f.Candidates(sets)
	ranking := Model.Rank(candidates)
	groups := make([]Group, len(sets))
	for i, choice := range ranking.Choices {
		groups[i] = Group{
			Rows:       sets[choice.Index],
			Features:   candidates[choice.Index].Features,
			Score:      choice.Score,
			Confidence: choice.Confidence / max(1-ranking.None, 1e-12),
		}
	}
	return groups
}
