package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// compiler gathers every problem of one target's rules.
type compiler struct {
	rules    Rules
	x        *Extractor
	problems radar.Problems
	// first is the selector that decided between JSON and markup.
	first *selector
}

// Compile checks the rules, and returns either an Extractor or every mistake in them.
func Compile(rules Rules) (*Extractor, radar.Problems) {
	rules.Kind = cmp.Or(rules.Kind, radar.KindPage)
	c := &compiler{rules: rules, x: &Extractor{deadline: &deadline{limit: maxTime}}}
	x := c.x
	c.conventions()
	c.kind()
	if rules.Items != nil || rules.Kind == radar.KindFeed {
		x.items = c.items(*cmp.Or(rules.Items, &Items{}))
	}
	var supplied []string
	if rules.Kind == radar.KindProduct {
		supplied = productFields
	}
	x.fields = c.layout(radar.At("fields"), supplied, rules.Fields, false)
	x.fields.product = rules.Kind == radar.KindProduct
	if rules.Kind == radar.KindPage && len(rules.Fields) == 0 {
		x.page = c.page()
	} else {
		c.refusePageOptions()
	}
	c.reshaping()
	c.next()
	if len(c.problems) > 0 {
		return nil, c.problems
	}
	x.readsJSON = rules.Kind == radar.KindJSON || c.first != nil && c.first.jsonPath != nil
	x.readsMarkup = !x.readsJSON && (c.first != nil || len(x.fields.fields) > 0)
	x.shape, x.firsts = c.shape(), x.firstMatches()
	return x, nil
}

func (c *compiler) kind() {
	switch kind := c.rules.Kind; kind {
	case radar.KindPage, radar.KindProduct, radar.KindJSON:
		if c.rules.Items != nil {
			c.problems.Add(radar.At("items"), "kind %s has no items; use `kind: list`, or `kind: rank` if their order matters",
				"%s 类型没有列表；请把类型改为列表（`kind: list`），看重顺序则改为榜单（`kind: rank`）", kind)
		}
	case radar.KindList, radar.KindRank:
		if c.rules.Items == nil {
			c.problems.Add(radar.At("kind"), "kind %s needs `items`, as in items: {select: ul > li, fields: {title: a, url: a@href}}",
				"%s 类型需要用 `items` 指明哪些是行，如 items: {select: ul > li, fields: {title: a, url: a@href}}", kind)
		}
	case radar.KindFeed:
	default:
		c.problems.Add(radar.At("kind"), "unknown kind %q; use page, product, json, list, rank or feed",
			"没有 %q 这种类型，可选：page、product、json、list、rank、feed", kind)
	}
}

func (c *compiler) conventions() {
	rules, x := c.rules, c.x
	x.zone = cmp.Or(rules.Zone, time.UTC)
	x.stockPhrases, x.ignoreParams = rules.StockPhrases, rules.IgnoreParams
	if rules.Encoding != "" {
		if _, x.encoding = charset.Lookup(rules.Encoding); x.encoding == "" {
			c.problems.Add(radar.At("encoding"), "unknown encoding %q; use a name such as utf-8, gbk, big5, shift_jis or windows-1252",
				"无法识别编码 %q，请写成 utf-8、gbk、big5、shift_jis 或 windows-1252 这样的名称", rules.Encoding)
		}
	}
	if rules.Locale != "" {
		var err error
		if x.locale, err = value.ParseLocale(rules.Locale); err != nil {
			c.problems.Add(radar.At("locale"), "%s", "%s", radar.Explain(err))
		}
		probe, _ := value.Number("1,500", x.locale)
		x.decimalComma = !probe.IsInteger()
	}
	if rules.Currency != "" {
		var ok bool
		if x.currency, ok = value.ISOCode(rules.Currency); !ok {
			c.problems.Add(radar.At("currency"), "unknown currency %q; use an ISO code such as %s", "无法识别货币 %q，请使用 ISO 代码，如 %s",
				rules.Currency, cmp.Or(radar.Verbatim(value.Currency(rules.Currency, x.locale)), radar.Say("CNY, USD or EUR", "CNY、USD 或 EUR")))
		}
	}
}

