package dom

import (
	"math/rand/v2"
	"strings"
)

// messyPage writes HTML that is mostly sound, so that the builder gets far, with faults at a set rate.
type messyPage struct {
	strings.Builder
	*rand.Rand
	faults int // in a hundred
}

var (
	commonTags = strings.Fields("div div span span p a b i ul li h1 h2 table svg select form")
	rareTags   = strings.Fields(`dl dd dt em font nobr button option optgroup template object marquee pre section dialog search
		tbody thead tr td th caption colgroup ruby rt rb desc foreignObject path g math mi x-card é body html head frameset plaintext label sup
		address listing rp rtc tfoot applet clipPath xml Svg`)
	voidTags  = strings.Fields("img br hr input meta link base col image frame source")
	rawTags   = strings.Fields("script script style title textarea noscript iframe xmp noframes")
	childTags = map[string][]string{
		"table": {"tbody", "tr", "tr", "caption", "colgroup", "thead"}, "tbody": {"tr"}, "thead": {"tr", "th"}, "tr": {"td", "td", "th"},
		"colgroup": {"col"}, "ul": {"li"}, "dl": {"dd", "dt"}, "select": {"option", "option", "optgroup"}, "optgroup": {"option"},
		"svg": {"g", "path", "title", "a", "style", "foreignObject"}, "g": {"path", "desc"}, "ruby": {"rt", "rb"},
	}
	messyAttributes = []string{` class=x`, ` class="y x"`, ` CLASS='x'`, ` class="&#120;"`, ` class=y class=x`, ` class="xx"`, ` id=k`, ` id = "k"`,
		` href="/a?b&amp;c"`, ` xlink:href=z`, ` title="a>b"`, ` title='<p class=x>'`, ` hidden`, ` d=1/`, ` d d=1/`, `/`, ` =class=x`, `/class=x`,
		` a"b`, ` type=hidden`, ` class="价"`, " class\n=\tx", ` color=red`, ` viewbox="0 1"`, ` a=`, ` b=""`, ` c="`, ` é=1`, ` / `,
		` href="?a&copy=1&notes&not;&lt &notit;&semi;&#38=&#x;"`, " alt='a\r\nb'"}
	messyTexts = []string{"one", "two 2", " ", "\n", "a < b", "&amp;", "<", "价格", "\r\n", "\r", "&#13;\n", "&notit; &copy=&#",
		"<!--&lt;-->", "<!-- <p class=x> -->", "<!-->", "<!--->", "<!-- -- > --!>",
		"<?pi <b> ?>", "</>", "</ x>", "<![CDATA[ > <i class=x> ]]>", "<!doctype html>", "<!>"}
	rawTexts = []string{"", "go()", "<span class=x>s</span>", "<!-- a -->", "<!--<script></script><b class=x>-->", "</scripty>", "</div>", "<!--", "</",
		"\n&amp;", "<!--<1<script>", "</title1>", "<!--><SCRIPT/"}
	openings = []string{"", "<!doctype html>", "<!DOCTYPE html><html class=y><head><title>T</title></head><body>", "<meta charset=utf-8><body id=k>", "<head>",
		"<head></head> ", `<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">`, "<table>", "<table><td>", "<svg>", "<template>"}
)

func (p *messyPage) pick(from []string) string { return from[p.IntN(len(from))] }
func (p *messyPage) fault() bool               { return p.IntN(100) < p.faults }

func (p *messyPage) anyTag() string {
	return p.pick([][]string{commonTags, commonTags, rareTags, rareTags, voidTags}[p.IntN(5)])
}

func (p *messyPage) tag(start, name string) {
	if p.IntN(15) == 0 {
		name = strings.ToUpper(name)
	}
	p.WriteString(start + name)
	for start == "<" && p.IntN(4) == 0 || p.IntN(40) == 0 {
		p.WriteString(p.pick(messyAttributes))
	}
	p.WriteString(">")
}

func (p *messyPage) children(parent string, depth int) {
	for range p.IntN(4) + max(0, 3-2*depth) {
		switch usual, kind := childTags[parent], p.IntN(12); {
		case p.fault():
			p.tag(p.pick([]string{"<", "</"}), p.anyTag())
		case usual != nil && kind > 0 && !p.fault():
			p.element(p.pick(usual), depth)
		case kind < 4 || depth > 5:
			p.WriteString(p.pick(messyTexts))
		case kind == 4:
			p.tag("<", p.pick(voidTags[:5+p.IntN(2)*(len(voidTags)-5)]))
		case kind == 5:
			name := p.pick(rawTags)
			p.tag("<", name)
			p.WriteString(p.pick(rawTexts))
			p.tag("</", name)
		case kind == 6:
			p.element(p.pick(rareTags), depth)
		default:
			p.element(p.pick(commonTags), depth)
		}
	}
}

func (p *messyPage) element(name string, depth int) {
	p.tag("<", name)
	p.children(name, depth+1)
	if !p.fault() {
		p.tag("</", name)
	}
}

// soup writes a few kinds of tag in any order, so that each meets the others often.
func (p *messyPage) soup() {
	var names, open []string
	for range 2 + p.IntN(4) {
		names = append(names, p.anyTag())
	}
	for range 3 + p.IntN(20) {
		from := names
		if len(open) > 0 && childTags[open[len(open)-1]] != nil && !p.fault() {
			from = childTags[open[len(open)-1]]
		}
		switch kind := p.IntN(10); {
		case kind < 5:
			open = append(open, p.pick(from))
			p.tag("<", open[len(open)-1])
		case kind < 7 && len(open) > 0:
			p.tag("</", open[len(open)-1])
			open = open[:len(open)-1]
		case kind < 8:
			p.tag("</", p.pick(append(open, names...)))
		case kind < 9:
			p.WriteString(p.pick(messyTexts))
		default:
			p.WriteString("<span class=x>in</span>")
		}
	}
	p.WriteString("<span>last</span>")
}

func messy(seed uint64) string {
	p := &messyPage{Rand: rand.New(rand.NewPCG(seed, 0))}
	p.faults = []int{0, 3, 10, 30}[p.IntN(4)]
	p.WriteString(p.pick(openings))
	if p.IntN(3) == 0 {
		p.children("", 0)
	} else {
		p.soup()
	}
	page := p.String()
	if p.IntN(10) == 0 {
		return page[:p.IntN(len(page)+1)]
	}
	return page
}
