package value

import (
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

var (
	china = time.FixedZone("", chinaOffset)
	now   = time.Date(2026, time.April, 20, 15, 0, 0, 500, china)
)

func inChina(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.ParseInLocation(time.DateTime, text+"0000-01-01 00:00:00"[len(text):], china)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestExactDates(t *testing.T) {
	want := inChina(t, "2026-04-07 21:15")
	for _, text := range []string{
		"2026-04-07T13:15:00.75Z", "2026-04-07T21:15", "2026-04-07T08:15-05:00", "2026-04-07 21:15:00 +0800 CST",
		"2026-04-07 13:15:00+00", "2026/4/7 21:15", "2026-04-0721:15", "20260407211500", "202604072115", "20260407T131500Z",
		"1775567700", "1775567700.25", "1775567700123", "26-04-07 21:15",
		"Tue, 07 Apr 2026 13:15:00 GMT", "Tue, 7 Apr 2026 09:15:00 -0400", "Fri, 07 Apr 26 13:15 UT",
		"Tuesday, 07-Apr-26 13:15:00 GMT", "Tue, 07 April 2026 22:15:00+0900", "Tue, 07 Apr 2026 21:15:00 GMT+8",
		"Tue, 07 Apr 2026 06:15:00 PDT", "Tue, 07 Apr 2026 21:15:00 CST", "Tue, 07 Apr 2026 21:15:00",
		"Tue, 07 Apr 2026 18:45:00 +0530", "Tue Apr 07 21:15:00 +0800 2026", "Tue Apr  7 13:15:00 UTC 2026",
		"Tue Apr 07 2026 15:15:00 GMT+0200 (CEST)", "07/Apr/2026:13:15:00 +0000",
		"Posted on April 7th, 2026 at 9:15 p.m. by admin", "9:15 AM ET, Tue April 7, 2026", "21:15 Apr 7, 2026",
		"2026年4月7日 21:15", "2026年04月07日21时15分", "2026年4月7日 星期二 下午9:15", "二〇二六年四月七日晚上九点十五分",
		"发表时间：２０２６－０４－０７　２１：１５ 来源：本站 阅读 12", "2026-04-07 21:15-22:00", "2026-04-07 21:15 - 10:00",
		"2026. 4. 7. 오후 9:15", "7. April 2026 um 21.15 Uhr", "mar. 7 avr. 2026 à 21h15", "7 de abril de 2026, 21:15",
		"7 апреля 2026 г. в 21:15", "07.04.2026 21:15", "3小时前 (2026-04-07 21:15)",
		"/Date(1775567700000)/", "/Date(1775567700000+0800)/", "2026–04–07 21:15", "周二, 07 4月 2026 21:15:00 +0800",
		"星期二, 7 四月 2026 13:15:00 GMT", "4月 7, 2026 21:15",
	} {
		at, loose, ok := Date(text, now, china, Locale{})
		if !ok || !at.Equal(want) || loose != (radar.LooseDate{}) {
			t.Errorf("Date(%q) = %v, %+v, %v", text, at.In(china), loose, ok)
		}
	}
}

func TestLooseDates(t *testing.T) {
	const fixed, yearless, relative = "fixed", "yearless", "relative"
	for _, c := range []struct {
		kind, at, from, to string
		texts              []string
	}{
		{fixed, "2026-03-09", "2026-03-09", "2026-03-10", []string{
			"2026-03-09", "20260309", "2026.03.09", "[2026/3/9] 12 回复", "2026-03-09 12点击", "2026-03-09 8 点赞", "二〇二六年三月九日", "115年3月9日",
			"9. März 2026", "9 mars 2026", "Issue 12 March 9, 2026", "March 9-11, 2026", "09.03.2026", "9 Mar 26", "2026-Mar-09",
		}},
		{fixed, "2024-03-09", "2024-03-09", "2024-03-10", []string{"09 2024-03", "092024.03", "2024-03 09", "03-09 2024", "3月9日, 2024", "三月 9, 2024"}},
		{fixed, "2026-03-01", "2026-03-01", "2026-04-01", []string{"2026年3月", "March 2026", "2026-03"}},
		{fixed, "2026-03-09 15", "2026-03-09 15", "2026-03-09 16", []string{"March 9, 2026 3pm", "2026年3月9日15时"}},
		{yearless, "2026-03-09", "2026-03-09", "2026-03-10", []string{"3月9日", "3月9日前", "Mar 9", "[03-09]", "9.3.", "9 Mar 12 comments", "03-09 2024 阅读", "03-09 1850"}},
		{yearless, "2026-03-09 12:30", "2026-03-09 12:30", "2026-03-09 12:31", []string{
			"03-09 12:30", "9 Mar 12:30", "12:30 Mar 9", "三月九日中午十二点半", "更新 03/09 12:30",
		}},
		{yearless, "2026-06-15", "2026-06-15", "2026-06-16", []string{"Jun 15", "15/06"}},
		{yearless, "2025-07-01", "2025-07-01", "2025-07-02", []string{"Jul 1", "1er juillet"}},
		{yearless, "2024-02-29", "2024-02-29", "2024-03-01", []string{"2月29日"}},
		{relative, "2026-04-20 15", "2026-04-20 14:59", "2026-04-20 15:01", []string{"刚刚", "Just now"}},
		{relative, "2026-04-20 12", "2026-04-20 11", "2026-04-20 13", []string{
			"3小时前", "三个小时前", "3 時間前", "3h", "3 hrs ago", "42 points by ann 3 hours ago 5 comments", "vor 3 Stunden",
			"vor etwa 3 Std.", "il y a 3 heures", "hace 3 horas", "3 ore fa", "3 часа назад",
		}},
		{relative, "2026-04-20 14", "2026-04-20 13", "2026-04-20 15", []string{"about an hour ago", "vor einer Stunde"}},
		{relative, "2026-04-20 14:30", "2026-04-20 13:30", "2026-04-20 15:30", []string{"半小时前", "half an hour ago"}},
		{relative, "2026-04-20 13:40", "2026-04-20 13:39", "2026-04-20 13:41", []string{"1小时20分钟前", "1 hour, 20 minutes ago", "1h20m"}},
		{relative, "2026-04-08 15", "2026-04-07 15", "2026-04-09 15", []string{"十二天前", "12d ago", "il y a 12 jours"}},
		{relative, "2026-04-06 15", "2026-03-30 15", "2026-04-13 15", []string{"两周前", "2 weeks ago"}},
		{relative, "2026-04-13 15", "2026-04-06 15", "2026-04-20 15", []string{"上周", "Last week", "a week ago"}},
		{relative, "2026-03-21 05", "2026-02-18 19", "2026-04-20 15", []string{"上个月", "last month"}},
		{relative, "2026-04-20", "2026-04-20", "2026-04-21", []string{"今天", "Today", "今日更新"}},
		{relative, "2026-04-18", "2026-04-18", "2026-04-19", []string{"前天", "avant-hier", "一昨日"}},
		{relative, "2026-04-19 20:30", "2026-04-19 20:30", "2026-04-19 20:31", []string{
			"昨天 20:30", "昨晚8点半", "Yesterday at 8:30pm", "gestern, 20:30 Uhr", "20:30",
		}},
		{relative, "2026-04-19 15", "2026-04-19 15", "2026-04-19 16", []string{"yesterday at 3pm"}},
		{relative, "2026-04-20 12:30", "2026-04-20 12:30", "2026-04-20 12:31", []string{"12:30", "更新于 12:30", "下午12:30"}},
		// now is a Monday.
		{relative, "2026-04-17", "2026-04-17", "2026-04-18", []string{"周五", "上周五", "上个星期五", "last Friday", "Posted on Fri."}},
		{relative, "2026-04-19", "2026-04-19", "2026-04-20", []string{"星期天", "上周日", "Sun"}},
		{relative, "2026-04-20", "2026-04-20", "2026-04-21", []string{"Monday", "本周一"}},
		{relative, "2026-04-13", "2026-04-13", "2026-04-14", []string{"last Monday", "上周一"}},
		{relative, "2026-04-20 12:30", "2026-04-20 12:30", "2026-04-20 12:31", []string{"星期一 12:30", "Monday 12:30", "12:30 Mon", "周一十二点半"}},
		{relative, "2026-04-20 15", "2026-04-20 15", "2026-04-20 16", []string{"Mon at 3pm"}},
		{relative, "2026-04-13 20", "2026-04-13 20", "2026-04-13 21", []string{"Mon at 8pm", "周一晚8点"}},
		{fixed, "2026-03-09", "2026-03-09", "2026-03-10", []string{"Friday, 9 March 2026", "2026年3月9日 周五"}},
		{yearless, "2026-03-09", "2026-03-09", "2026-03-10", []string{"Mon, Mar 9", "03-09 周一"}},
	} {
		for _, text := range c.texts {
			want := radar.LooseDate{Relative: c.kind == relative, From: inChina(t, c.from).UTC(), To: inChina(t, c.to).UTC()}
			if c.kind != fixed {
				want.Wording = text
			}
			if at, loose, ok := Date(text, now, china, Locale{}); !ok || !at.Equal(inChina(t, c.at)) || loose != want {
				t.Errorf("Date(%q) = %v, %+v, %v\nwant %s, %+v", text, at.In(china), loose, ok, c.at, want)
			}
		}
	}
}

func TestWeekdaysLateInTheWeek(t *testing.T) {
	sunday := inChina(t, "2026-04-26 09")
	for text, want := range map[string]string{"周五": "2026-04-24", "last Friday": "2026-04-24", "上周五": "2026-04-17", "上周日": "2026-04-19"} {
		if at, _, ok := Date(text, sunday, china, Locale{}); !ok || !at.Equal(inChina(t, want)) {
			t.Errorf("Date(%q) = %v, %v, want %s", text, at.In(china), ok, want)
		}
	}
}

func TestNotDates(t *testing.T) {
	for _, text := range []string{
		"", "0", "2026", "12345678", "3.14", "19.99", "v1.2.30", "10.1.12.20", "3-5 days", "10-12人", "4 out of 5", "5 min read",
		"2026-02-30", "2026-13-01", "2026年2月30日", "31 April 2026", "0001-01-01T00:00:00Z", "25:61", "今日头条",
		"9999 years ago", "Last Week Tonight", "400-820-12-11",
		"sun", "The Sun", "we sat at 3pm", "Sunny", "Black Friday", "next Friday", "下周五", "每周五", "周一至周五", "Mon-Fri 9:00", "Friday 2026-02-30",
	} {
		if at, _, ok := Date(text, now, china, Locale{}); ok || AmbiguousDate(text) {
			t.Errorf("Date(%q) = %v, %v; ambiguous: %v", text, at, ok, AmbiguousDate(text))
		}
	}
}

func TestDayAndMonthOrder(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"02/03/2026", "en-GB", "2026-03-02"}, {"02/03/2026", "en-US", "2026-02-03"}, {"2/3/26", "fr", "2026-03-02"},
		{"26/03/02", "ja", "2026-03-02"}, {"02-03", "nl", "2026-03-02"}, {"25/03/2026", "", "2026-03-25"},
		{"03/25/2026", "de", "2026-03-25"}, {"03/03/2026", "", "2026-03-03"},
		{"02/03/2026", "", ""}, {"on 02/03/2026 10:00", "en", ""}, {"02-03-2026", "", ""}, {"02/03", "", ""},
	} {
		got := ""
		if at, _, ok := Date(c.text, now, time.UTC, locale(t, c.locale)); ok {
			got = at.Format(time.DateOnly)
		}
		if got != c.want || c.locale == "" && AmbiguousDate(c.text) != (c.want == "") {
			t.Errorf("Date(%q, %q) = %q, want %q; ambiguous: %v", c.text, c.locale, got, c.want, AmbiguousDate(c.text))
		}
	}
}

