package product

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/testkit/shops"
)

const buy = `<button>Add to cart</button>`

func readAt(t rapid.TB, address, source string) *Product {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return Read(page.New(root), Options{Address: parsed})
}

func read(t rapid.TB, source string) *Product {
	t.Helper()
	return readAt(t, "https://shop.example/products/kettle", source)
}

// terms is as shops.Page has them.
func terms(p *Product) string {
	return cmp.Or(p.Price.String(), "-") + " " + cmp.Or(p.Currency, "-") + " " + cmp.Or(p.InStock.String(), "-")
}

func TestWrittenShops(t *testing.T) {
	for _, p := range shops.Pages() {
		if got := read(t, p.HTML); terms(got) != p.Terms || got.Title != p.Title {
			t.Errorf("%.300s: got %q at %s, want %s", p.Name, got.Title, terms(got), p.Terms)
		}
	}
}

func TestAPageDrawnByScripts(t *testing.T) {
	got := read(t, `<title>Hearth</title><div id="app"></div><script>{"product": {"name": "Copper Kettle", "price": 39.9}}</script>`)
	if got.Title != "Copper Kettle" || terms(got) != "39.9 - -" || got.PriceBlock != nil {
		t.Errorf("got %q at %s", got.Title, terms(got))
	}
}

func TestTheBlockOfThePriceHasAllOfIt(t *testing.T) {
	got := read(t, shops.Offers(`{"price": 1299.5}`)+shops.Kettle(`<p><s>$1,499</s> <span id="pay"><i>$</i><b>1,299</b><sup>50</sup></span></p>`))
	if got.PriceBlock == nil || got.PriceBlock.Attr("id") != "pay" {
		t.Fatalf("got %+v", got.PriceBlock)
	}
	if last := got.Prices[len(got.Prices)-1]; last.Answer != "1499" || last.Confidence > 0.01 || got.Prices[0].Confidence < 0.9 {
		t.Errorf("got %+v", got.Prices)
	}
}

func TestASharedSignFollowsTheRegion(t *testing.T) {
	for _, c := range []struct{ host, lang, want string }{
		{"shop.example", "en-AU", "AUD"}, {"shop.example", "zh-TW", "TWD"}, {"shop.example", "de", "USD"}, {"shop.example", "?", "USD"},
		{"example.nz", "en-US", "NZD"}, {"example.com.au", "en", "AUD"},
		{"example.tv", "en", "USD"}, {"example.cc", "", "USD"}, {"example.co", "en", "USD"}, {"example.nu", "en", "USD"},
		{"example.io", "en-CA", "CAD"}, {"example.me", "en-AU", "AUD"},
	} {
		got := readAt(t, "https://"+c.host+"/kettle", `<html lang="`+c.lang+`">`+shops.Kettle(`<p class="price">$39</p>`))
		if got.Currency != c.want {
			t.Errorf("%s in %q: got %s, want %s", c.host, c.lang, got.Currency, c.want)
		}
	}
}

func TestWhatRotatesIsIgnored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tiles := func() (text string) {
			for _, n := range rapid.SliceOfNDistinct(rapid.IntRange(0, 999), 0, 60, rapid.ID).Draw(t, "tiles") {
				text += fmt.Sprintf(shops.Tile, n)
			}
			return text
		}
		banners := shops.Numbered(`<p>%d people are looking at this</p>`, rapid.IntRange(0, 12).Draw(t, "banners"))
		got := read(t, `<title>Copper Kettle</title>`+tiles()+`<h1>Copper Kettle</h1>`+banners+tiles()+
			`<p class="price">$39</p><p>With a lid</p><p>and a stand</p>`+banners+`<p class="price">$45</p><button disabled>Sold out</button>`+tiles())
		if terms(got) != "39 USD false" || got.Promo != "" {
			t.Fatalf("got %s with %q", terms(got), got.Promo)
		}
	})
}

func TestAnyPageIsReadAlikeTwice(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"<h1>", "</h1>", "<div>", "</div>", `<b class="price">`, "</b>", "<s>", "<sup>", "<li>", `<a href="/x">`, "</a>", "<img>", "<button>",
		"<button disabled>", "</button>", "Buy now", "Sold out", "Kettle", "$", "元", "12", "99", "0", ",", ":", "<title>Kettle</title>",
		"<script>", "</script>", "{", "}", "[", "]", `"`, `\`, `name:"Kettle",`, "price:", "variants:", shops.Offers(`{"price": 12}`),
		`<table class="specs">`, "<tr>", "<td>", "<th>", "<dt>", "<dd>", `<select name="size">`, "<option>", "</select>", `<p class="promo">`,
		"<h2>Specifications</h2>", `<p itemscope itemtype="Product">`, `<i itemprop="price">`, "<p hidden>", "\u200b", "&nbsp;",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(piece, 1, 40).Draw(t, "pieces"), "")
		all := func(p *Product) string { return fmt.Sprint(p.Title, terms(p), p.Promo, p.Specs, p.Variants) }
		got := read(t, source)
		if price, ok := got.Price.Decimal(); ok && !price.IsPositive() {
			t.Fatalf("the price is %s", price)
		}
		if again := read(t, source); all(again) != all(got) {
			t.Fatalf("got %s, then %s", all(got), all(again))
		}
	})
}

func TestARowOfLoneDigitsIsNotOnePrice(t *testing.T) {
	for _, price := range read(t, shops.Kettle(`<p class="price">`+strings.Repeat("<b>1</b>", 3000))).Prices {
		if len(price.Answer) > 14 {
			t.Fatalf("got an amount of %d digits", len(price.Answer))
		}
	}
}
