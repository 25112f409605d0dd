package list

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar/lazy"
)

// maxRowOptions bounds the links and the texts of one row that are ranked.
const maxRowOptions = 24

// repeatedTitle is what a text's score as a title loses if another row has the same.
const repeatedTitle = 2.5

// scaled grows as the logarithm of a count, and reaches 1 at full.
func scaled(count, full int) float64 {
	return math.Log1p(float64(max(0, min(count, full)))) / math.Log1p(float64(full))
}

// share is a part of a whole, from 0 to 1.
func share(part, whole int) float64 { return min(1, float64(max(0, part))/float64(max(1, whole))) }

func textOf(b *page.Block) string {
	if len(b.Kids) == 0 {
		return b.Own()
	}
	return extract.Text(b.Node)
}

// WordsAround gathers the words of a block and of the few around it within its row. Either may be nil.
func WordsAround(b, row *page.Block) (words page.Words) {
	for at, level := b, 0; level < 3 && at != row && at != nil; at, level = at.Parent, level+1 {
		words |= at.Words()
	}
	return words
}

func inHeading(b, row *page.Block) bool {
	return b.Closest(row, (*page.Block).IsHeading) != nil
}

// MainLink returns the link that a row is about; nil if it has none.
func (f *Finder) MainLink(row *page.Block) *page.Block {
	link, known := f.mainLinks[row]
	if !known {
		if links, candidates := f.LinkOptions(row); len(links) > 0 {
			link = links[LinkModel.Rank(candidates).Choices[0].Index]
		}
		f.mainLinks[row] = link
	}
	return link
}

// LinkOptions returns a row's links with their features.
func (f *Finder) LinkOptions(row *page.Block) ([]*page.Block, []rank.Candidate) {
	links := seq.Filter(row.Parts(maxParts), func(b *page.Block) bool { return b.Link == b && b.Hidden == row.Hidden })
	links = seq.Head(links, maxRowOptions)
	uses := map[string]int{}
	for _, link := range links {
		uses[address(link)]++
	}
	firstWorded := slices.IndexFunc(links, func(link *page.Block) bool { return !wordless(link) })
	candidates := make([]rank.Candidate, len(links))
	for i, link := range links {
		to, words := address(link), WordsAround(link, row)
		c := &candidates[i].Features
		c.Add("+width", scaled(link.Width, 40))
		c.Flag("-a paragraph", link.Widest > 160)
		c.Flag("-no words", wordless(link))
		c.Flag("+widest", link.Width == row.Headline)
		c.Flag("+first with words", i == firstWorded)
		c.Flag("+heading", inHeading(link, row) || slices.ContainsFunc(link.Parts(30), (*page.Block).IsHeading))
		c.Flag("+called a title", words.Has(page.WordName))
		c.Flag("-called a byline", words.Has(page.WordByline|page.WordBadge|page.WordComments|page.WordShare))
		c.Flag("-called a summary", words.Has(page.WordSummary))
		c.Flag("-called a button", words.Has(page.WordButton|page.WordOption|page.WordHidden))
		c.Flag("-an action", isAction(link))
		c.Add("-linked from elsewhere", scaled(f.addresses[to]-uses[to], 4))
		c.Add("-text repeats", scaled(f.texts[textOf(link)]-1, 4))
		c.Flag("-a script", link.Href() == "")
		c.Flag("-a fragment", strings.Contains(link.Href(), "#"))
	}
	return links, candidates
}

var actionWords = seq.Set("wishlist quick quickview compare login signin")

// isAction is true for a link that does something with a row's subject, such as buying it.
func isAction(link *page.Block) bool {
	words := page.SplitName(link.Href())
	// Further on, these are as likely words of a headline.
	acts := slices.ContainsFunc(seq.Head(words, 2), func(word string) bool { return actionWords[word] })
	return acts || link.Says(page.WordBuy|page.WordWish) || len(words) < 8 && link.LeadsToCart()
}

var linkLabel = lazy.Regexp(`(?i)^[\pP\pS ]*(?:(?:点击|立即)?(?:查看|阅读|了解)?(?:更多|详情|详细|全文|下载|查看)|` +
	`(?:read|learn|see) more|more|details|view|download|pdf)?[\pP\pS ]*$`)

