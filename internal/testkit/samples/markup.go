// Package samples has pages written for the project, in the layouts that real sites use. Tests read them, and
// tools/reading fits weights on them beside saved pages, since collections of those have few small or plain pages.
package samples

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Now is the day on which the pages were served.
var Now = time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)

var subjects = []string{"Ferry timetable", "Allotment waiting list", "Swimming pool", "Recycling centre", "Parking permits", "Youth choir"}

// English is the title of the nth row, in English.
func English(n int) string {
	return fmt.Sprintf("%s changes from week %d", subjects[n%len(subjects)], n)
}

var topics = []string{"城区供水管网改造", "秋季招生", "图书馆开放时间调整", "人才公寓申请", "科研经费", "夜间公交线路试运行", "老旧小区加装电梯"}

// Headline is the title of the nth row, in Chinese.
func Headline(n int) string {
	return fmt.Sprintf("关于%s第%d期工作安排的通知", topics[n%len(topics)], n)
}

// Rows repeats a row for n from 1: {n} is n, {t} a headline, {e} one in English, {u} a link,
// {d} a date that gets older, {h} a figure that falls.
func Rows(count int, row string) string { return RowsFrom(1, count, row) }

// RowsFrom is Rows for n from first to last.
func RowsFrom(first, last int, row string) string {
	var all strings.Builder
	for n := first; n <= last; n++ {
		date := Now.AddDate(0, 0, -n)
		all.WriteString(strings.NewReplacer("{n}", strconv.Itoa(n), "{t}", Headline(n), "{e}", English(n),
			"{cut}", string([]rune(Headline(n))[:8])+"...",
			"{u}", fmt.Sprintf("/art/%d.html", 90000-7*n), "{d}", date.Format(time.DateOnly), "{md}", date.Format("01-02"),
			"{day}", date.Format("02"), "{ym}", date.Format("2006-01"), "{en}", date.Format("January 2, 2006"),
			"{h}", strconv.Itoa(9000000/(n+3)), "{r}", strconv.Itoa(n*7919%311+40), "{parity}", []string{"even", "odd"}[n%2]).Replace(row))
	}
	return all.String()
}

// Portal surrounds content with what competes with it on real sites: menus, a sidebar and footer links.
func Portal(content string) string {
	return `<html><head><title>通知公告_青石市人民政府</title></head><body><div class="top"><ul>` +
		Rows(24, `<li><a href="/col/{n}/">政务栏目{n}</a><ul><li><a href="/col/{n}/a">机构职能介绍</a></li><li><a href="/col/{n}/b">办事指南</a></li></ul></li>`) +
		`</ul></div><div class="w1200"><div class="lm"><h3>热点推荐</h3><ul>` + Rows(6, `<li><a href="/hot/{n}.html">全市重点项目建设巡礼系列报道之{n}</a></li>`) +
		`</ul></div><div class="rm">` + content + `</div></div><div class="btm">` + Rows(40, `<a href="https://d{n}.example/">第{n}区人民政府</a> `) +
		`<p>主办单位：青石市人民政府办公室 地址：青石市解放路一百号 邮编：100000 版权所有，未经许可不得转载</p></div></body></html>`
}

// Paragraph is a sentence of a policy.
const Paragraph = `<p>We keep the records that you give us for as long as your account is open, and delete them within thirty days after you close it.</p>`
