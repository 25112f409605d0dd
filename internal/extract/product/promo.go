package product

import (
	"slices"
	"strings"
	"unicode/utf8"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
)

// promo gathers the promotions around the price. Their order on the page is no news, so they are sorted.
func (s *shop) promo(price *page.Block) string {
	const limit, reach = 8, closeBy / 2
	if price == nil {
		return ""
	}
	start := price.FirstRun
	if s.headline != nil {
		start = min(start, s.headline.FirstRun)
	}
	var lines []string
	for at := start; at < s.to && s.steps[at] <= s.steps[price.EndRun]+reach; {
		end := at + 1
		for end < min(len(s.runs), at+cardRuns) && s.runs[end].Line == s.runs[at].Line {
			end++
		}
		if s.distance(at, price) <= reach {
			lines = append(lines, s.promotions(at, end, price)...)
		}
		at = end
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return strings.Join(lines[:min(len(lines), limit)], "; ")
}

// promotions reads one line, runs[at:end]. Badges that stand side by side are a promotion each.
func (s *shop) promotions(at, end int, price *page.Block) (found []string) {
	var text string
	var called bool
	flush := func() {
		if called || value.IsPromotion(text) {
			if steady := value.SteadyPromotion(text); s.isPromotion(steady, called) {
				found = append(found, steady)
			}
		}
		text, called = "", false
	}
	for i := at; i < end; i++ {
		r := s.runs[i]
		if !s.mayPromote(r, price) {
			if !s.nearWords(r.Block, cardRuns).Has(page.WordTimer) {
				flush()
			}
			continue
		}
		if i > at && startsBadge(s.runs[i-1], r) {
			flush()
		}
		words := s.nearWords(r.Block, 2*tagRuns)
		isFrame := r.Block.Heading() > 0 || r.Block.Link != nil && wordCount(r.Text) <= 2
		if !called && !isFrame {
			namedPromo := words.Has(page.WordPromo) && !words.Has(page.WordPrice)
			called = namedPromo || s.followsLabel(i)
		}
		if !value.IsPromotionLabel(r.Text) && text != oneLine(r.Text) {
			text = joinRuns(text, r.Text)
		}
	}
	flush()
	return found
}

// isPromotion judges a line, which a class or a label may have called one. Long lines are prose.
func (s *shop) isPromotion(text string, called bool) bool {
	const width, sameName = 110, 0.8
	if page.Width(text) > width || value.IsPromotionLabel(text) {
		return false
	}
	called = called && page.HasLetter(text) && wordCount(text) > 1
	return (called || value.IsPromotion(text)) && s.likeness(text) < sameName
}

// followsLabel reports whether a run stands after a word such as "促销", in the same small block.
func (s *shop) followsLabel(at int) bool {
	b := s.runs[at].Block
	for levels := 0; levels < 4 && s.small(b, 2*tagRuns); levels++ {
		if b.FirstRun < at && value.IsPromotionLabel(s.runs[b.FirstRun].Text) {
			return true
		}
		b = b.Parent
	}
	return false
}

// mayPromote leaves out the price, controls, timers and what takes turns in a slider.
func (s *shop) mayPromote(r page.Run, price *page.Block) bool {
	b := r.Block
	isPrice := price != nil && (b == price || price.Holds(b) && runCount(price) <= tagRuns)
	if !s.own(b) || s.headline.Holds(b) || isPrice || len(r.Text) > 2*shortBytes {
		return false
	}
	if control := controlAround(b); control != nil && control.Link == nil {
		return false
	}
	return !s.nearWords(b, cardRuns).Has(page.WordTimer|page.WordSlider) && !s.struck(b)
}

// startsBadge reports whether a run opens a block like the one that the run before closes.
func startsBadge(before, r page.Run) bool {
	twins := r.Block != before.Block && r.Block.Parent == before.Block.Parent && sameLook(r.Block, before.Block)
	return twins && wordCount(before.Text) > 1 && wordCount(r.Text) > 1
}

// joinRuns puts a space between two runs, but not within Chinese or around a sign.
func joinRuns(text, next string) string {
	next = oneLine(next)
	if text == "" {
		return next
	}
	end, _ := utf8.DecodeLastRuneInString(text)
	first, _ := utf8.DecodeRuneInString(next)
	if end >= '⺀' || first >= '⺀' || strings.ContainsRune("%,.:;!)", first) || strings.ContainsRune("$£¥(-", end) {
		return text + next
	}
	return text + " " + next
}

// clauses cuts a text at brackets and at dashes that stand alone.
func clauses(text string) (parts []string) {
	for _, dash := range [...]string{" - ", " – ", " — "} {
		text = strings.ReplaceAll(text, dash, "|")
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("|()（）[]", r) }) {
		if part = strings.Trim(part, " -–—"); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}
