package noise

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// Layout knows where on its page each line of text stands. The zero value, for plain text, knows no line.
type Layout struct {
	spots map[string]spot
	// heading is the page's main one.
	heading string
}

type spot struct {
	// look is equal for lines in elements of one tag and class, and empty for those whose order is their meaning.
	look string
	// margin is true in the site's header, menu, sidebar and footer. furniture is true for the links and the small print there.
	margin, furniture bool
	// links is true for a line of several links and nothing else.
	links bool
}

// ReadLayout is LayoutOf for a reply that has yet to be parsed.
func ReadLayout(doc radar.Document, encoding string) Layout {
	isMarkup := strings.Contains(doc.ContentType, "html") || strings.HasPrefix(strings.TrimSpace(string(doc.Body[:min(len(doc.Body), 64)])), "<")
	if !isMarkup && document.FormatOf(doc).Reading != document.Paragraphs {
		return Layout{}
	}
	parsed, err := extract.ParseMarkup(doc, encoding)
	if err != nil {
		return Layout{}
	}
	return LayoutOf(parsed)
}

// LayoutOf builds the model of a page, which costs about as much as extracting its text.
func LayoutOf(parsed *extract.Parsed) Layout {
	model := parsed.Page()
	bars := linkBars(model)
	layout := Layout{spots: map[string]spot{}}
	if parsed.Format().Reading != document.AsServed {
		// A document has no menus or small print to be guessed at, but only its running headers and footers.
		for _, running := range slices.Concat(model.Tagged("header"), model.Tagged("footer")) {
			layout.spots[squeezed(extract.Text(running.Node))] = spot{margin: true, furniture: true}
		}
		return layout
	}
	if headings := model.Tagged("h1"); len(headings) > 0 {
		layout.heading = extract.Text(headings[0].Node)
	}
	var teasers *page.Block
	for runs := model.Runs; len(runs) > 0; {
		count := 1
		for count < len(runs) && runs[count].Line == runs[0].Line {
			count++
		}
		if heading := runs[0].Block.Closest(nil, (*page.Block).IsHeading); heading != nil {
			teasers = teaserBox(heading)
		}
		isTeaser := teasers != nil && teasers.Holds(runs[0].Block)
		layout.add(runs[:count], bars, len(runs) <= closingRuns, isTeaser)
		runs = runs[count:]
	}
	return layout
}

// closingRuns is how near the end of a page its small print stands.
const closingRuns = 8

var smallPrint = lazy.Regexp(`(?i)©|\bcopyright\W+(?:c\W+)?\d{4}|all rights reserved|powered by|版权所有|ICP[备证]|公网安备`)

func (l Layout) add(runs []page.Run, bars []*page.Block, closing, isTeaser bool) {
	var text strings.Builder
	linksOnly := true
	for _, run := range runs {
		text.WriteString(run.Text)
		linksOnly = linksOnly && (isControl(run.Block) || !strings.ContainsFunc(run.Text, isWordy))
	}
	block, key := runs[0].Block, squeezed(text.String())
	role := block.Role()
	inBar := false
	for _, bar := range bars {
		inBar = inBar || bar.Holds(block)
	}
	here := spot{look: lookOf(block), margin: inBar || role.Has(page.Furniture), links: linksOnly && block.Link != runs[len(runs)-1].Block.Link}
	inFrame := inBar || role.Has(page.Menu|page.Header|page.Footer) && !role.Has(page.Main|page.Article) || role.Has(page.Menu)
	// A link as long as a sentence is an announcement, wherever it stands.
	isEntry := linksOnly && page.Width(text.String()) <= 2*page.HeadlineWidth*len(runs)
	isSmallPrint := (role.Has(page.Footer) || closing && text.Len() <= shortLine) && smallPrint().MatchString(text.String())
	isMenuEntry := inFrame && isEntry
	here.furniture = isMenuEntry || isSmallPrint || isTeaser && linksOnly
	if other, repeated := l.spots[key]; repeated {
		here.margin = here.margin && other.margin
		here.furniture = here.furniture && other.furniture
	}
	l.spots[key] = here
}

