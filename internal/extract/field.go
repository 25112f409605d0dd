package extract

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// field is a compiled Field. With neither selector nor template, the kind supplies it.
type field struct {
	name string
	radar.Trait
	selector *selector
	template *template
	exclude  cascadia.Matcher
	// excludeSource is exclude as it was written.
	excludeSource string
	regex         *regexp.Regexp
	required      bool
}

// read returns the field's match before its regex and type apply.
func (rd *reading) read(f *field, in scope) radar.Value {
	if f.Type == radar.TypeStock && f.selector.text == AnyLabel && in.node != nil {
		return radar.Bool(!rd.saysSoldOut(in.node))
	}
	m, err := f.selector.first(in)
	if err != nil {
		rd.warn(f, func() radar.Phrase { return f.selector.failure(err) })
	}
	if m.node == nil {
		return m.value
	}
	n, exclude := m.node, rd.reply.budget.exclusion(f.exclude)
	if f.Type == radar.TypeDate && f.selector.css != nil && f.regex == nil && in.node != in.tree.root {
		n = rd.datePastBadge(f, in, n)
	}
	switch {
	case n.DataAtom == atom.Meta:
		return textValue(attribute(n, "content"))
	case f.Type == radar.TypeURL:
		return textValue(linkOf(n, f, exclude))
	case f.Type == radar.TypePrice:
		return nonEmpty(rd.priceText(n, exclude))
	case f.Type == radar.TypeDate && strings.TrimSpace(attribute(n, "datetime")) != "":
		return textValue(attribute(n, "datetime"))
	case f.name == radar.FieldContent && in.tree.isXML():
		return nonEmpty(plainText(matchText(n, exclude)))
	case f.name == radar.FieldTitle && struckWhole(n): // that is how a row is called off
		return nonEmpty(strikeMark + matchText(n, exclude) + strikeMark)
	default:
		return nonEmpty(matchText(n, exclude))
	}
}

// datePastBadge finds a row's date where a mark such as "Pinned" has come to stand before it, in an element of the same kind.
func (rd *reading) datePastBadge(f *field, row scope, first *html.Node) *html.Node {
	written := func(n *html.Node) string {
		return cmp.Or(attribute(n, "datetime"), attribute(n, "content"), matchText(n, nil))
	}
	isDate := func(n *html.Node) bool {
		_, _, ok := value.Date(written(n), rd.now, rd.zone, rd.locale)
		return ok
	}
	if strings.ContainsAny(written(first), "0123456789") || isDate(first) {
		return first
	}
	return cmp.Or(f.selector.queryWhere(row.node, row.tree.budget, isDate), first)
}

var anyLink = cascadia.MustCompile("a[href]")

// linkOf finds the address that an element stands for.
func linkOf(n *html.Node, f *field, exclude cascadia.Matcher) string {
	if link := cmp.Or(attribute(n, "href"), attribute(n, "src")); link != "" {
		return link
	}
	text := matchText(n, exclude)
	if f.regex != nil || page.IsXML(n) {
		return cmp.Or(text, attribute(n, "url"))
	}
	if a := cascadia.Query(n, anyLink); a != nil {
		return attribute(a, "href")
	}
	// Any words would pass for a relative address.
	if strings.HasPrefix(text, "/") || strings.Contains(text, "://") {
		return text
	}
	return ""
}

// narrow applies the field's regex.
func (rd *reading) narrow(f *field, v radar.Value) radar.Value {
	if f.regex == nil || v.IsNull() {
		return v
	}
	text := v.String()
	spans := rd.reply.budget.find(f.regex, text)
	if spans == nil {
		rd.warn(f, func() radar.Phrase {
			return radar.Say("the regex does not match %q", "正则表达式与 %q 不匹配", excerpt(text))
		})
		return radar.Value{}
	}
	if len(spans) > 2 {
		spans = spans[2:]
	}
	if spans[0] < 0 {
		return radar.Value{}
	}
	return textValue(text[spans[0]:spans[1]])
}

var typeNames = map[radar.FieldType]radar.Phrase{
	radar.TypeText:   radar.Say("text", "文本"),
	radar.TypeNumber: radar.Say("a number", "数字"),
	radar.TypePrice:  radar.Say("a price", "价格"),
	radar.TypeDate:   radar.Say("a date", "日期"),
	radar.TypeURL:    radar.Say("a link", "链接"),
	radar.TypeStock:  radar.Say("a known stock phrase; add it to `stock_phrases`", "已知的库存用语；请把它加入 `stock_phrases`"),
}

// convert applies the field's type.
func (rd *reading) convert(f *field, v radar.Value) (radar.Value, radar.Note) {
	if v.IsNull() || f.Type == "" {
		return v, radar.Note{}
	}
	if f.Type == radar.TypeText {
		return radar.Text(v.String()), radar.Note{}
	}
	if v.Kind() != radar.ListValue && v.Kind() != radar.ObjectValue {
		if typed, note := rd.parse(f, v); !typed.IsNull() {
			return typed, note
		}
	}
	rd.warn(f, func() radar.Phrase {
		return radar.Say("%q is not %s", "%q 不是%s", excerpt(v.String()), typeNames[f.Type])
	})
	if f.Type == radar.TypeDate && v.Kind() == radar.TextValue {
		return v, radar.Note{}
	}
	return radar.Value{}, radar.Note{}
}

// parse reads a scalar as the field's type; null if it is not one.
func (rd *reading) parse(f *field, v radar.Value) (typed radar.Value, note radar.Note) {
	text := v.String()
	switch {
	case v.Kind() == radar.NumberValue && (f.Type == radar.TypeNumber || f.Type == radar.TypePrice):
		typed = v
	case f.Type == radar.TypeStock:
		typed = rd.stock(v)
	case v.Kind() == radar.BoolValue:
	case f.Type == radar.TypeNumber:
		if number, ok := value.Number(text, rd.locale); ok {
			typed = radar.Number(number)
		}
	case f.Type == radar.TypePrice:
		if money, ok := value.CurrentPrice(text, rd.locale); ok {
			typed, note.Currency = radar.Number(money.Amount), money.Currency
		}
		if !rd.warned[f] && rd.locale == (value.Locale{}) && value.AmbiguousPrice(text) {
			rd.warn(f, func() radar.Phrase {
				return radar.Say("%q was read as %s; if its dot is a decimal point, set `locale`, such as en", "%q 被读作 %s；如果其中的点是小数点，请设置 `locale`，例如 zh", excerpt(text), typed.String())
			})
		}
	case f.Type == radar.TypeURL:
		if link, ok := value.URL(text, rd.base(), rd.ignoreParams); ok {
			typed = radar.Text(link)
		}
	case f.Type == radar.TypeDate:
		if at, loose, ok := value.Date(text, rd.now, rd.zone, rd.locale); ok {
			typed, note.Date = radar.Date(at), loose
		} else if value.AmbiguousDate(text) {
			rd.warn(f, func() radar.Phrase {
				return radar.Say("%q could start with the day or the month; set `locale`", "无法确定 %q 是日在前还是月在前；请设置 `locale`", excerpt(text))
			})
		}
	}
	return typed, note
}

// stock also takes a flag, and a count of what is left.
func (c *conventions) stock(v radar.Value) radar.Value {
	if v.Kind() == radar.BoolValue {
		return v
	}
	if inStock, known := value.Stock(v.String(), c.stockPhrases); known {
		return radar.Bool(inStock)
	}
	if count, ok := v.Decimal(); ok {
		return radar.Bool(count.IsPositive())
	}
	return radar.Value{}
}
