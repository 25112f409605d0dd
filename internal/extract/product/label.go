package product

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

// label is what the words and the blocks around an amount say of it.
type label struct {
	// role comes from the words alone.
	role value.Role
	// named is true if words call it the price, alone if it is not part of a sentence, and taxed if it is said to include tax.
	named, alone, taxed bool
	// wordy is true if other words stand with it, whose meaning is unknown.
	wordy bool
	// words are those of the blocks that have no other amount.
	words page.Words
}

// labelOf reads a tag's surroundings. Only the first and last amounts of a text have the runs around it for neighbours.
func (s *shop) labelOf(t *tag, opens, closes bool) (l label) {
	before, after := t.Before, t.After
	l.alone = utf8.RuneCountInString(before) <= 20 && utf8.RuneCountInString(after) <= 25 && (!opens || !hasDigit(before))
	var heading string
	if opens && !page.HasLetter(before) {
		lead, sentence := s.leadUp(t)
		heading = s.columnHeading(t.block)
		before = strings.TrimSpace(cmp.Or(heading, lead) + " " + before)
		l.alone = l.alone && !sentence
	}
	ownTail := closes
	if closes && after == "" {
		after, ownTail = s.tail(t)
	}
	lead := value.RoleBefore(before)
	if !opens && strings.Trim(before, "-–~ ") == "" {
		lead = value.Fallback // the high end of a range
	}
	l.role = max(lead, value.RoleAfter(after, ownTail), value.RoleAfter(heading, true))
	l.named = lead == value.Plain || lead == value.Sale && (t.marked || strings.ContainsAny(before, "价價"))
	// Words between two amounts may as well be about the first, unless they open a bracket or end in a colon.
	l.taxed = value.IncludesTax(t.After) || value.IncludesTax(before) && strings.ContainsAny(before, "(（:：")
	l.words = s.wordsAround(t)
	isUnlabelled := !l.named && l.role == value.Unlabelled
	l.wordy = isUnlabelled && (!value.IsFiller(before) || ownTail && !value.IsFiller(after))
	if !l.named && opens && closes {
		l.role = max(l.role, s.roleInLine(t, l.words))
	}
	if s.isUsed {
		l.words &^= page.WordUsed
		if l.role == value.Used {
			l.role = value.Unlabelled
		}
	}
	return l
}

// roleInLine reads all the words of the small block around a tag, in which the telling ones may stand anywhere.
func (s *shop) roleInLine(t *tag, words page.Words) value.Role {
	const reach = 3
	before, after := t.Before, t.After
	inLine := func(i int) bool {
		r := s.runs[i]
		together := r.Line == s.runs[t.first].Line || i < t.first && s.small(r.Block.Shared(t.block), reach)
		return together && !s.headline.Holds(r.Block) && r.Block.DataAtom != atom.Button && !s.isOtherAmount(r.Text)
	}
	for i := t.first - 1; i >= max(0, t.first-reach) && inLine(i); i-- {
		before = s.runs[i].Text + " " + before
	}
	for i := t.end; i < min(len(s.runs), t.end+reach) && inLine(i); i++ {
		after += " " + s.runs[i].Text
	}
	if !page.HasLetter(before) && !page.HasLetter(after) {
		return value.Unlabelled
	}
	likely, sure := value.IsThreshold(before, after)
	orMore := strings.HasPrefix(t.After, "+") && !strings.Contains(t.text, " +")
	switch {
	case sure, likely && !words.Has(page.WordPrice), orMore && page.HasLetter(after):
		return value.Incidental
	case value.IsUsed(before), value.RoleAfter(after, true) == value.Used && s.endsLine(t):
		return value.Used
	}
	return value.Unlabelled
}

func (s *shop) isOtherAmount(text string) bool {
	return hasDigit(text) && (!page.HasLetter(text) || len(value.Mentions(text, s.Locale)) > 0)
}

// endsLine reports whether no other number follows a tag on its line.
func (s *shop) endsLine(t *tag) bool {
	for _, r := range s.runs[t.end:min(len(s.runs), t.end+tagRuns)] {
		if r.Line == s.runs[t.first].Line && hasDigit(r.Text) {
			return false
		}
	}
	return true
}

func (s *shop) wordsAround(t *tag) (words page.Words) {
	// A block with several amounts says nothing of any one of them, as in "price-box has-old-price".
	b := t.block
	for levels := 0; levels < 5 && s.small(b, tagRuns) && s.onlyAmount(b, t); levels++ {
		words |= b.Words()
		b = b.Parent
	}
	// But one that is only about shipping or instalments is so for all of them.
	b = t.block
	for levels := 0; levels < 4 && s.small(b, tagRuns) && !b.Says(page.WordPrice); levels++ {
		words |= b.Words() & (page.WordIncidental | page.WordUsed)
		b = b.Parent
	}
	isStruck := func(b *page.Block) bool {
		return b.DataAtom == atom.Del || b.DataAtom == atom.S || b.DataAtom == atom.Strike
	}
	if t.block.Closest(nil, isStruck) != nil {
		words |= page.WordStruck
	}
	return words
}

