package value

import (
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"4821", "", "4821"}, {"007", "", "7"}, {"9223372036854775809", "", "9223372036854775809"},
		{"４８２１", "", "4821"}, {"86 points", "", "86"}, {"4,821", "", "4821"}, {"4 821 votes", "", "4821"},
		{"2.718", "", "2.718"}, {"2.718", "de", "2718"}, {"2,718", "de", "2.718"}, {"0.125", "de", "0.125"},
		{"2.718.281", "", "2718281"}, {"2,5", "", "2.5"}, {".5", "", "0.5"}, {"No.5", "", "5"}, {"4,5,6", "", "4"},
		{"2.5e-3", "", "0.0025"}, {"2e999999999", "", "2"},

		{"热度 317万", "", "3170000"}, {"4.6 萬", "", "46000"}, {"3.2亿", "", "320000000"}, {"1.5万亿", "", "1500000000000"},
		{"3千万", "", "30000000"}, {"1万2千", "", "12000"}, {"1万2", "", "12000"}, {"2万3456", "", "23456"},
		{"1亿2000万", "", "120000000"}, {"10万+", "", "100000"}, {"2.3w", "", "23000"}, {"10W+", "", "100000"},
		{"7.1k", "", "7100"}, {"2.5M views", "", "2500000"}, {"2.5m views", "", "2500000"}, {"1.1B", "", "1100000000"},
		{"4 million", "", "4000000"}, {"1,2 тыс.", "", "1200"},
		{"5 min", "", "5"}, {"3 km", "", "3"}, {"12 MB", "", "12"}, {"400m", "", "400"}, {"65W", "", "65"}, {"8千克", "", "8"},

		{"-3.5%", "", "-3.5"}, {"−4", "", "-4"}, {"涨幅-1.2%", "", "-1.2"}, {"-$40", "", "-40"}, {"+6", "", "6"},
		{"COVID-19", "", "19"}, {"3-5", "", "3"}, {"score - 8", "", "8"},

		{"", "", "none"}, {"-", "", "none"}, {"n/a", "", "none"}, {strings.Repeat("7", 1<<20), "", "none"},
	} {
		got := "none"
		if d, ok := Number(c.text, locale(t, c.locale)); ok {
			got = d.String()
		}
		if got != c.want {
			t.Errorf("Number(%.40q, %q) = %s, want %s", c.text, c.locale, got, c.want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"4821", "-1,234.5k", "1亿2千3", "２．５e-3", ".5 M"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := Number(text, Locale{})
		if !ok || len(d.String()) > maxDigits {
			return
		}
		if again, ok := Number(d.String(), Locale{}); !ok || !again.Equal(d) {
			t.Errorf("Number(%q) = %s, which reads back as %s", text, d, again)
		}
	})
}

func BenchmarkNumber(b *testing.B) {
	for _, text := range []string{"4821930", "热度 317万"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				Number(text, Locale{})
			}
		})
	}
}
