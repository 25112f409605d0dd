package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	// runBy, like copyright, begins the small print of a site that does not mark it as a footer.
	runBy = lazy.Regexp(`[主承]办(?:单位)?[:：]`)
	// sentenceEnd tells a notice from the date, the source and the buttons above it.
	sentenceEnd = lazy.Regexp(`[。！？]|\pL[.!?](?:\s|$)`)
	// trimming is in the address of a picture that belongs to the site.
	trimming   = lazy.Regexp(`(?i)\.(?:gif|svg)\b|icon|logo|btn|print|share|\bqr|ewm|erweima|avatar|banner`)
	statedSide = lazy.Regexp(`(?i)(?:^|[;\s])(?:width|height)\s*:\s*(\d+)(?:\.\d+)?\s*(?:px|;|$)`)
)

// inPlaceOfText names what follows the headline of a page that has hardly any words there, such as the scan of a paper.
// It cannot go by the main text, since the footer passes for that where there is nothing better.
func inPlaceOfText(p *page.Page) radar.Phrase {
	// A date, a source and a sentence or two fit in this.
	const fewWords = 300
	width, hasPaper, hasSentence := 0, false, false
	for _, b := range p.Blocks[afterHeadline(p):] {
		isText, isPaper := b.OwnWidth > 0 && b.Link == nil, mayShowPaper(b)
		if !isText && !isPaper || b.Hidden || isSiteWide(b) {
			continue
		}
		text := b.Own()
		if copyright().MatchString(text) || runBy().MatchString(text) {
			break
		}
		if width += b.OwnWidth; width > fewWords {
			return radar.Phrase{}
		}
		hasPaper = hasPaper || isPaper
		hasSentence = hasSentence || sentenceEnd().MatchString(text) && !page.IsWaiting(text)
	}
	switch {
	case hasPaper:
		return radar.Say("the pictures on its page", "页面上的图片")
	case !hasSentence && p.HasScripts():
		return radar.Say("what scripts add to its page", "页面上由脚本加载的内容")
	default:
		return radar.Phrase{}
	}
}

// afterHeadline returns the order of the block that follows the page's headline, or 0 if there is none.
func afterHeadline(p *page.Page) int {
	title := p.Title()
	isHeadline := func(b *page.Block) bool {
		if b.Hidden || b.Width == 0 || b.LinkWidth > 0 {
			return false
		}
		isTitle := b.OwnWidth >= page.HeadlineWidth && b.OwnWidth <= len(title) && strings.Contains(title, b.Own())
		return (b.DataAtom == atom.H1 || isTitle) && !isSiteWide(b)
	}
	if i := slices.IndexFunc(p.Blocks, isHeadline); i >= 0 {
		return p.Blocks[i].End
	}
	return 0
}

// mayShowPaper is true of a picture, or a link to one, but not of an icon or of a banner that leads to a page.
func mayShowPaper(b *page.Block) bool {
	const leastPixels = 300
	if b.DataAtom == atom.A {
		address, _, _ := strings.Cut(b.Attr("href"), "?")
		return namesPicture(address)
	}
	if b.DataAtom != atom.Img || trimming().MatchString(b.Attr("src")) {
		return false
	}
	sides := statedSide().FindAllStringSubmatch(b.Attr("style")+";width:"+b.Attr("width")+";height:"+b.Attr("height"), -1)
	for _, side := range sides {
		if pixels, _ := strconv.Atoi(side[1]); pixels < leastPixels {
			return false
		}
	}
	return b.Link == nil
}
