package value

import (
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

// padded adds what sites put around a value, and ok is false if that would cross the end of the search.
func padded(text string) (_ string, ok bool) {
	return "\u00a0\t" + text + " \r\n", len(text) < maxSearch/2
}

// FuzzNumber wants a number to read back from its own spelling, and white space to change nothing.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"4821", "-1,234.5k", "1亿2千3", "２．５e-3", ".5 M"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, found := Number(text, Locale{})
		if spaced, ok := padded(text); ok {
			if again, ok := Number(spaced, Locale{}); ok != found || !again.Equal(d) {
				t.Errorf("Number(%q) = %s, but %s between spaces", text, d, again)
			}
		}
		if !found || len(d.String()) > maxDigits {
			return
		}
		if again, ok := Number(d.String(), Locale{}); !ok || !again.Equal(d) {
			t.Errorf("Number(%q) = %s, which reads back as %s", text, d, again)
		}
	})
}

// FuzzPrice wants no negative amount, a currency that is a code, and a price that reads back from its own spelling.
func FuzzPrice(f *testing.F) {
	for _, seed := range []string{"¥3,688起", "24€90", "1.2-3万5元", "US $.5 - 7,- kr", "6. 40 %", "Was $20, now $15/kg", "3元5角", "1.2E7"} {
		f.Add(seed)
	}
	pointed := Locale{point: '.'}
	f.Fuzz(func(t *testing.T, text string) {
		money, found := Price(text, Locale{})
		if money.Amount.IsNegative() || !found && money.Currency != "" {
			t.Errorf("Price(%q) = %v, %v", text, money, found)
		}
		for _, code := range []string{money.Currency, Currency(text, Locale{})} {
			if Currency(code, Locale{}) != code {
				t.Errorf("the currency of %q is %q, which is no code", text, code)
			}
		}
		if current, ok := CurrentPrice(text, Locale{}); ok != found || current.Amount.GreaterThan(money.Amount) {
			t.Errorf("CurrentPrice(%q) = %v, %v, beside %v", text, current, ok, money)
		}
		for _, m := range Mentions(text, Locale{}) {
			if !found || m.Amount.IsNegative() {
				t.Errorf("%q mentions %v, and Price gives %v", text, m, found)
			}
		}
		if spelled := money.Amount.String() + " " + money.Currency; found && len(spelled) < maxDigits {
			if again, ok := Price(spelled, pointed); !ok || !again.Amount.Equal(money.Amount) {
				t.Errorf("Price(%q) = %s, which reads back as %v", text, spelled, again)
			}
		}
	})
}

// FuzzDate wants a moment inside its own span that reads back from RFC 3339, and only a loose date to depend on the clock.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{
		"Tue, 07 Apr 2026 13:15:00 GMT", "二〇二六年四月七日晚上九点半", "1 hour, 20 min ago", "[03-09] 3pm ET", "1775567700123", "7/4/26", "昨晚8点",
		"上周五 12:30", "/Date(1775567700000)/", "09 2024-03", "3月9日, 2024",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		at, loose, ok := Date(text, now, china, Locale{})
		if !ok {
			return
		}
		if at.Nanosecond() != 0 || loose != (radar.LooseDate{}) && (at.Before(loose.From) || !at.Before(loose.To)) {
			t.Errorf("Date(%q) = %v, %+v", text, at, loose)
		}
		if AmbiguousDate(text) {
			t.Errorf("%q is both read and ambiguous", text)
		}
		if again, _, _ := Date(at.In(china).Format(time.RFC3339), now, china, Locale{}); at.Year() > minYear && at.Year() < maxYear && !again.Equal(at) {
			t.Errorf("Date(%q) = %v, which reads back as %v", text, at, again)
		}
		if later, _, _ := Date(text, now.AddDate(3, 1, 1), china, Locale{}); loose.Wording == "" && !later.Equal(at) {
			t.Errorf("Date(%q) = %v, and years later %v", text, at, later)
		}
	})
}

// FuzzURL wants a link, which may be an item's key, to run no code and to stay as it is when read again.
func FuzzURL(f *testing.F) {
	for _, seed := range []string{"../c/d.html?utm_source=m&a=%7e#top", "//cdn.example/中 50%", "java\tscript:go()", "HTTP://u:p@Other.Example:80/", "mailto:a", "//0::", "?\x00&utm_"} {
		f.Add(seed)
	}
	base := &url.URL{Scheme: "https", Host: "news.example", Path: "/a/b.html"}
	f.Fuzz(func(t *testing.T, text string) {
		link, ok := URL(text, base, nil)
		if !ok || !utf8.ValidString(text) {
			return
		}
		if scheme := schemeOf(link); scheme == "" || inertSchemes.has(scheme) || strings.ContainsAny(link, "\t\r\n") || !utf8.ValidString(link) {
			t.Errorf("URL(%q) = %q", text, link)
		}
		// A blank before a dropped parameter ends up last, and stays: trimming it now would rekey history.
		if again, _ := URL(link, base, nil); again != link && strings.TrimSpace(link) == link && link[len(link)-1] > ' ' {
			t.Errorf("URL(%q) = %q, which reads back as %q", text, link, again)
		}
	})
}
