// Package shops has made-up product pages for what real ones rarely show. The product reader is
// tested on them, and tools/reading fits its weights on them together with the real pages.
package shops

import (
	"fmt"
	"strings"
)

// Page is a shop's page with what is true of it.
type Page struct {
	// Name is the part that sets it apart from the others.
	Name, HTML, Title string
	// Terms are the price, the currency and the stock state, with "-" for what the page does not say.
	Terms string
}

// variation is the part of a page that follows its headline.
type variation struct{ terms, html string }

// Pages returns them all.
func Pages() (pages []Page) {
	add := func(title string, frame func(string) string, tables ...[]variation) {
		for _, table := range tables {
			for _, v := range table {
				pages = append(pages, Page{Name: strings.Join(strings.Fields(v.html), " "), HTML: frame(v.html), Title: title, Terms: v.terms})
			}
		}
	}
	add(kettle, Kettle, shownPrices, notThePrice, layouts, unshownPrices, disagreements)
	add(kettle, func(html string) string { return `<title>Copper Kettle</title>` + html }, farPrices)
	add(kettle, func(html string) string { return Kettle(`<p class="price">$39</p>` + html) }, shownStock)
	add(kettle, func(html string) string { return Kettle(`<script>` + html + `</script>`) }, scripts)
	add(kettle, func(html string) string { return html }, headlines)
	add(phone, Phone, chinesePrices)
	add(phone, func(html string) string { return Phone(`<p>售价：¥1899</p>` + html) }, chineseStock)
	return pages
}

const (
	kettle = "Copper Kettle"
	phone  = "星河 X9 手机 256GB"

	shopTop = `<title>Copper Kettle | Hearth</title><header><h1 class="logo"><a href="/">Hearth</a></h1>
		<nav><a href="/cheap">Gifts at $10</a></nav><p>Free shipping over $50</p></header>`
	sizes     = `<select name="size"><option>1 l<option>2 l</select>`
	buyButton = `<button>Add to cart</button>`

	// Tile is the format of another product's tile; it takes a number.
	Tile = `<div class="c"><a href="/p/%[1]d"><img src="%[1]d.png"></a><a href="/p/%[1]d">Enamel teapot no. %[1]d</a>
		<span class="price">$1%[1]d.00</span><button>Add to cart</button></div>`
)

// headlines are whole pages.
var headlines = []variation{
	{"39 USD -", Kettle(`<p>$39</p><h1>About this item</h1>`)},
	{"39 USD -", `<meta property="og:title" content="Copper Kettle, only $39"><h1>Copper Kettle</h1><p>$39`},
	{"39 USD true", `<title>Welcome</title><h1>Copper Kettle</h1><p class="price">$39</p>` + buyButton},
	{"39 USD true", shopTop + `<main><div><p class="price">$39</p><h1>Copper Kettle</h1>` + buyButton + `</div></main>`},
	{"39 USD true", shopTop + `<main><div><p>Price: $39</p><p>With a lid</p><h1>Copper Kettle</h1>` + buyButton + `</div></main>`},
	{"39 USD true", `<h1>Copper Kettle</h1><p>$39</p>` + buyButton},
	{"39 USD true", `<title>Copper Kettle</title><h1><a href="/">Hearth</a></h1><h2>Copper Kettle</h2><p>$39</p>` + buyButton},
	{"39 USD true", `<title>Copper Kettle</title><p>Copper Kettle</p><p class="price">$39</p>` + buyButton},
}

// Kettle is an English page with some details after its headline, between a menu and other products.
func Kettle(details string) string {
	return shopTop + `<main><div><h1>Copper Kettle</h1>` + details + `</div><div>` + Numbered(Tile, 4) + `</div></main>`
}

// Phone is a Chinese page with some details after its name, and a recommendation.
func Phone(details string) string {
	return `<title>星河 X9 手机 256GB - 好物商城</title><div><div class="sku-name">星河 X9 手机 256GB</div>` + details + `</div>
		<div><h3>猜你喜欢</h3><p>保护壳</p><p class="price">¥29.00</p><a href="#">加入购物车</a></div>`
}

// Offers is the kettle's JSON-LD.
func Offers(offers string) string {
	return `<script type="application/ld+json">{"@type": "Product", "name": "Copper Kettle", "offers": ` + offers + `}</script>`
}

func linkedKettle(price, availability string) string {
	return Offers(fmt.Sprintf(`{"price": %q, "priceCurrency": "CAD", "availability": %q}`, price, availability))
}

// Numbered repeats a format with the numbers from 0.
func Numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
