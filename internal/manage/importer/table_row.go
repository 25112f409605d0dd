package importer

import (
	"cmp"
	"strings"

	"golang.org/x/text/width"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/manage/pasted"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
)

var (
	kindNames  = meanings(map[string]string{"page": "html web 网页 页面", "product": "price 商品 价格", "feed": "rss atom 订阅 订阅源", "json": "api 接口"})
	levelNames = meanings(map[string]string{"high": "高", "normal": "中 普通", "low": "低"})
	spanNames  = meanings(map[string]string{"1h": "hourly hour 小时", "1d": "daily day 天 日", "7d": "weekly week 周"})
	answers    = meanings(map[string]string{
		"yes": "y true t 1 on enabled wahr vrai ja 是 启用 开 开启", "no": "n false f 0 off disabled falsch faux nein 否 停用 禁用 关 关闭",
	})

	hyperlink = lazy.Regexp(`(?i)^=HYPERLINK\("([^"]+)"`)
	clockSpan = lazy.Regexp(`^(\d+):(\d\d)(?::(\d\d))?$`)
	bareCount = lazy.Regexp(`^\d+(?:\.\d+)?$`)
	// decimalComma leaves out 1,500, which may as well be a whole number.
	decimalComma = lazy.Regexp(`^(\d+),(\d\d?(?:\D|$))`)
)

func (t table) cell(cells []string, setting string) string {
	i, found := t.columns[setting]
	if !found || i >= len(cells) {
		return ""
	}
	// Spreadsheets mark text that is not to be computed with a leading apostrophe.
	if cell := cells[i]; len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("=+-@", rune(cell[1])) {
		return cell[1:]
	}
	return cells[i]
}

// optional is a cell in which people may write that there is nothing to say.
func (t table) optional(cells []string, setting string) string {
	switch cell := t.cell(cells, setting); strings.ToLower(cell) {
	case "-", "—", "/", "n/a", "#n/a", "na", "null", "none", "无":
		return ""
	default:
		return uncurled(cell)
	}
}

func (t table) address(cells []string) string {
	cell := t.cell(cells, "url")
	if link := hyperlink().FindStringSubmatch(cell); link != nil {
		return link[1]
	}
	return pasted.Narrow(uncurled(strings.Trim(cell, "'")))
}

func (t table) add(c *contents, line int, cells []string) {
	cell := func(setting string) string { return t.optional(cells, setting) }
	d := c.add(line, t.cell(cells, "name"), t.address(cells))
	d.wantedID = cell("id")
	d.join(strings.FieldsFunc(cell("group"), func(r rune) bool { return strings.ContainsRune(separators+"、", r) })...)
	kind, selector := cmp.Or(kindNames[letters(cell("kind"))], strings.ToLower(cell("kind"))), cell("select")
	if kind == "" && selector != "" && cell("target_price") != "" {
		kind = string(radar.KindProduct)
	}
	switch {
	case kind+selector+cell("exclude") == "":
		d.guess()
	case selector != "" && kind == string(radar.KindProduct):
		d.setIn("fields", radar.FieldPrice, radar.Text(selector))
	case strings.HasPrefix(selector, "$"):
		d.readJSON(selector, "")
	case selector != "":
		d.readPart(selector)
	}
	if d.settings.Get("filters").IsNull() {
		d.set("kind", kind)
	}
	d.set("exclude", cell("exclude"))
	d.set("cron", cell("cron"))
	d.set("active_hours", cell("active_hours"))
	d.set("currency", cell("currency"))
	d.set("target_price", t.targetPrice(cells))
	d.set("same_as", cell("same_as"))
	d.set("priority", cmp.Or(levelNames[letters(cell("priority"))], cell("priority")))
	if interval := cell("interval"); interval != "" {
		d.setInterval(interval, t.titles[t.columns["interval"]])
	}
	switch answer := answers[letters(cell("enabled"))]; {
	case answer == "no":
		d.disable()
	case answer == "" && cell("enabled") != "":
		d.leaveOut("enabled", radar.Say("%q is neither yes nor no", "%q 既不是“是”也不是“否”", describe.Clip(cell("enabled"), 20)))
	}
}

// targetPrice reads a cell, whose currency may be in its column's title.
func (t table) targetPrice(cells []string) string {
	price := t.optional(cells, "target_price")
	if price == "" || value.Currency(price, value.Locale{}) != "" {
		return price
	}
	remark := strings.Trim(headerRemark().FindString(t.titles[t.columns["target_price"]]), " ()（）[]")
	if value.Currency(remark, value.Locale{}) == "" {
		return price
	}
	return price + " " + remark
}

// setInterval reads a cell, whose unit may be in its column's title.
func (d *draft) setInterval(cell, title string) {
	text := strings.ToLower(width.Fold.String(cell))
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(text, "every"), "每"))
	text = decimalComma().ReplaceAllString(text, "$1.$2")
	unit := strings.TrimPrefix(letters(headerRemark().FindString(title)), "in")
	if _, err := config.ParseDuration("1" + unit); err != nil {
		unit = ""
	}
	switch clock := clockSpan().FindStringSubmatch(text); {
	case clock != nil:
		text = clock[1] + "h" + clock[2] + "m" + cmp.Or(clock[3], "0") + "s"
	case bareCount().MatchString(text) && unit == "":
		d.leaveOut("interval", radar.Say("%s has no unit; write it like %[1]sm, or put the unit in the header", "%s 没有单位；请写成 %[1]s分钟，或在表头注明单位", describe.Clip(text, 20)))
		return
	case bareCount().MatchString(text):
		text += unit
	}
	text = cmp.Or(spanNames[text], text)
	if interval, err := config.ParseDuration(text); err == nil && interval > 0 {
		d.setSpan("interval", interval)
	} else {
		d.set("interval", text) // for the validator to explain
	}
}
