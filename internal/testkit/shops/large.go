package shops

import (
	"fmt"
	"strings"
)

// Large is a page of the size and make-up of a real shop's: about 600 KB and 3,000 elements, of which more than half the bytes
// are scripts and styles, and most of the rest attributes and drawings. With each visit it differs in a token,
// a script and a visible line, which stand at its start, in its middle and at its end.
func Large(price, visit int) string {
	return fmt.Sprintf(`<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Copper Kettle | Hearth</title>
		<meta name="csrf" content="%[2]x"><style>%[3]s</style><script>%[4]s</script></head>
		<body><header><nav><ul>%[5]s</ul></nav></header>
		<main><h1 class="product-title">Copper Kettle</h1><p class="price price--large">$%[1]d.50</p><p class="stock">In stock</p>
		<form action="/cart">`+sizes+buyButton+`</form><script>window.visit = %[2]d</script>
		<h2>Specifications</h2><table class="specs">%[6]s</table><section class="reviews">%[7]s</section>
		<section class="related"><h2>You may also like</h2><ul>%[8]s</ul></section></main>
		<script>window.state = {"related": [%[9]s{}]}</script><footer><p>Page made in %[2]d ms</p></footer></body></html>`,
		price, visit, repeat(largeStyle, 1100), repeat(largeCode, 1300), repeat(largeMenuEntry, 300), repeat(largeSpec, 30),
		repeat(largeReview, 60), repeat(largeTile, 100), repeat(largeState, 500))
}

// repeat fills a format with each number up to count.
func repeat(format string, count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

const (
	largeStyle = ".box-%d > a:hover{margin:0 auto;padding:4px 12px;color:#334;display:flex;gap:1rem}\n"
	largeCode  = `function track%d(e,t){for(var n=0;n<e.length;n++)t.push({event:"view",at:e[n].offsetTop});return t.length>0?t:null}`
	largeState = `{"id":%d,"title":"Enamel teapot","price":"19.00","available":true,` +
		`"image":"https://img.example/teapots/large/%[1]d.webp","tags":["kitchen","enamel","gift"],"vendor":"Hearth","weight":420},`
	largeIcon = `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M12 2.25c-5.38 0-9.75 4.37-9.75 9.75s4.37 9.75 9.75 ` +
		`9.75 9.75-4.37 9.75-9.75S17.38 2.25 12 2.25zm4.28 10.28l-3 3a.75.75 0 11-1.06-1.06l1.72-1.72H8.25z"/></svg>`
	largeMenuEntry = `
		<li class="menu-item menu-item--level-2 js-menu-item" id="menu-%d" role="none">
			<a class="menu-item__link link-plain" href="/shelves/%[1]d?from=menu&amp;view=grid" data-track="menu:%[1]d" tabindex="-1">
				<span class="menu-item__label">Shelf %[1]d</span>` + largeIcon + `</a>
		</li>`
	largeSpec   = `<tr><th scope="row">Measure %d</th><td>%[1]d cm</td></tr>`
	largeReview = `
		<article class="review" data-review="%d"><h3>Good kettle</h3><span class="rating">` + largeIcon + largeIcon + `</span>
			<p>We have boiled water in it every morning since spring, and it looks as it did on day %[1]d. The handle stays cool,
			the lid sits tight &amp; it pours without a drip. It is heavier than our old one, but we would buy it again.</p>
		</article>`
	largeTile = `
		<li class="tile grid__item" data-item="{&quot;id&quot;:%d,&quot;list&quot;:&quot;related&quot;}"><div class="tile__inner">
			<a class="tile__picture" href="/goods/%[1]d"><img alt="" loading="lazy" width="240" height="240" src="/pictures/%[1]d.webp"
				srcset="https://img.example/teapots/small/%[1]d.webp 240w, https://img.example/teapots/large/%[1]d.webp 960w"></a>
			<h3 class="tile__name"><a href="/goods/%[1]d">Enamel teapot no. %[1]d</a></h3><span class="tile__cost">$1%[1]d.00</span>
			<button class="button button--small" type="button">` + largeIcon + `Add to cart</button></div>
		</li>`
)