// teaserBox returns the box in the page's margin that a heading such as "Popular posts" opens; nil for any other heading.
func teaserBox(heading *page.Block) *page.Block {
	if !heading.Role().Has(page.Aside|page.Related) || !teaserWords.in(extract.Text(heading.Node)) {
		return nil
	}
	return heading.Closest(nil, func(around *page.Block) bool { return around.Width > heading.Width })
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isControl reports whether a block is a link, or the button that opens a menu.
func isControl(b *page.Block) bool {
	opensMenu := func(around *page.Block) bool { return around.DataAtom == atom.A || around.DataAtom == atom.Button }
	return b.Link != nil || b.Role().Has(page.Menu) && b.Closest(nil, opensMenu) != nil
}

func lookOf(b *page.Block) string {
	for b.Parent != nil && !page.BreaksLine(b.Node) {
		b = b.Parent
	}
	numbered := func(around *page.Block) bool { return around.DataAtom == atom.Ol }
	if b.Closest(nil, numbered) != nil {
		return ""
	}
	look := b.Data
	if classes := b.Classes(); len(classes) > 0 {
		look += "." + classes[0]
	}
	return look
}

// linkBars finds the menus that no tag or name gives away: boxes of short links without a heading,
// which stand before the content, or after it and lead where footers do.
func linkBars(model *page.Page) (bars []*page.Block) {
	const most, leadingRuns = 20, 3
	heading, firstProse, lastProse := -1, -1, -1
	for _, b := range model.Blocks {
		if b.Heading() == 1 && heading < 0 {
			heading = b.FirstRun
		}
		if b.Prose > 0 && b.OwnWidth > 0 && !smallPrint().MatchString(b.Own()) {
			lastProse = max(lastProse, b.EndRun)
			if firstProse < 0 {
				firstProse = b.FirstRun
			}
		}
	}
	for i := 0; i < len(model.Blocks) && len(bars) < most && firstProse >= 0; i++ {
		b := model.Blocks[i]
		leads := b.EndRun <= firstProse && (b.EndRun <= heading || b.FirstRun <= leadingRuns && heading < 0)
		atEdge := leads || b.FirstRun >= lastProse
		if atEdge && isBar(b) && (leads || isLikeAFooter(b)) {
			bars = append(bars, b)
			i = b.End - 1
		}
	}
	return bars
}

func isBar(b *page.Block) bool {
	const fewest, mostParts = 3, 500
	if b.Links < fewest || 2*b.LinkWidth < b.Width || 3*b.Headlines > b.Links || b.Role().Has(page.Main|page.Article) {
		return false
	}
	isHeading := func(other *page.Block) bool { return other != nil && other.Heading() > 0 }
	return !isHeading(b.Sibling(-1)) && !slices.ContainsFunc(b.Parts(mostParts), isHeading)
}

func isLikeAFooter(b *page.Block) bool {
	const mostRuns = 100
	runs := b.Runs()
	return slices.ContainsFunc(runs[:min(len(runs), mostRuns)], func(run page.Run) bool { return footerWords.in(run.Text) })
}

// squeezed is a line's letters and digits, which the model and the snapshot spell alike.
func squeezed(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordy(r) {
			return r
		}
		return -1
	}, text)
}

// InMargin reports whether a line belongs to what the site puts around every page.
func (l Layout) InMargin(text string) bool { return l.spots[squeezed(text)].margin }

func (l Layout) isLinks(text string) bool { return l.spots[squeezed(text)].links }

func (l Layout) isFurniture(text string) bool { return l.spots[squeezed(text)].furniture }

// look falls back on the indentation, which is all the layout that plain text has.
func (l Layout) look(text string) string {
	if here, known := l.spots[squeezed(text)]; known {
		return here.look
	}
	return "\t" + text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}