// selector compiles one, and checks that it reads the same format as the others.
func (c *compiler) selector(path []string, text string, inRow bool) *selector {
	s, err := compileSelector(text, inRow)
	switch {
	case err != nil:
		c.problems.Add(path, "%s", "%s", radar.Explain(err))
	case s.jsonPath == nil && !s.readsMarkup():
	case c.rules.Kind == radar.KindJSON && s.readsMarkup():
		c.problems.Add(path, "%q is not JSONPath, which kind json needs; start it with $, as in $.data.price",
			"json 类型需要 JSONPath，而 %q 不是；请以 $ 开头，如 $.data.price", s.text)
	case c.first == nil:
		c.first = s
	case c.first.readsMarkup() && !s.readsMarkup():
		c.problems.Add(path, "%q is JSONPath, but %q reads HTML or XML; a target reads one format, so use CSS or XPath here",
			"%q 是 JSONPath，但 %q 读取的是 HTML 或 XML；一个目标只能读一种格式，这里请用 CSS 或 XPath", s.text, c.first.text)
	case !c.first.readsMarkup() && s.readsMarkup():
		c.problems.Add(path, "%q reads HTML or XML, but %q is JSONPath; a target reads one format, so start this with $. too",
			"%q 读取的是 HTML 或 XML，但 %q 是 JSONPath；一个目标只能读一种格式，这里也请以 $. 开头", s.text, c.first.text)
	}
	return s
}

// elements compiles a selector for parts of a page.
func (c *compiler) elements(path []string, text string) *selector {
	s, err := compileSelector(text, false)
	switch {
	case err != nil:
		c.problems.Add(path, "%s", "%s", radar.Explain(err))
	case s.jsonPath != nil:
		c.problems.Add(path, "%q is JSONPath, and whole-page text takes CSS or XPath; for JSON use `kind: json` with `fields`",
			"%q 是 JSONPath，而整页监测要用 CSS 或 XPath；读取 JSON 请用 `kind: json` 和 `fields`", text)
	case !s.givesElements():
		c.problems.Add(path, "%q must match elements; to read an attribute or a computed value, name it under `fields`",
			"%q 应匹配页面元素；要读取属性或计算出的值，请把它添加为字段（`fields`）", text)
	}
	return s
}

