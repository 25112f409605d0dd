package shops

// shownPrices are ways to show a price among other amounts.
var shownPrices = []variation{
	{"39.9 USD -", `<p>$39.90</p>`},
	{"39.9 USD -", `<p class="price"><del>$50</del> <ins>$39.90</ins></p>`},
	{"39.9 USD -", `<p class="price-old">$50</p><p class="price">$39.90</p>`},
	{"39.9 USD -", `<p class="price">Was $50, now $39.90 (save $10.10)</p>`},
	{"39.9 USD -", `<p><span class="x1">$50.00</span><span class="x2">$39.90</span></p>`},
	{"39.9 USD -", `<p><i>Save 10</i><b class="price">$39<span>90</span></b></p>`},
	{"36 EUR -", `<p class="price-old">36.00€</p><p class="price">Ex Tax: 30.00€</p>`},
	{"36 EUR -", `<p class="price-old">40€</p><p class="price">36€</p><p class="price">Ex Tax: 30€</p>`},
	{"39.9 USD -", `<p class="regular-price">$39.90</p>`},
	{"39.9 GBP -", `<table><tr><td>RRP:<td>£50<tr><td>Price:<td>£39.90<tr><td>You save:<td>£10.10</table>`},
	{"39.9 USD -", `<p>or 4 payments of <b class="price">$9.98</b></p><p class="price">$39.90</p>`},
	{"450 BRL -", `<p class="price">12x de R$ 39,90</p><p class="price">De R$ 500,00 por R$ 450,00</p>`},
	{"3.99 EUR -", `<p class="price">7,98 €/kg</p><p class="price">3,99 €</p><p>zzgl. 4,95 € Versand</p>`},
	{"39.9 GBP -", `<p class="price">£33.25 ex VAT</p><p class="price">£39.90 inc VAT</p>`},
	{"1039.9 USD -", `<p class="price"><i>$</i><b>1,039</b><sup>90</sup></p>`},
	{"1039.9 EUR -", `<p class="price"><b>1.039</b><span>,90</span> <i>€</i></p>`},
	{"39.9 EUR -", `<p class="price"><b>39</b><i>€</i><span class="cents">90</span></p>`},
	{"39.9 CHF -", `<p class="price">CHF <!-- -->39<!-- -->.90</p>`},
	{"39.9 USD -", `<p class="price">$39.90 – $59.90</p>`},
	{"39.9 USD -", `<p class="price" hidden>$5</p><p class="price d-none">$6</p><p class="price">$39.90</p>`},
	{"39.9 USD -", `<div class="upsell"><p class="price">$5</p></div><p class="price">$39.90</p>`},
	{"39.9 USD -", `<p class="price">$39.90</p><p>Free delivery</p><p class="shipping-price">$4</p>`},
	{"- - -", `<p>Rated 4.50 by 120 buyers</p><p>Shipping: $4.99</p><p class="price"><s>$50</s></p>`},
	{"- - -", `<p>Our founder bought his first kettle for $12 at a market, and never looked back since.</p>`},
	{"129.99 EUR -", `<p class="price">129<sup>€99</sup></p>`},
	{"128 GBP -", `<p class="price"><i>£</i><b>1</b><b>2</b><b>8</b></p>`},
	{"4.5 GBP -", `<p class="offer-price">2 for £8</p><p class="price">£4.50</p>`},
	{"89 USD true", `<p class="price">$89</p>` + buyButton + `<p>With a teapot: <b class="special price">$120</b></p>`},
	{"- - false", `<p>Sold out</p><h2>You may also like</h2><p>Mug</p><p class="price">$9</p>` + buyButton},
	{"15 USD -", `<p class="price"><b>$15.00</b> – <b>$90.00</b></p>`},
	{"1299 INR -", `<div><p>₹7,999</p><p>₹1,299</p><p>83% off</p></div>`},
	{"1299 EUR -", `<p><span>Adviesprijs 1.499,-</span><b class="price">€ 1.299,-</b></p>`},
	{"29 USD -", `<table><tr><th>Value<th>You save<tr><td>$80<td>$51</table><p>$29</p>`},
	{"29 USD -", `<table><tr><td>Now<td>Shipping<tr><td>$29<td>$12</table>`},
	{"25 USD -", `<table><tr class="price"><td>$25.00<td>$23.00<td>$20.00<tr><td>1-9<td>10-49<td>50+</table>`},
	{"89 USD -", `<p class="font-size-lg">$89.00</p><p>Gift wrap <b>$4.00</b></p>`},
	{"89 USD -", `<label><input type="checkbox"> Descaler <b class="price">$9</b></label><p class="price">$89</p>`},
	{"11000 JPY -", `<p class="price">10,000円<span>（税込11,000円）</span></p>`},
	{"60 GBP -", `<p class="price">£60 inc VAT <span>£65 by courier</span></p>`},
	{"8800 JPY -", `<p>販売価格 <b>8,800</b>円(税込)</p>`},
	{"129800 CNY -", `<p>售价：<b class="price">12.98</b>万元</p>`},
	{"89 USD false", `<p class="price">$89</p><a href="#" class="displaynone">Buy now</a><p>Sold out</p>`},
	{"39 USD true", `<p class="price">$39</p><p>With a lid</p><p>and a stand</p><p class="price">$45</p>` + buyButton},
	{"44 USD true", `<p class="price"><span class="a">$60.00</span> <span class="b">$44.00</span></p>` + buyButton},
	{"1299 CZK -", `<p class="cena">1 299 Kč</p>`},
}

