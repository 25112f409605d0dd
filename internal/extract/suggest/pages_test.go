package suggest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

var now = time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)

func page(body string) radar.Document {
	return radar.Document{URL: "https://site.example/news/", ContentType: "text/html; charset=utf-8", Body: []byte(body)}
}

func typed(contentType, body string) radar.Document {
	doc := page(body)
	doc.ContentType = contentType
	return doc
}

var topics = []string{"城区供水管网改造", "秋季招生", "图书馆开放时间调整", "人才公寓申请", "科研经费", "夜间公交线路试运行", "老旧小区加装电梯"}

func headline(n int) string {
	return fmt.Sprintf("关于%s第%d期工作安排的通知", topics[n%len(topics)], n)
}

// rows repeats a row for n from 1: {n} is n, {t} a headline, {u} a link, {d} a date that gets older, {h} a figure that falls.
func rows(count int, row string) string { return rowsFrom(1, count, row) }

func rowsFrom(first, last int, row string) string {
	var all strings.Builder
	for n := first; n <= last; n++ {
		date := now.AddDate(0, 0, -n)
		all.WriteString(strings.NewReplacer("{n}", strconv.Itoa(n), "{t}", headline(n), "{cut}", string([]rune(headline(n))[:8])+"...",
			"{u}", fmt.Sprintf("/art/%d.html", 90000-7*n), "{d}", date.Format(time.DateOnly), "{md}", date.Format("01-02"),
			"{day}", date.Format("02"), "{ym}", date.Format("2006-01"), "{en}", date.Format("January 2, 2006"),
			"{h}", strconv.Itoa(9000000/(n+3)), "{r}", strconv.Itoa(n*7919%311+40), "{parity}", []string{"even", "odd"}[n%2]).Replace(row))
	}
	return all.String()
}

// portal surrounds content with what competes with it on real sites: menus, a sidebar and footer links.
func portal(content string) string {
	return `<html><head><title>通知公告_青石市人民政府</title></head><body><div class="top"><ul>` +
		rows(24, `<li><a href="/col/{n}/">政务栏目{n}</a><ul><li><a href="/col/{n}/a">机构职能介绍</a></li><li><a href="/col/{n}/b">办事指南</a></li></ul></li>`) +
		`</ul></div><div class="w1200"><div class="lm"><h3>热点推荐</h3><ul>` + rows(6, `<li><a href="/hot/{n}.html">全市重点项目建设巡礼系列报道之{n}</a></li>`) +
		`</ul></div><div class="rm">` + content + `</div></div><div class="btm">` + rows(40, `<a href="https://d{n}.example/">第{n}区人民政府</a> `) +
		`<p>主办单位：青石市人民政府办公室 地址：青石市解放路一百号 邮编：100000 版权所有，未经许可不得转载</p></div></body></html>`
}

const paragraph = `<p>We keep the records that you give us for as long as your account is open, and delete them within thirty days after you close it.</p>`

func read(t testing.TB, doc radar.Document, rules extract.Rules) radar.Snapshot {
	t.Helper()
	x, problems := extract.Compile(rules)
	if len(problems) > 0 {
		t.Fatalf("rules %s do not compile: %v", spell(rules), problems)
	}
	result := x.Extract(doc, now)
	if !result.Defect.IsZero() {
		t.Fatalf("rules %s give a defect: %s", spell(rules), result.Defect.EN)
	}
	return result.Snapshot
}

func spell(rules extract.Rules) string {
	if rules.Items == nil {
		return fmt.Sprint(rules.Kind, rules.Select, rules.Fields)
	}
	return fmt.Sprint(rules.Kind, *rules.Items)
}

func best(t testing.TB, doc radar.Document) Choice {
	t.Helper()
	advice := Page(doc, "", extract.Rules{}, now)
	if len(advice.Choices) == 0 {
		t.Fatalf("no choices: %s", advice.Warning.EN)
	}
	return advice.Choices[0]
}

func fieldNames(fields radar.Fields) string {
	return strings.Join(mapped(fields, func(f radar.Field) string { return f.Name }), " ")
}
