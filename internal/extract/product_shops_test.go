package extract

import "testing"

func TestPriceAmongOtherAmounts(t *testing.T) {
	checkTerms(t, kettlePage, map[string]string{
		`<p class="price">129<sup>€99</sup></p>`:                                                           "129.99 EUR -",
		`<p class="price"><i>£</i><b>1</b><b>2</b><b>8</b></p>`:                                            "128 GBP -",
		`<p class="offer-price">2 for £8</p><p class="price">£4.50</p>`:                                    "4.5 GBP -",
		`<p class="price">$89</p>` + buyButton + `<p>With a teapot: <b class="special price">$120</b></p>`: "89 USD true",
		`<p>Sold out</p><h2>You may also like</h2><p>Mug</p><p class="price">$9</p>` + buyButton:           "- - false",
		`<p class="price"><b>$15.00</b> – <b>$90.00</b></p>`:                                               "15 USD -",
		`<div><p>₹7,999</p><p>₹1,299</p><p>83% off</p></div>`:                                              "1299 INR -",
		`<p><span>Adviesprijs 1.499,-</span><b class="price">€ 1.299,-</b></p>`:                            "1299 EUR -",
		`<table><tr><th>Value<th>You save<tr><td>$80<td>$51</table><p>$29</p>`:                             "29 USD -",
		`<table><tr><td>Now<td>Shipping<tr><td>$29<td>$12</table>`:                                         "29 USD -",
		`<table><tr class="price"><td>$25.00<td>$23.00<td>$20.00<tr><td>1-9<td>10-49<td>50+</table>`:       "25 USD -",
		`<p class="font-size-lg">$89.00</p><p>Gift wrap <b>$4.00</b></p>`:                                  "89 USD -",
		`<label><input type="checkbox"> Descaler <b class="price">$9</b></label><p class="price">$89</p>`:  "89 USD -",
		`<p class="price">10,000円<span>（税込11,000円）</span></p>`:                                             "11000 JPY -",
		`<p class="price">£60 inc VAT <span>£65 by courier</span></p>`:                                     "60 GBP -",
		`<p>販売価格 <b>8,800</b>円(税込)</p>`:                                                                    "8800 JPY -",
		`<p>售价：<b class="price">12.98</b>万元</p>`:                                                           "129800 CNY -",
		`<p class="price">$89</p><a href="#" class="displaynone">Buy now</a><p>Sold out</p>`:               "89 USD false",
	})
}

func TestPriceAwayFromTheHeadline(t *testing.T) {
	const headline = `<h1>Copper Kettle</h1>`
	description := numbered(`<p>Point %d</p>`, reach+20)
	checkTerms(t, func(body string) string { return `<title>Copper Kettle</title>` + body }, map[string]string{
		`<header><a href="/cart">Cart</a><b class="price">$12</b></header>` + headline + `<p class="price">$89</p>`: "89 USD -",
		headline + description + `<div><b class="price">$89</b>` + buyButton + `</div>`:                             "89 USD true",
		headline + description + numbered(`<div><b class="price">$1%d</b>`+buyButton+`</div>`, 3):                   "- - -",
	})
}

func TestPriceThatIsNotShown(t *testing.T) {
	checkTerms(t, kettlePage, map[string]string{
		`<span data-price="89.00"></span>` + buyButton:                                                             "89 - true",
		`<span data-price="8900"></span>` + buyButton:                                                              "- - true",
		`<i data-price="89.00"></i><i data-price="9.00"></i>` + buyButton:                                          "- - true",
		`<input type="hidden" name="price" value="89.00">` + buyButton:                                             "89 - true",
		`<select><option>1 l - $12.00<option selected>2 l - $18.00</select>` + buyButton:                           "18 USD true",
		`<meta name="twitter:label1" content="Price"><meta name="twitter:data1" content="£89">`:                    "89 GBP -",
		`<div typeof="Product"><p property="offers" typeof="Offer"><meta property="price" content="89"></p></div>`: "89 - -",
		`<div data-page='{"item":{"name":"Copper Kettle","price":89,"inStock":true}}'></div>`:                      "89 - true",
		`<script>tags = {"product_name":["Copper Kettle"],"product_price":["89.00"]}</script>`:                     "89 - -",
	})
}

func TestPageChoosesAmongOffers(t *testing.T) {
	offers := func(text string) string {
		return `<script type="application/ld+json">{"@type": "Product", "name": "Copper Kettle", "offers": ` + text + `}</script>`
	}
	const shown = `<p class="price">$320</p>`
	checkTerms(t, kettlePage, map[string]string{
		offers(`[{"price": 49}, {"price": 320}]`) + shown:                                         "320 USD -",
		offers(`[{"price": 49}, {"price": 90}]`) + shown:                                          "49 - -",
		offers(`{"lowPrice": 31, "highPrice": 400}`) + shown + `<p>Used from $31</p>`:             "320 USD -",
		linkedKettle("89", "InStock") + `<p class="price">9,400 JPY</p>`:                          "9400 JPY true",
		linkedKettle("89", "InStock") + `<p>Sold out</p><button>Email me when available</button>`: "89 CAD false",
	})
}