// notThePrice have no price of a new product, or have it beside other offers.
var notThePrice = []variation{
	{"58 USD true", `<b class="price">$58.00</b>` + buyButton + `<p>Buy used: <b class="price">$31.00</b></p>`},
	{"- - false", `<p>Slut i lager</p><p>Begagnad från <b class="price">310 kr</b></p>`},
	{"- - true", `<p>300 TL üzeri kargo bedava</p>` + buyButton},
	{"58 USD true", `<p>Refurbished: <b class="price">$31.00</b></p><p>New: <b class="price">$58.00</b></p>` + buyButton},
	{"- - false", `<p>Out of stock</p><p>Buy used: <b class="price">$31.00</b></p>`},
	{"- - false", `<p>Sold out</p><p>3 used from <b class="price">$31.00</b></p>`},
	{"- - false", `<p>Sold out</p><div class="refurbished-offer"><b class="price">$31.00</b></div>`},
	{"- - false", `<p>Sold out</p><p><b class="price">$31.00</b> (pre-owned)</p>`},
	{"- - false", `<p>Ausverkauft</p><p>Gebraucht ab <b class="price">31,00 €</b></p>`},
	{"- - true", `<b class="price"></b><p>Free delivery on orders over $40</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Free delivery from <b>$40</b></p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Delivered free with $40 orders</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Versandkostenfrei ab 40 €</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Livraison offerte dès 40 €</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Envío gratis a partir de 40 €</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Spend <b>$40</b> more for free shipping</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>$40 away from free shipping</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Get a $20 gift card with our app</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>$40+ ships free</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Ab 40 € versandkostenfrei</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Add <b class="price">$40</b> to get free shipping</p>` + buyButton},
	{"- - true", `<b class="price"></b><div><p>Free delivery</p><p>from $40</p></div>` + buyButton},
	{"- - true", `<b class="price"></b><p>Engraving <b>$6.00</b></p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Tasuta tarne 40 €</p>` + buyButton},
	{"- - true", `<b class="price"></b><p>Collect it, or $6 to your door</p>` + buyButton},
	{"58 USD true", `<button>Add to cart - $58.00</button>`},
	{"58 USD true", `<p>From $58</p>` + buyButton},
	{"58 USD true", `<p>Only $58!</p>` + buyButton},
	{"58 USD true", `<p>$58.00 + free delivery</p>` + buyButton},
	{"58 USD true", `<div><p>Can be used on gas</p><p class="price">$58.00</p></div>` + buyButton},
	{"58 USD true", `<p>Condition: Used <b class="price">$58.00</b></p>` + buyButton},
	{"- - false", `<p>Sold out</p><div><h3>Buy it used</h3><p>Good</p><b class="price">$31.00</b>` + buyButton + `</div>`},
	{"- - false", `<p>Sold out</p><h2>Used offers</h2><ul><li>Good <b class="price">$31.00</b></ul>`},
	{"- - false", `<p>Sold out</p><p><a href="/used">2 used offers</a> from <b class="price">$31.00</b></p>`},
	{"- - false", `<p>Sold out</p><p><b class="price">$31.00</b> used, very good</p>`},
	{"- - -", `<p>Two-year care plan <b class="warranty-price">$14</b></p>`},
}

// chinesePrices are the same on a Chinese page.
var chinesePrices = []variation{
	{"1899 CNY -", `<p>市场价：¥2,299</p><p>售价：¥1,899</p><p>运费：¥12</p>`},
	{"1899 CNY -", `<dl><dt>价格</dt><dd>¥2299.00</dd></dl><dl><dt>促销价</dt><dd><em>¥</em><b>1899.00</b></dd></dl>`},
	{"1899 CNY -", `<p>划线价 ￥2299</p><p>售价 ￥1999</p><p>到手价 <b>￥1899</b></p><p>满2000元减100元</p>`},
	{"1899 CNY -", `<p>分期 ¥158.25×12期</p><p class="price"><b>1899</b>元</p>`},
	{"1899 CNY -", `<p>¥158.25/期</p><p>原价2299元 现价1899元 立省400元</p>`},
	{"1899 - -", `<p>售 价：<b>1899</b></p><p>会员价：<b>¥1799</b></p>`},
	{"1899 CNY -", `<p>(1点=1元)</p><p><b>特价</b> <i>85</i>折 <b>1899</b><i>元起</i></p>`},
	{"- - -", `<p>定金 ¥100</p><p>原价 ¥2299</p>`},
	{"1899 CNY false",
		`<div class="summary-price"><div class="dt">商 城 价</div><div class="dd"><span class="p-price"><span>￥</span><span class="price">1899.00</span></span>
			<a href="#none">降价通知</a></div></div><div class="summary-quan"><span>满1000减50</span></div><div id="store-prompt"><strong>无货</strong>，此商品暂时售完</div>
			<a href="#none" class="btn-special btn-disable">加入购物车</a>`},
	{"1899 CNY true",
		`<ul><li>市场价格：<font class="market">￥2278元</font><li>本店售价：<font class="shop">￥1899元</font><li>注册用户：<font class="shop">￥1799元</font>
			<li>商品总价：<font class="shop">￥1899元</font></ul><a href="javascript:addToCart(9)"><img src="buy.gif"></a>`},
	{"18.9 CNY -",
		`<div class="price_info"><p>抢购价</p><p id="now-price"><span>¥</span>18.90</p><div>(4.2折)</div><div id="original-price">定价 <span>¥</span>45.00</div></div>`},
	{"- - true", `<p class="price"></p><p>满99元包邮</p><button>加入购物车</button>`},
	{"- - false", `<p>暂时无货</p><p>二手 <b class="price">¥999</b></p>`},
	{"1599 - -", `<p>价格：1599</p>`},
	{"1599 CNY true", `<p>¥<b>1599</b></p><button>加入购物车</button>`},
}

