package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// button is the control that buys, or what stands in its place.
type button struct {
	box   *box
	state buttonState
}

type buttonState uint8

const (
	// buttonRefuses says "Sold out" or "Pre-order" itself.
	buttonRefuses buttonState = iota
	buttonDisabled
	buttonEnabled
)

// buttons finds the controls around the headline that buy the product.
func (s *storefront) buttons() []button {
	var found []button
	for i, r := range s.runs {
		if utf8.RuneCountInString(r.text) > 40 || !s.inReach(i) {
			continue
		}
		control := s.controlAround(r.box)
		// The first label counts: later ones are for other states.
		if control == nil || len(found) > 0 && found[len(found)-1].box == control {
			continue
		}
		h := s.nearHints(r.box, 3) | s.hint(control)
		buys := (s.hint(control) | hintsOf(attribute(control.node, "name"))).has(hintBuy) && !h.has(hintWish) && strings.ContainsFunc(r.text, unicode.IsLetter)
		inStock, known := value.Stock(r.text, s.stockPhrases)
		switch {
		case known && !inStock && (buys || value.IsPreorder(r.text) && control.link == "" || h.has(hintDisabled) && !h.has(hintOption) && control.end-control.first == 1 && !hasDigit(r.text)):
			found = append(found, button{control, buttonRefuses})
		case !value.IsBuyLabel(r.text) && (!buys || value.IsAboutOption(r.text)):
		case h.has(hintDisabled):
			found = append(found, button{control, buttonDisabled})
		default:
			found = append(found, button{control, buttonEnabled})
		}
	}
	return found
}

func (s *storefront) controlAround(b *box) *box {
	var styled *box
	for levels := 0; b != nil && levels < 4 && b.end-b.first <= 4; levels, b = levels+1, b.parent {
		switch b.node.DataAtom {
		case atom.Button, atom.Input, atom.A:
			return b
		}
		if styled == nil && (s.hint(b).has(hintButton|hintBuy) || attribute(b.node, "role") == "button") {
			styled = b
		}
	}
	return styled
}

// nearestButton picks among the buttons in the smallest box around an anchor that has any; one that works beats one that does not.
func (s *storefront) nearestButton(buttons []button, anchor *box) *button {
	var best *button
	bestDepth := -1
	for i, b := range buttons {
		depth := 0
		if anchor != nil {
			depth = anchor.shared(b.box).depth
		}
		if depth > bestDepth || depth == bestDepth && b.state == buttonEnabled && best.state != buttonEnabled {
			best, bestDepth = &buttons[i], depth
		}
	}
	return best
}

// notices is what the page says in words about stock.
type notices struct {
	in, out bool
	// firm is true if the word against comes from the page's own line for stock, and not from a message kept ready.
	firm bool
	// outText and outControl say where the word against stands. "Sold out" with "Notify me" is as good as a dead button.
	outText, outControl bool
	// choice is true if the buyer has yet to pick a size or the like.
	choice bool
}

func (s *storefront) notices(anchors ...*box) notices {
	var found notices
	for i, r := range s.runs {
		near := reach + 1
		for _, anchor := range anchors {
			if anchor != nil {
				near = min(near, s.distance(i, anchor))
			}
		}
		if near > closeBy || len(r.text) > shortBytes || !s.own(r.box) || s.headline.holds(r.box) {
			continue
		}
		h := s.nearHints(r.box, tagRuns)
		if h.has(hintOption) || value.IsAboutOption(r.text) {
			found.choice = found.choice || h.has(hintOption)
			continue
		}
		text, line := s.noticeText(i), h.has(hintStock)
		terse := wordCount(text) <= 5 && near <= closeBy/2 && !strings.ContainsAny(text, "?？") && !strings.HasSuffix(text, ":")
		if !line && !terse || !strings.ContainsFunc(text, unicode.IsLetter) || wordCount(text) == 1 && len(text) <= 4 || value.IsBuyLabel(text) {
			continue
		}
		inStock, known := value.Stock(text, s.stockPhrases)
		control := s.controlAround(r.box)
		switch {
		case !known, control != nil && control.link != "" && !s.hint(control).has(hintButton):
		case inStock:
			// A sentence is as likely to wonder when the product will be back.
			found.in = found.in || wordCount(text) <= 7
		default:
			found.out = true
			found.outText, found.outControl = found.outText || control == nil, found.outControl || control != nil && control.node.DataAtom == atom.Button
			found.firm = found.firm || control == nil && (line && !h.has(hintState) || value.IsPreorder(text))
		}
	}
	return found
}

// noticeText joins a label to its answer, as in "库存：<b>0</b> 件".
func (s *storefront) noticeText(at int) string {
	r := s.runs[at]
	if at+1 < len(s.runs) {
		next := s.runs[at+1]
		answers := strings.HasSuffix(r.text, ":") || strings.HasSuffix(r.text, "：") || next.text == digitsOf(next.text)
		if answers && next.line == r.line && len(next.text) < shortBytes {
			return r.text + " " + next.text
		}
	}
	return r.text
}

// wordCount takes two Chinese or Japanese characters for a word.
func wordCount(text string) int {
	wide := 0
	for _, r := range text {
		if r >= '⺀' {
			wide++
		}
	}
	return max(len(strings.Fields(text)), (wide+1)/2)
}

// shownStock weighs the button against the notices. sure is true if the page is clear enough to overrule
// markup. A working button never does so if that is exact: about a pre-order, or about one variant.
func (s *storefront) shownStock(buttons []button, price *priceTag, exact bool) (inStock radar.Value, sure bool) {
	anchor := s.headline
	if price != nil {
		anchor = price.box
	}
	b := s.nearestButton(buttons, anchor)
	var control *box
	if b != nil {
		control = b.box
	}
	said := s.notices(s.headline, anchor, control)
	said.choice = said.choice || b != nil && anchor != nil && anchor.shared(b.box).choice
	switch {
	case b != nil && b.state == buttonRefuses:
		return radar.Bool(false), !said.in
	case b != nil && b.state == buttonEnabled:
		if said.firm && !said.in {
			return radar.Bool(false), false
		}
		// Where there are sizes to pick, markup often speaks for one of them alone.
		return radar.Bool(true), (said.in || said.choice) && !said.out && !exact
	case said.in && said.out:
		return radar.Value{}, false
	case said.in:
		return radar.Bool(true), false
	case said.out:
		return radar.Bool(false), said.firm || b != nil || said.outText && said.outControl
	case b != nil && !said.choice:
		return radar.Bool(false), false
	}
	return radar.Value{}, false
}