func TestZones(t *testing.T) {
	for _, c := range []struct {
		text, zone, want string
		length           time.Duration
	}{
		{"5 Jan 2026 10:00 CST", "Asia/Singapore", "2026-01-05T02:00:00Z", 0},
		{"5 Jan 2026 10:00 CST", "Europe/Berlin", "2026-01-05T16:00:00Z", 0},
		{"Jan 5, 2026 10:00 PT", "UTC", "2026-01-05T18:00:00Z", 0},
		{"5 janvier 2026 10:00 et plus", "Europe/Paris", "2026-01-05T09:00:00Z", 0},
		{"北京时间2026年1月5日10:00", "UTC", "2026-01-05T02:00:00Z", 0},
		{"Sun, 05 Jul 2026 10:00:00 GMT", "Europe/London", "2026-07-05T10:00:00Z", 0},
		{"2026-03-29", "Europe/Berlin", "2026-03-28T23:00:00Z", 23 * time.Hour},
		{"2025-09-07", "America/Santiago", "2025-09-07T04:00:00Z", 23 * time.Hour},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		at, loose, _ := Date(c.text, now, zone, Locale{})
		if at.Format(time.RFC3339) != c.want || loose.To.Sub(loose.From) != c.length {
			t.Errorf("Date(%q) in %s = %v, %+v, want %s", c.text, c.zone, at, loose, c.want)
		}
	}
}

func TestDateReadsWhatProgramsFormat(t *testing.T) {
	layouts := []string{
		time.RFC3339, time.RFC1123Z, time.RFC822Z, time.RubyDate, "Mon, 2 Jan 2006 15:04:05 -0700", "2006年1月2日 15:04 -07:00",
		"January 2, 2006 at 3:04 PM GMT-0700", "Monday, 2 January 2006 15:04:05-0700", "02.01.2006 15:04:05 Z07:00",
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarter hours"))
		want := time.Unix(60*rapid.Int64Range(0, 5e7).Draw(t, "minutes"), 0).In(zone)
		text := rapid.SampledFrom([]string{"", "Updated: ", "时间："}).Draw(t, "label") + want.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		if at, _, ok := Date(text, now, china, Locale{}); !ok || !at.Equal(want) {
			t.Fatalf("Date(%q) = %v, %v", text, at, ok)
		}
	})
}

func BenchmarkDate(b *testing.B) {
	for _, text := range []string{"2026-04-07T13:15:00Z", "Tue, 07 Apr 2026 13:15:00 GMT", "发布于 2026年4月7日 21:15", "3小时前"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				Date(text, now, china, Locale{})
			}
		})
	}
}