// layouts are the habits of widespread shop software.
var layouts = []variation{
	{"39 USD true",
		`<p class="price"><del><bdi><i>$</i>50.00</bdi></del> <span class="screen-reader-text">Original price was: $50.00.</span>
			<ins><bdi><i>$</i>39.00</bdi></ins><span class="screen-reader-text">Current price is: $39.00.</span></p>
			<p class="stock in-stock">8 in stock (can be backordered)</p><form class="cart"><button name="add-to-cart">Add to basket</button></form>`},
	{"39 USD true",
		`<div class="price price--on-sale"><div class="price__regular"><span class="visually-hidden">Regular price</span><span class="price-item price-item--regular">$39.00</span></div>
			<div class="price__sale"><span class="visually-hidden">Regular price</span><s class="price-item">$50.00</s><span class="visually-hidden">Sale price</span>
			<span class="price-item price-item--sale">$39.00</span></div><span class="badge price__badge-sale">Sale</span><span class="badge price__badge-sold-out">Sold out</span></div>
			<p>Shipping calculated at checkout.</p><button name="add"><span>Add to cart</span></button>`},
	{"39 EUR false",
		`<div class="price-box price-final_price"><span class="old-price"><span class="price-label">Regular Price</span><span class="price">€50.00</span></span>
			<span class="special-price"><span class="price-label">Special Price</span><span class="price">€39.00</span></span></div>
			<div class="stock unavailable"><span>Out of stock</span></div>`},
	{"39 EUR true",
		`<div class="product-prices"><div class="product-discount"><span class="regular-price">50,00 €</span></div><div class="product-price has-discount">
			<div class="current-price"><span>39,00 €</span><span class="discount discount-amount">Économisez 11,00 €</span></div></div></div>
			<div class="product-add-to-cart"><button class="btn add-to-cart"><i class="material-icons">shopping_cart</i> Ajouter au panier</button></div>`},
	{"39.5 USD -",
		`<div><span class="savingsPercentage">-22%</span><span class="price-to-pay"><span class="offscreen">$39.50</span><span aria-hidden="true"><span>$</span>
			<span class="price-whole">39<span class="price-decimal">.</span></span><span class="price-fraction">50</span></span></span>
			<span>(<span class="price">$1.10</span> / Ounce)</span></div><div>List Price: <span class="price">$50.00</span></div>`},
	{"39 GBP true",
		`<div class="tw-a"><span class="text-xl line-through">£50</span><span class="text-2xl font-bold">£39</span></div>
			<div class="hidden md:flex"><button class="bg-black disabled:bg-gray-200">Add to bag</button></div>`},
	{"39 USD -", `<div class="price has-free-shipping"><span>$39.00</span></div>`},
	{"39 USD -", `<div class="price"><span class="price-discount">$39.00</span><span class="price-was">$50</span></div>`},
	{"1299 - true", `<div class="price"><span>1 299:-</span></div><button>Lägg i varukorgen</button>`},
	{"39 USD -", `<div><span class="price">$39.00</span><span>Save $11</span></div><div>Earn 39 points</div>`},
	{"39 USD -", `<div>Sold by Hearth and fulfilled by us <span class="price">$39.00</span></div>`},
}

const headline = `<h1>Copper Kettle</h1>`

var description = Numbered(`<p>Point %d</p>`, 220)

// farPrices have amounts far from the headline.
var farPrices = []variation{
	{"89 USD -",
		`<header><a href="/cart">Cart</a><b class="price">$12</b></header>` + headline + `<p class="price">$89</p>`},
	{"89 USD true", headline + description + `<div><b class="price">$89</b>` + buyButton + `</div>`},
	{"- - -", headline + description + Numbered(`<div><b class="price">$1%d</b>`+buyButton+`</div>`, 3)},
}
