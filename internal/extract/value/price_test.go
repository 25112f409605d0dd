package value

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"
)

func locale(t testing.TB, tag string) Locale {
	t.Helper()
	l, err := ParseLocale(tag)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestParseLocale(t *testing.T) {
	for tag, want := range map[string]Locale{
		"":            {},
		"de":          {',', dayFirst, "EUR"},
		"de_DE.UTF-8": {',', dayFirst, "EUR"},
		"de-CH":       {'.', dayFirst, "CHF"},
		"en":          {'.', unknownOrder, "USD"},
		"en_GB":       {'.', dayFirst, "GBP"},
		"en-us":       {'.', monthFirst, "USD"},
		"zh-Hant":     {'.', yearFirst, "TWD"},
		"no":          {',', dayFirst, "NOK"},
	} {
		if got := locale(t, tag); got != want {
			t.Errorf("ParseLocale(%q) = %+v, want %+v", tag, got, want)
		}
	}
	for _, tag := range []string{"german", "xx", "de DE", "und", "中文", "."} {
		if _, err := ParseLocale(tag); err == nil || !strings.Contains(err.Error(), "zh-CN") {
			t.Errorf("ParseLocale(%q): error %v, want one with an example", tag, err)
		}
	}
}

func TestPrice(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"4.318 €", "", "4318 EUR"},
		{"7\u202f045,10\u00a0€", "", "7045.1 EUR"},
		{"CHF 2’480.75", "", "2480.75 CHF"},
		{"₹12,34,567.50", "", "1234567.5 INR"},
		{"Rs.85", "", "85 INR"},
		{"S/.40", "", "40 PEN"},
		{"$.35", "", "0.35 USD"},
		{"0.375", "", "0.375"},
		{"2499.000", "", "2499"},
		{"3.450.00", "", "3450"},
		{"KWD 4.250", "", "4.25 KWD"},
		{"1,659 €", "de", "1.659 EUR"},
		{"$1.659", "en", "1.659 USD"},
		{"17.45", "de", "17.45"},
		{"券后 ￥３，６８８起", "", "3688 CNY"},
		{"售价68，2件起", "", "68"},
		{"¥68 300人付款", "", "68 CNY"},
		{"٤٥٠٫٥ ر.س", "", "450.5 SAR"},

		{"24€90", "", "24.9 EUR"},
		{"1.049 € 95", "", "1049.95 EUR"},
		{"24 € 19 €", "", "24 EUR"},
		{"240 €190 €", "", "240 EUR"},
		{"24€ 20% off", "", "24 EUR"},
		{"618. 40", "", "618.4"},
		{"$64 95", "", "64.95 USD"},
		{"14'95€", "", "14.95 EUR"},
		{"19块9包邮", "", "19.9 CNY"},
		{"3元5角", "", "3.5 CNY"},
		{"3元5斤", "", "3 CNY"},
		{"£12·50", "", "12.5 GBP"},
		{"¥12。50", "", "12.5 CNY"},
		{"售价12。50 人已买", "", "12"},
		{"1.25E7", "", "12500000"},
		{"1.2995e+03", "", "1299.5"},
		{"870,- Kč", "", "870 CZK"},

		{"85p", "", "0.85 GBP"},
		{"99p (£1.98/kg)", "en-GB", "0.99 GBP"},
		{"50-85p", "", "0.5 GBP"},
		{"£1.50p", "", "1.5 GBP"},
		{"1080p", "", "1080"},
		{"4K 60p camera £500", "", "500 GBP"},
		{"100 р.", "", "100 RUB"},
		{"99p.", "ru", "99"},

		{"21.59万元", "", "215900 CNY"},
		{"1.285万", "", "12850"},
		{"3万5千円", "", "35000 JPY"},
		{"21.59-30.99万元", "", "215900 CNY"},
		{"8000-1万元", "", "8000 CNY"},
		{"£2.4m", "", "2400000 GBP"},
		{"1,3 Mio. €", "", "1300000 EUR"},
		{"$25 M", "", "25 USD"},
		{"30 – 45 €", "", "30 EUR"},

		{"3件 ¥88", "", "88 CNY"},
		{"3 $88", "", "88 USD"},
		{"-25% 74,00 €", "", "74 EUR"},
		{"%30 indirim 450 TL", "", "450 TRY"},
		{"8.5折 170元", "", "170 CNY"},
		{"4K monitor, ALL 3 for $700", "", "700 USD"},
		{"74,00 -25%", "", "74"},
		{"X15 4599", "", "4599"},
		{"18.40 (was $23.00)", "", "18.4"},
		{"bis 12.04.2026: 35", "", "35"},

		{"¥980", "ja", "980 JPY"},
		{"¥980 (送料500円)", "", "980 JPY"},
		{"$980", "zh-TW", "980 TWD"},
		{"$980", "de", "980 USD"},
		{"HK$980", "en-AU", "980 HKD"},
		{"AU $98", "", "98 AUD"},
		{"$98 CAD", "", "98 CAD"},
		{"98 $ CAD", "", "98 CAD"},
		{"SGD $98", "", "98 SGD"},
		{"98美元", "", "98 USD"},
		{"98 kr", "", "98"},
		{"98 kr", "da", "98 DKK"},

		{"FREE", "", "0"},
		{"价格：免费", "", "0"},
		{"Free delivery", "", "none"},
		{"价格面议", "", "none"},
		{"35% off", "", "none"},
		{"20-35% off", "", "none"},
		{"12 reviews", "", "none"},
		{"", "", "none"},
		{strings.Repeat("9", 500), "", "none"},
		{strings.Repeat("x", maxSearch-3) + "$123456", "", "none"},
	} {
		got := "none"
		if money, ok := Price(c.text, locale(t, c.locale)); ok {
			got = strings.TrimSpace(money.Amount.String() + " " + money.Currency)
		}
		if got != c.want {
			t.Errorf("Price(%.40q, %q) = %s, want %s", c.text, c.locale, got, c.want)
		}
	}
}

