package product

import (
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// button is the control that buys, or what stands in its place.
type button struct {
	block *page.Block
	state buttonState
}

type buttonState uint8

const (
	// refuses says "Sold out" or "Pre-order" itself.
	refuses buttonState = iota
	disabled
	works
)

// findButtons finds the controls around the headline that buy the product.
func (s *shop) findButtons() (found []button) {
	const limit = 30
	taken := 0 // the first block after the last button
	for _, b := range s.nearBlocks() {
		if b.Order < taken || b.Hidden {
			continue
		}
		if runCount(b) > 4 || !s.own(b) || !isControl(b) {
			continue
		}
		if state, ok := s.buttonState(b); ok && len(found) < limit {
			found = append(found, button{b, state})
			taken = b.End
		}
	}
	return found
}

func isNativeControl(b *page.Block) bool {
	return b.DataAtom == atom.Button || b.DataAtom == atom.Input || b.DataAtom == atom.A
}

// isControl is false for a block that is only the wrapper of a control.
func isControl(b *page.Block) bool {
	if isNativeControl(b) {
		return true
	}
	if !b.Says(page.WordButton|page.WordBuy) && b.Attr("role") != "button" {
		return false
	}
	for _, part := range b.Parts(20) {
		if isNativeControl(part) && runCount(part) > 0 {
			return false
		}
	}
	return true
}

func controlAround(b *page.Block) *page.Block {
	for levels := 0; b != nil && levels < 4 && runCount(b) <= 4; levels++ {
		if isControl(b) {
			return b
		}
		b = b.Parent
	}
	return nil
}

func (s *shop) buttonState(b *page.Block) (state buttonState, ok bool) {
	label, pictured := buttonLabel(b)
	if !pictured && (!page.HasLetter(label) || page.Width(label) > 40) {
		return 0, false
	}
	words := s.nearWords(b, 3) | b.Words()
	named := (b.Words() | page.WordsOf(b.Attr("name"))).Has(page.WordBuy) && !words.Has(page.WordWish)
	dead := words.Has(page.WordDisabled)
	isDeadButton := dead && !words.Has(page.WordOption) && runCount(b) == 1 && !hasDigit(label)
	inPlaceOfBuying := named || isDeadButton || b.Href() == "" && value.IsPreorder(label)
	if inPlaceOfBuying {
		if inStock, known := value.Stock(label, s.StockPhrases); known && !inStock {
			return refuses, true
		}
	}
	buys := pictured || named && !value.IsAboutOption(label) || value.IsBuyLabel(label)
	if dead {
		return disabled, buys
	}
	return works, buys
}

// buttonLabel returns a control's first words: later ones are for other states.
// A picture without words that buys has only the name of its file or its script to go by.
func buttonLabel(b *page.Block) (label string, pictured bool) {
	for _, r := range b.Runs() {
		isIcon := r.Block != b && r.Block.DataAtom == atom.I && runCount(b) > 1
		if !isIcon {
			return lineOf(r), false
		}
	}
	if b.DataAtom == atom.Input && b.Attr("type") == "image" {
		return "", page.WordsOf(path.Base(b.Attr("src"))).Has(page.WordBuy)
	}
	if call, ok := strings.CutPrefix(b.Attr("href"), "javascript:"); ok && page.WordsOf(call).Has(page.WordBuy) {
		return "", true
	}
	if len(b.Kids) == 1 && b.Kids[0].DataAtom == atom.Img {
		return b.Kids[0].Attr("alt"), false
	}
	return "", false
}

// lineOf is a run's text with the rest of its block's, which frameworks cut into several nodes with comments.
func lineOf(r page.Run) string {
	if len(r.Block.Kids) == 0 && runCount(r.Block) > 1 && runCount(r.Block) <= tagRuns {
		return r.Block.Text()
	}
	return r.Text
}

// nearestButton picks among the buttons in the smallest block around an anchor that has any. One that works comes first.
func (s *shop) nearestButton(anchor *page.Block) (best *button) {
	bestDepth := -1
	for i, b := range s.buttons {
		depth := sharedDepth(anchor, b.block)
		if depth > bestDepth || depth == bestDepth && b.state == works && best.state != works {
			best, bestDepth = &s.buttons[i], depth
		}
	}
	return best
}

// isCrowded reports whether a run is away from the headline on a page with a row of buttons, which sell other things.
func (s *shop) isCrowded(at int) bool { return len(s.buttons) > 2 && !s.byHeadline(at) }

func sharedDepth(anchor, b *page.Block) int {
	if anchor == nil {
		return 0
	}
	return anchor.Shared(b).Depth
}