// onlyAmount reports whether a block shows no other amount than the tag's, which it may repeat for screen readers.
func (s *shop) onlyAmount(b *page.Block, t *tag) bool {
	digits := digitsOf(t.text)
	for i := b.FirstRun; i < b.EndRun; i++ {
		text := s.runs[i].Text
		inTag := i >= t.first && i < t.end
		if !inTag && !strings.Contains(text, "%") && !strings.Contains(digits, digitsOf(text)) {
			return false
		}
	}
	return true
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// tail returns the run that follows a tag on its line, and whether it can be about nothing else.
func (s *shop) tail(t *tag) (text string, own bool) {
	if t.end >= len(s.runs) {
		return "", false
	}
	r := s.runs[t.end]
	if r.Line != s.runs[t.end-1].Line || !s.beside(t.block, r.Block) {
		return "", false
	}
	around := t.block.Shared(r.Block)
	oneWord := !strings.Contains(strings.Trim(r.Text, " ."), " ")
	endsBlock := around.EndRun == t.end+1
	closesSentence := r.Block == around && around.FirstRun < t.first
	return r.Text, endsBlock && !hasDigit(r.Text) && (oneWord || closesSentence)
}

// labelGap is what may stand between a label and its price: a colon, or a discount in tenths such as 7折.
var labelGap = lazy.Regexp(`^(?:[:：(]+|\d\.?\d?|[\d. ]*折)$`)

// leadUp returns the run that leads up to a tag, and whether it is a sentence that the tag is part of.
func (s *shop) leadUp(t *tag) (text string, sentence bool) {
	at := t.first - 1
	for at > 0 && s.runs[at-1].Line == s.runs[at].Line && t.first-at <= 3 && labelGap().MatchString(s.runs[at].Text) {
		at--
	}
	if at < 0 {
		return "", false
	}
	r := s.runs[at]
	if s.place(r.Block) != s.place(t.block) || s.headline.Holds(r.Block) {
		return "", false
	}
	long := utf8.RuneCountInString(r.Text) > 30
	around := t.block.Shared(r.Block)
	if r.Line == s.runs[t.first].Line {
		if r.Block != around && s.hasOwnNumber(r.Text) {
			return "", false
		}
		return r.Text, long
	}
	opensBlock := around.FirstRun == at && runCount(around) <= tagRuns
	introduces := endsInColon(r.Text) || r.Block.DataAtom == atom.Dt || opensBlock
	if long || !introduces || hasDigit(r.Text) {
		return "", false
	}
	return r.Text, false
}

// hasOwnNumber is true for a badge such as "Save 20", and for another price.
func (s *shop) hasOwnNumber(text string) bool {
	if !hasDigit(text) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text, ",-"))
	return unicode.IsDigit(last) || strings.Contains(text, "%") || len(value.Mentions(text, s.Locale)) > 0
}

func isCell(b *page.Block) bool { return b.DataAtom == atom.Td || b.DataAtom == atom.Th }

// columnHeading returns the words over a table cell, where the row above has headings only.
func (s *shop) columnHeading(b *page.Block) string {
	cell := b.Closest(nil, isCell)
	if cell == nil || runCount(cell) > tagRuns {
		return ""
	}
	row := cell.Parent
	if row.FirstRun == 0 || runCount(row) > cardRuns {
		return ""
	}
	above := s.runs[row.FirstRun-1].Block.Closest(nil, isCell)
	if above == nil || above.Holds(row) || above.Shared(row).Depth < row.Depth-2 || s.amounts(above.Parent) > 0 {
		return ""
	}
	// Rows that open with words of their own are labelled by those.
	opening := s.runs[row.FirstRun].Text
	if above.DataAtom == atom.Td && !hasDigit(opening) && !value.IsCurrency(opening) {
		return ""
	}
	headings := above.Parent.Kids
	if len(headings) != len(row.Kids) || runCount(headings[cell.Place]) == 0 {
		return ""
	}
	return headings[cell.Place].Runs()[0].Text
}

// ticked reports whether a block is on the line of a checkbox, as extras such as gift wrapping are.
func (s *shop) ticked(b *page.Block) bool {
	isCheckbox := func(b *page.Block) bool { return b.DataAtom == atom.Input && b.Attr("type") == "checkbox" }
	for levels := 0; levels < 4 && s.small(b, tagRuns); levels++ {
		if slices.ContainsFunc(b.Kids, isCheckbox) {
			return b.DataAtom == atom.Label || b.DataAtom == atom.Li || s.runs[b.FirstRun].Line == s.runs[b.EndRun-1].Line
		}
		b = b.Parent
	}
	return false
}
