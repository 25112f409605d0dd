package product

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// counter is the part of the page where the product is bought.
type counter struct {
	*shop
	// anchor is the price or else the headline, and button the one nearest to it. Either may be nil.
	anchor *page.Block
	button *button
	// sells is true if there is a price or a button that buys, and choice if the buyer has yet to pick a size or the like.
	sells, choice bool
}

// stocks ranks everything that says whether the product can be had.
func (s *shop) stocks(found *Product) []Stock {
	c := counter{shop: s, anchor: cmp.Or(found.PriceBlock, s.headline)}
	c.button = s.nearestButton(c.anchor)
	if c.button != nil && found.Price.IsNull() && s.isCrowded(c.button.block.FirstRun) {
		c.button = nil
	}
	c.sells = !found.Price.IsNull() || c.button != nil && c.button.state != refuses
	c.choice = c.hasChoice()
	stocks := slices.Concat(c.statedStocks(), c.buttonStocks(), c.notices())
	for i := range stocks {
		stocks[i].Answer = strconv.FormatBool(stocks[i].InStock)
	}
	return ranked(StockModel, stocks, func(s *Stock) *Claim { return &s.Claim })
}

func (c *counter) hasChoice() bool {
	if c.button == nil || c.anchor == nil {
		return false
	}
	return slices.ContainsFunc(c.anchor.Shared(c.button.block).Parts(1000), func(b *page.Block) bool {
		if b.Hidden || !c.own(b) || c.steps[b.FirstRun] > c.steps[c.button.block.EndRun] {
			return false
		}
		picks := b.DataAtom == atom.Select || b.DataAtom == atom.Input && b.Attr("type") == "radio"
		return picks && !isQuantity(b) || b.Says(page.WordOption) && runCount(b) > 0
	})
}

func isQuantity(b *page.Block) bool {
	name := strings.ToLower(b.Attr("name") + b.Attr("id"))
	return strings.Contains(name, "qty") || strings.Contains(name, "quantity")
}

func (c *counter) statedStocks() (stocks []Stock) {
	for _, l := range c.listings {
		said := slices.ContainsFunc(stocks, func(s Stock) bool { return s.Source == l.source && s.InStock == l.terms.available() })
		if l.terms.inStock.IsNull() || l.doubtful || said {
			continue
		}
		stock := Stock{Claim: Claim{Source: l.source}, InStock: l.terms.available()}
		f := &stock.Features
		f.Flag("+stated in stock", stock.InStock)
		f.Flag("+stated out of stock", !stock.InStock)
		f.Flag("-stated by a script", l.source == Script)
		f.Flag("+stated a pre-order", l.terms.later)
		f.Flag("+stated for several variants", len(l.offers) > 1 && !l.addressed)
		// Where there are sizes to pick, markup often speaks for one of them alone.
		forOneSize := c.choice && len(l.offers) == 1 && !l.addressed && !l.terms.later
		f.Flag("-stated out of stock, with sizes to pick", !stock.InStock && forOneSize)
		stocks = append(stocks, stock)
	}
	return stocks
}

// buttonStocks has a candidate for the nearest button.
func (c *counter) buttonStocks() []Stock {
	b := c.button
	if b == nil {
		return nil
	}
	stock := Stock{Claim: Claim{Source: Shown, Block: b.block}, InStock: b.state == works}
	f := &stock.Features
	f.Flag("+a button that works", b.state == works && !c.isCrowded(b.block.FirstRun))
	f.Flag("+a button that refuses", b.state == refuses)
	f.Flag("-a disabled button, with sizes to pick", b.state == disabled && c.choice)
	f.Add("-one of many buttons", scale(max(0, len(c.buttons)-2)))
	f.Flag("-among many buttons, away from the headline", c.isCrowded(b.block.FirstRun))
	return []Stock{stock}
}

// nearness counts the steps from a run to the headline, the price or the button, whichever is nearest.
func (c *counter) nearness(at int) int {
	near := reachAfter
	if c.headline == nil && c.anchor == nil {
		near = c.steps[at]
	}
	for _, anchor := range [...]*page.Block{c.headline, c.anchor} {
		if anchor != nil {
			near = min(near, c.distance(at, anchor))
		}
	}
	if c.button != nil {
		near = min(near, c.distance(at, c.button.block))
	}
	return near
}

