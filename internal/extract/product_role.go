package extract

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/value"
)

// describe works out a tag's role from its words and its boxes. Only the first and
// last amounts of a text have the runs around it for neighbours.
func (s *storefront) describe(tag *priceTag, opens, closes bool) {
	before, after := tag.Before, tag.After
	tag.alone = utf8.RuneCountInString(before) <= 20 && utf8.RuneCountInString(after) <= 25 && (!opens || !hasDigit(before))
	var heading string
	if opens && !strings.ContainsFunc(before, unicode.IsLetter) {
		label, sentence := s.labelBefore(tag)
		heading = s.columnHeading(tag.box)
		label = cmp.Or(heading, label)
		before, tag.alone = strings.TrimSpace(label+" "+before), tag.alone && !sentence
	}
	ownTail := closes
	if closes && after == "" && tag.end < len(s.runs) {
		if r := s.runs[tag.end]; s.beside(tag.box, r.box) && r.line == s.runs[tag.end-1].line {
			after, ownTail = r.text, tag.box.shared(r.box).end == tag.end+1 && !hasDigit(r.text) && !strings.Contains(strings.Trim(r.text, " ."), " ")
		}
	}
	labelled := value.RoleBefore(before)
	if !opens && strings.Trim(before, "-–~ ") == "" {
		labelled = value.Unlabelled // the high end of a range
	}
	tag.role = max(labelled, value.RoleAfter(after, ownTail))
	tag.labelled = labelled == value.Plain || labelled == value.Sale && (tag.marked || strings.ContainsAny(before, "价價"))

	// A box with several amounts says nothing of any one of them, as in "price-box has-old-price".
	var h hint
	for levels, b := 0, tag.box; b != nil && levels < 5 && b.end-b.first <= tagRuns && !b.holds(s.headline) && s.onlyAmount(b, tag); levels, b = levels+1, b.parent {
		h |= s.hint(b)
	}
	// But one that is only about shipping or instalments is so for all of them.
	for levels, b := 0, tag.box; b != nil && levels < 4 && b.end-b.first <= tagRuns && !s.hint(b).has(hintPrice) && !b.holds(s.headline); levels, b = levels+1, b.parent {
		h |= s.hint(b) & hintIncidental
	}
	tag.classed = (h | s.nearHints(tag.box, 2*tagRuns)).has(hintPrice)
	tag.struck = h.has(hintStruck) || tag.box.inside(nil, func(b *box) bool { return struckOut(b.node) }) != nil
	switch {
	case tag.struck, h.has(hintFormer) && tag.classed, value.RoleAfter(heading, true) == value.Former:
		tag.role = max(tag.role, value.Former)
	case h.has(hintIncidental) && !tag.labelled, s.ticked(tag.box):
		tag.role = value.Incidental
	case h.has(hintSale) && tag.classed:
		tag.role = max(tag.role, value.Sale)
	case h.has(hintFallback) && tag.classed && labelled != value.Sale, h.has(hintOption):
		tag.role = max(tag.role, value.Fallback)
	}
}

// onlyAmount reports whether a box shows no other amount than the tag's, which it may repeat for screen readers.
func (s *storefront) onlyAmount(b *box, tag *priceTag) bool {
	digits := digitsOf(tag.text)
	for i := b.first; i < b.end; i++ {
		if text := s.runs[i].text; (i < tag.first || i >= tag.end) && !strings.Contains(text, "%") && !strings.Contains(digits, digitsOf(text)) {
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

var labelGap = regexp.MustCompile(`^(?:[:：(]+|\d\.?\d?|[\d. ]*折)$`)

// labelBefore returns the run that leads up to a tag, and whether it is a sentence that the tag is part of.
func (s *storefront) labelBefore(tag *priceTag) (label string, sentence bool) {
	at := tag.first - 1
	// A colon, or a discount in tenths such as 7折, may stand between a label and its price.
	for at > 0 && s.runs[at-1].line == s.runs[at].line && tag.first-at <= 3 && labelGap.MatchString(s.runs[at].text) {
		at--
	}
	if at < 0 {
		return "", false
	}
	r := s.runs[at]
	if !s.own(r.box) || s.headline.holds(r.box) {
		return "", false
	}
	long := utf8.RuneCountInString(r.text) > 30
	around := tag.box.shared(r.box)
	if r.line == s.runs[tag.first].line {
		// A badge such as "Save 20" has its own number, and so has another price.
		last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(r.text, ",-"))
		if hasDigit(r.text) && r.box != around && (unicode.IsDigit(last) || strings.Contains(r.text, "%") || len(value.Mentions(r.text, s.locale)) > 0) {
			return "", false
		}
		return r.text, long
	}
	introduces := strings.HasSuffix(r.text, ":") || strings.HasSuffix(r.text, "：") || r.box.node.DataAtom == atom.Dt || around.first == at && around.end-around.first <= tagRuns
	if long || !introduces || hasDigit(r.text) {
		return "", false
	}
	return r.text, false
}

// columnHeading returns the words over a table cell, where the row above has headings only.
func (s *storefront) columnHeading(b *box) string {
	cell := b.inside(nil, func(b *box) bool { return b.node.DataAtom == atom.Td })
	if cell == nil || cell.end-cell.first > tagRuns {
		return ""
	}
	row := cell.parent
	if row.first == 0 || row.end-row.first > cardRuns {
		return ""
	}
	heading := s.runs[row.first-1].box.inside(nil, func(b *box) bool { return b.node.DataAtom == atom.Th || b.node.DataAtom == atom.Td })
	if heading == nil || heading.holds(row) || heading.parent.shared(row).depth < row.depth-2 || s.amounts(heading.parent) > 0 {
		return ""
	}
	// Rows that open with words of their own are labelled by those.
	if heading.node.DataAtom == atom.Td && !hasDigit(s.runs[row.first].text) && !value.IsCurrency(s.runs[row.first].text) {
		return ""
	}
	for after := cell.next; after != nil && heading != nil; after = after.next {
		heading = heading.prev
	}
	if heading == nil || heading.first == heading.end || (heading.prev == nil) != (cell.prev == nil) {
		return ""
	}
	return s.runs[heading.first].text
}

// ticked reports whether a box is on the line of a checkbox, as extras such as gift wrapping are.
func (s *storefront) ticked(b *box) bool {
	for levels := 0; b != nil && levels < 4 && b.end-b.first <= tagRuns && !b.holds(s.headline); levels, b = levels+1, b.parent {
		if b.checkbox {
			return b.node.DataAtom == atom.Label || b.node.DataAtom == atom.Li || s.runs[b.first].line == s.runs[b.end-1].line
		}
	}
	return false
}
