package list

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

// sampled is how many rows a candidate's features are measured on.
const sampled = 20

// Candidates describes sets of rows. Those with the same links are one answer.
func (f *Finder) Candidates(sets [][]*page.Block) []rank.Candidate {
	candidates := make([]rank.Candidate, len(sets))
	ofPage := f.pageFeatures()
	for i, rows := range sets {
		c := &candidates[i]
		if first, last := f.MainLink(rows[0]), f.MainLink(rows[len(rows)-1]); first != nil && last != nil {
			c.Answer = fmt.Sprint(len(rows), " ", address(first), " ", address(last))
		}
		f.addRowFeatures(&c.Features, rows)
		f.addShareFeatures(&c.Features, rows)
		f.addPlaceFeatures(&c.Features, rows)
		c.Features = append(c.Features, ofPage...)
	}
	return candidates
}

// addRowFeatures says what the rows are like.
func (f *Finder) addRowFeatures(c *rank.Features, all []*page.Block) {
	rows := seq.Sample(all, sampled)
	links := seq.Distinct(seq.Map(rows, f.MainLink))
	addresses := seq.Distinct(seq.Map(links, address))
	c.Add("+rows", scaled(len(all), 30))
	c.Flag("-two or three rows", len(all) <= 3)
	c.Add("-very many rows", scaled(len(all)/100, 5))
	c.Add("+a link of its own", share(len(addresses), len(rows)))
	c.Add("-links repeat", share(len(links)-len(addresses), len(rows)))
	hosts := share(len(seq.Distinct(seq.Map(links, hostOf)))-1, len(rows))
	c.Add("+addresses alike", max(seq.Agreement(links, addressShape), hosts))
	c.Add("-many hosts", hosts)
	c.Add("-linked from the menus", seq.Share(addresses, func(to string) bool { return f.inMenus[to] }))
	c.Add("+links alike", seq.Agreement(links, lookOfLink))
	c.Add("+built alike", seq.Agreement(rows, formOf))
	c.Add("+named alike", seq.Agreement(rows, (*page.Block).Look))
	c.Add("-uneven sizes", unevenness(rows))
	c.Add("-short links", seq.Share(rows, func(row *page.Block) bool { return row.Links > 0 && row.Headline < page.HeadlineWidth }))
	c.Add("-several headlines", seq.Share(rows, holdsList))
	c.Flag("-one row is a list", slices.ContainsFunc(rows, holdsList) && !seq.Most(seq.Count(rows, holdsList), len(rows)))
	c.Add("-links in sentences", seq.Share(links, func(link *page.Block) bool { return link.Parent.OwnWidth > 30 }))
	c.Add("-long rows", scaled(seq.Sum(rows, func(row *page.Block) int { return row.Prose })/len(rows)/300, 5))
	c.Add("+pictures", seq.Share(rows, func(row *page.Block) bool { return row.Images > 0 }))
	beside := besideOf(seq.Head(all, Studied))
	showing := func(figure page.Figure) float64 {
		return seq.Share(rows, func(row *page.Block) bool { return showsFigure(row, beside, figure) })
	}
	dates, prices, counts := showing(page.Date), showing(page.Price), showing(page.Number)
	c.Add("+dates", dates)
	c.Add("+prices", prices)
	if headerOf(all) != nil {
		c.Flag("+a table with a header", true)
		counts = 1
	}
	c.Add("+figures", max(dates, prices, counts))
	c.Add("+called entries", seq.Share(rows, func(row *page.Block) bool {
		return row.DataAtom == atom.Article || row.Says(page.WordPost|page.WordProduct)
	}))
}

// formOf is equal for rows that are built alike.
func formOf(row *page.Block) string {
	if len(row.Kids) == 0 {
		return row.Data
	}
	return row.Data + " " + row.Kids[len(row.Kids)-1].Data + " " + row.Kids[0].Data
}

// unevenness nears 1 where one row has most of the elements, as the middle of a page has beside its header and footer.
func unevenness(rows []*page.Block) float64 {
	sizes := seq.Map(rows, func(row *page.Block) int { return row.End - row.Order + row.Width/20 + 2 })
	slices.Sort(sizes)
	return 1 - share(sizes[(len(sizes)-1)/2], sizes[len(sizes)-1])
}

