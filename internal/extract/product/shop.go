package product

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// shop is the state of reading one page.
type shop struct {
	Options
	page *page.Page
	runs []page.Run
	// names are what the page calls itself.
	names []wording
	// headline is the block with the product's name; nil if none convinces.
	headline *page.Block
	// isUsed is true if the headline calls the product itself second-hand.
	isUsed bool
	// places has, by a block's order, the reasons to think it is not about the product.
	places []place
	// The product's price, buttons and notices are looked for in runs[from:to].
	from, to int
	// steps counts, for each run, those before it that may be about the product, so that
	// distances do not change with menus and recommendations.
	steps []int
	// listings are what markup and scripts say of the product.
	listings []listing
	// scriptAmounts are all the prices in the page's scripts, whatever they are of.
	scriptAmounts  map[string]bool
	scriptCurrency string
	buttons        []button
	// summary is the title and the description that the page gives search engines.
	summary       string
	isProductType bool
}

func newShop(p *page.Page, options Options) *shop {
	return &shop{Options: options, page: p, runs: p.Runs, places: make([]place, len(p.Blocks)), scriptAmounts: map[string]bool{}}
}

const (
	// reachBefore and reachAfter are how many steps around the headline are searched.
	reachBefore, reachAfter = 120, 500
	// closeBy is how many steps part things that belong together.
	closeBy = 40
	// shortBytes bounds the texts that are read as labels, prices or notices; longer ones are prose.
	shortBytes = 160
	// tagRuns is the most pieces of text that one price with its label has.
	tagRuns = 6
)

// survey settles which runs are within reach of the headline, and finds the buttons among them.
func (s *shop) survey() {
	if s.headline != nil {
		s.from, s.to = s.headline.FirstRun, s.headline.FirstRun
	}
	s.steps = make([]int, len(s.runs)+1)
	step := 0
	for s.from > 0 && -step < reachBefore {
		s.from--
		if s.own(s.runs[s.from].Block) {
			step--
		}
		s.steps[s.from] = step
	}
	for i := range s.from {
		s.steps[i] = step
	}
	for step = 0; s.to < len(s.runs) && step < reachAfter; s.to++ {
		s.steps[s.to] = step
		if s.own(s.runs[s.to].Block) {
			step++
		}
	}
	for i := s.to; i < len(s.steps); i++ {
		s.steps[i] = step
	}
	s.buttons = s.findButtons()
}

// distance counts the steps from a run to a block.
func (s *shop) distance(at int, b *page.Block) int {
	last := max(b.FirstRun, b.EndRun-1)
	return max(0, s.steps[b.FirstRun]-s.steps[at], s.steps[at]-s.steps[last])
}

// scale turns a count into a feature's value: 0 for none, and 1 for about fifty.
func scale(count int) float64 { return math.Log1p(float64(count)) / 4 }

// nearWords gathers the words of a block and of the small blocks around it.
func (s *shop) nearWords(b *page.Block, maxRuns int) (words page.Words) {
	for levels := 0; levels < 5 && s.small(b, maxRuns); levels++ {
		words |= b.Words()
		b = b.Parent
	}
	return words
}

// small reports whether a block has few runs, and is not the one around the headline.
func (s *shop) small(b *page.Block, maxRuns int) bool {
	return b != nil && runCount(b) <= maxRuns && !b.Holds(s.headline)
}

// beside reports whether two blocks are close relatives.
func (s *shop) beside(a, b *page.Block) bool {
	around := a.Shared(b).Depth
	return a.Depth-around <= 3 && b.Depth-around <= 3 && s.place(a) == s.place(b)
}

func (s *shop) pageTitle() string {
	for _, n := range s.page.Unshown {
		if n.DataAtom == atom.Title {
			return page.Text(n.Node)
		}
	}
	return ""
}

// worldwideEndings belong to a country, but are sold to anyone for what they spell.
var worldwideEndings = []string{
	"ac", "ai", "bz", "cc", "co", "cx", "fm", "gg", "gl", "im", "io", "la", "ly", "me", "ms", "nf", "nu", "pw", "sh", "so", "tk", "to",
	"tv", "vc", "ws",
}

// region is the locale that tells whose $ or ¥ the page means. The country of the address
// comes before the page's language, which many themes leave at en-US.
func (s *shop) region() value.Locale {
	if s.Locale != (value.Locale{}) {
		return s.Locale
	}
	var tag string
	if kids := s.page.Root().Kids; len(kids) > 0 {
		tag = kids[0].Attr("lang")
	}
	if s.Address != nil {
		ending := strings.ToLower(strings.TrimPrefix(path.Ext(s.Address.Hostname()), "."))
		if len(ending) == 2 && !hasDigit(ending) && !slices.Contains(worldwideEndings, ending) {
			tag = "en-" + ending
		}
	}
	locale, _ := value.ParseLocale(tag) // an unknown one is none
	return locale
}

func runCount(b *page.Block) int { return b.EndRun - b.FirstRun }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// linked reports whether a block is inside a link to another page.
func linked(b *page.Block) bool { return b.Link != nil && b.Link.Href() != "" }
