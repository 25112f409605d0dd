package samples

import (
	"fmt"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// Page is a whole page, and how it is best watched.
type Page struct {
	Name, HTML string
	Kind       radar.Kind
	// Items counts the rows of a list or ranking, and First is in the title or key of its first.
	Items int
	First string
}

// Pages returns small and plain pages of every kind.
func Pages() []Page { return slices.Concat(lists(), texts(), products()) }

// Site surrounds content with the menus of a small English site.
func Site(content string) string {
	menu := Rows(6, `<li><a href="/part/{n}">Section {n}</a></li>`)
	return `<html lang="en"><title>Ashby Town</title><header><nav><ul>` + menu + `</ul></nav></header><main>` + content +
		`</main><footer><ul>` + menu + `</ul><p>Ashby Town Council, 1 Market Street</p></footer></html>`
}

const (
	datedRow = `<li><a href="{u}">{t}</a><span>{d}</span></li>`
	linkRow  = `<li><a href="{u}">{e}</a></li>`
	tile     = `<div class="tile"><a href="{u}"><img src="a.png"><h3>{e}</h3></a><span class="price">€{r}.00</span></div>`
	slide    = `<div class="slide"><a href="{u}"><img src="a.png">{e}</a><b>€{r}.00</b></div>`
	comment  = `<li class="comment"><img src="a.png"><a href="/reader/{n}">Reader {n}</a> <time>{d}</time><p>Thank you, that helped me with point {n}.</p></li>`
	rates    = `<table><tr><th>Currency</th><th>We buy</th><th>We sell</th></tr>`
	rate     = `<tr><td>Coin {n}</td><td>{r}.10</td><td>{r}.95</td></tr>`
)

func ul(count int, row string) string { return "<ul>" + Rows(count, row) + "</ul>" }

func sections(count int) string {
	return Rows(count, `<h2>{n}. Your records</h2><p>Clause {n} says how long we hold your records, and who in the office may read them.</p>`)
}

func lists() []Page {
	list := func(name, html string, items int, first string) Page {
		return Page{name, html, radar.KindList, items, first}
	}
	chinese, english := Headline(1), English(1)
	return []Page{
		list("two short links", `<ul><li><a href="/b">Second</a></li><li><a href="/a">First</a></li></ul>`, 2, "Second"),
		list("three links", `<h1>News</h1>`+ul(3, linkRow), 3, english),
		list("three dated links", Site(`<h1>News</h1>`+ul(3, datedRow)), 3, chinese),
		list("plain links", Site(`<h1>News</h1>`+ul(7, linkRow)), 7, english),
		list("links in boxes", Rows(5, `<div><a href="{u}">{e}</a></div>`), 5, english),
		list("links to other sites", `<h1>Reading</h1>`+ul(12, `<li><a href="https://w{n}.example{u}">{e}</a></li>`), 12, english),
		list("files", `<h1>Downloads</h1>`+ul(6, `<li><a href="/files/v1.{n}.zip">v1.{n}.zip</a></li>`), 6, "v1.1.zip"),
		list("entries without links", `<h1>Closures</h1>`+ul(6, `<li><b>{e}</b> <span>{d}</span></li>`), 6, english),
		list("list under an introduction", `<h1>News</h1>`+Paragraph+Paragraph+ul(10, datedRow), 10, chinese),
		list("tiles", Site(`<h1>Lamps</h1><div>`+Rows(4, tile)+`</div>`), 4, english),
		list("tiles under a filter", Site(`<a href="/cart">Cart</a><h1>Lamps</h1><form class="filters"><p class="price">Up to $480.00</p></form>`+
			`<div>`+Rows(9, tile)+`</div>`), 9, english),
		list("tiles with buttons", `<h1>Lamps</h1>`+Rows(9, strings.Replace(tile, "</div>", "<button>Add to cart</button></div>", 1)), 9, english),
		list("tiles under a carousel", Site(`<h1>Lamps</h1><div class="swiper">`+RowsFrom(21, 32, slide)+`</div><div class="all">`+Rows(8, tile)+`</div>`), 8, english),
		list("tiles over a carousel", Site(`<h1>Lamps</h1><div class="all">`+Rows(6, tile)+`</div><div class="slider">`+RowsFrom(21, 30, slide)+`</div>`), 6, english),
		list("links beside a hidden archive", Site(`<h1>News</h1>`+ul(8, linkRow)+`<ol hidden>`+RowsFrom(21, 50, datedRow)+`</ol>`), 8, english),
		list("links beside a dated sidebar", Site(`<h1>Guides</h1>`+ul(12, linkRow)+`<aside><ol>`+RowsFrom(21, 25, datedRow)+`</ol></aside>`), 12, english),
		list("rates", rates+Rows(4, rate)+`</table>`, 4, "Coin 1"),
		list("rates with a note", Site(`<h1>Rates</h1>`+rates+Rows(20, rate)+`</table><p>Rates are set each morning.</p>`), 20, "Coin 1"),
		list("rates in a portal", Portal(rates+Rows(25, rate)+`</table>`), 25, "Coin 1"),
		list("states", `<h1>Status</h1><table><tr><th>Service</th><th>State</th></tr>`+Rows(6, `<tr><td>node {n}</td><td>up</td></tr>`), 6, "node 1"),
		list("vacancies", Site(`<h1>Jobs</h1><table><tr><th>Post</th><th>Place</th></tr>`+
			Rows(8, `<tr><td><a href="{u}">{e}</a></td><td>Ashby</td></tr>`)+`</table>`), 8, english),
		{"ranking", Portal(`<ol>` + Rows(10, `<li><i>{n}</i><a href="{u}">{t}</a></li>`) + `</ol>`), radar.KindRank, 10, chinese},
		{"ranking without links", Portal(`<table><tr><th>排名</th><th>关键词</th><th>热度</th></tr>` +
			Rows(10, `<tr><td>{n}</td><td>{t}</td><td>{h}</td></tr>`) + `</table>`), radar.KindRank, 10, chinese},
	}
}

func products() (pages []Page) {
	const button = `<button>Add to cart</button>`
	for _, shop := range [][2]string{
		{"price and button", `<span class="price">$31.00</span>` + button},
		{"price alone", `<p class="price">€18,50</p>`},
		{"price and stock", `<b>£12</b><p>In stock</p>`},
		{"sold out", `<img src="lamp.png"><span class="price">$31.00</span><button disabled>Sold out</button>`},
		{"sold out without a price", `<img src="lamp.png"><p class="availability">Out of stock</p>`},
		{"price in Chinese", `<div class="price">¥899</div><button>加入购物车</button>`},
		{"product with a long text", `<span class="price">$31.00</span>` + button + strings.Repeat(Paragraph, 6)},
		{"product with specifications", `<span class="price">$31.00</span>` + button + `<table><tr><th>Part</th><th>Size</th></tr>` +
			Rows(10, `<tr><td>Arm {n}</td><td>{r} mm</td></tr>`) + `</table>`},
		{"product over a few others", `<p class="price">€18,50</p>` + button + `<div>` + Rows(4, tile) + `</div>`},
		{"product over spare parts", `<span class="price">$31.00</span>` + button + ul(12, `<li><a href="{u}">{e}</a> <b>${r}</b></li>`)},
		{"product over others", `<span class="price">$31.00</span>` + button + `<div>` + Rows(8, tile) + `</div>`},
	} {
		pages = append(pages, Page{Name: shop[0], HTML: `<title>Brass desk lamp</title><h1>Brass desk lamp</h1>` + shop[1], Kind: radar.KindProduct})
	}
	return pages
}

func texts() []Page {
	text := func(name, html string) Page { return Page{Name: name, HTML: html, Kind: radar.KindPage} }
	prose := func(count int) string { return `<h1>Privacy</h1>` + strings.Repeat(Paragraph, count) }
	partners := func(count int) string {
		return `<table><tr><th>Recipient</th><th>Why</th><th>Where</th></tr>` +
			Rows(count, `<tr><td><a href="https://firm{n}.example/privacy">Firm {n} and Sons</a></td><td>Sending our letters</td><td>Malta</td></tr>`) +
			`</table>`
	}
	cookies := `<table><tr><th>Cookie</th><th>Lasts</th></tr>` + Rows(25, `<tr><td>visit_{n}</td><td>{r} days</td></tr>`) + `</table>`
	pages := []Page{
		text("a line", `<p>Closed on Mondays.</p>`),
		text("menu alone", `<nav>`+ul(8, `<li><a href="/{n}">Part {n}</a></li>`)+`</nav><p>Closed on Mondays.</p>`),
		text("a line in a site", Site(`<h1>Opening hours</h1><p>Nine to five.</p>`)),
		text("short lines", `<h1>Opening hours</h1>`+Rows(5, `<p>Desk {n} opens at nine.</p>`)),
		text("two paragraphs", prose(2)),
		text("rules as points", `<h1>House rules</h1>`+Paragraph+ul(6, `<li>Keep door {n} shut after dark.</li>`)),
		text("article with a sidebar", `<main>`+prose(3)+`</main><aside>`+ul(10, datedRow)+`</aside>`),
		text("article over more reading", prose(8)+ul(10, datedRow)),
		text("article after an unmarked sidebar", `<div>`+ul(10, datedRow)+`</div><div>`+prose(6)+`</div>`),
		text("article with comments", Site(prose(5)+`<ol class="comments">`+Rows(30, comment)+`</ol><a href="?page=2">Older</a>`)),
		text("article over a carousel", Site(prose(7)+`<div class="carousel">`+Rows(12, slide)+`</div>`)),
		text("article with a table of figures", Site(`<article>`+prose(5)+rates+Rows(12, rate)+`</table>`+Paragraph+`</article>`)),
		text("notice in a portal", Portal(`<h1>`+Headline(3)+`</h1>`+strings.Repeat(`<p>`+strings.Repeat("请各单位按时报送材料，", 6)+`</p>`, 3))),
		text("notice with attachments", Site(prose(3)+ul(3, `<li><a href="/files/{n}.pdf">Annex {n}: the form to fill in</a></li>`))),
		text("policy with contents", `<ol>`+Rows(9, `<li><a href="#s{n}">{t}</a></li>`)+`</ol>`+
			Rows(9, `<section><h2>{n}. Records</h2>`+Paragraph+Paragraph+`</section>`)),
		text("policy with cookies", Site(`<h1>Cookies</h1>`+sections(3)+cookies+sections(2))),
		text("table before a policy", `<h1>Recipients</h1>`+partners(20)+sections(5)),
		text("policy with a list", Site(`<h1>Privacy</h1>`+sections(6)+ul(20, `<li><a href="https://firm{n}.example/">Firm {n} and Sons Limited</a></li>`))),
		text("closed bookings", prose(2)+`<button disabled>Sold out</button>`),
		text("closed bookings in Chinese", `<h1>参观须知</h1><p>`+strings.Repeat("入馆请出示预约凭证，", 6)+`</p><button disabled>已约满</button>`),
		text("closed visits", Site(`<h1>Tower tours</h1>`+Paragraph+`<button disabled>Fully booked</button><p>Currently unavailable</p>`)),
		text("fees in a sentence", `<h1>Membership</h1>`+Paragraph+`<p>A card costs $12 a year, and a lost one is replaced for $3.</p>`),
	}
	for _, control := range []string{
		`<button disabled>Sold out</button>`, `<button disabled>Ausverkauft</button>`, `<a class="btn disabled">已售罄</a>`,
		`<a class="btn" href="/order">Order now</a>`, `<button>立即购买</button>`, `<button disabled>Buy tickets</button>`,
	} {
		for _, count := range []int{1, 3} {
			html := Site(`<a href="/cart">Cart</a>` + prose(count) + control)
			pages = append(pages, text(fmt.Sprintf("%d paragraphs of a shop's notice over %s", count, control), html))
		}
	}
	for _, state := range []string{"Not available", "Sold out", "暂无现货"} {
		pages = append(pages, text("notice that ends in "+state, Site(prose(2)+`<p>`+state+`</p>`)))
	}
	for _, size := range [][2]int{{4, 12}, {5, 40}, {12, 80}} {
		html := Site(`<h1>Privacy</h1>` + sections(size[0]) + partners(size[1]))
		pages = append(pages, text(fmt.Sprintf("policy with a table of %d", size[1]), html))
	}
	for _, count := range []int{4, 7, 15} {
		story := `<div><h1>` + Headline(20) + `</h1>` + strings.Repeat(`<p>`+strings.Repeat("记者从会上了解到，", 8)+`</p>`, count) + `</div>`
		latest := `<div><h3>最新发布</h3>` + ul(8, datedRow) + `</div>`
		pages = append(pages, text(fmt.Sprintf("story of %d paragraphs after a box of news", count), Portal(latest+story)))
		pages = append(pages, text(fmt.Sprintf("story of %d paragraphs before a box of news", count), Portal(story+latest)))
	}
	return pages
}