// notices are what the page says in words about stock.
func (c *counter) notices() (stocks []Stock) {
	seen := map[string]bool{}
	for i := c.from; i < c.to; i++ {
		r := c.runs[i]
		inButton := slices.ContainsFunc(c.buttons, func(b button) bool { return b.block.Holds(r.Block) })
		if c.nearness(i) > closeBy || len(r.Text) > shortBytes {
			continue
		}
		if !c.own(r.Block) || c.headline.Holds(r.Block) || inButton {
			continue
		}
		text := c.noticeText(i)
		if seen[text] {
			continue
		}
		seen[text] = true
		if stock, ok := c.notice(i, text); ok {
			stocks = append(stocks, stock)
		}
	}
	return stocks
}

func (c *counter) notice(at int, text string) (stock Stock, ok bool) {
	b := c.runs[at].Block
	words := c.nearWords(b, tagRuns)
	onStockLine := words.Has(page.WordStock)
	length := wordCount(text)
	isQuestion := strings.ContainsAny(text, "?？") || endsInColon(text)
	isTooShort := length == 1 && len(text) <= 4
	isProse := !onStockLine && (length > 8 || isQuestion)
	if !page.HasLetter(text) || isTooShort || isProse {
		return stock, false
	}
	inStock, known := value.Stock(text, c.StockPhrases)
	if !known || value.IsBuyLabel(text) {
		return stock, false
	}
	control := controlAround(b)
	stock = Stock{Claim: Claim{Source: Shown, Block: b}, InStock: inStock}
	f := &stock.Features
	f.Flag("+says in stock", inStock)
	f.Flag("+says out of stock", !inStock)
	f.Flag("+says pre-order", !inStock && control == nil && value.IsPreorder(text))
	aboutOption := words.Has(page.WordOption) || value.IsAboutOption(text)
	f.Flag("+on the line for stock", onStockLine && !words.Has(page.WordSoldOut) && !aboutOption)
	f.Flag("-a message kept ready", words.Has(page.WordSoldOut|page.WordBadge) && c.button != nil && c.button.state == works)
	f.Flag("-about a size, a branch or delivery", aboutOption)
	f.Flag("-in a row of a table or a list", c.inRow(b) && !onStockLine)
	f.Flag("-in a link", linked(b) && !b.Link.Says(page.WordButton))
	f.Flag("-on a control, beside a button that works", control != nil && c.button != nil && c.button.state == works)
	f.Flag("+says out of stock, and no button works", !inStock && (c.button == nil || c.button.state != works))
	f.Flag("-nothing is on sale", !c.sells && (inStock || control != nil))
	f.Add("-words in the notice", scale(max(0, length-3))*2)
	f.Add("-steps to the notice", scale(c.nearness(at)))
	return stock, true
}

func (c *counter) inRow(b *page.Block) bool {
	for ; c.small(b, cardRuns); b = b.Parent {
		if (b.DataAtom == atom.Tr || b.DataAtom == atom.Li) && len(b.Parent.Kids) > 1 {
			return true
		}
	}
	return false
}

// noticeText joins a label to its answer, as in "库存：<b>0</b> 件".
func (c *counter) noticeText(at int) string {
	r := c.runs[at]
	if text := lineOf(r); text != r.Text || at+1 >= len(c.runs) {
		return text
	}
	next := c.runs[at+1]
	answers := endsInColon(r.Text) || isDigits(next.Text)
	if answers && next.Line == r.Line && len(next.Text) < shortBytes {
		return r.Text + " " + next.Text
	}
	return r.Text
}

// wordCount takes two Chinese or Japanese characters for a word.
func wordCount(text string) int {
	wide := 0
	for _, r := range text {
		if r >= '⺀' {
			wide++
		}
	}
	return max(strings.Count(oneLine(text), " ")+1, (wide+1)/2)
}