func holds(row *page.Block, test func(*page.Block) bool) bool {
	return slices.ContainsFunc(row.Parts(maxParts), test)
}

// holdsList is true for a box of headlines, which is no row.
func holdsList(row *page.Block) bool {
	if row.Headlines < 2 {
		return false
	}
	// Headlines are links that look alike, and lead to different pages.
	first := map[string]string{}
	return holds(row, func(b *page.Block) bool {
		if b.Link != b || b.Width < 3*page.HeadlineWidth/2 || b.Hidden || b.Parent.OwnWidth > 30 {
			return false
		}
		look := lookOfLink(b)
		if first[look] == "" {
			first[look] = address(b)
		}
		return first[look] != address(b)
	})
}

// secondHalf is the small sibling in which a row continues, as a <dt> does in its <dd>; nil if there is none.
func secondHalf(row *page.Block, beside int) *page.Block {
	half := row.Sibling(beside)
	if beside == 0 || half == nil || half.Headline >= row.Headline {
		return nil
	}
	return half
}

func showsFigure(row *page.Block, beside int, figure page.Figure) bool {
	shows := func(b *page.Block) bool { return b.Is(figure) && b.OwnWidth != row.Width }
	half := secondHalf(row, beside)
	return holds(row, shows) || half != nil && slices.ContainsFunc(half.Parts(30), shows)
}

// addShareFeatures measures the rows against the rest of the page.
func (f *Finder) addShareFeatures(c *rank.Features, rows []*page.Block) {
	var own amounts
	beside := besideOf(seq.Head(rows, Studied))
	for _, row := range rows {
		own = own.plus(f.inside(row))
		if half := secondHalf(row, beside); half != nil {
			own = own.plus(f.inside(half))
		}
	}
	first, last := rows[0], rows[len(rows)-1]
	whole, stretch := f.whole(), f.between(first.Order, last.End)
	c.Add("+share of the text", share(own.text, whole.text))
	c.Add("+share of the text but prose", share(own.text-own.prose, whole.text-whole.prose))
	c.Flag("+links that are all the page has", first.Links > 0 && own.prose == 0 && 10*own.text >= 9*whole.text)
	c.Add("+share of the headlines", share(own.headlines, whole.headlines))
	c.Add("+share of the pictures", share(own.images, whole.images+2))
	c.Add("+share of the prices", share(own.prices, whole.prices+2))
	c.Add("-text between the rows", share(stretch.text-own.text, stretch.text))
	c.Add("-prose outside", scaled((whole.prose-own.prose)/100, 100))
	c.Add("-share of prose outside", share(whole.prose-own.prose, whole.prose-own.prose+own.text))
	c.Add("-prose before", scaled(f.between(0, first.Order).prose/100, 50))
	c.Add("-an article outside", scaled(f.longestText(rows)/200, 25))
	c.Add("-siblings left out", siblingsLeftOut(rows))
	c.Flag("-any sibling left out", siblingsLeftOut(rows) > 0)
	near, far := f.linksLeftOut(rows)
	c.Add("-like links left out nearby", math.Sqrt(near))
	c.Add("-like links left out elsewhere", math.Sqrt(far))
	c.Flag("-a like link just above", f.continuesAbove(rows))
	c.Flag("-several containers", first.Parent != last.Parent)
}

// longestText is the most prose that one block outside the rows has as its paragraphs.
func (f *Finder) longestText(rows []*page.Block) int {
	first, last := rows[0], rows[len(rows)-1]
	for _, text := range f.longTexts {
		if text.block.Order < first.Order || text.block.Order >= last.End {
			return text.prose
		}
	}
	return 0
}

// linksLeftOut is the share of the links like the rows' own that they lack: in the block around them, and in the rest of the page.
func (f *Finder) linksLeftOut(rows []*page.Block) (near, far float64) {
	links := seq.Distinct(seq.Map(seq.Head(rows, maxParts), f.MainLink))
	if len(links) == 0 || len(rows) > maxParts {
		return 0, 0
	}
	seen := map[string]bool{}
	for _, link := range links {
		seen[address(link)] = true
	}
	around, shape := container(rows), seq.Commonest(links, addressShape)
	var inside, outside int
	for _, link := range seq.Head(f.linksByLook[seq.Commonest(links, lookOfLink)], 5*maxParts) {
		if seen[address(link)] || addressShape(link) != shape {
			continue
		}
		seen[address(link)] = true
		if around.Holds(link) {
			inside++
		} else {
			outside++
		}
	}
	return share(inside, inside+len(rows)), share(outside, outside+len(rows))
}