func TestAmbiguousPrice(t *testing.T) {
	for text, want := range map[string]bool{"$3.459": true, "1.299 €": true, "1.299,00 €": false, "1.299.000": false, "0.375": false, "1,299": false, "1.285万": false} {
		if got := AmbiguousPrice(text); got != want {
			t.Errorf("AmbiguousPrice(%q) = %v", text, got)
		}
	}
}

func TestCurrentPricePassesOverAFormerOne(t *testing.T) {
	for text, want := range map[string]string{
		"原价¥2,499 现价¥2,199":                  "2199 CNY",
		"市场价：300元 立减50元 售价：250元":             "250 CNY",
		"Was $20, now $15":                   "15 USD",
		"UVP 89,99 € jetzt 59,99 €":          "59.99 EUR",
		"Now $15, was $20":                   "15 USD",
		"RRP £40":                            "40 GBP",
		"RRP £40, save £5":                   "40 GBP",
		"Price $30, member price $25":        "30 USD",
		"18.40 (was $23.00, sale price $19)": "18.4",
	} {
		money, ok := CurrentPrice(text, Locale{})
		if got := strings.TrimSpace(money.Amount.String() + " " + money.Currency); !ok || got != want {
			t.Errorf("CurrentPrice(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestPriceReadsWhatShopsFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cents := rapid.Int64Range(0, 1e11).Draw(t, "cents")
		style := rapid.SampledFrom([][2]string{{",", "."}, {".", ","}, {"\u00a0", ","}, {"'", "."}, {"", "."}, {"", ","}}).Draw(t, "style")
		text := fmt.Sprint(cents / 100)
		for i := len(text) - 3; i > 0; i -= 3 {
			text = text[:i] + style[0] + text[i:]
		}
		if cents%100 != 0 {
			text += fmt.Sprintf("%s%02d", style[1], cents%100)
		}
		text = fmt.Sprintf(rapid.SampledFrom([]string{"%s", "$%s", "%s €", "现价%s元", "-5%% EUR %s *"}).Draw(t, "frame"), text)
		if got, ok := Price(text, Locale{}); !ok || !got.Amount.Equal(decimal.New(cents, -2)) {
			t.Fatalf("Price(%q) = %v, %v", text, got.Amount, ok)
		}
	})
}

func TestCurrency(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"€", "", "EUR"}, {"nzd", "", "NZD"}, {"ALL", "", "ALL"}, {"RMB", "", "CNY"}, {"￥", "", "CNY"}, {"￥", "ja-JP", "JPY"},
		{"kr", "", ""}, {"kr", "sv", "SEK"}, {"$", "es-MX", "MXN"}, {"R$", "", "BRL"}, {"Prices in euros", "", "EUR"},
		{"单位：元", "", "CNY"}, {"新加坡元", "", "SGD"}, {"元旦特惠", "", ""}, {"$ (CAD)", "", "CAD"}, {"4,20 zł", "", "PLN"},
		{"SHOP ALL", "", ""}, {"42", "de", ""}, {"", "", ""},
	} {
		if got := Currency(c.text, locale(t, c.locale)); got != c.want {
			t.Errorf("Currency(%q, %q) = %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}

func BenchmarkPrice(b *testing.B) {
	for b.Loop() {
		Price("券后 ¥3,688.00 起", Locale{})
	}
}
