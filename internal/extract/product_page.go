package extract

import (
	"cmp"
	"net/url"
	"path"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
)

// storefront is a page as a buyer sees it: pieces of text in nested boxes.
type storefront struct {
	*conventions
	// regional is the locale that tells whose $ or ¥ it means.
	regional value.Locale
	runs     []textRun
	// headline is the box with the product's name, if one was found.
	headline *box
	// anchored is true if there is little doubt about the headline.
	anchored bool
	hints    map[string]hint
	line     int
	// reach is how many steps from the headline the product's price and buttons may be.
	reach int
	// unshown are the amounts that elements hold for scripts to show.
	unshown []unshownPrice
}

// textRun is a text node, or the label of a button that has none.
type textRun struct {
	text string
	box  *box
	line int
	// step counts the runs before this one that may be about the main product,
	// so that distances do not change with menus and recommendations.
	step int
}

// box is a shown element. It holds runs[first:end].
type box struct {
	node         *html.Node
	parent, prev *box
	next         *box
	depth        int
	first, end   int
	// image is true if there is one inside, and link is the first address inside that leads to another page.
	image bool
	link  string
	// imageLink and textLink are the first such addresses around an image, and around more than a word or two.
	imageLink, textLink string
	// choice is true if there is something to pick inside, such as a size.
	choice bool
	// checkbox is true if one is its child.
	checkbox bool
	hint     hint
	hinted   bool
	place    place
}

// place says whether a box may speak of the main product.
type place uint8

const (
	unplaced place = iota
	ownPlace
	elsewhere
)

func (c *conventions) newStorefront(t *tree, address *url.URL, names []string) *storefront {
	s := &storefront{conventions: c, regional: c.locale, hints: map[string]hint{}, reach: reach}
	if c.locale == (value.Locale{}) {
		s.regional = regionOf(t, address)
	}
	s.add(&box{node: t.root, place: ownPlace})
	s.findHeadline(names)
	for b := s.headline; b != nil; b = b.parent {
		b.place = ownPlace
	}
	step := 0
	for i := range s.runs {
		s.runs[i].step = step
		if s.own(s.runs[i].box) {
			step++
		}
	}
	return s
}

// regionOf prefers the country of the address to the page's language, which many themes leave at en-US.
func regionOf(t *tree, address *url.URL) value.Locale {
	var tag string
	for n := range t.elements(atom.Html) {
		tag = attribute(n, "lang")
		break
	}
	if address != nil {
		// Shops all over the world use .co.
		if ending := path.Ext(address.Hostname()); len(ending) == len(".au") && ending != ".co" && !hasDigit(ending) {
			tag = "en-" + ending[1:]
		}
	}
	locale, _ := value.ParseLocale(tag) // an unknown one is none
	return locale
}

func (s *storefront) add(b *box) {
	b.first = len(s.runs)
	if isBlock(b.node) {
		s.line++
	}
	var prev *box
	for n := range b.node.ChildNodes() {
		if text := heldPrice(n); text != "" {
			s.unshown = append(s.unshown, unshownPrice{text, b, len(s.runs)})
		}
		switch {
		case n.DataAtom == atom.Input && attribute(n, "type") == "checkbox":
			b.checkbox = true
		case n.Type == html.TextNode:
			s.addText(b, n.Data)
		case n.DataAtom == atom.Select, n.DataAtom == atom.Input && attribute(n, "type") == "radio":
			name := strings.ToLower(attribute(n, "name") + attribute(n, "id"))
			b.choice = b.choice || !strings.Contains(name, "qty") && !strings.Contains(name, "quantity")
		case n.Type != html.ElementNode, neverShown(n), n.DataAtom == atom.Svg, hidden(n):
		default:
			child := &box{node: n, parent: b, prev: prev, depth: b.depth + 1}
			if prev != nil {
				prev.next = child
			}
			prev = child
			s.add(child)
			b.absorb(child)
		}
	}
	if len(s.runs) == b.first {
		s.addText(b, controlLabel(b.node))
	}
	if isBlock(b.node) {
		s.line++
	}
	b.end = len(s.runs)
	b.image = b.image || b.node.DataAtom == atom.Img
	if href := pageLink(b.node); href != "" {
		b.link = href
		if b.image {
			b.imageLink = href
		}
		if b.end > b.first && len(s.runs[b.first].text) >= nameBytes {
			b.textLink = href
		}
	}
}

