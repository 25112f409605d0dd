package noise

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
)

// Layout knows where on its page each line of text stands. The zero value, for plain text, knows no line.
type Layout struct {
	spots map[string]spot
}

type spot struct {
	// look is equal for lines in elements of one tag and class, and empty for those whose order is their meaning.
	look string
	// margin is true in the site's header, menu, sidebar and footer. furniture is true for the links and the small print there.
	margin, furniture bool
}

// ReadLayout builds the model of a reply, which costs about as much as extracting its text.
func ReadLayout(doc radar.Document, encoding string) Layout {
	if !strings.Contains(doc.ContentType, "html") && !strings.HasPrefix(strings.TrimSpace(string(doc.Body[:min(len(doc.Body), 64)])), "<") {
		return Layout{}
	}
	parsed, err := extract.ParseMarkup(doc, encoding)
	if err != nil {
		return Layout{}
	}
	model := page.New(parsed.Root())
	bars := linkBars(model)
	layout := Layout{spots: map[string]spot{}}
	for runs := model.Runs; len(runs) > 0; {
		count := 1
		for count < len(runs) && runs[count].Line == runs[0].Line {
			count++
		}
		layout.add(runs[:count], bars)
		runs = runs[count:]
	}
	return layout
}

var smallPrint = lazy(`(?i)©|\bcopyright\b|all rights reserved|powered by|版权所有|ICP[备证]|公网安备`)

func (l Layout) add(runs []page.Run, bars []*page.Block) {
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
	here := spot{look: lookOf(block), margin: inBar || role.Has(page.Furniture)}
	inFrame := inBar || role.Has(page.Menu|page.Header|page.Footer) && !role.Has(page.Main|page.Article) || role.Has(page.Menu)
	// A link as long as a sentence is an announcement, wherever it stands.
	isEntry := linksOnly && page.Width(text.String()) <= 2*page.HeadlineWidth*len(runs)
	isSmallPrint := role.Has(page.Footer) && smallPrint().MatchString(text.String())
	here.furniture = inFrame && isEntry || isSmallPrint
	if other, repeated := l.spots[key]; repeated {
		here.margin = here.margin && other.margin
		here.furniture = here.furniture && other.furniture
	}
	l.spots[key] = here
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

// linkBars finds the menus that no tag or name gives away: boxes of short links
// that stand before or after the box with the page's heading and prose.
func linkBars(model *page.Page) (bars []*page.Block) {
	const fewest, most = 3, 20
	for at := model.Root(); at != nil; {
		var content *page.Block
		for _, kid := range at.Kids {
			if 2*kid.Prose > model.Root().Prose && len(kid.Kids) > 0 {
				content = kid
			}
		}
		if at.Role().Has(page.Main | page.Article) {
			break
		}
		for _, kid := range at.Kids {
			isBar := kid.Links >= fewest && 10*kid.LinkWidth >= 8*kid.Width && 3*kid.Headlines <= kid.Links
			atEdge := kid.FirstRun == 0 || kid.EndRun == len(model.Runs)
			// Among loose paragraphs, a list of links is content unless it opens the page.
			apart := content != nil && (content.Landmark || atEdge) || kid.FirstRun == 0 && model.Root().Prose > 0
			if isBar && apart && kid != content && !kid.Landmark && len(bars) < most {
				bars = append(bars, kid)
			}
		}
		at = content
	}
	return bars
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

func (l Layout) isFurniture(text string) bool { return l.spots[squeezed(text)].furniture }

// look falls back on the indentation, which is all the layout that plain text has.
func (l Layout) look(text string) string {
	if here, known := l.spots[squeezed(text)]; known {
		return here.look
	}
	return "\t" + text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}
