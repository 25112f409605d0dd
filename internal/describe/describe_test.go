package describe_test

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/describe"
	"plfm-radar/internal/radar"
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
