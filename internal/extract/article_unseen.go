package extract

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
)

// inPlaceOfText names what an article of hardly any words shows instead, such as the scan of a paper.
func inPlaceOfText(text string, article *html.Node, awaitsScripts bool) radar.Phrase {
	// A headline, a date and a source fit in this.
	const fewLetters = 150
	if utf8.RuneCountInString(text) > fewLetters {
		return radar.Phrase{}
	}
	if awaitsScripts {
		return radar.Say("what scripts add to its page", "页面上由脚本加载的内容")
	}
	for n := range article.Descendants() {
		if mayShowPaper(n) {
			return radar.Say("the pictures on its page", "页面上的图片")
		}
	}
	return radar.Phrase{}
}

// mayShowPaper is true of a picture, or a link to one, but not of an icon or of a banner that leads to a page.
func mayShowPaper(n *html.Node) bool {
	const leastPixels = 300
	if n.DataAtom == atom.A {
		address, _, _ := strings.Cut(page.Attr(n, "href"), "?")
		return namesPicture(address)
	}
	if n.DataAtom != atom.Img || n.Parent.DataAtom == atom.A {
		return false
	}
	for _, side := range []string{"width", "height"} {
		if pixels, err := strconv.Atoi(page.Attr(n, side)); err == nil && pixels < leastPixels {
			return false
		}
	}
	return true
}