// wordless is true for a link that says nothing about where it leads.
func wordless(link *page.Block) bool {
	if link.Width == 0 || len(link.Kids) == 0 && link.IsFigure() {
		return true
	}
	return link.Width <= 14 && linkLabel().MatchString(textOf(link))
}

// titles returns the block with each row's headline; nil for a row without words.
// What several rows say, such as a brand or "Top rated", cannot tell them apart, and gives way to a text that is nearly as likely.
func (f *Finder) titles(rows, links []*page.Block) []*page.Block {
	options, rankings := make([][]*page.Block, len(rows)), make([]rank.Ranking, len(rows))
	rowsSaying := map[string]int{}
	for i, row := range rows {
		var candidates []rank.Candidate
		options[i], candidates = f.TitleOptions(row, links[i])
		rankings[i] = TitleModel.Rank(candidates)
		for _, text := range seq.Distinct(seq.Map(options[i], textOf)) {
			rowsSaying[text]++
		}
	}
	titles := make([]*page.Block, len(rows))
	for i, ranking := range rankings {
		best := math.Inf(-1)
		for _, choice := range ranking.Choices {
			text := options[i][choice.Index]
			titles[i] = cmp.Or(titles[i], text)
			saying := rowsSaying[textOf(text)]
			if !page.HasLetter(textOf(text)) || text.IsFigure() || saying >= 3 && 2*saying > len(rows) {
				continue
			}
			score := choice.Score
			if saying > 1 {
				score -= repeatedTitle
			}
			if score > best {
				titles[i], best = text, score
			}
		}
	}
	return titles
}

// TitleOptions returns a row's texts with their features. The row's link may be nil.
func (f *Finder) TitleOptions(row, link *page.Block) ([]*page.Block, []rank.Candidate) {
	texts := seq.Filter(row.Parts(maxParts), func(b *page.Block) bool { return b.OwnWidth > 0 && b.Hidden == row.Hidden })
	texts = seq.Distinct(seq.Map(texts, func(b *page.Block) *page.Block { return wholeText(b, row) }))
	texts = seq.Head(texts, maxRowOptions)
	firstLong := slices.IndexFunc(texts, func(b *page.Block) bool { return textWidth(b) >= page.HeadlineWidth && !b.IsFigure() })
	candidates := make([]rank.Candidate, len(texts))
	for i, text := range texts {
		words := WordsAround(text, row)
		c := &candidates[i].Features
		c.Add("+width", scaled(textWidth(text), 40))
		c.Flag("-a paragraph", textWidth(text) > 120)
		c.Flag("+first long text", i == firstLong)
		c.Flag("+in the link", link.Holds(text))
		c.Flag("+leads where the link does", text.Link != nil && address(text.Link) == address(link))
		c.Flag("-in another link", text.Link != nil && address(text.Link) != address(link))
		c.Flag("-around the link", text != link && text.Holds(link))
		c.Flag("+heading", inHeading(text, row))
		c.Flag("+called a title", words.Has(page.WordName) && !text.Says(page.WordByline))
		c.Flag("-called a summary", words.Has(page.WordSummary))
		c.Flag("-called a byline", words.Has(page.WordByline|page.WordDate|page.WordPrice))
		c.Flag("-called a badge", words.Has(page.WordBadge|page.WordButton|page.WordHidden))
		c.Flag("-an action", text.Link != nil && isAction(text.Link))
		c.Flag("-a figure", text.IsFigure())
		c.Flag("-no words", wordless(text) || !page.HasLetter(textOf(text)))
		c.Add("-text repeats", scaled(f.texts[text.Own()]-1, 4))
	}
	return texts, candidates
}

// wholeText widens emphasis to the text that it is part of.
func wholeText(b, row *page.Block) *page.Block {
	for b != row && b.Inline() && b.Link != b && b.DataAtom != atom.Time {
		inText := b.Parent.OwnWidth > 0 && !b.Parent.IsFigure() && !b.IsFigure()
		if !inText && b.Parent.Width != b.Width {
			break
		}
		b = b.Parent
	}
	return b
}

// textWidth leaves out the links and the blocks that loose text stands between.
func textWidth(b *page.Block) int {
	return b.OwnWidth + seq.Sum(b.Kids, func(kid *page.Block) int {
		if kid.Inline() && kid.Link == b.Link {
			return kid.Width
		}
		return 0
	})
}