// nameBytes is the least that a link's text needs to pass for the name of a product.
const nameBytes = 12

func (b *box) absorb(child *box) {
	b.image, b.choice = b.image || child.image, b.choice || child.choice
	b.link, b.imageLink, b.textLink = cmp.Or(b.link, child.link), cmp.Or(b.imageLink, child.imageLink), cmp.Or(b.textLink, child.textLink)
}

func (s *storefront) addText(b *box, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	// Frameworks cut a text into several nodes with comments.
	if last := len(s.runs) - 1; last >= 0 && s.runs[last].box == b && len(s.runs[last].text) < shortBytes && onlyText(b.node) {
		s.runs[last].text = matchText(b.node, nil)
		return
	}
	s.runs = append(s.runs, textRun{text: text, box: b, line: s.line})
}

// shortBytes bounds the texts that are read as labels, prices or notices; longer ones are prose.
const shortBytes = 160

func onlyText(n *html.Node) bool {
	count := 0
	for child := range n.ChildNodes() {
		if count++; child.Type == html.ElementNode || count > 9 {
			return false
		}
	}
	return true
}

func controlLabel(n *html.Node) string {
	switch n.DataAtom {
	case atom.Input:
		switch strings.ToLower(attribute(n, "type")) {
		case "submit", "button":
			return attribute(n, "value")
		case "image":
			if attribute(n, "alt") == "" && hintsOf(path.Base(attribute(n, "src"))).has(hintBuy) {
				return "add to cart"
			}
			return attribute(n, "alt")
		}
	case atom.Img:
		if alt := attribute(n, "alt"); n.Parent.DataAtom == atom.A && len(alt) <= 24 && value.IsBuyLabel(alt) {
			return alt
		}
	case atom.A:
		// A picture that calls a script has only the script's name to go by.
		if call, ok := strings.CutPrefix(attribute(n, "href"), "javascript:"); ok && hintsOf(call).has(hintBuy) {
			return "add to cart"
		}
	case atom.Button:
		return cmp.Or(attribute(n, "aria-label"), attribute(n, "title"))
	}
	return ""
}

func pageLink(n *html.Node) string {
	if n.DataAtom != atom.A {
		return ""
	}
	href := strings.TrimSpace(attribute(n, "href"))
	if strings.HasPrefix(href, "#") || strings.HasPrefix(href, "javascript") {
		return ""
	}
	return href
}

// hint reads the names that a box has.
func (s *storefront) hint(b *box) hint {
	if b.hinted {
		return b.hint
	}
	b.hinted = true
	for _, a := range b.node.Attr {
		switch a.Key {
		case "class", "id", "itemprop", "data-testid", "data-test", "data-qa", "data-price-type":
			h, known := s.hints[a.Val]
			if !known {
				h = hintsOf(a.Val)
				s.hints[a.Val] = h
			}
			b.hint |= h
		case "disabled":
			b.hint |= hintDisabled
		case "aria-disabled":
			if a.Val == "true" {
				b.hint |= hintDisabled
			}
		}
	}
	if struckOut(b.node) {
		b.hint |= hintStruck
	}
	return b.hint
}

// nearHints gathers the hints of a box and of the small boxes around it.
func (s *storefront) nearHints(b *box, maxRuns int) hint {
	var h hint
	for levels := 0; b != nil && levels < 5 && b.end-b.first <= maxRuns && !b.holds(s.headline); levels, b = levels+1, b.parent {
		h |= s.hint(b)
	}
	return h
}

func (b *box) holds(other *box) bool {
	return b != nil && other != nil && b.depth <= other.depth && b.first <= other.first && other.end <= b.end
}

// shared is the smallest box around both.
func (b *box) shared(other *box) *box {
	for !b.holds(other) {
		b = b.parent
	}
	return b
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// distance counts the steps from a run to a box.
func (s *storefront) distance(at int, b *box) int {
	step := s.runs[at].step
	return max(0, s.runs[b.first].step-step, step-s.runs[b.end-1].step)
}
