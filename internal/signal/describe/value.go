// Package describe puts values and events into words, for the terminal, the
// dashboard and messages alike. All that it returns is plain text.
package describe

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
)

// Reader is whom the words are for.
type Reader struct {
	Language radar.Language
	Zone     *time.Location
}

// Say is radar.Say in the reader's language.
func (r Reader) Say(en, zh string, args ...any) string {
	return radar.Say(en, zh, args...).In(r.Language)
}

var chineseFields = map[string]string{
	radar.FieldTitle: "标题", radar.FieldURL: "链接", radar.FieldText: "正文", radar.FieldContent: "内容", radar.FieldSummary: "摘要",
	radar.FieldPublished: "发布时间", radar.FieldPrice: "价格", radar.FieldCurrency: "币种", radar.FieldInStock: "库存",
	radar.FieldRank: "排名", radar.FieldHot: "热度", "author": "作者", radar.FieldPromo: "促销", radar.FieldSpecs: "规格",
	"attachment": "附件",
}

var englishFields = map[string]string{radar.FieldInStock: "stock", radar.FieldPublished: "date", radar.FieldHot: "heat", radar.FieldURL: "link"}

// Field names a field; one that carries no known meaning keeps its path.
func (r Reader) Field(path string) string {
	if name, ok := specName(path); ok {
		return name
	}
	if r.Language == radar.Chinese {
		return cmp.Or(chineseFields[path], path)
	}
	return cmp.Or(englishFields[path], path)
}

// specName is the name of a row of specifications, as in specs.Weight and specs["Net weight"].
func specName(path string) (name string, ok bool) {
	if quoted, ok := strings.CutPrefix(path, radar.FieldSpecs+"["); ok {
		name, err := strconv.Unquote(strings.TrimSuffix(quoted, "]"))
		return name, err == nil
	}
	return strings.CutPrefix(path, radar.FieldSpecs+".")
}

// Value spells a value of a type: ¥1,899, "in stock", or a date in the reader's zone. Null is a dash.
func (r Reader) Value(v radar.Value, kind radar.FieldType, currency string) string {
	at, isDate := v.Time()
	switch {
	case v.IsNull():
		return "—"
	case kind == radar.TypeStock && v.Equal(radar.Bool(true)):
		return r.Say("in stock", "有货")
	case kind == radar.TypeStock && v.Equal(radar.Bool(false)):
		return r.Say("sold out", "缺货")
	case kind == radar.TypeDate && isDate:
		return strings.TrimSuffix(at.In(r.Zone).Format("2006-01-02 15:04"), " 00:00")
	case v.Kind() != radar.NumberValue:
		return v.String()
	case kind == radar.TypePrice:
		return judge.Price(v.String(), currency)
	case kind == radar.TypeNumber:
		return judge.Grouped(v.String())
	default:
		return v.String() // it may be an id or a year
	}
}

// Time spells a moment to the minute, with as much of the date as differs from now's.
func (r Reader) Time(t, now time.Time) string {
	t, now = t.In(r.Zone), now.In(r.Zone)
	switch {
	case t.Year() != now.Year():
		return t.Format("2006-01-02 15:04")
	case t.YearDay() != now.YearDay():
		return t.Format("01-02 15:04")
	default:
		return t.Format("15:04")
	}
}

// Span spells a length of time in its largest unit that fits twice.
func Span(d time.Duration) radar.Phrase {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day || d == day:
		return radar.Count(int(d.Round(day)/day), "day", "days", "天")
	case d >= 2*time.Hour || d == time.Hour:
		return radar.Count(int(d.Round(time.Hour).Hours()), "hour", "hours", "小时")
	case d >= 2*time.Minute || d == time.Minute:
		return radar.Count(int(d.Round(time.Minute).Minutes()), "minute", "minutes", "分钟")
	default:
		return radar.Count(int(d.Round(time.Second).Seconds()), "second", "seconds", "秒")
	}
}

// Health names a state of health.
func Health(h radar.Health) radar.Phrase {
	return radar.Phrase{EN: string(h), ZH: map[radar.Health]string{
		radar.HealthNew: "待扫描", radar.HealthOK: "正常", radar.HealthRetrying: "重试中",
		radar.HealthFailing: "无法访问", radar.HealthBroken: "无法解析", radar.HealthStale: "久未更新",
	}[h]}
}

// Clip cuts text to at most limit characters, and marks the cut.
func Clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