// continuesAbove reports whether the last headline before the rows leads to a page like theirs, as a featured row does.
func (f *Finder) continuesAbove(rows []*page.Block) bool {
	first := rows[0]
	shape := seq.Commonest(seq.Map(seq.Sample(rows, sampled), f.MainLink), addressShape)
	for _, b := range slices.Backward(f.page.Blocks[max(0, first.Order-40):first.Order]) {
		if b.Link == b && b.Headlines > 0 && !b.Hidden {
			return addressShape(b) == shape && !b.Role().Has(page.Furniture) && !f.inMenus[address(b)]
		}
	}
	return false
}

// siblingsLeftOut is the share of the blocks with a headline, in the rows' parent and with their tag, that are not taken.
func siblingsLeftOut(rows []*page.Block) float64 {
	first, last := rows[0], rows[len(rows)-1]
	if first.Parent != last.Parent {
		return 0
	}
	like := seq.Count(first.Parent.Kids, func(b *page.Block) bool {
		return b.Data == first.Data && b.Headlines > 0 && b.Headline >= first.Headline/2
	})
	return share(like-len(rows), like)
}

// addPlaceFeatures says where in the page the rows stand.
func (f *Finder) addPlaceFeatures(c *rank.Features, all []*page.Block) {
	rows, around := seq.Sample(all, sampled), container(all)
	playing := func(role page.Role) float64 {
		return seq.Share(rows, func(row *page.Block) bool { return row.Parent.Role().Has(role) })
	}
	c.Add("-in furniture", playing(page.Furniture))
	c.Add("-in declared furniture", playing(page.Declared))
	c.Add("-in a declared menu", min(playing(page.Declared), playing(page.Menu|page.Header|page.Footer|page.Dialog)))
	c.Add("-hidden", seq.Share(rows, func(row *page.Block) bool { return row.Hidden }))
	c.Add("-in a carousel", seq.Share(rows, func(row *page.Block) bool { return WordsAround(row, nil).Has(page.WordSlider) }))
	c.Flag("-folded away", WordsAround(around, nil).Has(page.WordOption|page.WordHidden))
	c.Flag("+called a list", WordsAround(around, nil).Has(page.WordList))
	c.Flag("+a pager follows", f.pagerAfter(all) != nil)
	c.Flag("-introduced as other reading", f.introducedAsOthers(all[0]))
	if f.headline == nil {
		return
	}
	c.Flag("-before the headline", all[0].Order < f.headline.Order && !all[0].Holds(f.headline))
	c.Add("-the headline is over prose", f.proseUnderHeadline(all))
	c.Add("-far below the headline", scaled(f.between(f.headline.End, all[0].Order).text/100, 50))
}

// proseUnderHeadline measures the paragraphs that follow the page's headline, up to the rows if they come later.
func (f *Finder) proseUnderHeadline(rows []*page.Block) float64 {
	end := rows[0].Order
	if rows[len(rows)-1].End <= f.headline.Order {
		end = len(f.page.Blocks)
	}
	return share(f.between(f.headline.End, end).prose-250, 500)
}

var otherReading = lazy.Regexp(`(?i)related|more from|read next|further reading|see also|also like|popular|most read|references|` +
	`相关|相關|推荐|推薦|热门|熱門|延伸`)

// introducedAsOthers reports whether the rows come under a heading such as "Related posts".
func (f *Finder) introducedAsOthers(first *page.Block) bool {
	for _, run := range f.page.Runs[max(0, first.FirstRun-3):first.FirstRun] {
		isLabel := len(run.Text) < 60 && run.Block.Link == nil && inHeading(run.Block, nil)
		if isLabel && (otherReading().MatchString(run.Text) || value.IntroducesOthers(run.Text)) {
			return true
		}
	}
	return false
}
