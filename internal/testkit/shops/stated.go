package shops

// scripts are the data of scripts.
var scripts = []variation{
	{"39.9 EUR true",
		`{"props": {"related": [{"name": "Copper Kettle Lid", "price": 5}],
			"item": {"name": "Copper Kettle", "price": {"current": {"value": 39.9, "currency": "EUR"}, "was": {"value": 50}}, "inStock": true}}}`},
	{"39.9 - false", `window.__INITIAL_STATE__ = {goods: {title: 'Copper Kettle', price: 50, salePrice: '39.90', stock: 0}};`},
	{"39.9 - -", `window.__STATE__ = JSON.parse("{\"p\":{\"name\":\"Copper Kettle\",\"priceCents\":3990}}")`},
	{"39.9 GBP -",
		`dataLayer.push({ecommerce: {currencyCode: 'GBP', detail: {products: [{name: 'Copper Kettle', price: '39.90'}]}}})`},
	{"39.9 - false",
		`{"title": "Copper Kettle", "price": 3990, "price_min": 3990, "available": false, "compare_at_price": 5000}`},
	{"39.9 - true",
		`var meta = {"product": {"title": "Copper Kettle", "variants": [{"price": 3990, "public_title": null, "available": true}]}}`},
	{"- - -", `var cart = {items: [{name: "Enamel teapot", price: 12}]}, product = {name: "Tea strainer", price: 4}`},
}

// unshownPrices are stated, and not shown.
var unshownPrices = []variation{
	{"89 - true", `<span data-price="89.00"></span>` + buyButton},
	{"- - true", `<span data-price="8900"></span>` + buyButton},
	{"- - true", `<i data-price="89.00"></i><i data-price="9.00"></i>` + buyButton},
	{"89 - true", `<input type="hidden" name="price" value="89.00">` + buyButton},
	{"18 USD true", `<select><option>1 l - $12.00<option selected>2 l - $18.00</select>` + buyButton},
	{"89 GBP -", `<meta name="twitter:label1" content="Price"><meta name="twitter:data1" content="£89">`},
	{"89 - -",
		`<div typeof="Product"><p property="offers" typeof="Offer"><meta property="price" content="89"></p></div>`},
	{"89 - true", `<div data-page='{"item":{"name":"Copper Kettle","price":89,"inStock":true}}'></div>`},
	{"89 - -", `<script>tags = {"product_name":["Copper Kettle"],"product_price":["89.00"]}</script>`},
}

const shown = `<p class="price">$320</p>`

// disagreements set markup against what the page shows.
var disagreements = []variation{
	{"320 USD -", Offers(`[{"price": 49}, {"price": 320}]`) + shown},
	{"49 - -", Offers(`[{"price": 49}, {"price": 90}]`) + shown},
	{"320 USD -", Offers(`{"lowPrice": 31, "highPrice": 400}`) + shown + `<p>Used from $31</p>`},
	{"9400 JPY true", linkedKettle("89", "InStock") + `<p class="price">9,400 JPY</p>`},
	{"89 CAD false", linkedKettle("89", "InStock") + `<p>Sold out</p><button>Email me when available</button>`},
	{"39 CAD true", linkedKettle("39", "InStock") + `<p class="price">$39</p>` + buyButton},
	{"39 CAD true", linkedKettle("50", "InStock") + `<p class="price"><s>$50</s> $39</p>`},
	{"39 CAD true", linkedKettle("50", "InStock") + `<p><b class="regular-price">$50</b> <b class="sale-price">$39</b></p>` + buyButton},
	{"1299 CAD true", linkedKettle("1.299", "InStock") + `<p>$1.299</p>`},
	{"39 CAD true", linkedKettle("3900", "InStock") + `<p class="price">$39.00</p>`},
	{"39 CAD true", linkedKettle("45", "InStock") + `<p class="price">$39</p>` + buyButton},
	{"45 CAD true", linkedKettle("45", "InStock") + `<p>$39</p>`},
	{"45 CAD true", linkedKettle("45", "InStock") + `<p>Descaler</p><p class="price">$6</p>` + buyButton},
	{"39 CAD false", linkedKettle("39", "InStock") + `<button disabled>Sold out</button>`},
	{"39 CAD false", linkedKettle("39", "InStock") + `<p class="stock">Out of stock</p>`},
	{"39 CAD true", linkedKettle("39", "InStock") + `<button disabled>Add to cart</button>`},
	{"36 CAD true", linkedKettle("30", "InStock") + `<p class="price">$36</p><p>$30 ex tax</p>`},
	{"39 CAD true", linkedKettle("39", "OutOfStock") + sizes + buyButton},
	{"39 CAD false", linkedKettle("39", "PreOrder") + sizes + buyButton},
	{"39 CAD false", linkedKettle("39", "OutOfStock") + buyButton},
	{"39 CAD false", linkedKettle("39", "OutOfStock") + `<p class="price">$39</p>` + buyButton},
	{"39 CAD false", linkedKettle("39", "OutOfStock")},
	{"61 USD true", twoSellers + `<p>Elm Store <b class="price">$70</b></p><p>Oak Store <b class="price">$61</b></p>` + buyButton},
	{"61 USD true", twoSellers + `<p>Oak Store <b class="price">$61</b></p><p>Elm Store <b class="price">$70</b></p>` + buyButton},
	{"39 USD true", Offers(`[{"sku": "K1", "price": 39, "availability": "OutOfStock"}, {"sku": "K2", "price": 39, "availability": "InStock"}]`) +
		`<p class="price">$39</p>` + sizes + `<button name="add" disabled>Sold out</button>`},
	{"39 CAD false", linkedKettle("39", "InStock") + `<p class="price">$39</p><p>Out of stock</p><button>Notify me</button>`},
	{"39 CAD false", linkedKettle("39", "InStock") + `<p class="price">$39</p><p>Ausverkauft</p><button>Benachrichtigen</button>`},
	{"39 CAD false", linkedKettle("39", "InStock") + `<p class="price">$39</p><p class="availability">Due in stock 4 June</p>`},
	{"70 - -", Offers(`[{"price": 25, "itemCondition": "UsedCondition"}, {"price": 70}]`)},
	{"- - false", Offers(`{"price": 25, "itemCondition": "UsedCondition"}`) + `<p>Sold out</p><p>Used from $25</p>`},
	{"25 USD true", Offers(`{"price": 25, "itemCondition": "UsedCondition"}`) + `<p class="price">$25</p>` + buyButton},
}

var twoSellers = Offers(`[{"price": 70, "seller": {"name": "Elm Store"}}, {"price": 61, "seller": {"name": "Oak Store"}}]`)
