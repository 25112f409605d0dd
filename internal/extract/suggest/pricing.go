package suggest

import (
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar/lazy"
)

var pricingHeadline = lazy.Regexp(`(?i)^(?:\S+ ){0,3}(?:pricing(?: plans| (?:and|&) plans)?|prices|fees|preise|tarifs|precios)\.?$|` +
	`^(?:our )?plans$|^choose (?:a|your) plan$|^\p{Han}{0,6}(?:定价|价格方案|套餐价格|收费标准|资费|价目表)$`)

// isPricingPage reports whether a page's headline names prices and no product.
// What such a page says of its terms matters as much as its figure.
func isPricingPage(p *page.Page) bool {
	headings := p.Tagged("h1")
	return len(headings) > 0 && pricingHeadline().MatchString(extract.Text(headings[0].Node))
}
