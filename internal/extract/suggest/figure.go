package suggest

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
)

// figure is what an element's own text is, where it is not just words.
type figure uint8

const (
	unknownFigure figure = iota
	noFigure
	dateFigure
	priceFigure
	numberFigure
)

const months = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`

var (
	dateText = regexp.MustCompile(`(?i)(?:(?:19|20)\d\d ?[-/.年] ?[01]?\d ?[-/.月] ?[0-3]?\d日?|(?:19|20)\d\d[-/][01]\d\b|` +
		`\b[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d|[01]?\d月[0-3]?\d日|\b(?:\d\d-)?[01]\d[-/][0-3]\d\b|` +
		`\b` + months + ` [0-3]?\d\b(?:, \d{4})?|\b[0-3]?\d ` + months + `(?: \d{4})?|` +
		`\d+ ?(?:秒|分钟|小时|天|周|个月|年)前|\d+ ?[a-z]+ ago|^(?:刚刚|[今昨前]天|today$|yesterday))(?:[ T]?\d\d?:\d\d(?::\d\d)?)?`)
	priceText  = regexp.MustCompile(`[¥￥$€£₹₽₩] ?\d|\d ?(?:元|円|€|zł|kr\b)|\b(?:USD|EUR|GBP|CNY|RMB|CHF) ?\d|\d ?(?:USD|EUR|GBP|CNY|RMB|CHF)\b`)
	numberText = regexp.MustCompile(`(?i)^[\pP\pS ]{0,3}(?:(?:热度|阅读|浏览|点击|播放|回复|评论|剧集|综艺|no|top)\p{Han}?[:：. ]{0,2})?\d[\d,.]* ?[万亿kwm]?\+? ?` +
		`(?:points?|votes?|views?|likes?|stars?|reads?|comments?|replies|热度|阅读|浏览|播放|讨论|回复|评论|次|人|赞|票)?[\pP ]{0,2}$`)

	priceWords = wordSet("price amount cost")
	heatWords  = wordSet("hot heat score points votes views likes stars hits popularity")
	titleWords = wordSet("title tit headline heading subject name bt")
	minorWords = wordSet("desc description summary intro excerpt abstract brief author user username category cat tag tags source more meta info")
	// formerWords mark an amount that is not what the buyer pays.
	formerWords = wordSet("old was original origin market strike struck del rrp msrp compare shipping delivery freight postage instalment installment saving discount coupon")
)

func (n *node) is(f figure) bool {
	if n.figure == unknownFigure {
		n.figure = n.readFigure()
	}
	return n.figure == f
}

func (n *node) readFigure() figure {
	if n.DataAtom == atom.Time {
		return dateFigure
	}
	w := width(n.own)
	if w > 70 || !strings.ContainsAny(n.own, "0123456789天刚yY") {
		return noFigure
	}
	// A headline may mention a date or a sum; a byline has a few words around it.
	slack := 40
	if n.link == n || n.heading() {
		slack = 4
	} else if n.link != nil {
		slack = 12
	}
	switch date := dateText.FindString(n.own); {
	case date != "" && w-width(date) <= slack:
		return dateFigure
	case w <= 12+min(slack, 10) && priceText.MatchString(n.own):
		return priceFigure
	case !numberText.MatchString(n.own):
		return noFigure
	case n.says(priceWords) || n.up != nil && n.up.says(priceWords):
		return priceFigure
	default:
		return numberFigure
	}
}

func (n *node) isFigure() bool { return !n.is(noFigure) }

// notPaid is true for a price that is struck out, or is for something else such as shipping.
func (n *node) notPaid() bool {
	for at, level := n, 0; at != nil && level < 3; at, level = at.up, level+1 {
		struck := at.DataAtom == atom.Del || at.DataAtom == atom.S || at.DataAtom == atom.Strike || strings.Contains(attr(at.Node, "style"), "line-through")
		if struck || at.width <= n.width+16 && (at.says(formerWords) || formerText.MatchString(at.own)) {
			return true
		}
	}
	return false
}

var formerText = regexp.MustCompile(`(?i)原价|市场价|运费|邮费|立省|优惠券|每期|/月|\b(?:was|rrp|msrp|save|shipping|delivery|per month)\b|/mo`)