func (c *compiler) regex(path []string, text string) *regexp.Regexp {
	re, err := regexp.Compile(text)
	if err != nil {
		advice := radar.Say(`put \ before a character that is meant literally`, `要匹配符号本身，请在它前面加 \`)
		if strings.Contains(text, "(?=") || strings.Contains(text, "(?!") || strings.Contains(text, "(?<") {
			advice = radar.Say("there is no look-ahead or look-behind, so put the part to keep in a group", "不支持前瞻和后顾，请用括号括起要保留的部分")
		}
		c.problems.Add(path, "%q is not a valid regular expression (%s); %s",
			"%q 不是有效的正则表达式（%s）；%s", text, strings.TrimPrefix(err.Error(), "error parsing regexp: "), advice)
	}
	return re
}

func (c *compiler) page() *pageRules {
	p := &pageRules{}
	if c.rules.Select != "" {
		p.region = c.elements(radar.At("select"), c.rules.Select)
	}
	for i, text := range c.rules.Exclude {
		p.exclude = append(p.exclude, c.elements(radar.At("exclude", strconv.Itoa(i)), text))
	}
	for i, text := range c.rules.IgnoreLines {
		path := radar.At("ignore_lines", strconv.Itoa(i))
		if text == "" {
			c.problems.Add(path, "an empty pattern would drop every line; remove it", "空的正则表达式会忽略所有行，请删去")
		}
		if re := c.regex(path, text); re != nil {
			p.ignoreLines = append(p.ignoreLines, newLinePattern(re))
		}
	}
	p.filters, p.allowEmpty = c.filters(p), c.rules.AllowEmpty
	return p
}

func (c *compiler) refusePageOptions() {
	refuse := func(setting string, advice radar.Phrase) {
		c.problems.Add(radar.At(setting), "`%s` applies only to whole-page text (kind page without `fields`); %s",
			"`%s` 只用于整页监测（没有 `fields` 的 page 类型）；%s", setting, advice)
	}
	if c.rules.Select != "" {
		refuse("select", radar.Say("put the selector in a field, or in `items.select`", "请把选择器填在字段或 `items.select` 中"))
	}
	if len(c.rules.Exclude) > 0 {
		refuse("exclude", radar.Say("use a field's own `exclude`", "请改用字段自己的 `exclude`"))
	}
	if len(c.rules.Filters) > 0 {
		refuse("filters", radar.Say("use `jq`, or a field's `regex`", "请改用 `jq` 或字段的 `regex`"))
	}
	if len(c.rules.IgnoreLines) > 0 {
		refuse("ignore_lines", radar.Say("use `ignore_fields`, or a field's `regex`", "请改用 `ignore_fields` 或字段的 `regex`"))
	}
}

func (c *compiler) items(items Items) *itemRules {
	rules := &itemRules{allowEmpty: c.rules.AllowEmpty}
	fieldsPath := radar.At("items", "fields")
	if c.rules.Kind == radar.KindFeed && items.Select == "" {
		if len(items.Fields) > 0 {
			c.problems.Add(fieldsPath, "a feed's own fields are fixed; to name yours, add `items.select`, such as item or entry",
				"订阅源的字段是固定的；要自定义字段，请填写 `items.select`，如 item 或 entry")
		}
		rules.layout = c.layout(fieldsPath, feedFields, nil, true)
	} else {
		rules.rows = c.rows(items.Select)
		rules.layout = c.layout(fieldsPath, nil, items.Fields, true)
	}
	summary := rules.index(radar.FieldSummary)
	rules.addSummary = rules.index(radar.FieldContent) >= 0 && (summary < 0 || !rules.fields[summary].Named)
	rules.addRank = c.rules.Kind == radar.KindRank && rules.index(radar.FieldRank) < 0

	candidates := slices.DeleteFunc(rules.names(), func(name string) bool { return rules.addSummary && name == radar.FieldSummary })
	for _, name := range []string{items.Key, radar.FieldID, radar.FieldURL, radar.FieldTitle} {
		if slices.Contains(candidates, name) && !slices.Contains(rules.keyFields, name) {
			rules.keyFields = append(rules.keyFields, name)
		}
	}
	switch {
	case len(candidates) == 0:
		c.problems.Add(radar.At("items"), "`items` needs `fields`, as in fields: {title: a, url: a@href}",
			"请填写每一行要读取的字段（`items` 的 `fields`），如 fields: {title: a, url: a@href}")
	case items.Key != "" && !slices.Contains(candidates, items.Key):
		c.problems.Add(radar.At("items", "key"), "the key %q is not a field of the items; use one of: %s",
			"%q 不是行里的字段，不能用来区分各行；可选：%s", items.Key, strings.Join(candidates, ", "))
	case len(rules.keyFields) == 0:
		c.problems.Add(fieldsPath, "nothing tells the items apart; add a field named id, url or title, or set `items.key` to one of: %s",
			"无法区分各行；请添加名为 id、url 或 title 的字段，或把 `items.key` 设为其中之一：%s", strings.Join(candidates, ", "))
	}
	return rules
}

func (c *compiler) rows(text string) *selector {
	if strings.TrimSpace(text) == "" {
		c.problems.Add(radar.At("items"), "`items` needs `select`, which matches each row, such as ul.news > li or $.data[*]",
			"请填写匹配每一行的选择器（`items` 的 `select`），如 ul.news > li 或 $.data[*]")
		return nil
	}
	path := radar.At("items", "select")
	s := c.selector(path, text, false)
	if s != nil && (!s.givesElements() || s.text == ".") {
		c.problems.Add(path, "%q must match the rows themselves; read attributes and values under `items.fields`",
			"%q 应匹配行本身；属性和值请在行的字段（`items.fields`）中读取", text)
	}
	return s
}
