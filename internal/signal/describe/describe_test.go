package describe_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func TestLines(t *testing.T) {
	number := radar.NumberLiteral
	long := strings.Repeat("same ", 60)
	for want, c := range map[string]struct {
		language radar.Language
		event    radar.Event
	}{
		"价格 ¥1,899 → ¥1,599 ▼15.8%": {radar.Chinese, radar.Event{
			Type: radar.Modified, Field: "price", FieldType: radar.TypePrice, Currency: "CNY", Old: number("1899"), Last: number("1899"), New: number("1599")}},
		"price 9.50 SEK → —":        {radar.English, radar.Event{Type: radar.Removed, Field: "price", FieldType: radar.TypePrice, Currency: "SEK", Old: number("9.5")}},
		"stock sold out → in stock": {radar.English, radar.Event{Type: radar.Modified, Field: "in_stock", FieldType: radar.TypeStock, Old: radar.Bool(false), New: radar.Bool(true)}},
		"Topic · rank 12 → 9 ▲3":    {radar.English, radar.Event{Type: radar.Modified, Item: "k", Title: "Topic", Field: "rank", Old: number("12"), New: number("9")}},
		"order 1234567890123456789 → 1234567890123456788": {radar.English, radar.Event{
			Type: radar.Modified, Field: "order", Old: number("1234567890123456789"), New: number("1234567890123456788")}},
		"上榜：话题 · 第 3 名 · 热度 12,000": {radar.Chinese, radar.Event{
			Type: radar.Added, Item: "k", Title: "话题", New: radar.Object(radar.Fields{{Name: "rank", Value: number("3")}, {Name: "hot", Value: number("12000")}})}},
		"retitled Old name → New name": {radar.English, radar.Event{Type: radar.Modified, Item: "k", Field: "title", Old: radar.Text("Old name"), New: radar.Text("New name")}},
		"text …" + long[260:] + "five → …" + long[260:] + "six": {radar.English, radar.Event{
			Type: radar.Modified, Field: "text", Old: radar.Text("kept\n" + long + "five"), New: radar.Text("kept\n" + long + "six")}},
	} {
		if got := (describe.Reader{Language: c.language, Zone: time.UTC}).Event(c.event, 3).Line(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var english = describe.Reader{Language: radar.English, Zone: time.FixedZone("", 8*3600)}

func TestWhatHappenedToAnItemOrTarget(t *testing.T) {
	ranked := radar.Object(radar.Fields{{Name: "rank", Value: radar.Int(3)}})
	priced := radar.Object(radar.Fields{{Name: "price", Value: radar.NumberLiteral("1299.5")}})
	for want, e := range map[string]radar.Event{
		"new: Pen · $1,299.50 | 新增：Pen · $1,299.50": {Type: radar.Added, Title: "Pen", New: priced, Currency: "USD"},
		"new: k | 新增：k":                             {Type: radar.Added},
		"back: Pen | 再次出现：Pen":                      {Type: radar.Added, Title: "Pen", Returned: true},
		"withdrawn: Pen | 撤下：Pen":                   {Type: radar.Removed, Title: "Pen"},
		"left: Pen | 下榜：Pen":                        {Type: radar.Removed, Title: "Pen", Old: ranked},
		"expired: Pen | 过期：Pen":                     {Type: radar.Expired, Title: "Pen"},
		"spreading: Pen | 正在扩散：Pen":                 {Type: radar.Spreading, Title: "Pen"},
		"failing: timeout | 无法访问：超时":                {Type: radar.Failing, Reason: radar.Say("timeout", "超时")},
		"Pen · heat 1,000 → 9,000 ▲800% | Pen · 热度 1,000 → 9,000 ▲800%": {
			Type: radar.Spike, Title: "Pen", Field: "hot", FieldType: radar.TypeNumber, Old: radar.Int(1000), New: radar.Int(9000)},
	} {
		e.Item = "k"
		if got := english.Event(e, 1).Line() + " | " + (describe.Reader{Language: radar.Chinese}).Event(e, 1).Line(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMovesOfNumbers(t *testing.T) {
	n := radar.NumberLiteral
	for want, e := range map[string]radar.Event{
		"price — → $80 ▼20% -1":        {Type: radar.Added, Field: "price", FieldType: radar.TypePrice, Currency: "USD", Last: n("100"), New: n("80")},
		"price 1,899 → $260 0":         {Field: "price", FieldType: radar.TypePrice, Currency: "USD", Old: n("1899"), New: n("260")}, // in another currency
		"rank 2 → 7 ▼5 -1":             {Field: "rank", Old: n("2"), New: n("7")},
		"n 0 → 5 0":                    {Field: "n", Old: n("0"), New: n("5")},
		"n -10 → -5 ▲50% 1":            {Field: "n", Old: n("-10"), New: n("-5")},
		"n 100000 → 100001 ▲0.0010% 1": {Field: "n", Old: n("100000"), New: n("100001")},
	} {
		if c := english.Event(e, 1); fmt.Sprint(c.Line(), " ", c.Direction) != want {
			t.Errorf("got %q and %d, want %q", c.Line(), c.Direction, want)
		}
	}
}

func TestPassages(t *testing.T) {
	for _, c := range []struct{ old, fresh, want string }{
		{"a\nz", "a\nb\nc\nz", "+ b ¶ c"},
		{"a\nb\nz", "a\nz", "− b"},
		{"a 1\nb 1\nz", "a 2\nb 2\nz", "a 1 → a 2; b 1 → b 2"},
		{"1\n2\n3\n4\n5", "a\nb\nc\nd\ne", "1 → a; 2 → b; 3 more"},
		{"一" + strings.Repeat("同", 200), "二" + strings.Repeat("同", 200), "一" + strings.Repeat("同", 40) + "… → 二" + strings.Repeat("同", 40) + "…"},
		{strings.Repeat("旧", 5000), strings.Repeat("新", 5000), strings.Repeat("旧", 399) + "… → " + strings.Repeat("新", 399) + "…"},
	} {
		change := english.Event(radar.Event{Type: radar.Modified, Field: "text", Old: radar.Text(c.old), New: radar.Text(c.fresh)}, 2)
		var parts []string
		for _, passage := range change.Passages {
			parts = append(parts, describe.Plain(passage))
		}
		if change.More > 0 {
			parts = append(parts, fmt.Sprint(change.More, " more"))
		}
		if got := strings.Join(parts, "; "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestValues(t *testing.T) {
	n := radar.NumberLiteral
	now := time.Date(2026, 3, 5, 15, 0, 0, 0, time.UTC)
	for _, c := range [][2]string{
		{english.Value(n("-123456.789"), radar.TypeNumber, ""), "-123,456.789"},
		{english.Value(n("2026"), "", ""), "2026"},
		{english.Value(n("0.5"), radar.TypePrice, "EUR"), "€0.50"},
		{english.Value(n("-1200"), radar.TypePrice, "USD"), "-$1,200"},
		{english.Value(n("1000"), radar.TypePrice, "JPY"), "JP¥1,000"},
		{english.Value(radar.Text("on request"), radar.TypePrice, "USD"), "on request"},
		{english.Value(radar.Value{}, radar.TypeStock, ""), "—"},
		{english.Value(radar.Date(now), radar.TypeDate, ""), "2026-03-05 23:00"},
		{english.Value(radar.Date(now.Add(time.Hour)), radar.TypeDate, ""), "2026-03-06"},
		{english.Time(now.Add(-time.Hour), now), "22:00"},
		{english.Time(now.Add(time.Hour), now), "03-06 00:00"},
		{english.Time(now.AddDate(-1, 0, 0), now), "2025-03-05 23:00"},
		{describe.Span(90 * time.Second).EN, "90 seconds"},
		{describe.Span(time.Hour).EN, "1 hour"},
		{describe.Span(36 * time.Hour).EN, "36 hours"},
		{describe.Span(70 * time.Hour).ZH, "3 天"},
		{describe.Clip("一二三", 3), "一二三"},
		{describe.Clip("一二三四", 3), "一二…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestARowWithoutATitleIsToldByItsColumns(t *testing.T) {
	row := radar.Object(radar.Fields{
		{Name: "permit", Value: radar.Text("P-7")}, {Name: "firm_name", Value: radar.Text("Harbour Works")},
		{Name: "fee", Value: radar.Int(40)}, {Name: "url", Value: radar.Text("https://town.example/7")},
	})
	for _, e := range []radar.Event{{Type: radar.Added, Item: "P-7", New: row}, {Type: radar.Removed, Item: "P-7", Old: row}} {
		if got := english.News(e).Summary; got != "firm name: Harbour Works · fee: 40" {
			t.Errorf("%s: got %q", e.Type, got)
		}
	}
}
