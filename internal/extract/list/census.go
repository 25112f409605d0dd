package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
)

// amounts is how much of each sort of content a part of a page has.
type amounts struct{ text, prose, headlines, images, prices int }

func (a amounts) plus(b amounts) amounts {
	return amounts{a.text + b.text, a.prose + b.prose, a.headlines + b.headlines, a.images + b.images, a.prices + b.prices}
}

func (a amounts) minus(b amounts) amounts {
	return amounts{a.text - b.text, a.prose - b.prose, a.headlines - b.headlines, a.images - b.images, a.prices - b.prices}
}

// census counts what a page has, so that a candidate can be measured against the rest.
type census struct {
	// before[i] is the content that comes before block i. Declared furniture and hidden parts are no content.
	before []amounts
	// addresses and texts count how often each occurs; inMenus has the addresses that the furniture links to.
	addresses, texts map[string]int
	inMenus          map[string]bool
	// linksByLook has the content's links that have words.
	linksByLook map[string][]*page.Block
	// longTexts are the blocks with the most prose in their own paragraphs, the longest first.
	longTexts []longText
	// headline is what names the page; it may be nil.
	headline *page.Block
}

type longText struct {
	block *page.Block
	prose int
}

func newCensus(p *page.Page) *census {
	c := &census{
		before:      make([]amounts, len(p.Blocks)+1),
		addresses:   map[string]int{},
		texts:       map[string]int{},
		inMenus:     map[string]bool{},
		linksByLook: map[string][]*page.Block{},
		headline:    headlineOf(p),
	}
	for i, b := range p.Blocks {
		c.before[i+1] = c.before[i]
		if b.Hidden {
			continue
		}
		if b.OwnWidth > 0 && b.OwnWidth < page.ParagraphWidth {
			c.texts[b.Own()]++
		}
		if b.Link == b {
			c.addresses[address(b)]++
		}
		if !b.Role().Has(page.Declared) {
			c.before[i+1] = c.before[i].plus(ownAmounts(b))
			if prose := b.OwnProse() + seq.Sum(b.Kids, (*page.Block).OwnProse); prose > 200 {
				c.longTexts = append(c.longTexts, longText{b, prose})
			}
		} else if b.Link == b && b.Role().Has(page.Menu|page.Header|page.Footer) {
			c.inMenus[address(b)] = true
		}
		if b.Link == b && b.Width > 0 && !b.Role().Has(page.Declared) {
			c.linksByLook[lookOfLink(b)] = append(c.linksByLook[lookOfLink(b)], b)
		}
	}
	slices.SortStableFunc(c.longTexts, func(a, b longText) int { return b.prose - a.prose })
	return c
}

// headlineOf prefers an <h1> that the page's title repeats, then any text that the title starts with,
// then any <h1>, then a heading over a paragraph.
func headlineOf(p *page.Page) (best *page.Block) {
	title, top := p.Title(), 0
	for _, b := range p.Blocks {
		isH1 := b.DataAtom == atom.H1 && b.Width > 0
		introduces := b.IsHeading() && b.Sibling(1) != nil && b.Sibling(1).OwnProse() > 0 && len(b.Parent.Twins()) <= 2
		mayBeHeadline := isH1 || introduces || b.OwnWidth >= page.HeadlineWidth
		if !mayBeHeadline || b.Width > 200 || b.Hidden || b.LinkWidth == b.Width {
			continue
		}
		score := 0
		switch text := textOf(b); {
		case b.Role().Has(page.Menu | page.Dialog | page.Footer):
		case isH1 && strings.Contains(title, text):
			score = 4
		case strings.HasPrefix(title, text):
			score = 3
		case isH1:
			score = 2
		case introduces:
			score = 1
		}
		if score > top {
			best, top = b, score
		}
	}
	return best
}

// lookOfLink is equal for links that play the same part in their rows.
func lookOfLink(link *page.Block) string { return link.Parent.Look() + " > " + link.Look() }

func ownAmounts(b *page.Block) amounts {
	own := amounts{text: b.OwnWidth, prose: b.OwnProse()}
	if b.Link == b {
		own.headlines = b.Headlines
	}
	if b.DataAtom == atom.Img {
		own.images = 1
	}
	if b.OwnWidth <= 24 && b.Is(page.Price) {
		own.prices = 1
	}
	return own
}

// Prose measures a page's paragraphs, without those of its declared furniture.
func Prose(p *page.Page) int {
	return seq.Sum(p.Blocks, func(b *page.Block) int {
		if b.Hidden || b.Role().Has(page.Declared) {
			return 0
		}
		return b.OwnProse()
	})
}

// between is the content of the blocks from one position up to another.
func (c *census) between(from, to int) amounts { return c.before[max(from, to)].minus(c.before[from]) }

func (c *census) inside(b *page.Block) amounts { return c.between(b.Order, b.End) }

func (c *census) whole() amounts { return c.before[len(c.before)-1] }

// address is where a link leads, whichever part of that page it names. A script's link leads to its script.
func address(link *page.Block) string {
	if link == nil {
		return ""
	}
	if href := link.Href(); href != "" {
		href, _, _ = strings.Cut(href, "#")
		return href
	}
	return link.Attr("href") + link.Attr("onclick")
}

// addressShape is equal for addresses that a site makes in one way, such as /news/1.html and /news/2.html.
func addressShape(link *page.Block) string {
	if link == nil {
		return ""
	}
	path, query, _ := strings.Cut(address(link), "?")
	host := ""
	if _, rest, absolute := strings.Cut(path, "//"); absolute {
		host, path, _ = strings.Cut(rest, "/")
	}
	folders := strings.Split(strings.Trim(path, "/"), "/")
	first := folders[0]
	if len(folders) == 1 && query == "" || strings.ContainsAny(first, "0123456789") {
		first = ""
	}
	return host + " " + first + strings.Repeat("/", len(folders))
}

func hostOf(link *page.Block) string {
	host, _, _ := strings.Cut(addressShape(link), " ")
	return host
}
