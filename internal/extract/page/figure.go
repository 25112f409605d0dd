package page

import (
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar/lazy"
)

// Figure is what a block's own text is, where it is not just words.
type Figure uint8

// The figures.
const (
	NoFigure Figure = iota
	Date
	Price
	Number
)

const months = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`

var (
	dateText = lazy.Regexp(`(?i)(?:(?:19|20)\d\d ?[-/.年] ?[01]?\d ?[-/.月] ?[0-3]?\d日?|(?:19|20)\d\d[-/][01]\d\b|` +
		`\b1[01]\d[-/.年][01]?\d[-/.月][0-3]?\d|\b[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d|[01]?\d月[0-3]?\d日|` +
		`\b(?:\d\d-)?[01]\d[-/][0-3]\d\b|\b` + months + ` [0-3]?\d(?:st|nd|rd|th)?\b(?:,? \d{4})?|` +
		`\b[0-3]?\d(?:st|nd|rd|th)? ` + months + `(?: \d{4})?|\b[0-3]?\d\.? (?:de )?\pL{3,10}\.?,? (?:de )?20\d\d|` +
		`\d+ ?(?:秒|分钟|分鐘|小时|小時|天|周|个月|年)前|\d+ ?[a-z]+ ago|^(?:刚刚|[今昨前]天|today$|yesterday))` +
		`(?:[ T]?\d\d?:\d\d(?::\d\d)?)?`)
	priceText = lazy.Regexp(`\p{Sc} ?\d|\d ?(?:\p{Sc}|元|円|zł|Kč|руб|kr\b|Ft\b|lei\b)|\d,-|` +
		`\b(?:USD|EUR|GBP|CNY|RMB|CHF|Rs\.?) ?\d|\d ?(?:USD|EUR|GBP|CNY|RMB|CHF)\b`)
	numberText = lazy.Regexp(`(?i)^[\pP\pS ]{0,3}(?:(?:热度|阅读|浏览|点击|播放|回复|评论|剧集|综艺|no|top)\p{Han}?[:：. ]{0,2})?` +
		`\d[\d,.]* ?[万亿kwm]?\+? ?(?:points?|votes?|views?|likes?|stars?|reads?|comments?|replies|` +
		`热度|阅读|浏览|播放|讨论|回复|评论|次|人|赞|票)?[\pP ]{0,2}$`)
	unpaidText = lazy.Regexp(`(?i)原价|市场价|运费|邮费|立省|优惠券|每期|/月|\b(?:was|rrp|msrp|save|shipping|delivery|per month)\b|/mo`)
)

// DateIn returns the first part of a text that looks like a date.
func DateIn(text string) string { return dateText().FindString(text) }

// MentionsPrice reports whether a text has a number with a currency.
func MentionsPrice(text string) bool { return priceText().MatchString(text) }

// IsCount reports whether a text is a number with at most a word for what it counts.
func IsCount(text string) bool { return numberText().MatchString(text) }

// Is reports whether the block's own text is a figure of one sort.
func (b *Block) Is(f Figure) bool {
	if b.known&knownFigure == 0 {
		b.known |= knownFigure
		b.figure = b.readFigure()
	}
	return b.figure == f
}

// IsFigure reports whether the block's own text is a date, a price or a number.
func (b *Block) IsFigure() bool { return !b.Is(NoFigure) }

func (b *Block) readFigure() Figure {
	if b.DataAtom == atom.Time {
		return Date
	}
	if b.OwnWidth == 0 || b.OwnWidth > 70 {
		return NoFigure
	}
	own := b.Own()
	if !strings.ContainsAny(own, "0123456789天刚") && !strings.Contains(own, "day") {
		return NoFigure
	}
	// A headline may mention a date or a sum; a byline has a few words around it.
	slack := 40
	if b.Link == b || b.IsHeading() {
		slack = 4
	} else if b.Link != nil {
		slack = 12
	}
	switch date := DateIn(own); {
	case date != "" && b.OwnWidth-Width(date) <= slack:
		return Date
	case b.OwnWidth <= 12+min(slack, 10) && MentionsPrice(own):
		return Price
	case !IsCount(own):
		return NoFigure
	case b.Says(WordPrice) || b.Parent != nil && b.Parent.Says(WordPrice):
		return Price
	default:
		return Number
	}
}

// Unpaid is true for an amount that is struck out, or is for something else such as shipping.
func (b *Block) Unpaid() bool {
	for at, level := b, 0; at != nil && level < 3; at, level = at.Parent, level+1 {
		tight := at.Width <= b.Width+16
		if at.Says(WordStruck) || tight && (at.Says(WordFormer|WordIncidental) || unpaidText().MatchString(at.Own())) {
			return true
		}
	}
	return false
}
