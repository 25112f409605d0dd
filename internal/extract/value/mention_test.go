package value

import (
	"fmt"
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"Was $50, now $39.90 each": "Was<50 USD>, now|, now<39.9 USD>each",
		"原价2299元 现价1899元":          "原价<2299 CNY>现价|现价<1899 CNY>",
		"2 for 5,50 € (-20%)":      "2 for<5.5 EUR>(-20%)",
		"4.50 of 5 stars":          "",
	} {
		var got []string
		for _, m := range Mentions(text, Locale{}) {
			got = append(got, fmt.Sprintf("%s<%s %s>%s", m.Before, m.Amount, m.Currency, m.After))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func TestRoles(t *testing.T) {
	for text, want := range map[string]Role{
		"Kettle": Unlabelled, "Free shipping": Unlabelled, "Price:": Plain, "京 东 价": Plain, "Save 20%! Now": Sale, "到手价": Sale,
		"Regular price": Fallback, "List Price:": Former, "De:": Former, "市场价：": Former,
		"Shipping price": Incidental, "10x de": Incidental, "+": Incidental, "运费": Incidental,
	} {
		if got := RoleBefore(text); got != want {
			t.Errorf("before %q: got %d, want %d", text, got, want)
		}
	}
	for _, c := range []struct {
		text string
		own  bool
		want Role
	}{
		{"/ 100 g", false, Incidental}, {"a month", false, Incidental}, {"×12期", false, Incidental}, {"/m²", true, Fallback},
		{"shipping", true, Incidental}, {"shipping", false, Unlabelled}, {"shipping included", true, Unlabelled}, {"ex VAT", false, Net},
	} {
		if got := RoleAfter(c.text, c.own); got != c.want {
			t.Errorf("after %q: got %d, want %d", c.text, got, c.want)
		}
	}
}

func TestIsBuyLabel(t *testing.T) {
	for text, want := range map[string]bool{
		"ADD TO BAG": true, "Купить »": true, "立即购买": true, "How to buy": false, "Add to my wish list": false,
		"In mijn winkelwagen": true, "+ Keranjang": true, "카트에 넣기": true, "かごに入れる": true, "立即订购": true, "Buy tickets": true,
	} {
		if got := IsBuyLabel(text); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
